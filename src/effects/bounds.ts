/**
 * Keeps reported figures within the range that proportions allow. The estimator is linear, so it leaves that range
 * when a group's documents use a topic's exclusive terms more than the topic itself does.
 */
import { getColumnFactors, type ColumnFactor } from '../stats/design-matrix';
import type { Estimate, TestedEstimate } from '../stats/intervals';
import type { ValidatedDesign } from '../stats/validate-design';

/** Clamps the estimate to the range, and shifts its interval by the same amount before clamping that too. */
export function clampEstimate({ estimate, lower, upper }: Estimate, minValue: number, maxValue = 1): Estimate {
  const clampValue = (value: number): number => Math.min(Math.max(value, minValue), maxValue);
  const shift = clampValue(estimate) - estimate;
  return { estimate: clampValue(estimate), lower: clampValue(lower + shift), upper: clampValue(upper + shift) };
}

/**
 * Returns the largest magnitude that the coefficient of `column` can have: 1 for a difference between two levels, and
 * twice as much for each further factor of an interaction. Returns ∞ for the intercept, for a slope, and for a term
 * that interacts with a slope, which is an extrapolation to where that covariate is 0.
 */
export function getCoefficientBound({ plan, covariates }: ValidatedDesign, column: number): number {
  const isIndicator = ({ name, level, splineColumn, scale }: ColumnFactor): boolean =>
    level !== undefined ||
    (splineColumn === undefined &&
      scale === undefined &&
      covariates.some((covariate) => covariate.name === name && covariate.values.every((x) => x === 0 || x === 1)));
  const factors = getColumnFactors(plan, column);
  if (factors.length === 0 || !factors.every(isIndicator)) return Infinity;
  const interactsWithSlope = plan.columns.some((_, otherColumn) => {
    const otherFactors = getColumnFactors(plan, otherColumn);
    return (
      factors.every(({ name }) => otherFactors.some((other) => other.name === name)) && !otherFactors.every(isIndicator)
    );
  });
  return interactsWithSlope ? Infinity : 2 ** (factors.length - 1);
}

/** Clamps the estimate and interval to ±`bound`. The standard error, p and q stay those of the linear estimate. */
export function clampCoefficient(test: TestedEstimate, bound: number): TestedEstimate {
  return { ...test, ...clampEstimate(test, -bound, bound) };
}
