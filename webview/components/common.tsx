/** Components, hooks and event handlers that several views use. */
import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { formatTopicLabel, toPassageRequest } from '../../src/common/captions';
import type { DocumentLink, Passage, TopicSummary } from '../../src/common/topics';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import { getVisibleTopics } from '../../src/rendering/format';
import { Button, Link, Select, Spinner } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery, type QueryResult } from '../panel-context';
import { TopicName } from './topic-name';

/**
 * Renders the value of `result`, a spinner, or its error. While a new value loads, the previous one is shown dimmed.
 */
export function QueryBoundary<T>({
  result,
  loadingLabel = t('Loading…'),
  children,
}: {
  result: QueryResult<T>;
  loadingLabel?: string;
  children: (value: T) => ComponentChildren;
}): JSX.Element {
  const { value, error, isLoading, retry } = result;
  if (error !== undefined) {
    return (
      <div class="banner" role="alert">
        <span>{error}</span>
        <Button onClick={retry}>{t('Try Again')}</Button>
      </div>
    );
  }
  return value === undefined ? <Spinner label={loadingLabel} /> : <div aria-busy={isLoading}>{children(value)}</div>;
}

/** Loads the model's covariates and passes them to `children`. Shows an explanation instead if there are none. */
export function CovariatesBoundary({
  children,
}: {
  children: (covariates: CovariateSummary[]) => ComponentChildren;
}): JSX.Element {
  return (
    <QueryBoundary result={useQuery('listCovariatesByPriority')}>
      {(covariates) =>
        covariates.length > 0 ? (
          children(covariates)
        ) : (
          <p>
            {t(
              'These documents have no covariate to estimate effects of. Covariates come from table columns, front matter, folders and a metadata table.',
            )}
          </p>
        )
      }
    </QueryBoundary>
  );
}

/** Returns the covariates by which documents can be grouped: those that are usable and do not identify individuals. */
export function useGroupingCovariates(): CovariateSummary[] {
  const covariates = useQuery('listCovariatesByPriority').value ?? [];
  return covariates.filter(({ problem, identifying }) => !problem && !identifying);
}

export function TopicLink({ topic }: { topic: TopicSummary }): JSX.Element {
  const { showTopic } = useNavigation();
  return (
    <Link onClick={() => showTopic(topic.id)}>
      <TopicName topic={topic} />
    </Link>
  );
}

export function openSourceDocument(link: DocumentLink, quote?: string): Promise<void> {
  return callHost('openDocument', toPassageRequest(link, quote));
}

export function requestDocumentMove({ document, isSegment }: DocumentLink): Promise<boolean> {
  return callHost('moveDocument', { document, isWholeFile: !isSegment });
}

/** Handles M, which in every document list prompts for a new topic for `link`. Returns whether the key was M. */
export function handleMoveShortcut({ key, ctrlKey, metaKey, altKey }: KeyboardEvent, link: DocumentLink): boolean {
  const isMoveKey = key.toLowerCase() === 'm' && !ctrlKey && !metaKey && !altKey;
  if (isMoveKey) void requestDocumentMove(link);
  return isMoveKey;
}

export function SourceLink({ link }: { link: Passage }): JSX.Element {
  return (
    <span onKeyDown={(event) => handleMoveShortcut(event, link)}>
      <Link onClick={() => openSourceDocument(link, link.text)}>{`${link.path}:${link.line}`}</Link>
    </span>
  );
}

/** Returns the visible topics as select options. A hidden topic is included only if it is `selectedTopic`. */
export function useTopicOptions(selectedTopic?: number): [number, string][] {
  const { overview } = usePanel();
  const visibleTopics = new Set(getVisibleTopics(overview));
  return overview.topics
    .filter((topic) => topic.id === selectedTopic || visibleTopics.has(topic))
    .map((topic) => [topic.id, formatTopicLabel(topic)]);
}

export function TopicSelect({ topic }: { topic: TopicSummary }): JSX.Element {
  const { navigate } = usePanel();
  return (
    <Select
      label={t('Topic')}
      value={topic.id}
      options={useTopicOptions(topic.id)}
      onChange={(id) => navigate({ topic: id })}
    />
  );
}
