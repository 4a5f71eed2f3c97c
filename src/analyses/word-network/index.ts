import type { DocumentFilter } from '../../study/sample/filter';
import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';

export const analysis = {
  queries: {
    // The graph library is loaded on first use.
    buildWordNetwork: async (study, filter: DocumentFilter) =>
      (await import('./query')).buildWordNetwork(study, filter),
  },
  views: ['network'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
