import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { getSeriatedCorrelations } from './query';

export const analysis = {
  queries: { getSeriatedCorrelations },
  views: ['correlations'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
