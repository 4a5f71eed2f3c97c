/** The overview tab: the fit summary, the topics chart or a word search, and the document map. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { createTopicsChart, createWordTopicsChart, describeFit } from '../../src/analyses/topics/figure';
import {
  describeCommonTerms,
  describeMissingStructure,
  describePrivateColumns,
  describeUnmatchedNames,
} from '../../src/common/captions';
import { formatInteger, joinSentences } from '../../src/common/formatting';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { TopicName } from '../components/topic-name';
import { UnplacedCorrections } from '../components/unplaced-corrections';
import { Button, Link, TextField } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';
import { DocumentMapFigure } from './document-map/document-map-figure';

function WordSearchResult({ search }: { search: string }): JSX.Element {
  const { overview } = usePanel();
  const { showTopic, showWord } = useNavigation();
  return (
    <QueryBoundary result={useQuery('searchWord', search)}>
      {(match) =>
        match ? (
          <>
            <SavableFigure
              chart={createWordTopicsChart(overview, match, showTopic)}
              section={{ show: 'word', search: match.word }}
            />
            <Link onClick={() => showWord(match.word)}>{t('Show in Context')}</Link>
          </>
        ) : (
          <p>{t('“{0}” is not in the vocabulary. It may be a stop word, or too rare or too common.', search)}</p>
        )
      }
    </QueryBoundary>
  );
}

function FitSummary(): JSX.Element {
  const { overview, navigate, state } = usePanel();
  const { exclusions, unmatchedNames, topics } = overview;
  const removalNote = joinSentences(describePrivateColumns(overview), describeCommonTerms(overview));
  const hiddenTopics = topics.filter((topic) => topic.hidden);
  return (
    <>
      {!overview.hasStructure && (
        <p>
          <strong>{describeMissingStructure()}</strong>
        </p>
      )}
      <p>
        {describeFit(overview)}{' '}
        {state.isWorkspaceModel && (
          <Link onClick={() => callHost('runAction', 'compare')}>{t('Compare Topic Counts…')}</Link>
        )}{' '}
        {state.isWorkspaceModel && overview.text.length > 0 && (
          <Link onClick={() => callHost('runAction', 'chooseText')}>{t('Choose Text Column…')}</Link>
        )}
      </p>
      {removalNote && <p class="note">{removalNote}</p>}
      {exclusions.length > 0 && (
        <p class="list">
          <span>{t('Left out:')}</span>
          {exclusions.map(({ reason, description, count }) => (
            <Link
              key={reason}
              onClick={() => navigate({ view: 'ledger', status: reason })}
            >{`${description} (${formatInteger(count)})`}</Link>
          ))}
        </p>
      )}
      {hiddenTopics.length > 0 && (
        <p class="list">
          <span>{t('Hidden:')}</span>
          {hiddenTopics.map((topic) => (
            <Link key={topic.id} onClick={() => navigate({ view: 'topic', topic: topic.id })}>
              <TopicName topic={topic} />
            </Link>
          ))}
        </p>
      )}
      {unmatchedNames.length > 0 && (
        <div class="banner">
          <span>{describeUnmatchedNames(overview)}</span>
          <Button onClick={() => callHost('updateAnnotations', { kind: 'forgetLostNames' })}>{t('Dismiss')}</Button>
        </div>
      )}
      {overview.unplacedCount > 0 && <UnplacedCorrections />}
    </>
  );
}

export function TopicsView(): JSX.Element {
  const { overview, route, navigate, state } = usePanel();
  const { showTopic } = useNavigation();
  const query = route.search?.trim();

  const topicsChart = useMemo(() => createTopicsChart(overview, showTopic), [overview]);

  return (
    <>
      <FitSummary />
      <div class="controls">
        <TextField label={t('Search by word')} value={route.search ?? ''} onInput={(search) => navigate({ search })} />
        <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'exportReport')}>
          {t('Export Report…')}
        </Button>
        <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'exportTables')}>
          {t('Export Tables…')}
        </Button>
      </div>
      {query ? <WordSearchResult search={query} /> : <SavableFigure chart={topicsChart} section={{ show: 'topics' }} />}
      <DocumentMapFigure search={query} />
    </>
  );
}
