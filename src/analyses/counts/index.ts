import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { countsCommand } from './command';
import { countByCategory, listCounts } from './query';

export const analysis = {
  queries: { countByCategory },
  methods: {
    /** The number of documents that are counted under each topic and code, with 95% intervals. */
    counts: listCounts,
  },
  commands: [countsCommand],
  views: ['counts'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
