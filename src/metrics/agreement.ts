/** Krippendorff's α for nominal data (Krippendorff 2004, chapter 11), with a bootstrap over the units. */
import { range, sum } from '../common/collections';
import type { Estimate } from '../stats/intervals';
import { createRandom } from '../stats/random';

const BOOTSTRAP_SAMPLE_COUNT = 400;

/** Counts the ordered pairs of `values` that differ. */
function countDisagreeingPairs(values: number[]): number {
  const valueCounts = new Map<number, number>();
  for (const value of values) valueCounts.set(value, (valueCounts.get(value) ?? 0) + 1);
  return values.length ** 2 - sum([...valueCounts.values()].map((count) => count ** 2));
}

/**
 * Returns α with its 95% percentile interval, or undefined if fewer than two units have two values, or all values are
 * equal.
 *
 * @param units per unit, the values that its coders assigned
 */
export function computeKrippendorffAlpha(units: number[][]): Estimate | undefined {
  const pairableUnits = units
    .filter(({ length }) => length > 1)
    .map((values) => ({ values, disagreement: countDisagreeingPairs(values) / (values.length - 1) }));
  const computeAlpha = (sampleUnits: typeof pairableUnits): number => {
    const allValues = sampleUnits.flatMap(({ values }) => values);
    const observedDisagreement = sum(sampleUnits.map(({ disagreement }) => disagreement));
    return 1 - ((allValues.length - 1) * observedDisagreement) / countDisagreeingPairs(allValues);
  };
  if (pairableUnits.length < 2 || Number.isNaN(computeAlpha(pairableUnits))) return undefined;
  const random = createRandom(1);
  const bootstrapAlphas = range(BOOTSTRAP_SAMPLE_COUNT)
    .map(() => computeAlpha(pairableUnits.map(() => pairableUnits[Math.floor(random() * pairableUnits.length)])))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const [lower, upper] = [0.025, 0.975].map(
    (probability) => bootstrapAlphas[Math.round(probability * (bootstrapAlphas.length - 1))],
  );
  return { estimate: computeAlpha(pairableUnits), lower, upper };
}
