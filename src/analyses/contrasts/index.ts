import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { effectsCommand } from './command';
import { estimateContrast, estimateEffects, estimateRegression } from './query';
import { writeRegressionTable } from './write-table';

export const analysis = {
  concurrentQueries: { estimateContrast, estimateRegression },
  methods: {
    /** Regresses each topic's proportion on covariates. */
    effects: estimateEffects,
    /** Writes the regression table as `.docx`, `.tex`, `.md` or `.csv`. */
    table: writeRegressionTable,
  },
  commands: [effectsCommand],
  views: ['contrasts'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
