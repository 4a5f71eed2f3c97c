import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createGroupMeansChart } from '../../src/analyses/group-means/figure';
import { createRelatedTopicsTable, createSubtopicsTable } from '../../src/analyses/topic-detail/figure';
import type { TopicDetail } from '../../src/analyses/topic-detail/schema';
import { createTopicWordsChart } from '../../src/analyses/topics/figure';
import { formatInteger } from '../../src/common/formatting';
import { DEFAULT_CHART_WORD_COUNT, DEFAULT_RELEVANCE_WEIGHT, type TopicSummary } from '../../src/common/topics';
import type { Ranking } from '../../src/config/top-words';
import { formatPercent, getTopicSummary } from '../../src/rendering/format';
import { QueryBoundary, SourceLink, TopicSelect } from '../components/common';
import { FigureActions, SavableFigure } from '../components/figure-actions';
import { Quotation } from '../components/quotation';
import { TableFigure } from '../components/table-figure';
import { TopicName } from '../components/topic-name';
import { Button, Link, Select, Slider, TextField } from '../controls';
import { useDraftState } from '../drafts';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';

/** Number of top words with which "Make a Code" prefills the rule. */
const CODE_SEED_WORD_COUNT = 4;

function TopicHeading({ topic }: { topic: TopicSummary }): JSX.Element {
  const { id, hidden, members, proportion, status } = topic;
  const { navigate, state, overview } = usePanel();
  const [draftName, setDraftName] = useDraftState<string>(`topicName:${overview.modelId}:${id}`);
  const createCodeFromTopic = (): void =>
    navigate({
      view: 'codes',
      code: { name: topic.name, any: topic.words.slice(0, CODE_SEED_WORD_COUNT).join(', '), all: '', none: '' },
    });
  if (draftName !== undefined) {
    const saveName = (): Promise<void> =>
      callHost('updateAnnotations', { kind: 'rename', topic: id, name: draftName }).then(() => setDraftName(undefined));
    const onKeyDown = ({ key, isComposing }: KeyboardEvent): void => {
      // During IME composition, Enter and Escape belong to the input method.
      if (key === 'Enter' && !isComposing) void saveName();
      if (key === 'Escape' && !isComposing) setDraftName(undefined);
    };
    return (
      <div class="controls">
        <TextField
          label={t('Name (empty for the automatic one)')}
          value={draftName}
          onInput={setDraftName}
          onKeyDown={onKeyDown}
          autofocus
        />
        <Button primary onClick={saveName}>
          {t('Save')}
        </Button>
        <Button onClick={() => setDraftName(undefined)}>{t('Cancel')}</Button>
      </div>
    );
  }
  const remarks = [
    t('{0} of the average document', formatPercent(proportion)),
    topic.writtenBy && t('name model-written, by {0}', topic.writtenBy),
    status === 'new' && t('new'),
    hidden && t('hidden'),
  ];
  return (
    <>
      <h1>
        <TopicName topic={topic} />
      </h1>
      <p class="list">
        <span class="note">{remarks.filter(Boolean).join(' · ')}</span>
        <Link onClick={() => setDraftName(topic.hasCustomName ? topic.name : '')}>{t('Rename')}</Link>
        <Link onClick={() => callHost('groupTopics', id)}>{t('Group with…')}</Link>
        <Link onClick={() => callHost('fitSubtopics', id)}>{t('Open into Subtopics…')}</Link>
        {state.isWorkspaceModel && <Link onClick={createCodeFromTopic}>{t('Make a Code')}</Link>}
        {members.length > 1 && (
          <Link onClick={() => callHost('updateAnnotations', { kind: 'ungroup', topic: id })}>{t('Ungroup')}</Link>
        )}
        <Link onClick={() => callHost('updateAnnotations', { kind: 'hide', topic: id, hidden: !hidden })}>
          {hidden ? t('Show') : t('Hide')}
        </Link>
      </p>
      {status === 'doubtful' && (
        <div class="banner">
          <span>{t('It is only partly like the topic of the previous fit whose place it took. Check its name.')}</span>
          <Button onClick={() => callHost('updateAnnotations', { kind: 'confirm', topic: id })}>
            {t('The Name Fits')}
          </Button>
        </div>
      )}
    </>
  );
}

