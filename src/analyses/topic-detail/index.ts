import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { getTopicDetail } from './query';

export const analysis = {
  queries: { getTopicDetail },
  views: ['topic'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
