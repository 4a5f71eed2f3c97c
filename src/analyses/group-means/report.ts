import { getTopicSummary } from '../../rendering/format';
import { requireTopic, requireVariable, type AnalysisReport } from '../report-section';
import { createGroupMeansChart } from './figure';
import { computeTopicGroupMeans } from './query';

export const sections: AnalysisReport['sections'] = {
  async glance(section, { study, overview }) {
    const topic = requireTopic(section);
    const means = await computeTopicGroupMeans(study, topic, requireVariable(section));
    return [{ chart: createGroupMeansChart(overview, getTopicSummary(overview, topic), means) }];
  },
};
