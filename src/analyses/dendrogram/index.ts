import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { computeTopicDendrogram } from './query';

export const analysis = {
  queries: { computeTopicDendrogram },
  views: ['nesting'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
