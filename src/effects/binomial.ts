/** Confidence intervals and tests for binomial proportions. */
import chiSquareCdf from '@stdlib/stats-base-dists-chisquare-cdf';
import { sum } from '../common/collections';

/** The 0.975 quantile of the standard normal distribution. */
const NORMAL_CRITICAL_VALUE = 1.959963984540054;
/** Pearson's chi-squared test needs about this expected count in each cell (Cochran 1954). */
const MIN_EXPECTED_CELL_COUNT = 5;

/** `hits` successes in `size` trials. */
export interface BinomialCount {
  hits: number;
  size: number;
}

/**
 * Wilson's (1927) 95% score interval.
 *
 * @param designEffect the factor by which clustering multiplies the variance (Kish 1965)
 */
export function computeWilsonInterval(
  { hits, size }: BinomialCount,
  designEffect = 1,
): { lower: number; upper: number } {
  if (size === 0) return { lower: 0, upper: 1 };
  const proportion = hits / size;
  const effectiveSize = size / designEffect;
  const z = NORMAL_CRITICAL_VALUE;
  const denominator = 1 + z ** 2 / effectiveSize;
  const centre = (proportion + z ** 2 / (2 * effectiveSize)) / denominator;
  const halfWidth =
    (z / denominator) * Math.sqrt((proportion * (1 - proportion)) / effectiveSize + z ** 2 / (4 * effectiveSize ** 2));
  return { lower: hits === 0 ? 0 : centre - halfWidth, upper: hits === size ? 1 : centre + halfWidth };
}

/** Returns the ratio of a proportion's cluster-robust variance to its variance under independence, and at least 1. */
export function computeDesignEffect(clusters: BinomialCount[]): number {
  const hits = sum(clusters.map((cluster) => cluster.hits));
  const size = sum(clusters.map((cluster) => cluster.size));
  const proportion = hits / size;
  const sumOfSquares = sum(clusters.map((cluster) => (cluster.hits - proportion * cluster.size) ** 2));
  return (
    Math.max((sumOfSquares * clusters.length) / (clusters.length - 1) / (size * proportion * (1 - proportion)), 1) || 1
  );
}

/**
 * Merges the smallest of `groups` until each is large enough for a chi-squared test of `proportion`, or one remains.
 * Empty groups are dropped.
 */
export function poolSmallGroups<Group extends { size: number }>(
  groups: Group[],
  proportion: number,
  mergeGroups: (members: Group[]) => Group,
): Group[] {
  const minSize = MIN_EXPECTED_CELL_COUNT / Math.min(proportion, 1 - proportion);
  const pooledGroups = groups.filter(({ size }) => size > 0).sort((a, b) => b.size - a.size);
  const findSmallGroupIndex = (): number => pooledGroups.findIndex(({ size }) => !(size >= minSize));
  while (pooledGroups.length > 1 && findSmallGroupIndex() >= 0)
    pooledGroups.push(mergeGroups(pooledGroups.splice(Math.min(findSmallGroupIndex(), pooledGroups.length - 2))));
  return pooledGroups;
}

function sumCounts(counts: BinomialCount[]): BinomialCount {
  return { hits: sum(counts.map(({ hits }) => hits)), size: sum(counts.map(({ size }) => size)) };
}

/**
 * Returns the p value of Pearson's chi-squared test that `groups` have equal proportions. Groups that are too small
 * for the test are pooled. Returns undefined if fewer than two groups remain.
 */
export function testEqualProportions(groups: BinomialCount[]): number | undefined {
  const total = sumCounts(groups);
  const proportion = total.hits / total.size;
  const pooledGroups = poolSmallGroups(groups, proportion, sumCounts);
  if (pooledGroups.length < 2) return undefined;
  const statistic = sum(
    pooledGroups.map(({ hits, size }) => (hits - proportion * size) ** 2 / (size * proportion * (1 - proportion))),
  );
  return 1 - chiSquareCdf(statistic, pooledGroups.length - 1);
}
