import { createOverview, listStudyProblems } from '../../study/overview';
import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { topicsCommand } from './command';
import { listTopics, listTopicWords, rankTopicWords, searchWord } from './query';

export const analysis = {
  queries: { getOverview: createOverview, rankTopicWords, searchWord },
  methods: {
    /** The topics with their top words and diagnostics. */
    topics: listTopics,
    /** The same without the diagnostics, which take a pass over the corpus. */
    topicWords: listTopicWords,
    /** Messages about what is invalid in the variables, codes and corrections. */
    problems: listStudyProblems,
  },
  commands: [topicsCommand],
  views: ['overview'],
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