function SubtopicList({ topic }: { topic: TopicSummary }): JSX.Element | null {
  const { id, subtopics } = topic;
  const { showAnswers } = useNavigation();
  if (!subtopics) return null;
  return (
    <TableFigure table={createSubtopicsTable(topic)} section={{ show: 'subtopics', topic: id }}>
      <table>
        <tbody>
          {subtopics.map(({ name, words, documents: documentCount }, subtopic) => (
            <tr key={subtopic}>
              <td>
                <Link onClick={() => showAnswers({ topic: id, part: subtopic })}>{name}</Link>{' '}
                <span class="note">{words.join(', ')}</span>
              </td>
              <td class="number">{formatInteger(documentCount)}</td>
              <td class="number">
                <Link label={t('Rename “{0}”', name)} onClick={() => callHost('renameSubtopic', id, subtopic)}>
                  {t('Rename')}
                </Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="list">
        <Link onClick={() => callHost('updateAnnotations', { kind: 'subtopics', topic: id })}>
          {t('Remove the Subtopics')}
        </Link>{' '}
      </p>{' '}
    </TableFigure>
  );
}

function TopicWords({ topic }: { topic: TopicSummary }): JSX.Element {
  const { route, navigate } = usePanel();
  const { showWord } = useNavigation();
  const { ranking = 'relevance', relevance = DEFAULT_RELEVANCE_WEIGHT } = route;
  const rankings: [Ranking, string][] = [
    ['relevance', t('Telling words (relevance)')],
    ['probability', t('Common words (probability)')],
    ['frex', t('Distinctive words (FREX)')],
    ['lift', t('Peculiar words (lift)')],
    ['score', t('Contrasting words (score)')],
  ];
  return (
    <section>
      <div class="controls">
        <Select
          label={t('Rank by')}
          value={ranking}
          options={rankings}
          onChange={(value) => navigate({ ranking: value })}
        />
        {ranking === 'relevance' && (
          <Slider
            label={t('Peculiar ↔ common (λ)')}
            value={relevance}
            max={1}
            onInput={(value) => navigate({ relevance: value })}
          />
        )}
      </div>
      <QueryBoundary result={useQuery('rankTopicWords', topic.id, ranking, relevance, DEFAULT_CHART_WORD_COUNT)}>
        {(words) => (
          <SavableFigure
            chart={createTopicWordsChart(topic, words, showWord)}
            section={{ show: 'words', topic: topic.id, ranking, relevance }}
          />
        )}
      </QueryBoundary>
    </section>
  );
}

function TopicPassages({ topic, detail }: { topic: TopicSummary; detail: TopicDetail }): JSX.Element {
  const { showDocuments } = useNavigation();
  return (
    <section>
      <div class="heading">
        <h2>{t('Representative passages')}</h2>
        <FigureActions title={t('Representative passages')} section={{ show: 'passages', topic: topic.id }} />
      </div>
      {detail.passages.length === 0 && <p class="note">{t('This model holds no text to quote.')}</p>}
      {detail.passages.map((passage) => (
        <Quotation key={passage.document} passage={passage} topic={topic.id}>
          <SourceLink link={passage} />
        </Quotation>
      ))}
      <Link onClick={() => showDocuments(topic.id)}>{t('All documents, by this topic')}</Link>
    </section>
  );
}

/** Shows the topic's mean proportion by covariate level, and its related topics. */
function TopicAssociations({ topic, detail }: { topic: TopicSummary; detail: TopicDetail }): JSX.Element {
  const { overview, navigate } = usePanel();
  const { showDocuments } = useNavigation();
  return (
    <div class="columns">
      {detail.groupMeans.map((groupMeans) => (
        <section key={groupMeans.covariate}>
          <SavableFigure
            chart={createGroupMeansChart(overview, topic, groupMeans, ({ where }) => showDocuments(topic.id, where))}
            section={{ show: 'glance', topic: topic.id, by: groupMeans.covariate }}
          />
          <Link
            onClick={() =>
              navigate({ view: 'contrasts', topic: topic.id, contrast: { covariate: groupMeans.covariate } })
            }
          >
            {t('Test this difference')}
          </Link>
        </section>
      ))}
      {detail.relatedTopics.length > 0 && (
        <TableFigure
          table={createRelatedTopicsTable(overview, topic, detail.relatedTopics)}
          section={{ show: 'related', topic: topic.id }}
        />
      )}
    </div>
  );
}

export function TopicDetailView(): JSX.Element {
  const { overview, route } = usePanel();
  const topic = getTopicSummary(overview, route.topic);
  const detail = useQuery('getTopicDetail', topic.id);
  return (
    <>
      <div class="controls">
        <TopicSelect topic={topic} />
      </div>
      <TopicHeading key={topic.id} topic={topic} />
      <SubtopicList topic={topic} />
      <div class="columns">
        <TopicWords topic={topic} />
        <QueryBoundary result={detail}>{(value) => <TopicPassages topic={topic} detail={value} />}</QueryBoundary>
      </div>
      {detail.value && <TopicAssociations topic={topic} detail={detail.value} />}
    </>
  );
}
