import type { TopicId } from '../../common/topics';
import type { Condition } from '../../config/options-schema';

/** The bytes of a typed array in base64, since messages to the panel are serialized as JSON. */
export type Base64Array = string;

export interface DocumentMap {
  /** A `Uint32Array` of each point's document index. */
  documents: Base64Array;
  /** A `Uint16Array` of interleaved x and y. */
  points: Base64Array;
  /** The number of modelled documents, if the points are a sample of them. */
  totalDocumentCount?: number;
}

export interface MapColours {
  /** A `Uint16Array` of each point's index in `legend`: `legend.length` if it has none, more if it is hidden. */
  legendIndices: Base64Array;
  /** An entry has `topic` when colouring by topic, and `level` and `where` when colouring by a variable. */
  legend: { topic?: TopicId; level?: string; where?: Condition }[];
  /** Whether the levels are ordinal, from low to high. */
  isOrdered: boolean;
  /** The position of each topic's highest point density, in descending order of point count. */
  topicLabels: { topic: TopicId; x: number; y: number }[];
}
