import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { computeContentContrast } from './query';

export const analysis = {
  queries: { computeContentContrast },
  views: ['wording'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
