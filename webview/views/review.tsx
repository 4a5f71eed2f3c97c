import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ReviewState } from '../../src/analyses/review/schema';
import { formatInteger } from '../../src/common/formatting';
import { NO_TOPIC, type TopicId } from '../../src/common/topics';
import { formatPercent, getTopicSummary } from '../../src/rendering/format';
import { AssignedCategories } from '../components/answer-list';
import { QueryBoundary } from '../components/common';
import { TopicName } from '../components/topic-name';
import { Button, Link } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';

/** With a smaller sample, the confidence interval covers most of 0 to 100%. */
const MIN_ACCURACY_SAMPLE_SIZE = 4;

function ReviewProgress({ reviewedCount, accuracy }: ReviewState): JSX.Element {
  const { overview, navigate } = usePanel();
  return (
    <>
      <p role="status">
        {accuracy && accuracy.sampleSize >= MIN_ACCURACY_SAMPLE_SIZE
          ? t(
              'About {0} of the answers have the right topic: {1} of the last {2} drawn at random; 95% interval {3} to {4}.',
              formatPercent(accuracy.correctCount / accuracy.sampleSize, 0),
              accuracy.correctCount,
              accuracy.sampleSize,
              formatPercent(accuracy.lower, 0),
              formatPercent(accuracy.upper, 0),
            )
          : t(
              'Say which topic each answer belongs to. Similar answers follow, and every third is drawn at random to tell how many are right.',
            )}
      </p>
      {reviewedCount > 0 && (
        <p class="list">
          <span class="note">
            {t(
              'You have checked {0}, and {1} others have followed.',
              formatInteger(reviewedCount),
              formatInteger(overview.propagatedCount),
            )}
          </span>
          <Link onClick={() => navigate({ view: 'documents', filter: { corrected: true } })}>{t('List Them')}</Link>
        </p>
      )}
    </>
  );
}

export function ReviewView(): JSX.Element {
  const { overview } = usePanel();
  const result = useQuery('getReviewState');
  const cardRef = useRef<HTMLDivElement>(null);
  const [reviewedDocuments, setReviewedDocuments] = useState<number[]>([]);
  const next = result.value?.next;
  useLayoutEffect(() => cardRef.current?.focus(), [next?.row.document]);
  if (!next) return <QueryBoundary result={result}>{(review) => <ReviewProgress {...review} />}</QueryBoundary>;

  const { document, assignedTopics, text, title } = next.row;
  const { isRandomDraw: isRandomlySampled } = next;
  const alternativeTopics = next.candidates.filter((topic) => topic !== assignedTopics.at(0)?.topic);
  /** Assigns the current answer to `topic`. Prompts for a topic if it is undefined. */
  const assignTopic = async (topic?: TopicId): Promise<void> => {
    // A repeated key press must not assign the next answer before it is displayed.
    if (result.isLoading || reviewedDocuments.at(-1) === document) return;
    setReviewedDocuments([...reviewedDocuments, document]);
    if (topic !== undefined) await callHost('updateAnnotations', { kind: 'move', document, topic, isRandomlySampled });
    else if (!(await callHost('moveDocument', { document, isRandomlySampled })))
      setReviewedDocuments(reviewedDocuments);
    cardRef.current?.focus();
  };
  const undoLastReview = (): void => {
    const lastDocument = reviewedDocuments.at(-1);
    if (lastDocument !== undefined)
      void callHost('updateAnnotations', { kind: 'move', document: lastDocument }).then(() =>
        setReviewedDocuments(reviewedDocuments.slice(0, -1)),
      );
  };
  const keyActions: Record<string, () => unknown> = {
    ...Object.fromEntries(alternativeTopics.map((topic, index) => [String(index + 1), () => assignTopic(topic)])),
    Enter: () => assignTopic(assignedTopics.at(0)?.topic ?? NO_TOPIC),
    0: () => assignTopic(NO_TOPIC),
    m: () => assignTopic(),
    u: undoLastReview,
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isForButton = event.key === 'Enter' && event.target !== cardRef.current;
    if (!isForButton && !event.ctrlKey && !event.metaKey) keyActions[event.key]?.();
  };
  return (
    <div class="task" ref={cardRef} tabIndex={0} role="group" aria-label={t('Review Answers')} onKeyDown={onKeyDown}>
      {result.value && <ReviewProgress {...result.value} />}
      <blockquote class="reviewed" aria-live="polite" aria-busy={result.isLoading}>
        <p>{text ?? title}</p>
        <div class="list">
          <AssignedCategories row={next.row} />
        </div>
      </blockquote>
      <div class="choices">
        <Button primary onClick={keyActions.Enter}>
          <kbd>Enter</kbd> {t('That is right')}
        </Button>
        {alternativeTopics.map((topic, index) => (
          <Button key={topic} onClick={() => assignTopic(topic)}>
            <kbd>{index + 1}</kbd> <TopicName topic={getTopicSummary(overview, topic)} />
          </Button>
        ))}
        <Button onClick={keyActions.m}>
          <kbd>M</kbd> {t('Another topic…')}
        </Button>
        <Button onClick={keyActions[0]}>
          <kbd>0</kbd> {t('No topic')}
        </Button>
        <Button disabled={reviewedDocuments.length === 0} onClick={undoLastReview}>
          <kbd>U</kbd> {t('Undo')}
        </Button>
      </div>
    </div>
  );
}
