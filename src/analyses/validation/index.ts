import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { validationCommand } from './command';
import { computeValidationResults } from './query';
import { createCoderTaskFile, importCoderAnswers } from './task-file';

export const analysis = {
  queries: { computeValidationResults },
  concurrentQueries: { createCoderTaskFile: (study) => createCoderTaskFile(study) },
  methods: {
    /** Adds the answers in coders' `.topic-tasks` files, and returns the results so far. */
    validation: importCoderAnswers,
  },
  commands: [validationCommand],
  views: ['validation'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
