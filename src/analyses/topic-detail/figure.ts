import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { formatInteger } from '../../common/formatting';
import type { TopicSummary } from '../../common/topics';
import type { Table } from '../../rendering/blocks';
import { formatDecimal, formatPercent, getTopicSummary } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { TopicDetail } from './schema';

export function createRelatedTopicsTable(
  overview: Overview,
  topic: TopicSummary,
  relatedTopics: TopicDetail['relatedTopics'],
): Table {
  return {
    title: t('Topics related to {0}', formatTopicLabel(topic)),
    header: [t('Topic'), t('Shared words'), t('Correlation')],
    topics: relatedTopics.map((relatedTopic) => relatedTopic.topic),
    rows: relatedTopics.map((relatedTopic) => [
      formatTopicLabel(getTopicSummary(overview, relatedTopic.topic)),
      formatPercent(relatedTopic.similarity, 0),
      formatDecimal(relatedTopic.correlation, 2),
    ]),
  };
}

export function createSubtopicsTable(topic: TopicSummary): Table {
  const { subtopics = [] } = topic;
  return {
    title: t('Subtopics of {0}', formatTopicLabel(topic)),
    header: [t('Subtopic'), t('Documents')],
    remarks: subtopics.map(({ words }) => words.join(', ')),
    rows: subtopics.map(({ name, documents }) => [name, formatInteger(documents)]),
  };
}
