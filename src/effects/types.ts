import type { TopicId, TopicResponse } from '../common/topics';
import type { Condition } from '../config/options-schema';
import type { ColumnFactor } from '../stats/design-matrix';
import type { Estimate, TestedEstimate } from '../stats/intervals';

export interface SurveyDesign {
  /**
   * The covariate by which standard errors are clustered. Defaults to a category that the tested covariate is nested in,
   * a repeated id column, or else the file for split files. An empty string disables clustering by any column.
   */
  cluster?: string;
  /** The covariate that contains survey weights. */
  weights?: string;
}

export interface ContrastRequest extends SurveyDesign {
  covariate: string;
  /** The two levels to compare, as first minus second. */
  pair?: [string, string];
  /** A categorical covariate. A separate trend is estimated for each of its levels. */
  by?: string;
  /** The control covariates. Defaults to the other covariates of the fitted formula that contains `covariate`. */
  controls?: string[];
  /** A topic to report even if it is hidden. */
  include?: TopicId;
  /** Whether to compare codes instead of topics. Each code is then identified by its index among the codes. */
  codes?: boolean;
  /** Defaults to `assignment` for a table, and otherwise to `proportion`. */
  response?: TopicResponse;
}

/** How a contrast was estimated. */
export interface EstimationMethod {
  formula: string;
  documentCount: number;
  /** Documents excluded for a missing value or a zero weight. */
  missingCount: number;
  /** Documents excluded for having no text. */
  blankCount: number;
  /** Documents excluded for having no in-vocabulary term. */
  outOfVocabularyCount: number;
  totalCount: number;
  /** Hidden topics are still tested, and count in the adjustment of q values. */
  hiddenTopicCount: number;
  /** `nestedCovariate` is the tested covariate, if the clusters were chosen because it is constant within them. */
  clusters?: { name: string; count: number; nestedCovariate?: string };
  weights?: string;
  /** The standard error inflation from permutation refits. Absent if the covariate was not in the fitted model. */
  calibration?: number;
  /** Whether the outcomes are code indicators, and not topic proportions. */
  isCodeOutcome?: boolean;
  response: TopicResponse;
}

/** Every coefficient of a regression. The intercept has no `factors`, and `tests` is in the order of `topics`. */
export interface Coefficients {
  topics: TopicId[];
  terms: { term: string; factors: ColumnFactor[]; calibration: number; tests: TestedEstimate[] }[];
  references: ColumnFactor[];
  method: EstimationMethod;
}

export interface Difference extends TestedEstimate {
  /** Whether the confidence interval was entirely outside [−1, 1], so that `estimate` is only the nearest bound. */
  isOutOfRange?: boolean;
}

/** Arrays of estimates are in the order of `topics`. */
interface BaseContrast {
  covariate: string;
  topics: TopicId[];
  method: EstimationMethod;
  /** The covariates that the differences hold fixed. */
  controls: string[];
  differences: Difference[];
}

export interface LevelsContrast extends BaseContrast {
  kind: 'levels';
  pair: [string, string];
  levels: { name: string; where: Condition; documentCount: number; proportions: Estimate[] }[];
  /** The number of levels that a report omits for having too few documents. */
  suppressedLevelCount?: number;
}

export interface TrendContrast extends BaseContrast {
  kind: 'trend';
  isDate: boolean;
  /** Whether the trend is a spline, and not linear. */
  isSpline: boolean;
  grid: number[];
  /** `differences` are the proportions at the second value minus those at the first. */
  endpoints: [number, number];
  /** The expected proportions over all documents, grid points × topics. */
  overall: Estimate[][];
  /** Per topic, whether its confidence interval lies entirely outside [0, 1] at some grid point. */
  isOutOfRange: boolean[];
  by?: string;
  /** One curve per level of `by`. A point is an empty array where that level has no documents. */
  curves?: { group: string; points: Estimate[][] }[];
  /** The first group's change minus the second's. Present if there are two groups and both cover the endpoints. */
  interaction?: { pair: [string, string]; differences: TestedEstimate[] };
}

export type Contrast = LevelsContrast | TrendContrast;

export interface EffectsRequest extends SurveyDesign {
  formula?: string;
  /** The quantity to regress. The default is `proportion`. */
  response?: TopicResponse;
}

export interface Effect extends TestedEstimate {
  topic: number;
  term: string;
  /** The factor by which permutation refits inflated the standard error; 1 if the covariate was not in the model. */
  calibration: number;
  /** The number of documents that the estimate is based on. */
  documents: number;
  /** The number of documents in total. */
  everyone: number;
  /** The names of the cluster and weight covariates. */
  cluster: string | null;
  weights: string | null;
  response: TopicResponse;
  /** The unit of `estimate`, such as `share of answers per year`. */
  unit: string;
}
