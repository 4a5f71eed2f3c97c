/**
 * Design-based intervals and tests for proportions of weighted or clustered rows.
 *
 * Variances are from the delete-one-cluster jackknife. Unlike linearization, it does not collapse when one row or one
 * cluster has most of the weight. A variance estimated from few clusters can be small by chance, so no interval is
 * narrower, and no p value smaller, than it would be for independent rows.
 */
import chiSquareCdf from '@stdlib/stats-base-dists-chisquare-cdf';
import fCdf from '@stdlib/stats-base-dists-f-cdf';
import { sum } from '../common/collections';
import { getCriticalValue } from '../stats/intervals';
import { computeWilsonInterval, poolSmallGroups } from './binomial';

/** The weight of the whole sample's intraclass correlation in a domain's, in clusters. */
const PRIOR_DEGREES_OF_FREEDOM = 1;

/** A binary response and its sampling design. Each array is indexed by row. */
export interface SurveyResponse {
  /** 1 for a hit, and else 0. */
  indicators: ArrayLike<number>;
  /** Positive for every row that is analysed. Defaults to 1. */
  weights?: ArrayLike<number>;
  /** By default rows are independent. */
  clusterIds?: ArrayLike<number>;
}

/** The estimate for one subset of the rows. */
export interface DomainEstimate {
  rows: number[];
  hits: number;
  size: number;
  totalWeight: number;
  proportion: number;
  /** The size of the simple random sample that has the same variance, if rows were independent. */
  independentSize: number;
  /** The same, allowing for clusters. Undefined without clusters, or if `proportion` is 0 or 1 and has no variance. */
  clusteredSize?: number;
  /** Per cluster id, the jackknife deviation in binomial standard deviations. The squares sum to 1 / `clusteredSize`. */
  clusterScores: Map<number, number>;
}

/** Kish's (1965) effective sample size of `rows`: (Σw)² / Σw². */
export function computeEffectiveBase(rows: number[], weights?: ArrayLike<number>): number {
  if (!weights || rows.length === 0) return rows.length;
  return sum(rows.map((row) => weights[row])) ** 2 / sum(rows.map((row) => weights[row] ** 2));
}

export function estimateDomain({ indicators, weights, clusterIds }: SurveyResponse, rows: number[]): DomainEstimate {
  const size = rows.length;
  let [hits, hitWeight, totalWeight] = [0, 0, 0];
  const totalsByCluster = new Map<number, { weight: number; hitWeight: number }>();
  for (const row of rows) {
    const weight = weights?.[row] ?? 1;
    hits += indicators[row];
    hitWeight += weight * indicators[row];
    totalWeight += weight;
    if (!clusterIds) continue;
    let totals = totalsByCluster.get(clusterIds[row]);
    if (!totals) totalsByCluster.set(clusterIds[row], (totals = { weight: 0, hitWeight: 0 }));
    totals.weight += weight;
    totals.hitWeight += weight * indicators[row];
  }
  const proportion = size > 0 ? hitWeight / totalWeight : 0;
  const isConstant = hits === 0 || hits === size;
  const standardDeviation = Math.sqrt(proportion * (1 - proportion));
  /** The change in `proportion` from deleting a unit, in standard deviations. */
  const computeDeviation = (weight: number, unitHitWeight: number): number =>
    (unitHitWeight - proportion * weight) / (totalWeight - weight) / standardDeviation;

  // Both jackknife variances are scaled by (size − 1) / size, so that equal weights give exactly `size`.
  const binomialScale = (size - 1) / size;
  let independentSize: number = size;
  if (weights && isConstant) independentSize = computeEffectiveBase(rows, weights);
  else if (weights) {
    let sumOfSquares = 0;
    for (const row of rows) sumOfSquares += computeDeviation(weights[row], weights[row] * indicators[row]) ** 2;
    // The sum is not finite if the other weights vanish in rounding beside the largest.
    independentSize = Math.max(1 / (binomialScale ** 2 * sumOfSquares) || 1, 1);
  }

  const clusterCount = totalsByCluster.size;
  const clusterScale = Math.sqrt((binomialScale * (clusterCount - 1)) / clusterCount);
  const hasVariance = !isConstant && clusterCount > 1;
  const clusterScores = new Map<number, number>();
  for (const [id, totals] of totalsByCluster)
    clusterScores.set(id, hasVariance ? clusterScale * computeDeviation(totals.weight, totals.hitWeight) : 0);
  const estimate = { rows, hits, size, totalWeight, proportion, independentSize, clusterScores };
  // A single cluster gives no between-cluster variance, so it counts as one observation.
  if (clusterCount === 1) return { ...estimate, clusteredSize: 1 };
  if (!hasVariance) return estimate;
  return { ...estimate, clusteredSize: 1 / sum(Array.from(clusterScores.values(), (score) => score ** 2)) };
}

/**
 * Returns the effective size of a clustered domain. A few clusters that happen to agree understate the intraclass
 * correlation, so it is shrunk toward that of `overall`, which contains the domain, if that is higher. A domain with no
 * variance of its own takes the correlation of `overall`.
 */
