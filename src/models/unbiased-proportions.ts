/**
 * Unbiased estimates of topic proportions. A posterior mixture is shrunk toward its prior, so a regression on it
 * attenuates every effect. A document's term frequencies are linear in its mixture, E[x / N] = Φθ, so with p the
 * corpus's term frequencies and W = diag(1 / p),
 *
 *     u = (ΦᵀWΦ)⁻¹ ΦᵀW x / N
 *
 * has expectation θ. A single document's u is noisy and may lie outside [0, 1], but it sums to one.
 */
import { inverse, Matrix } from 'ml-matrix';
import { mean, range } from '../common/collections';
import { MAX_SHORT_TEXT_TOKENS } from '../config/defaults';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { copyRows } from '../parallel/row-layout';
import {
  computeDocumentLengths,
  getDocumentCount,
  selectDocuments,
  type DocumentTermMatrix,
} from '../stats/document-term-matrix';
import {
  allocateMatrix,
  computeGramMatrix,
  createSparseMultiplier,
  getMatrixRow,
  multiplyMatrices,
} from './clustering/matrices';
import type { InferenceInput } from './model-family';
import { interpolateTopics, sharpenTopics } from './sharpen-topics';
import { getGroupTopicTerms, normalizeRows, type TopicModel } from './topic-model';

/** Nearly collinear topics would have unbounded estimates. This shrinks them to the mean, and others barely. */
const RIDGE_PENALTY = 0.002;
/** Lower bound on a topic's mean proportion, as a fraction of 1 / topicCount. */
const MIN_RELATIVE_PREVALENCE = 0.02;
/** The approximate number of documents on which the sensitivity to Φ is measured. */
const SENSITIVITY_SAMPLE_SIZE = 4000;

/** A sample of the documents of one content group, with their u under the two extreme estimates of Φ. */
export interface SensitivitySample {
  rows: number[];
  /** u under the fitted Φ and under the fully sharpened Φ, each `rows` × topics. */
  alternatives: Float32Array[];
}

function computeMeanProportions(
  { mixtures, topicCount }: TopicModel,
  rows: number[],
  lengths: Float64Array,
): Float32Array {
  const totals = new Float64Array(topicCount);
  for (const d of rows) for (let k = 0; k < topicCount; k++) totals[k] += lengths[d] * mixtures[d * topicCount + k];
  const proportions = normalizeRows(Float32Array.from(totals), topicCount);
  return normalizeRows(
    proportions.map((proportion) => Math.max(proportion, MIN_RELATIVE_PREVALENCE / topicCount)),
    topicCount,
  );
}

/** Returns u for every document of `counts`, documents × topics. */
function solveProportions(
  runtime: KernelRuntime,
  topicTerms: Float32Array,
  means: Float32Array,
  counts: DocumentTermMatrix,
): Promise<Float32Array> {
  const topicCount = means.length;
  const lengths = computeDocumentLengths(counts);
  return runtime.arena.runInScope(async () => {
    // Scaling each topic by the square root of its mean proportion keeps the Gram matrix's eigenvalues in [0, 1].
    const sqrtMeans = means.map(Math.sqrt);
    const [scaled, loadings] = range(2).map(() => allocateMatrix(runtime, counts.termCount, topicCount));
    const sqrtFrequencies = new Float32Array(counts.termCount).map((_, term) => {
      let frequency = 1e-20;
      for (let k = 0; k < topicCount; k++) frequency += means[k] * topicTerms[term * topicCount + k];
      const sqrtFrequency = Math.sqrt(frequency);
      for (let k = 0; k < topicCount; k++)
        scaled.values[term * scaled.stride + k] = (sqrtMeans[k] * topicTerms[term * topicCount + k]) / sqrtFrequency;
      return sqrtFrequency;
    });
    const ridge = Matrix.eye(topicCount)
      .sub(Matrix.columnVector(sqrtMeans).mmul(Matrix.rowVector(sqrtMeans)))
      .mul(RIDGE_PENALTY);
    const gram = (await computeGramMatrix(runtime, scaled)).subMatrix(0, topicCount - 1, 0, topicCount - 1);
    const scaledInverse = inverse(gram.add(ridge)).mulRowVector(sqrtMeans);
    const right = allocateMatrix(runtime, scaled.stride, topicCount);
    const proportions = allocateMatrix(runtime, lengths.length, topicCount);
    range(topicCount).forEach((k) => getMatrixRow(right, k).set(scaledInverse.getRow(k)));
    await multiplyMatrices(runtime, scaled, right, loadings);

    const weights = new Float32Array(counts.terms.length);
    lengths.forEach((length, d) => {
      for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++)
        weights[i] = counts.counts[i] / length / sqrtFrequencies[counts.terms[i]];
    });
    await createSparseMultiplier(runtime, { ...counts, weights })(loadings, proportions);
    const padded = proportions.values.subarray(0, lengths.length * proportions.stride);
    const unpadded = copyRows(padded, proportions.stride, new Float32Array(lengths.length * topicCount), topicCount);
    return normalizeRows(unpadded, topicCount);
  });
}

/**
 * Estimates the fitted documents' proportions, each under the φ of its content group; documents × topics.
 *
 * @param onSensitivitySample called once per content group if the texts are short, and otherwise never
 */
export async function estimateUnbiasedProportions(
  runtime: KernelRuntime,
  model: TopicModel,
  { counts, groups }: InferenceInput,
  onSensitivitySample?: (sample: SensitivitySample) => void,
): Promise<Float32Array> {
  const { topicCount } = model;
  const lengths = computeDocumentLengths(counts);
  const hasShortTexts = mean(lengths) <= MAX_SHORT_TEXT_TOKENS;
  const rowsByGroup = Map.groupBy(range(getDocumentCount(counts)), (d) => groups?.[d] ?? -1);
  const estimateGroup = async (group: number, rows: number[]): Promise<Float32Array> => {
    const fitted = getGroupTopicTerms(model, group);
    const means = computeMeanProportions(model, rows, lengths);
    const solveRows = (topicTerms: Float32Array, selectedRows: number[]): Promise<Float32Array> =>
      solveProportions(runtime, topicTerms, means, selectDocuments(counts, selectedRows));
    if (!hasShortTexts) return solveRows(fitted, rows);
    const sharpened = await sharpenTopics(runtime, fitted, model, counts, rows);
    if (onSensitivitySample) {
      const sampleSize = Math.ceil(rows.length * Math.min(SENSITIVITY_SAMPLE_SIZE / lengths.length, 1));
      const sampleRows = range(sampleSize).map((i) => rows[Math.floor((i * rows.length) / sampleSize)]);
      const alternatives = [await solveRows(fitted, sampleRows), await solveRows(sharpened, sampleRows)];
      onSensitivitySample({ rows: sampleRows, alternatives });
    }
    // The L1 penalty on κ shrinks every term toward its corpus frequency, so a sparse φ is sharpened fully.
    const isSparse = 'kappa' in model.parameters && model.parameters.kappa !== undefined;
    return solveRows(isSparse ? sharpened : interpolateTopics(fitted, sharpened, means), rows);
  };
  if (rowsByGroup.size === 1) {
    const [[group, rows]] = rowsByGroup;
    return estimateGroup(group, rows);
  }
  const proportions = new Float32Array(lengths.length * topicCount);
  for (const [group, rows] of rowsByGroup) {
    const groupProportions = await estimateGroup(group, rows);
    rows.forEach((d, row) =>
      proportions.set(groupProportions.subarray(row * topicCount, (row + 1) * topicCount), d * topicCount),
    );
  }
  return proportions;
}
