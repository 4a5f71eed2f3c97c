import type { Passage } from '../../common/topics';

export interface ContentContrast {
  /** `frequency` is the expected count in the topic. `score` is positive if the word is likelier in the first group. */
  words: { word: string; frequency: number; score: number; firstProbability: number; secondProbability: number }[];
  passages: [Passage | null, Passage | null];
}
