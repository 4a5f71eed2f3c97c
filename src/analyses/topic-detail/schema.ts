import type { Passage, TopicId } from '../../common/topics';
import type { GroupMeans } from '../group-means/schema';

export interface TopicDetail {
  passages: Passage[];
  relatedTopics: { topic: TopicId; similarity: number; correlation: number }[];
  groupMeans: GroupMeans[];
}
