import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { getTopicSummary } from '../../rendering/format';
import { requireTopic, requireValue, type AnalysisReport } from '../report-section';
import { createRelatedTopicsTable, createSubtopicsTable } from './figure';
import { getTopicDetail } from './query';

export const sections: AnalysisReport['sections'] = {
  async passages(section, { study, overview }) {
    const topic = requireTopic(section);
    const { passages } = await getTopicDetail(study, topic);
    return [
      { heading: t('Passages of {0}', formatTopicLabel(getTopicSummary(overview, topic))), level: 2 },
      ...passages.map((passage) => ({ passage, topic })),
    ];
  },
  subtopics(section, { overview }) {
    const topic = getTopicSummary(overview, requireTopic(section));
    requireValue(topic.subtopics, t('subtopics of topic {0}', topic.number));
    return [{ table: createSubtopicsTable(topic) }];
  },
  async related(section, { study, overview }) {
    const topic = requireTopic(section);
    const { relatedTopics } = await getTopicDetail(study, topic);
    return [{ table: createRelatedTopicsTable(overview, getTopicSummary(overview, topic), relatedTopics) }];
  },
};
