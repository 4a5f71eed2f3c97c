import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { range } from '../common/collections';

/** A smaller estimate is rounding error, as when all topics are in one group. */
const ZERO_TOLERANCE = 1e-12;

/** Returns the q values that control the false discovery rate (Benjamini and Hochberg 1995). */
export function adjustBenjaminiHochberg(pValues: number[]): number[] {
  const qValues = new Array<number>(pValues.length);
  const descendingOrder = range(pValues.length).sort((a, b) => pValues[b] - pValues[a]);
  let runningMinimum = 1;
  for (const [i, index] of descendingOrder.entries()) {
    const rank = pValues.length - i;
    runningMinimum = Math.min(runningMinimum, (pValues[index] * pValues.length) / rank);
    qValues[index] = runningMinimum;
  }
  return qValues;
}

/** Returns the half-width of a 95% interval in standard errors: the 0.975 quantile of Student's t. */
export function getCriticalValue(degreesOfFreedom: number): number {
  return tQuantile(0.975, Math.min(degreesOfFreedom, 1e9));
}

/** Computes 95% intervals and two-sided t tests. The q values are adjusted over all of `estimates`. */
export function testEstimates(
  estimates: ArrayLike<number>,
  standardErrors: ArrayLike<number>,
  degreesOfFreedom: number,
): TestedEstimate[] {
  const criticalValue = getCriticalValue(degreesOfFreedom);
  const pValues = Array.from(estimates, (estimate, k) =>
    Math.abs(estimate) < ZERO_TOLERANCE ? 1 : 2 * tCdf(-Math.abs(estimate / standardErrors[k]), degreesOfFreedom),
  );
  const qValues = adjustBenjaminiHochberg(pValues);
  return Array.from(estimates, (estimate, k) => ({
    estimate,
    standardError: standardErrors[k],
    lower: estimate - criticalValue * standardErrors[k],
    upper: estimate + criticalValue * standardErrors[k],
    degreesOfFreedom,
    p: pValues[k],
    q: qValues[k],
  }));
}

export interface Estimate {
  estimate: number;
  lower: number;
  upper: number;
}

/** An estimate with its 95% interval, its p value, and its Benjamini-Hochberg q value. */
export interface TestedEstimate extends Estimate {
  standardError: number;
  degreesOfFreedom: number;
  p: number;
  q: number;
}
