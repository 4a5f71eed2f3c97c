import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import {
  getCountDenominator,
  selectVisibleRows,
  type CategoryDocumentsHandler,
} from '../../src/analyses/counts/figure';
import type { CategoryCounts, CountCell } from '../../src/analyses/counts/schema';
import { formatInteger } from '../../src/common/formatting';
import { NO_TOPIC, type Category } from '../../src/common/topics';
import {
  FDR_THRESHOLD,
  formatPercent,
  formatPValue,
  getCategoryDisplay,
  getLevelLabel,
} from '../../src/rendering/format';
import type { Overview } from '../../src/study/overview';

interface CountsGridProps {
  overview: Overview;
  table: CategoryCounts;
  /** Called when a count is clicked. */
  onOpenAnswers: CategoryDocumentsHandler;
  /** Called when a row header is clicked. */
  onSelectCategory(category: Category): void;
}

function OptionalLink({
  onClick,
  label,
  children,
}: {
  onClick?: () => void;
  label?: string;
  children: ComponentChildren;
}): JSX.Element {
  return onClick ? (
    <button type="button" class="link" aria-label={label} onClick={onClick}>
      {children}
    </button>
  ) : (
    <>{children}</>
  );
}

/** A cross table of document counts: one row for each category, and one column for each non-empty level. */
export function CountsGrid({ overview, table, onOpenAnswers, onSelectCategory }: CountsGridProps): JSX.Element {
  const { levels, by } = table;
  const levelIndices = [...levels.keys()].filter((levelIndex) => getCountDenominator(table, levels[levelIndex]) > 0);
  const renderCountCell = (
    category: Category,
    name: string,
    levelIndex: number,
    { documents: documentCount, share }: Pick<CountCell, 'documents' | 'share'>,
  ): JSX.Element => (
    <td key={levelIndex} class="number">
      <OptionalLink
        onClick={
          documentCount > 0 && onOpenAnswers ? () => onOpenAnswers(category, levels[levelIndex].where) : undefined
        }
        label={t(
          '{0}: {1} answers',
          [name, getLevelLabel(levels[levelIndex].name, overview, by)].filter(Boolean).join(', '),
          formatInteger(documentCount),
        )}
      >
        {formatInteger(documentCount)}
      </OptionalLink>{' '}
      <span class="note share">{formatPercent(share)}</span>
    </td>
  );
  const renderTotalsRow = (title: string, key: 'answeredCount' | 'totalCount' | 'effectiveBase'): JSX.Element => (
    <tr class="note">
      <th scope="row">{title}</th>
      {by !== undefined && <td />}
      {levelIndices.map((levelIndex) => (
        <td key={levelIndex} class="number">
          {formatInteger(Math.round(levels[levelIndex][key]))} <span class="share" />
        </td>
      ))}
    </tr>
  );
  return (
    <div class="wide" tabIndex={0} role="group" aria-label={t('Counts')}>
      <table class="counts">
        <thead>
          <tr>
            <th>{t('Topic')}</th>
            {by !== undefined && <th class="number">q</th>}
            {levelIndices.map((levelIndex) => (
              <th key={levelIndex} class="level">
                {by === undefined ? t('Answers') : getLevelLabel(levels[levelIndex].name, overview, by)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {selectVisibleRows(overview, table.rows).map((row) => {
            const { label, colour } = getCategoryDisplay(overview, row);
            return (
              <tr key={label}>
                <th scope="row">
                  <span class="swatch" style={{ background: colour }} />
                  <OptionalLink onClick={() => onSelectCategory(row)}>{label}</OptionalLink>
                </th>
                {by !== undefined && (
                  <td class={(row.q ?? 1) < FDR_THRESHOLD ? 'number strong' : 'number muted'}>
                    {row.q === undefined ? '–' : formatPValue(row.q)}
                  </td>
                )}
                {levelIndices.map((levelIndex) => renderCountCell(row, label, levelIndex, row.cells[levelIndex]))}
              </tr>
            );
          })}
          <tr>
            <th scope="row">{t('No topic')}</th>
            {by !== undefined && <td />}
            {levelIndices.map((levelIndex) =>
              renderCountCell({ topic: NO_TOPIC }, t('No topic'), levelIndex, {
                documents: levels[levelIndex].unassignedCount,
                share: levels[levelIndex].unassignedShare,
              }),
            )}
          </tr>
          {renderTotalsRow(t('Answered'), 'answeredCount')}
          {renderTotalsRow(t('Everyone'), 'totalCount')}
          {table.weights && renderTotalsRow(t('Effective base'), 'effectiveBase')}
        </tbody>
      </table>
    </div>
  );
}
