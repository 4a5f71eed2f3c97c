import * as z from 'zod';
import type { Category } from '../../common/topics';
import { defineFlag } from '../../config/flags';
import type { Condition } from '../../config/options-schema';
import type { EstimationMethod } from '../../effects/types';
import type { TestedEstimate } from '../../stats/intervals';
import { surveyDesignFlags } from '../flags';
import type { Counted } from '../topic-numbers';

export interface OutcomeDifference extends TestedEstimate {
  /** The unweighted size of the group that is compared with the rest of its base. */
  documents: number;
}

export interface OutcomeTable extends Pick<EstimationMethod, 'clusters' | 'weights' | 'totalCount'> {
  outcomeName: string;
  formula?: string;
  /** The number of documents with no missing value in the regression, including blank ones. */
  sampleSize: number;
  /** The number of those that are not blank: the base of `rows`. */
  answeredCount: number;
  /** The mean outcome of that base, weighted if `weights` is set. */
  mean: number;
  /** Set if the outcome is a rating scale. Its levels are scored from 1 to `levelCount`. */
  scale?: { firstLevel: string; lastLevel: string; levelCount: number };
  /** The conditions that select the answers of the base from all answers. */
  where: Condition[];
  /** Those who answered against those who did not. Absent if either group is too small. Its `q` equals its `p`. */
  answering?: OutcomeDifference;
  rows: (Category & OutcomeDifference & { shareOfAnswered: number })[];
}

export interface Outcome extends Counted, OutcomeDifference {
  /** `everyone` for the row that compares those who answered with those who did not, which has no topic or code. */
  base: 'answered' | 'everyone';
  answered: number;
  everyone: number;
}

export const outcomeRequestSchema = z
  .object({
    of: defineFlag(z.string(), '<name>', 'The outcome: a number or a rating scale.'),
    formula: defineFlag(z.string(), '<formula>', 'The control variables.'),
    ...surveyDesignFlags,
  })
  .partial()
  .required({ of: true });

export type OutcomeRequest = z.infer<typeof outcomeRequestSchema>;
