import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { computeWordCorrespondence } from './query';

export const analysis = {
  queries: { computeWordCorrespondence },
  views: ['correspondence'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
