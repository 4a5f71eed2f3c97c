import type { TopicId } from '../../common/topics';

export type TopicFlag =
  | { kind: 'junk' | 'tiny' | 'unstable' }
  | { kind: 'duplicate'; otherTopic: TopicId }
  | { kind: 'oneDocument'; path: string };

export interface Diagnostics {
  trace: { iteration: number; value: number }[];
  topics: {
    topic: TopicId;
    coherence: number;
    npmi: number;
    exclusivity: number;
    flags: TopicFlag[];
    /** The number of stability refits in which the topic recurred. For a group, the minimum over its members. */
    recurrenceCount?: number;
  }[];
  stabilityRunCount?: number;
}
