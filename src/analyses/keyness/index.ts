import type { WordsQuery } from '../../study/sample/word-groups';
import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { wordsCommand } from './command';
import { computeKeyness, listDistinctiveWords } from './query';

export const analysis = {
  queries: { computeKeyness: (study, query: WordsQuery) => computeKeyness(study, query) },
  methods: {
    /** The words that distinguish each topic, or each level of a variable. */
    words: listDistinctiveWords,
  },
  commands: [wordsCommand],
  views: ['distinctive'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
