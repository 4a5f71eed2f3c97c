/** Charts of topics and their words, and the summary sentence of a fit. */
import { t } from '@vscode/l10n';
import { describeTextColumns, formatTopicLabel } from '../../common/captions';
import { formatInteger, joinSentences } from '../../common/formatting';
import type { TopicId, TopicProportion, TopicSummary } from '../../common/topics';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawBars } from '../../rendering/charts/rows';
import {
  formatPercent,
  getFormulaLabel,
  getTopicColour,
  getTopicSummary,
  getVariableLabel,
  getVisibleTopics,
} from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { WordFrequency } from './schema';

function createProportionsChart(
  overview: Overview,
  title: string,
  proportions: TopicProportion[],
  onSelect: SelectHandler<[topic: TopicId]>,
): Chart {
  const topics = proportions.map(({ topic, proportion }) => ({ ...getTopicSummary(overview, topic), proportion }));
  const rows = topics.map((topic) => ({
    label: formatTopicLabel(topic),
    value: topic.proportion,
    colour: getTopicColour(topic.id),
    valueLabel: formatPercent(topic.proportion),
    sideText: topic.words.filter((word) => topic.hasCustomName || !topic.name.split(/, |・/).includes(word)).join(', '),
    description: `${formatTopicLabel(topic)}, ${formatPercent(topic.proportion)}: ${topic.words.join(', ')}`,
    onSelect: onSelect && (() => onSelect(topic.id)),
  }));
  return {
    title,
    draw: (width) => drawBars(rows, width),
    data: [
      ['topic', 'name', 'share', 'words'],
      topics.map(({ id, name, proportion, words }) => [id + 1, name, proportion, words.join(', ')]),
    ],
  };
}

export function createTopicsChart(overview: Overview, onSelect?: SelectHandler<[topic: TopicId]>): Chart {
  const proportions = getVisibleTopics(overview).map(({ id, proportion }) => ({ topic: id, proportion }));
  proportions.sort((a, b) => b.proportion - a.proportion);
  return {
    ...createProportionsChart(overview, t('Topics by share'), proportions, onSelect),
    note: describeTopicShares(overview),
  };
}

/** States the quantity, the base and the weights of the topics' shares. */
export function describeTopicShares(overview: Overview): string {
  const { response, baseCount, weights } = overview;
  return joinSentences(
    response === 'assignment'
      ? t('A topic’s share is the percentage of the {0} answers that are assigned to it.', formatInteger(baseCount))
      : t('A topic’s share is its mean percentage of a document’s words, in {0} documents.', formatInteger(baseCount)),
    weights && t('Documents are weighted by {0}.', getVariableLabel(overview, weights)),
  );
}

export function createWordTopicsChart(
  overview: Overview,
  { word, proportions }: { word: string; proportions: TopicProportion[] },
  onSelect?: SelectHandler<[topic: TopicId]>,
): Chart {
  return createProportionsChart(overview, t('Topics that use “{0}”', word), proportions, onSelect);
}

export function createTopicWordsChart(
  topic: TopicSummary,
  words: WordFrequency[],
  onSelect?: SelectHandler<[word: string]>,
): Chart {
  const rows = words.map(({ word, topicFrequency, corpusFrequency }) => ({
    label: word,
    value: topicFrequency,
    referenceValue: corpusFrequency,
    colour: getTopicColour(topic.id),
    valueLabel: `${formatInteger(topicFrequency)} / ${formatInteger(corpusFrequency)}`,
    description: t(
      '{0}: {1} of its {2} uses are in this topic',
      word,
      formatInteger(topicFrequency),
      formatInteger(corpusFrequency),
    ),
    onSelect: onSelect && (() => onSelect(word)),
  }));
  return {
    title: t('Words of {0}', formatTopicLabel(topic)),
    note: t('Uses in this topic, against uses in the whole corpus.'),
    draw: (width) => drawBars(rows, width),
    data: [
      ['word', 'in_topic', 'overall'],
      words.map(({ word, topicFrequency, corpusFrequency }) => [word, topicFrequency, corpusFrequency]),
    ],
  };
}

/** Describes the prevalence and content covariates. Returns an empty string if the model has neither. */
export function describeCovariateModel(overview: Overview): string {
  const { prevalence, content } = overview;
  return joinSentences(
    prevalence && t('Topic prevalence was modelled as {0}.', getFormulaLabel(overview, prevalence)),
    content.length > 0 &&
      t('Topic wording varied with {0}.', content.map((name) => getVariableLabel(overview, name)).join(' × ')),
  );
}

export function describeFit(overview: Overview): string {
  const { kind, topics, documentCount, fileCount, hasPassages, tokenCount, termCount, converged, iterationCount } =
    overview;
  const topicCount = topics.flatMap(({ members }) => members).length;
  const corpusDescription = hasPassages
    ? t('{0} passages of {1} files', formatInteger(documentCount), formatInteger(fileCount))
    : t('{0} documents', formatInteger(documentCount));
  return joinSentences(
    t(
      '{0} topics ({1}) in {2}, with {3} tokens of {4} terms.',
      topicCount,
      kind.toUpperCase(),
      corpusDescription,
      formatInteger(tokenCount),
      formatInteger(termCount),
    ),
    describeTextColumns(overview),
    describeCovariateModel(overview),
    !converged && t('The fit was stopped after {0} iterations, before it had converged.', iterationCount),
  );
}
