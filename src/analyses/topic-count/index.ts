import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { storeComparison } from './query';

export const analysis = {
  methods: {
    /** Stores a comparison of topic counts, which must be of the same documents and settings. */
    keep: storeComparison,
  },
  views: ['compare'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
