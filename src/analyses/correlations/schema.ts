import type { TopicId } from '../../common/topics';

export interface Correlations {
  /** The topics in seriated order, in which correlated topics are adjacent. */
  order: TopicId[];
  /** The correlation matrix, with its rows and columns in `order`. */
  values: number[][];
}
