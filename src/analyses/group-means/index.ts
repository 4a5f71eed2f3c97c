import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';

export const analysis = {
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
