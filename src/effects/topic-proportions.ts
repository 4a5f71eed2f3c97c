/** The per-document topic proportions that all contrasts and trends are estimated from. */
import { memoize } from '../common/collections';
import { sumColumnsByGroup } from '../models/topic-model';
import { estimateUnbiasedProportions, type SensitivitySample } from '../models/unbiased-proportions';
import { withKernelRuntime } from '../parallel/kernel-runtime';
import { applyCovariateDesign } from '../stats/covariate-design';
import type { OutcomeMatrix } from '../stats/regression';
import type { EstimationContext } from './estimation-context';
import { estimateScaleErrors, type ScaleError } from './scale-error';

/** Keyed by the identity of `columnByTopic`, so that regrouping the topics invalidates the entry. */
const proportionsByGrouping = new WeakMap<
  EstimationContext['groupedTopics']['columnByTopic'],
  Promise<OutcomeMatrix>
>();

/** Set when the entry of `proportionsByGrouping` with the same key resolves. */
const scaleErrorsByGrouping = new WeakMap<EstimationContext['groupedTopics']['columnByTopic'], ScaleError[]>();

/** Returns the unbiased topic proportions, modelled documents × grouped topics. The result is cached. */
export function getUnbiasedProportions(
  {
    groupedTopics,
    model,
    counts,
    covariateDesign,
    fitCovariates,
    modelledDocuments,
    correctProportions,
  }: EstimationContext,
  threads = 1,
): Promise<OutcomeMatrix> {
  const outcomeCount = Math.max(...groupedTopics.columnByTopic) + 1;
  const computeProportions = async (): Promise<OutcomeMatrix> => {
    const { groups } = applyCovariateDesign(covariateDesign, fitCovariates, modelledDocuments);
    const samples: SensitivitySample[] = [];
    const values = await withKernelRuntime(threads, (runtime) =>
      estimateUnbiasedProportions(runtime, model, { counts, groups }, (sample) => samples.push(sample)),
    );
    const { columnByTopic } = groupedTopics;
    if (outcomeCount === 1) return { outcomeCount, values: new Float32Array(modelledDocuments.length).fill(1) };
    const groupedValues = sumColumnsByGroup(values, columnByTopic);
    scaleErrorsByGrouping.set(columnByTopic, estimateScaleErrors(model, groupedValues, samples, columnByTopic));
    return { outcomeCount, values: groupedValues };
  };
  return memoize(proportionsByGrouping, groupedTopics.columnByTopic, computeProportions).then(correctProportions);
}

/** Returns each grouped topic's scale error. The result is empty for long texts, and if all topics are in one group. */
export async function getScaleErrors(context: EstimationContext, threads?: number): Promise<ScaleError[]> {
  await getUnbiasedProportions(context, threads);
  return scaleErrorsByGrouping.get(context.groupedTopics.columnByTopic) ?? [];
}

/** Selects the rows of `documents`, which must be a subsequence of `modelledDocuments`. */
export function selectOutcomeRows(
  { outcomeCount, values }: OutcomeMatrix,
  modelledDocuments: Uint32Array,
  documents: Uint32Array,
): OutcomeMatrix {
  if (documents.length === modelledDocuments.length) return { outcomeCount, values };
  const selected = new Float32Array(documents.length * outcomeCount);
  for (let row = 0, selectedCount = 0; selectedCount < documents.length; row++) {
    if (modelledDocuments[row] !== documents[selectedCount]) continue;
    selected.set(values.subarray(row * outcomeCount, (row + 1) * outcomeCount), selectedCount * outcomeCount);
    selectedCount++;
  }
  return { outcomeCount, values: selected };
}
