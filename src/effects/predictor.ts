/** Expected topic proportions, and their differences, with some covariates fixed for all documents. */
import type { Basis, BasisCode } from '../stats/basis';
import { getColumnCovariateNames } from '../stats/design-matrix';
import type { Estimate } from '../stats/intervals';
import { clampEstimate } from './bounds';
import type { Estimator } from './estimator';
import { computeMeanDesignRow, MarginalRows } from './marginal-rows';
import type { Contrast } from './types';

/** A smaller excess over the valid range is not visible in a figure. */
const RANGE_TOLERANCE = 0.005;
const isIntervalOutOfRange = ({ lower, upper }: Estimate, minValue: number): boolean =>
  lower > 1 + RANGE_TOLERANCE || upper < minValue - RANGE_TOLERANCE;

export class Predictor {
  private readonly marginalRows: MarginalRows;

  constructor(
    private readonly estimator: Estimator,
    readonly standardErrorInflation: number | undefined,
  ) {
    this.marginalRows = new MarginalRows(estimator.validatedDesign, estimator.weights);
  }

  /** Returns the mean design row with `fixedCovariates` assigned to every document. */
  computeMarginalRow(...fixedCovariates: [name: string, getCode: (basis: Basis) => BasisCode][]): Float64Array {
    return this.marginalRows.computeRow(
      this.estimator.validatedDesign.plan.bases.map((basis) =>
        fixedCovariates.find(([name]) => name === basis.name)?.[1](basis),
      ),
    );
  }

  predictProportions(row: Float64Array): Estimate[] {
    return this.estimator
      .testCombination(row, this.standardErrorInflation)
      .map((proportion) => clampEstimate(proportion, 0));
  }

  /** Per topic, whether its confidence interval lies entirely outside [0, 1] at any of `rows`. */
  findOutOfRangeTopics(rows: Float64Array[]): boolean[] {
    const tests = rows.map((row) => this.estimator.testCombination(row, this.standardErrorInflation));
    return this.estimator.columns.map((_, topicIndex) =>
      tests.some((proportions) => isIntervalOutOfRange(proportions[topicIndex], 0)),
    );
  }

  /** Returns the observed mean of the design rows `rows`. Its prediction is those documents' mean proportion. */
  computeMeanRow(rows: number[]): Float64Array {
    return computeMeanDesignRow(this.estimator.validatedDesign.design, rows, this.estimator.weights);
  }

  /** Whether `column` is a main effect of the covariate `name`, or was added by `appendIndicatorColumn`. */
  isMainEffectColumn(column: number, name: string): boolean {
    const { plan } = this.estimator.validatedDesign;
    return column >= plan.columns.length || String(getColumnCovariateNames(plan, column)) === name;
  }

  /** Tests the linear combination `first` − `second` of the coefficients. */
  testDifference(first: Float64Array, second: Float64Array): Contrast['differences'] {
    return this.estimator.testCombination(
      first.map((value, column) => value - second[column]),
      this.standardErrorInflation,
    );
  }

  /** Like `testDifference`, for two design rows. The result is clamped to [−1, 1]. */
  estimateProportionDifference(first: Float64Array, second: Float64Array): Contrast['differences'] {
    return this.testDifference(first, second).map((difference) => ({
      ...difference,
      ...clampEstimate(difference, -1),
      isOutOfRange: isIntervalOutOfRange(difference, -1),
    }));
  }
}
