/**
 * Fitted topics adapt to any covariate in the model, even a meaningless one, so the nominal standard errors of its
 * effects are too small. Refits with permuted covariates measure by how much: under that null hypothesis, the t
 * statistics should have unit variance.
 */
import { t } from '@vscode/l10n';
import { mean, range } from '../common/collections';
import { createSubtaskProgress, type Progress } from '../common/progress';
import { Refusal } from '../common/refusal';
import { getColumnCovariateNames } from '../stats/design-matrix';
import { getCriticalValue } from '../stats/intervals';
import { createRandom, deriveSeed, shuffle, type Random } from '../stats/random';
import { createUnitVector, type Regression } from '../stats/regression';
import type { ValidatedDesign } from '../stats/validate-design';
import type { Calibration } from './estimation-context';

/** The number of null t statistics to collect for each covariate. */
const TARGET_STATISTIC_COUNT = 60;
/** This smaller number is enough if their mean square is at most 1, which means no inflation. */
const EARLY_STOP_STATISTIC_COUNT = 20;
const MAX_PERMUTATION_COUNT = 60;

/**
 * Returns, per row, the row whose covariates it receives. All rows of a cluster receive them from one donor cluster.
 */
function permuteRows(rowCount: number, clusters: number[][] | undefined, random: Random): number[] {
  if (!clusters) return shuffle(range(rowCount), random);
  const donorClusters = shuffle(clusters.slice(), random);
  const sourceRows = range(rowCount);
  for (const [clusterIndex, cluster] of clusters.entries()) {
    const donor = donorClusters[clusterIndex];
    for (let i = 0; i < cluster.length; i++)
      sourceRows[cluster[i]] = donor[Math.floor((i * donor.length) / cluster.length)];
  }
  return sourceRows;
}

export interface Refitter {
  rowCount: number;
  clusters?: number[][];
  covariates: string[];
  /**
   * Refits the model with row `i` given the covariates of row `sourceRows[i]`, and returns one regression per formula.
   * Returns an empty array if the permuted design cannot be estimated.
   */
  refit(sourceRows: number[], seed: number, progress: Progress): Promise<[ValidatedDesign, Regression][]>;
}

/** Returns each covariate's standard error inflation: the root mean square of its null t statistics, and at least 1. */
export async function calibrateStandardErrors(
  { rowCount, clusters, covariates, refit }: Refitter,
  seed: number,
  progress: Progress,
): Promise<Calibration> {
  const squaredStatistics = new Map(covariates.map((name): [string, number[]] => [name, []]));
  const hasEnoughStatistics = (values: number[]): boolean =>
    values.length >= (mean(values) <= 1 ? EARLY_STOP_STATISTIC_COUNT : TARGET_STATISTIC_COUNT);
  let expectedRoundCount = 3;
  for (
    let round = 0;
    round < MAX_PERMUTATION_COUNT && ![...squaredStatistics.values()].every(hasEnoughStatistics);
    round++
  ) {
    const roundSeed = deriveSeed(seed, round);
    const regressions = await refit(
      permuteRows(rowCount, clusters, createRandom(roundSeed)),
      roundSeed,
      createSubtaskProgress(progress, 'calibrating', round, Math.max(expectedRoundCount, round + 1)),
    );
    for (const [{ plan }, regression] of regressions) {
      for (let column = 1; column < plan.columns.length; column++) {
        const { estimates, standardErrors, degreesOfFreedom } = regression.estimateCombination(
          createUnitVector(plan.columns.length, column),
        );
        // With few degrees of freedom, t has heavy tails that the intervals already allow for. This ratio removes them.
        const criticalValueRatio = getCriticalValue(degreesOfFreedom) / getCriticalValue(Infinity);
        const statistics = Array.from(
          estimates,
          (estimate, k) => (estimate / standardErrors[k] / criticalValueRatio) ** 2,
        ).filter(Number.isFinite);
        for (const name of getColumnCovariateNames(plan, column)) squaredStatistics.get(name)?.push(...statistics);
      }
    }
    const minStatisticCount = Math.min(...squaredStatistics.values().map(({ length }) => length));
    expectedRoundCount = Math.ceil(((round + 1) * TARGET_STATISTIC_COUNT) / Math.max(minStatisticCount, 1));
  }
  const uncalibratedName = covariates.find((name) => squaredStatistics.get(name)?.length === 0);
  if (uncalibratedName !== undefined) {
    throw new Refusal(
      t(
        'The effects of `{0}` cannot be calibrated: the formula cannot be estimated on permuted covariates. Simplify the formula, or change `cluster`.',
        uncalibratedName,
      ),
    );
  }
  return [...squaredStatistics].map(([name, values]) => [name, Math.sqrt(Math.max(mean(values), 1))]);
}
