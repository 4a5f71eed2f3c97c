import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import {
  createCountsByLevelChart,
  createCountsChart,
  createCountsTable,
  describeCount,
  findMostSignificantRow,
  selectVisibleRows,
} from '../../src/analyses/counts/figure';
import type { CategoryCounts } from '../../src/analyses/counts/schema';
import type { Category } from '../../src/common/topics';
import { createVariableOptions } from '../../src/rendering/format';
import { QueryBoundary } from '../components/common';
import { CountsGrid } from '../components/counts-grid';
import { SavableFigure } from '../components/figure-actions';
import { SearchSelect } from '../components/search-select';
import { TableFigure } from '../components/table-figure';
import { Link, Select } from '../controls';
import { useNavigation, usePanel, useQuery } from '../panel-context';

function CountResults({ table }: { table: CategoryCounts }): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const { showAnswers } = useNavigation();
  const { by, outOf } = table;
  const rows = selectVisibleRows(overview, table.rows);
  const row =
    rows.find(
      ({ topic, part, code }) =>
        route.theme && topic === route.theme.topic && part === route.theme.part && code === route.theme.code,
    ) ?? findMostSignificantRow(overview, table);
  if (!row) return <p>{t('Every topic is hidden. Show one from the overview.')}</p>;
  const selectCategory = ({ topic, part, code }: Category): void =>
    navigate({ theme: code === undefined ? { topic, part } : { code } });
  return (
    <>
      <p class="finding" role="status">
        {describeCount(overview, table, row)}
      </p>
      <SavableFigure
        chart={
          table.by === undefined
            ? createCountsChart(overview, table, showAnswers)
            : createCountsByLevelChart(overview, table, row, showAnswers)
        }
        section={{
          show: 'counts',
          by,
          outOf,
          ...(by !== undefined && { topic: row.topic, part: row.part, code: row.code }),
        }}
      />
      <TableFigure table={createCountsTable(overview, table)} section={{ show: 'countsTable', by, outOf }}>
        <CountsGrid overview={overview} table={table} onOpenAnswers={showAnswers} onSelectCategory={selectCategory} />
      </TableFigure>
      {overview.isTabular && <Link onClick={() => navigate({ view: 'review' })}>{t('Review Answers')}</Link>}
    </>
  );
}

export function CountsView(): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const covariates = (useQuery('listCovariatesByPriority').value ?? []).filter(({ identifying }) => !identifying);
  const { counts = {} } = route;
  return (
    <>
      <div class="controls">
        <SearchSelect
          label={t('Count by')}
          value={counts.by}
          options={[[undefined, t('None')], ...createVariableOptions(covariates)]}
          onChange={(by) => navigate({ counts: { ...counts, by } })}
        />
        {overview.isTabular && (
          <Select
            label={t('Out of')}
            value={counts.outOf}
            options={[
              [undefined, t('Those who answered')],
              ['everyone' as const, t('Everyone')],
            ]}
            onChange={(outOf) => navigate({ counts: { ...counts, outOf } })}
          />
        )}
        {counts.by !== undefined && (
          <span class="caption">
            <Link onClick={() => navigate({ view: 'variables', variable: counts.by })}>
              {t('Merge or cut its levels')}
            </Link>
          </span>
        )}
      </div>
      <QueryBoundary result={useQuery('countByCategory', counts)}>
        {(table) => <CountResults table={table} />}
      </QueryBoundary>
    </>
  );
}
