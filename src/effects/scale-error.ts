/**
 * Carries the error of Φ into confidence intervals. Short texts say little of how far apart the topics are, and an
 * error in that distance multiplies every difference in a topic's proportion by one factor. A difference of zero is
 * unaffected, so an interval is widened by scaling its limits, and p values do not change.
 */
import { mean, range } from '../common/collections';
import type { TopicColumn } from '../common/topics';
import { sumColumnsByGroup, type TopicModel } from '../models/topic-model';
import type { SensitivitySample } from '../models/unbiased-proportions';
import type { Estimate } from '../stats/intervals';

export interface ScaleError {
  /** The topic's mean proportion, which is the fixed point of the scaling. */
  center: number;
  /** The ratio of a difference under each alternative Φ to the estimated difference. */
  factors: number[];
}

/**
 * Returns one `ScaleError` per grouped topic, or none if `samples` is empty. A factor is the instrumental-variable
 * slope of an alternative u on the estimated u, with the fitted mixture as the instrument.
 *
 * @param proportions the estimated u, documents × grouped topics
 */
export function estimateScaleErrors(
  model: TopicModel,
  proportions: Float32Array,
  samples: SensitivitySample[],
  columnByTopic: TopicColumn[],
): ScaleError[] {
  if (samples.length === 0) return [];
  const columnCount = Math.max(...columnByTopic) + 1;
  const mixtures = sumColumnsByGroup(model.mixtures, columnByTopic);
  const groupedSamples = samples.map(({ rows, alternatives }) => ({
    rows,
    alternatives: alternatives.map((values) => sumColumnsByGroup(values, columnByTopic)),
  }));
  const sampleRows = samples.flatMap(({ rows }) => rows);
  return range(columnCount).map((column) => {
    const meanMixture = mean(sampleRows.map((d) => mixtures[d * columnCount + column]));
    let covariance = 0;
    const alternativeCovariances = samples[0].alternatives.map(() => 0);
    for (const { rows, alternatives } of groupedSamples)
      for (const [row, d] of rows.entries()) {
        const instrument = mixtures[d * columnCount + column] - meanMixture;
        covariance += instrument * proportions[d * columnCount + column];
        for (let i = 0; i < alternatives.length; i++)
          alternativeCovariances[i] += instrument * alternatives[i][row * columnCount + column];
      }
    return {
      center: mean(sampleRows.map((d) => proportions[d * columnCount + column])),
      // The slope is undefined for a topic whose mixture is constant or unrelated to its terms.
      factors:
        covariance > 0 ? alternativeCovariances.map((value) => value / covariance).filter((factor) => factor > 0) : [],
    };
  });
}

/**
 * Widens an interval to contain the interval under every alternative Φ.
 *
 * @param interceptWeight the intercept's weight in the estimated combination: 1 for a proportion, 0 for a difference
 */
export function widenInterval<T extends Estimate>(
  estimate: T,
  scaleError: ScaleError | undefined,
  interceptWeight: number,
): T {
  if (!scaleError) return estimate;
  const fixedPoint = interceptWeight * scaleError.center;
  const listScaledLimits = (limit: number): number[] => [
    limit,
    ...scaleError.factors.map((factor) => fixedPoint + factor * (limit - fixedPoint)),
  ];
  return {
    ...estimate,
    lower: Math.min(...listScaledLimits(estimate.lower)),
    upper: Math.max(...listScaledLimits(estimate.upper)),
  };
}
