/**
 * Removes the smoothing from topics that were fitted on short texts. The priors leave such topics slightly blended,
 * which exaggerates differences in proportions. But a short text's mixture follows its own terms, so re-estimating φ
 * from the mixtures also separates topics that really share terms, which attenuates those differences.
 */
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { copyRows } from '../parallel/row-layout';
import { selectDocuments, type DocumentTermMatrix } from '../stats/document-term-matrix';
import { allocateMatrix, getMatrixRow } from './clustering/matrices';
import { TermPass } from './term-pass';
import { normalizeColumns, type TopicModel } from './topic-model';

const SHARPENING_STEP_COUNT = 2;
/** The weight of the current φ in a sharpening step, so that a topic with fewer tokens than this keeps its φ. */
const TOPIC_PRIOR_TOKENS = 1;
/** The mixtures of this many documents stay in the processor's cache during a pass over terms. */
const DOCUMENT_BATCH_SIZE = 20_000;

/** One EM step: re-estimates φ from the expected counts under the fitted mixtures, with no prior. */
async function reestimateTopics(
  runtime: KernelRuntime,
  topicTerms: Float32Array,
  { mixtures, topicCount }: TopicModel,
  counts: DocumentTermMatrix,
  rows: number[],
): Promise<Float32Array> {
  const expectedCounts = topicTerms.map((probability) => TOPIC_PRIOR_TOKENS * probability);
  const batchSize = Math.max(DOCUMENT_BATCH_SIZE, counts.termCount);
  for (let first = 0; first < rows.length; first += batchSize) {
    const batch = rows.slice(first, first + batchSize);
    await runtime.arena.runInScope(async () => {
      const batchMixtures = allocateMatrix(runtime, batch.length, topicCount);
      const { stride, values: paddedTopicTerms } = allocateMatrix(runtime, counts.termCount, topicCount);
      batch.forEach((d, row) =>
        getMatrixRow(batchMixtures, row).set(mixtures.subarray(d * topicCount, (d + 1) * topicCount)),
      );
      copyRows(topicTerms, topicCount, paddedTopicTerms, stride);
      const pass = new TermPass(runtime, selectDocuments(counts, batch), {
        stride,
        mixtures: batchMixtures.values,
        topicTerms: paddedTopicTerms,
      });
      await pass.computeExpectedCounts();
      for (let term = 0; term < counts.termCount; term++)
        for (let k = 0; k < topicCount; k++)
          expectedCounts[term * topicCount + k] += pass.expectedCounts[term * stride + k];
    });
  }
  return normalizeColumns(expectedCounts, topicCount);
}

/** Returns φ after `SHARPENING_STEP_COUNT` EM steps on the documents `rows`, terms × topics. */
export async function sharpenTopics(
  runtime: KernelRuntime,
  topicTerms: Float32Array,
  model: TopicModel,
  counts: DocumentTermMatrix,
  rows: number[],
): Promise<Float32Array> {
  let sharpened = topicTerms;
  for (let step = 0; step < SHARPENING_STEP_COUNT; step++)
    sharpened = await reestimateTopics(runtime, sharpened, model, counts, rows);
  return sharpened;
}

/**
 * Moves each term from `fitted` toward `sharpened` by the square of its exclusivity, which is the probability that two
 * of its tokens have the same topic. So a term of one topic loses its smoothing, and a shared term stays shared.
 *
 * @param means each topic's mean proportion
 */
export function interpolateTopics(fitted: Float32Array, sharpened: Float32Array, means: Float32Array): Float32Array {
  const topicCount = means.length;
  const interpolated = new Float32Array(fitted.length);
  for (let offset = 0; offset < fitted.length; offset += topicCount) {
    let total = 0;
    let sumOfSquares = 0;
    for (let k = 0; k < topicCount; k++) {
      const probability = means[k] * fitted[offset + k];
      total += probability;
      sumOfSquares += probability ** 2;
    }
    const exclusivity = total > 0 ? sumOfSquares / total ** 2 : 0;
    for (let i = offset; i < offset + topicCount; i++)
      interpolated[i] = fitted[i] + exclusivity ** 2 * (sharpened[i] - fitted[i]);
  }
  return normalizeColumns(interpolated, topicCount);
}
