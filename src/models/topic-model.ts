/** The fitted model that every family produces, and operations on its row-major matrices. */
import type { ModelKind } from '../config/option-values';
import type { Clustering } from './clustering/cluster-documents';

export interface LdaParameters {
  family: 'lda';
  /** α, per topic. */
  alpha: Float64Array;
  beta: number;
}

/** The non-zero κ: deviations from a term's log corpus frequency, by topic, by group level, or by both. */
export interface Kappa {
  /** −1 for the main effect of a level. */
  topic: Int32Array;
  /** An index into the concatenated levels of the content covariates; −1 for the main effect of a topic. */
  level: Int32Array;
  term: Int32Array;
  value: Float32Array;
}

export interface StmParameters {
  family: 'stm';
  /** Γ, design columns × (topics − 1). */
  gamma: Float64Array;
  /** Σ, (topics − 1) × (topics − 1). */
  sigma: Float64Array;
  /** The prior of a document without covariates: the mean of μ over the fitted documents, and Σ plus μ's covariance. */
  meanPrior: Float64Array;
  marginalSigma: Float64Array;
  /** φ of each content group, groups × terms × topics. Absent with no content covariate. */
  groupTopicTerms?: Float32Array;
  kappa?: Kappa;
}

/**
 * The clustering that initialized a fit. A document's prior adds `baseWeight` + `weightPerToken` × its token count to
 * the topic of its cluster.
 */
export interface ClusterPrior extends Clustering {
  baseWeight: number;
  weightPerToken: number;
}

/** A fitted model. Only its `ModelFamily` interprets `parameters`. */
export interface TopicModel<Parameters = LdaParameters | StmParameters> {
  kind: ModelKind;
  topicCount: number;
  /** φ, terms × topics, averaged over any content groups. */
  topicTerms: Float32Array;
  /** θ, documents × topics. */
  mixtures: Float32Array;
  parameters: Parameters;
  clusterPrior?: ClusterPrior;
  iterationCount: number;
  converged: boolean;
  /** The objective by iteration: log p(w, z) per token for LDA, and the total variational bound for the others. */
  trace: { iteration: number; value: number }[];
}

/** φ of a content group, terms × topics. With `group` −1, or no content covariate, it is `topicTerms`. */
export function getGroupTopicTerms({ topicTerms, parameters }: TopicModel, group = -1): Float32Array {
  const groupTopicTerms = 'groupTopicTerms' in parameters && group >= 0 ? parameters.groupTopicTerms : undefined;
  return groupTopicTerms?.subarray(group * topicTerms.length, (group + 1) * topicTerms.length) ?? topicTerms;
}

export function getFinalObjective(model: Pick<TopicModel, 'trace'>): number {
  return model.trace[model.trace.length - 1].value;
}

export function getDocumentMixture(
  { mixtures, topicCount }: Pick<TopicModel, 'mixtures' | 'topicCount'>,
  document: number,
): Float32Array {
  return mixtures.subarray(document * topicCount, (document + 1) * topicCount);
}

/** Scales each column of a rows × `topicCount` matrix to sum to one, in place. */
export function normalizeColumns(matrix: Float32Array, topicCount: number): Float32Array {
  const totals = new Float64Array(topicCount);
  for (let offset = 0; offset < matrix.length; offset += topicCount)
    for (let k = 0; k < topicCount; k++) totals[k] += matrix[offset + k];
  for (let offset = 0; offset < matrix.length; offset += topicCount)
    for (let k = 0; k < topicCount; k++) matrix[offset + k] /= totals[k];
  return matrix;
}

/** Scales each row of a rows × `topicCount` matrix to sum to one, in place. */
export function normalizeRows(matrix: Float32Array, topicCount: number): Float32Array {
  for (let offset = 0; offset < matrix.length; offset += topicCount) {
    let total = 0;
    for (let k = 0; k < topicCount; k++) total += matrix[offset + k];
    for (let k = 0; k < topicCount; k++) matrix[offset + k] /= total;
  }
  return matrix;
}

/** Sums the columns of a rows × topics matrix by group. Returns `matrix` itself if `groupByTopic` is the identity. */
export function sumColumnsByGroup(matrix: Float32Array, groupByTopic: number[]): Float32Array {
  const topicCount = groupByTopic.length;
  const groupCount = Math.max(...groupByTopic) + 1;
  if (groupByTopic.every((group, topic) => group === topic)) return matrix;
  const sums = new Float32Array((matrix.length / topicCount) * groupCount);
  const rowSums = new Float64Array(groupCount);
  for (let row = 0; row < matrix.length / topicCount; row++) {
    for (let k = 0; k < topicCount; k++) rowSums[groupByTopic[k]] += matrix[row * topicCount + k];
    sums.set(rowSums, row * groupCount);
    rowSums.fill(0);
  }
  return sums;
}

/** Returns a matrix whose column k is column `order[k]` of `matrix`. */
export function permuteColumns(matrix: Float32Array, order: number[]): Float32Array {
  const permuted = new Float32Array(matrix.length);
  for (let offset = 0; offset < matrix.length; offset += order.length)
    for (let k = 0; k < order.length; k++) permuted[offset + k] = matrix[offset + order[k]];
  return permuted;
}
