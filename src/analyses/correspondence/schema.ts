import type { WordGroup } from '../../study/sample/word-groups';

export interface WordCorrespondence {
  by?: string;
  /** The fraction of the total inertia on each of the two axes. */
  inertia: [number, number];
  words: { term: string; documentFrequency: number; x: number; y: number }[];
  groups: (WordGroup & { x: number; y: number })[];
}
