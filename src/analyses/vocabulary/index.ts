import type { Analysis } from '../analysis';
import { getVocabularyPage } from './query';

export const analysis = {
  queries: { getVocabularyPage },
  views: ['vocabulary'],
} as const satisfies Analysis;
