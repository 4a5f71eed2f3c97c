/** One topic's passages, related topics, and mean proportion by the most associated covariates. */
import { findTopIndices } from '../../common/collections';
import type { TopicId } from '../../common/topics';
import type { LoadedStudy } from '../../study/loaded-study';
import { getTopicPassages } from '../../study/passages';
import { computeTopicGroupMeans } from '../group-means/query';
import type { GroupMeans } from '../group-means/schema';
import { rankCovariatesByAssociation } from '../variables/query';
import type { TopicDetail } from './schema';

const MAX_COVARIATE_COUNT = 4;
const RELATED_TOPIC_COUNT = 5;

export async function getTopicDetail(study: LoadedStudy, topic: TopicId): Promise<TopicDetail> {
  const { groupedTopics } = study;
  const column = groupedTopics.getColumn(topic);
  const similarities = groupedTopics.getSimilarities()[column];
  const correlations = groupedTopics.inSample.getCorrelations()[column];
  const groupMeans: GroupMeans[] = [];
  for (const { name } of rankCovariatesByAssociation(study).slice(0, MAX_COVARIATE_COUNT))
    groupMeans.push(await computeTopicGroupMeans(study, topic, name));
  const relatedColumns = findTopIndices(similarities.length, RELATED_TOPIC_COUNT, (other) =>
    other === column || !groupedTopics.isVisible(other) ? -Infinity : similarities[other] + correlations[other],
  );
  return {
    passages: getTopicPassages(study, topic),
    relatedTopics: relatedColumns.map((other) => ({
      topic: groupedTopics.getTopicId(other),
      similarity: similarities[other],
      correlation: correlations[other],
    })),
    groupMeans,
  };
}
