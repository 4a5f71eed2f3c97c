import type { TopicId } from '../../common/topics';
import type { DocumentDescription } from '../../storage/annotation-types';
import type { DocumentRow } from '../documents/schema';

export interface ReviewState {
  /** Absent once every document has been reviewed. */
  next?: { row: DocumentRow; isRandomDraw: boolean; candidates: TopicId[] };
  reviewedCount: number;
  /** The number of recent random draws whose topic was correct, with the 95% interval of that proportion. */
  accuracy?: { correctCount: number; sampleSize: number; lower: number; upper: number };
}

/** A correction that is kept but not applied, with its document as it was in the last fit that had it. */
export interface Unplaced extends DocumentDescription {
  key: string;
  /** Absent if this fit lacks the topic, whose name was `topicName`. */
  topic?: number | 'none';
  topicName?: string;
  /** The documents of this fit that resemble it most, best first. */
  candidates: DocumentDescription[];
}
