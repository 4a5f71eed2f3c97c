import type { TopicId } from '../../common/topics';

export interface TermRow {
  word: string;
  frequency: number;
  documentFrequency: number;
  topic?: TopicId;
}
