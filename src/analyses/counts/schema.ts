import * as z from 'zod';
import type { Category } from '../../common/topics';
import { defineFlag } from '../../config/flags';
import type { Condition } from '../../config/options-schema';
import { surveyDesignFlags } from '../flags';
import type { Counted } from '../topic-numbers';

export interface CountCell {
  /** The unweighted count. */
  documents: number;
  /** The proportion of the level's base, weighted if there are weights. The request's `outOf` selects the base. */
  share: number;
  /** The 95% interval of `share`. */
  lower: number;
  upper: number;
}

export interface CategoryCounts extends CountsRequest {
  /** Without `by` there is one level, whose name is empty. */
  levels: {
    name: string;
    where?: Condition;
    answeredCount: number;
    totalCount: number;
    /** Kish's effective sample size of the base. Without weights it is the size of the base. */
    effectiveBase: number;
    unassignedCount: number;
    unassignedShare: number;
  }[];
  answeredCount: number;
  totalCount: number;
  /** `p` tests whether the levels differ, and is absent if the counts are too small. `q` is its FDR adjustment. */
  rows: (Category & {
    documents: number;
    shareOfAnswered: number;
    shareOfEveryone: number;
    cells: CountCell[];
    p?: number;
    q?: number;
    /** If `isTrend`, the change in the share per year. */
    slope?: number;
  })[];
  /** Whether `by` is a date, so that `p` tests a linear trend instead of the levels. */
  isTrend?: boolean;
  /** The name of the clustering variable of the intervals and tests. */
  cluster?: string;
  /** Equal to `by` if `cluster` was chosen because `by` is constant within it. */
  nestedCovariate?: string;
  /** The number of documents of the base that are in no share, because their weight is missing or 0. */
  zeroWeightCount: number;
  /** The number of levels that a report omits because they have too few answers. */
  suppressedLevelCount?: number;
}

export interface Count extends Counted, CountCell {
  level: string | null;
  answered: number;
  everyone: number;
  /** Kish's effective sample size of the base. Without weights it is the size of the base. */
  effectiveBase: number;
  /** The number of the level's answers that have no topic. */
  unassigned: number;
  /** The p value of the test that the levels differ, or null if the counts are too small. */
  p: number | null;
  q: number | null;
}

export const countsRequestSchema = z
  .object({
    by: defineFlag(z.string(), '<name>', 'Count within each level of this variable.'),
    outOf: defineFlag(
      z.enum(['answered', 'everyone']),
      '<base>',
      'The base of the shares, intervals and tests (default: answered).',
    ),
    ...surveyDesignFlags,
  })
  .partial();

export type CountsRequest = z.infer<typeof countsRequestSchema>;
