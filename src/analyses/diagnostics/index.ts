import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { computeDiagnostics } from './query';

export const analysis = {
  queries: { computeDiagnostics: (study) => computeDiagnostics(study) },
  views: ['diagnostics'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
