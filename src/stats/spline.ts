/** B-splines as in R's `bs`: knots at quantiles, and the first basis function omitted for the intercept. */

export interface Spline {
  degree: number;
  /** The inner knots, with each boundary repeated degree + 1 times. */
  knots: number[];
}

const DEFAULT_DEGREES_OF_FREEDOM = 10;

/** R's default (type 7) quantile. */
function computeQuantile(sorted: ArrayLike<number>, probability: number): number {
  const position = (sorted.length - 1) * probability;
  const lowerIndex = Math.floor(position);
  return sorted[lowerIndex] + (position - lowerIndex) * (sorted[Math.ceil(position)] - sorted[lowerIndex]);
}

export function getSplineColumnCount({ degree, knots }: Spline): number {
  return knots.length - degree - 2;
}

/**
 * @param values must include at least two distinct values
 * @param degreesOfFreedom the number of columns. Defaults to 10, and is reduced if `values` cannot support that many.
 */
export function planSpline(values: Float64Array, degreesOfFreedom?: number): Spline {
  const sorted = values.toSorted();
  const distinctValues = sorted.filter((value, i) => i === 0 || value !== sorted[i - 1]);
  const columnCount = Math.min(
    degreesOfFreedom ?? Math.min(DEFAULT_DEGREES_OF_FREEDOM, Math.max(1, Math.floor(values.length / 5))),
    distinctValues.length - 1,
  );
  const degree = Math.min(3, columnCount);
  const computeKnots = (points: Float64Array): number[] =>
    Array.from({ length: columnCount - degree }, (_, i) =>
      computeQuantile(points, (i + 1) / (columnCount - degree + 1)),
    );
  const minValue = sorted[0];
  const maxValue = sorted[sorted.length - 1];
  // With many ties, quantile knots can leave an interval with no data. Quantiles of the distinct values cannot.
  const quantileKnots = computeKnots(sorted);
  const hasEmptyInterval = [...quantileKnots, maxValue].some(
    (knot, i) =>
      !distinctValues.some((value) => value > (quantileKnots[i - 1] ?? minValue) && value <= knot) ||
      (i < quantileKnots.length && knot >= maxValue),
  );
  const innerKnots =
    hasEmptyInterval || distinctValues.length < 3 * columnCount ? computeKnots(distinctValues) : quantileKnots;
  return {
    degree,
    knots: [
      ...new Array<number>(degree + 1).fill(minValue),
      ...innerKnots,
      ...new Array<number>(degree + 1).fill(maxValue),
    ],
  };
}

/** Calls `emit` for each non-zero column at `value`, by the Cox-de Boor recursion. `value` is clamped to the knots. */
export function evaluateSpline(
  { degree, knots }: Spline,
  value: number,
  emit: (column: number, weight: number) => void,
): void {
  const x = Math.min(Math.max(value, knots[0]), knots[knots.length - 1]);
  let interval = degree;
  while (interval < knots.length - degree - 2 && x >= knots[interval + 1]) interval++;
  const weights = [1];
  for (let order = 1; order <= degree; order++) {
    let carry = 0;
    for (let i = 0; i < order; i++) {
      const left = knots[interval + i + 1 - order];
      const right = knots[interval + i + 1];
      const scaledWeight = weights[i] / (right - left);
      weights[i] = carry + (right - x) * scaledWeight;
      carry = (x - left) * scaledWeight;
    }
    weights[order] = carry;
  }
  weights.forEach((weight, i) => {
    if (interval - degree + i > 0 && weight !== 0) emit(interval - degree + i - 1, weight);
  });
}
