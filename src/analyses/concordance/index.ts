import type { Analysis } from '../analysis';
import { buildConcordance } from './query';

export const analysis = {
  concurrentQueries: { buildConcordance: (study, _, word: string) => buildConcordance(study, word) },
} as const satisfies Analysis;
