import type { Analysis } from '../analysis';
import { getCorpusNotes, getRegistryPage } from './query';

export const analysis = {
  queries: { getRegistryPage, getCorpusNotes },
  views: ['ledger', 'notices', 'suggestions'],
} as const satisfies Analysis;