function getClusteredSize(domain: DomainEstimate, overall: DomainEstimate): number {
  const { independentSize, clusteredSize, clusterScores } = domain;
  if (clusterScores.size === 1) return 1;
  const getExtraRowCount = ({ size, clusterScores }: DomainEstimate): number => size / clusterScores.size - 1;
  const overallEffect = overall.independentSize / (overall.clusteredSize ?? overall.independentSize);
  const correlation = overallEffect > 1 ? Math.min((overallEffect - 1) / getExtraRowCount(overall), 1) : 0;
  const priorEffect = 1 + correlation * getExtraRowCount(domain);
  if (clusteredSize === undefined) return independentSize / priorEffect;
  const designEffect = independentSize / clusteredSize;
  const priorFraction = PRIOR_DEGREES_OF_FREEDOM / (PRIOR_DEGREES_OF_FREEDOM + clusterScores.size - 1);
  return independentSize / (designEffect + priorFraction * Math.max(priorEffect - designEffect, 0));
}

/**
 * Wilson's 95% interval at the effective sample size, reduced for the clusters' degrees of freedom as by Korn and
 * Graubard (1998).
 */
export function computeSurveyInterval(domain: DomainEstimate, overall = domain): { lower: number; upper: number } {
  const { size, proportion, independentSize, clusterScores } = domain;
  const clusterCount = clusterScores.size;
  const adjustment = clusterCount > 1 ? (getCriticalValue(size - 1) / getCriticalValue(clusterCount - 1)) ** 2 : 1;
  const clusteredSize = clusterCount > 0 ? Math.max(getClusteredSize(domain, overall) * adjustment || 1, 1) : size;
  const effectiveSize = Math.min(size, independentSize, clusteredSize);
  return computeWilsonInterval({ hits: proportion * effectiveSize, size: effectiveSize });
}

/**
 * Summarizes the generalized design effects, which are the eigenvalues of P R P. R is `covariance`, and P projects out
 * the unit vector `direction`.
 *
 * @returns their sum, and Satterthwaite's degrees of freedom
 */
function summarizeDesignEffects(covariance: number[][], direction: number[]): { trace: number; degrees: number } {
  const product = covariance.map((row) => sum(row.map((value, j) => value * direction[j])));
  const quadraticForm = sum(product.map((value, i) => value * direction[i]));
  const trace = sum(covariance.map((row, i) => row[i])) - quadraticForm;
  const sumSquares = (values: number[]): number => sum(values.map((value) => value ** 2));
  const traceOfSquare = sum(covariance.map(sumSquares)) - 2 * sumSquares(product) + quadraticForm ** 2;
  return { trace, degrees: Math.max(trace ** 2 / traceOfSquare, 1) };
}

function computeScoreProduct({ clusterScores: a }: DomainEstimate, { clusterScores: b }: DomainEstimate): number {
  let total = 0;
  for (const [id, score] of a) total += score * (b.get(id) ?? 0);
  return total;
}

/**
 * Returns the p value of Rao and Scott's (1984) second-order test that the disjoint `domains` have equal proportions.
 * Domains that are too small are pooled. Returns undefined if fewer than two domains or two clusters remain.
 */
export function testSurveyProportions(response: SurveyResponse, domains: DomainEstimate[]): number | undefined {
  const mergeDomains = (members: DomainEstimate[]): DomainEstimate =>
    estimateDomain(
      response,
      members.flatMap(({ rows }) => rows),
    );
  const overall = mergeDomains(domains);
  const groups = poolSmallGroups(domains, overall.hits / overall.size, mergeDomains);
  if (groups.length < 2 || overall.clusterScores.size === 1) return undefined;

  // Pearson's statistic of the weighted table, scaled to a total of 1. The design effects have the same scale.
  const fractions = groups.map(({ totalWeight }) => totalWeight / overall.totalWeight);
  const statistic =
    sum(groups.map(({ proportion }, i) => fractions[i] * (proportion - overall.proportion) ** 2)) /
    (overall.proportion * (1 - overall.proportion));
  const logitPrecisions = groups.map(({ proportion }, i) => fractions[i] * proportion * (1 - proportion));
  const precisions = logitPrecisions.every((precision) => precision > 0) ? logitPrecisions : fractions;
  const direction = precisions.map((precision) => Math.sqrt(precision / sum(precisions)));

  const independent = summarizeDesignEffects(
    groups.map(({ independentSize }, i) => groups.map((_, j) => (i === j ? fractions[i] / independentSize : 0))),
    direction,
  );
  const independentP = 1 - chiSquareCdf((statistic / independent.trace) * independent.degrees, independent.degrees);
  if (!response.clusterIds) return independentP;

  const covariance = groups.map((a, i) =>
    groups.map((b, j) =>
      i === j
        ? fractions[i] / getClusteredSize(a, overall)
        : Math.sqrt(fractions[i] * fractions[j]) * computeScoreProduct(a, b),
    ),
  );
  const { trace, degrees } = summarizeDesignEffects(covariance, direction);
  // Each group's variance has the degrees of freedom of its own clusters, combined as by Welch (1947).
  const contributions = groups.map((_, i) => covariance[i][i] * (1 - direction[i] ** 2));
  const denominatorDegrees = Math.min(
    sum(contributions) ** 2 /
      sum(contributions.map((value, i) => value ** 2 / Math.max(groups[i].clusterScores.size - 1, 1))),
    degrees * (overall.clusterScores.size - 1),
  );
  // `trace` is 0 if every cluster has exactly its group's proportion.
  return trace > 0 ? Math.max(independentP, 1 - fCdf(statistic / trace, degrees, denominatorDegrees)) : independentP;
}
