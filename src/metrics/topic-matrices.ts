import type { TopicModel } from '../models/topic-model';
import { computeDocumentLengths, computeTermFrequencies, type DocumentTermMatrix } from '../stats/document-term-matrix';

/** The matrices that analyses use, for any kind of model, with or without topic grouping. */
export interface TopicMatrices {
  topicCount: number;
  /** φ, terms × topics. */
  topicTerms: Float32Array;
  /** θ, documents × topics. */
  mixtures: Float32Array;
  counts: DocumentTermMatrix;
  /** The token count of each term, and of each document. */
  termFrequencies: Float64Array;
  documentLengths: Float64Array;
}

/**
 * Returns Σ_d w_d θ_dk for each topic k. That is its token count if `weights` are the document lengths, and its mean
 * proportion without `weights`.
 */
export function computeTopicTotals(
  { mixtures, topicCount }: Pick<TopicMatrices, 'mixtures' | 'topicCount'>,
  weights?: Float64Array,
): Float64Array {
  const documentCount = mixtures.length / topicCount;
  const totals = new Float64Array(topicCount);
  for (let d = 0; d < documentCount; d++) {
    const weight = weights ? weights[d] : 1 / documentCount;
    for (let k = 0; k < topicCount; k++) totals[k] += weight * mixtures[d * topicCount + k];
  }
  return totals;
}

/** Copies one column of a row-major matrix. */
export function extractMatrixColumn(matrix: Float32Array, columnCount: number, column: number): Float64Array {
  const values = new Float64Array(matrix.length / columnCount);
  for (let row = 0; row < values.length; row++) values[row] = matrix[row * columnCount + column];
  return values;
}

/** Returns p(topic | term), for a prior over topics that is proportional to `weights`. */
export function computeTopicsGivenTerm(
  { topicTerms, topicCount }: Pick<TopicMatrices, 'topicTerms' | 'topicCount'>,
  term: number,
  weights: ArrayLike<number>,
): Float64Array {
  const probabilities = new Float64Array(topicCount);
  let total = 0;
  for (let k = 0; k < topicCount; k++) {
    probabilities[k] = weights[k] * topicTerms[term * topicCount + k];
    total += probabilities[k];
  }
  for (let k = 0; k < topicCount; k++) probabilities[k] /= total;
  return probabilities;
}

export function createTopicMatrices(
  { topicCount, topicTerms, mixtures }: TopicModel,
  counts: DocumentTermMatrix,
): TopicMatrices {
  return {
    topicCount,
    topicTerms,
    mixtures,
    counts,
    termFrequencies: computeTermFrequencies(counts),
    documentLengths: computeDocumentLengths(counts),
  };
}
