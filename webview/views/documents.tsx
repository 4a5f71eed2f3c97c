import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DocumentRow } from '../../src/analyses/documents/schema';
import { formatDocumentLocation, formatTopicLabel } from '../../src/common/captions';
import type { TopicId } from '../../src/common/topics';
import { formatPercent, getTopicColour, getTopicSummary } from '../../src/rendering/format';
import { AnswerList } from '../components/answer-list';
import { handleMoveShortcut, openSourceDocument, useTopicOptions } from '../components/common';
import { DocumentFilters } from '../components/document-filters';
import { TopicName } from '../components/topic-name';
import { VirtualTable, type TableColumn } from '../components/virtual-table';
import { Button, Select } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';

/** A narrower segment of the bar has no room for its topic number. */
const MIN_LABELLED_PROPORTION = 0.1;

function MixtureBar({ row, firstTopic }: { row: DocumentRow; firstTopic?: number }): JSX.Element {
  const { overview } = usePanel();
  const segments = row.mixture.toSorted((a, b) => Number(b.topic === firstTopic) - Number(a.topic === firstTopic));
  const describeSegment = (topic: TopicId, proportion: number): string =>
    `${formatTopicLabel(getTopicSummary(overview, topic))} ${formatPercent(proportion, 0)}`;
  return (
    <span
      class="mixture"
      role="img"
      aria-label={segments.map(({ topic, proportion }) => describeSegment(topic, proportion)).join(', ')}
    >
      {segments.map(({ topic, proportion }) => (
        <span
          key={topic}
          title={describeSegment(topic, proportion)}
          style={{ width: formatPercent(proportion), '--topic': getTopicColour(topic) }}
        >
          {proportion >= MIN_LABELLED_PROPORTION && topic + 1}
        </span>
      ))}
    </span>
  );
}

function ExcludeButton({ row }: { row: DocumentRow }): JSX.Element {
  const onClick = (event: Event): void => {
    event.stopPropagation();
    void callHost('excludeDocument', row.document);
  };
  return (
    <button
      type="button"
      class="exclude-button"
      tabIndex={-1}
      title={t('Leave Out of the Study')}
      aria-label={t('Leave Out of the Study')}
      onClick={onClick}
    >
      ×
    </button>
  );
}

function FileTable(): JSX.Element {
  const { overview, route, state } = usePanel();
  const { filter, sortBy } = route;
  const [expandedDocuments, setExpandedDocuments] = useState<number[]>([]);
  const setRowExpanded = ({ document, passageCount }: DocumentRow, shouldExpand: boolean): void => {
    if (passageCount > 0)
      setExpandedDocuments([
        ...expandedDocuments.filter((other) => other !== document),
        ...(shouldExpand ? [document] : []),
      ]);
  };

  const renderNameCell = (row: DocumentRow): JSX.Element => {
    const isExpanded = expandedDocuments.includes(row.document);
    const toggleExpanded = (event: Event): void => {
      event.stopPropagation();
      setRowExpanded(row, !isExpanded);
    };
    return (
      <span
        title={[row.title, formatDocumentLocation(row), row.keywords.join(', ')].filter(Boolean).join('\n')}
        class={row.isNested ? 'nested' : ''}
      >
        {row.passageCount > 0 && (
          <button
            type="button"
            class="twistie"
            tabIndex={-1}
            aria-expanded={isExpanded}
            aria-label={t('{0} passages', row.passageCount)}
            onClick={toggleExpanded}
          >
            {isExpanded ? '▾' : '▸'}
          </button>
        )}
        {row.isNested ? t('Line {0}', row.line) : row.title || formatDocumentLocation(row)}{' '}
        <span class="note">
          {[
            !row.isNested && row.title && formatDocumentLocation(row),
            row.isInferred && t('estimate'),
            row.isCorrected && t('your choice'),
            row.keywords.slice(0, 3).join(', '),
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </span>
    );
  };
  /** Returns the row's entry for the topic `sortBy`, or else for its dominant topic. */
  const getDisplayedTopic = ({ mixture }: DocumentRow): DocumentRow['mixture'][number] | undefined =>
    mixture.find(({ topic }) => topic === sortBy) ?? mixture.at(0);
  const canExclude = ({ isNested }: DocumentRow): boolean => state.isWorkspaceModel && !isNested;
  const onKey = (event: KeyboardEvent, row: DocumentRow): boolean => {
    const isExcludeKey = event.key === 'Delete' && canExclude(row);
    if (isExcludeKey) void callHost('excludeDocument', row.document);
    return isExcludeKey || handleMoveShortcut(event, row);
  };
  const columns: TableColumn<DocumentRow>[] = [
    { title: t('Document'), width: 'minmax(0, 5fr)', renderCell: renderNameCell },
    {
      title: t('Mixture'),
      width: 'minmax(0, 3fr)',
      renderCell: (row) =>
        row.mixture.length > 0 ? (
          <MixtureBar row={row} firstTopic={sortBy} />
        ) : (
          <span class="note">{t('No known words')}</span>
        ),
    },
    {
      title: t('Share'),
      width: '3.6em',
      isNumeric: true,
      renderCell: (row) => {
        const entry = getDisplayedTopic(row);
        return entry && formatPercent(entry.proportion, 0);
      },
    },
    {
      title: sortBy === undefined ? t('Main topic') : t('Topic'),
      width: 'minmax(0, 3fr)',
      renderCell: (row) => {
        const entry = getDisplayedTopic(row);
        if (!entry) return undefined;
        const subtopic = row.assignedTopics.find(({ topic }) => topic === entry.topic)?.subtopic;
        return <TopicName topic={getTopicSummary(overview, entry.topic)} subtopic={subtopic} />;
      },
    },
    { title: '', width: '1.2em', renderCell: (row) => canExclude(row) && <ExcludeButton row={row} /> },
  ];
  return (
    <VirtualTable
      label={t('Documents')}
      columns={columns}
      listKey={JSON.stringify([filter, sortBy])}
      usePage={(offset, limit) =>
        useQuery('getDocumentPage', { ...filter, sortBy, expanded: expandedDocuments, offset, limit })
      }
      onOpen={openSourceDocument}
      onExpand={setRowExpanded}
      onKey={onKey}
    />
  );
}

export function DocumentsView(): JSX.Element {
  const { overview, route, navigate, state } = usePanel();
  const { filter = {}, sortBy } = route;
  return (
    <>
      <DocumentFilters>
        <Select
          label={t('Sort by')}
          value={sortBy}
          options={[[undefined, t('Input order')], ...useTopicOptions(sortBy)]}
          onChange={(value) => navigate({ sortBy: value })}
        />
        <Button disabled={state.isBusy} onClick={() => callHost('exportAnswers', { ...filter, sortBy })}>
          {t('Export These…')}
        </Button>
      </DocumentFilters>
      {overview.isTabular ? <AnswerList filter={filter} sortBy={sortBy} /> : <FileTable />}
    </>
  );
}
