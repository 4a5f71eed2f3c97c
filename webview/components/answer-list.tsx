/** A paged list of full answer texts, each of which can be opened or reassigned with the keyboard. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DocumentRow } from '../../src/analyses/documents/schema';
import { formatDocumentLocation } from '../../src/common/captions';
import { formatInteger } from '../../src/common/formatting';
import type { TopicId } from '../../src/common/topics';
import { getTopicSummary } from '../../src/rendering/format';
import type { DocumentFilter } from '../../src/study/sample/filter';
import { Button } from '../controls';
import { usePanel, useQuery } from '../panel-context';
import { handleMoveShortcut, openSourceDocument, requestDocumentMove } from './common';
import { clampIndex, describeListStatus, getRowStep } from './paged-list';
import { TopicName } from './topic-name';

const PAGE_SIZE = 50;

/** The topics and codes that `row` is counted under. */
export function AssignedCategories({ row }: { row: DocumentRow }): JSX.Element {
  const { overview } = usePanel();
  return (
    <>
      {row.assignedTopics.map(({ topic, subtopic }) => (
        <TopicName key={topic} subtopic={subtopic} topic={getTopicSummary(overview, topic)} />
      ))}
      {row.assignedTopics.length === 0 && <span>{t('No topic')}</span>}
      {row.isCorrected && <span>✎ {t('your choice')}</span>}
      {row.codes.map((code) => (
        <span key={code}>#{code}</span>
      ))}
    </>
  );
}

export function AnswerList({ filter, sortBy }: { filter: DocumentFilter; sortBy?: TopicId }): JSX.Element {
  const listRef = useRef<HTMLDivElement>(null);
  const [requestedIndex, setActiveIndex] = useState(0);
  const offset = requestedIndex - (requestedIndex % PAGE_SIZE);
  const result = useQuery('getDocumentPage', { ...filter, sortBy, offset, limit: PAGE_SIZE });
  const { value: page, isLoading } = result;
  const totalCount = page?.totalCount ?? 0;
  // Reassigning an answer can remove it from the filtered list, and with it the last page.
  const activeIndex = clampIndex(requestedIndex, totalCount);
  useLayoutEffect(() => {
    if (page && !isLoading) setActiveIndex(activeIndex);
  }, [page]);
  useLayoutEffect(() => setActiveIndex(0), [JSON.stringify([filter, sortBy])]);
  useLayoutEffect(() => {
    if (document.activeElement === listRef.current)
      listRef.current?.querySelector('.active')?.scrollIntoView({ block: 'nearest' });
  }, [activeIndex, page]);
  const changePage = (rowOffset: number): void => {
    setActiveIndex(activeIndex - (activeIndex % PAGE_SIZE) + rowOffset);
    listRef.current?.scrollIntoView({ block: 'start' });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = page?.rows[activeIndex - page.offset];
    const step = getRowStep(event.key, PAGE_SIZE);
    if (step) setActiveIndex(clampIndex(activeIndex + step, totalCount));
    else if (row && event.key === 'Enter') void openSourceDocument(row);
    else if (!row || !handleMoveShortcut(event, row)) return;
    event.preventDefault();
  };
  return (
    <>
      <p class="note" role="status">
        {describeListStatus(result, t('Enter opens an answer, and M moves it to another topic.'))}
      </p>
      <div
        class="answers rows"
        ref={listRef}
        role="grid"
        tabIndex={0}
        aria-label={t('Answers')}
        aria-busy={isLoading}
        aria-activedescendant={page?.rows[activeIndex - page.offset] && `answer-${activeIndex}`}
        onKeyDown={onKeyDown}
      >
        {page?.rows.map((row, i) => (
          <div
            key={row.document}
            id={`answer-${page.offset + i}`}
            role="row"
            class={page.offset + i === activeIndex ? 'answer active' : 'answer'}
            onClick={() => setActiveIndex(page.offset + i)}
          >
            <div role="gridcell" class="text" onDblClick={() => openSourceDocument(row)}>
              {row.text ?? (row.title || row.path)}
            </div>
            <div role="gridcell" class="list note">
              <AssignedCategories row={row} />
              <span class="spacer" />
              <button type="button" class="link" tabIndex={-1} onClick={() => requestDocumentMove(row)}>
                {t('Move…')}
              </button>
              <button type="button" class="link" tabIndex={-1} onClick={() => openSourceDocument(row)}>
                {formatDocumentLocation(row)}
              </button>
            </div>
          </div>
        ))}
      </div>
      {page && totalCount > PAGE_SIZE && (
        <div class="controls">
          <Button disabled={page.offset === 0} onClick={() => changePage(-PAGE_SIZE)}>
            {t('Previous')}
          </Button>
          <Button disabled={page.offset + PAGE_SIZE >= totalCount} onClick={() => changePage(PAGE_SIZE)}>
            {t('Next')}
          </Button>
          <span class="note caption">{`${formatInteger(page.offset + 1)} – ${formatInteger(page.offset + page.rows.length)}`}</span>
        </div>
      )}
    </>
  );
}
