import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { outcomeCommand } from './command';
import { listOutcomes, regressOutcome } from './query';

export const analysis = {
  queries: { regressOutcome },
  methods: {
    /** Driver analysis: how a number or a rating differs when each topic or code is mentioned. */
    outcome: listOutcomes,
  },
  commands: [outcomeCommand],
  views: ['outcomes'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
