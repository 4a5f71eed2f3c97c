/** The cluster prior: extra weight, in tokens, that a document's prior puts on the topic of its cluster. */
import { argmax, sum } from '../common/collections';
import { computeDocumentLengths, getBagOfWords, type DocumentTermMatrix } from '../stats/document-term-matrix';
import type { ClusterPriorWeights } from './model-family';
import { getDocumentMixture, permuteColumns, type ClusterPrior, type TopicModel } from './topic-model';

/** Target fraction of documents whose argmax topic equals their cluster. The rest are outliers of their clusters. */
const TARGET_DOMINANT_FRACTION = 0.995;
const CANDIDATE_WEIGHTS_PER_TOKEN = [0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0];
/** The maximum loss in log-likelihood per token that the prior may cause, and the documents sampled to measure it. */
const MAX_LOG_LIKELIHOOD_LOSS = 0.011;
const LOSS_SAMPLE_SIZE = 300;
/** With side information, the weight per token is this multiple of the largest shortfall, up to the maximum below. */
const SIDE_INFORMATION_MARGIN = 3;
const MAX_SIDE_INFORMATION_WEIGHT = 1.2;

export function computeClusterPriorWeights(
  { baseWeight, weightPerToken }: ClusterPrior,
  counts: DocumentTermMatrix,
  clusters: Int32Array,
): ClusterPriorWeights {
  return { clusters, weights: computeDocumentLengths(counts).map((length) => baseWeight + weightPerToken * length) };
}

/** Returns a function from `weightPerToken` to the resulting loss in log-likelihood per token. */
function createLossFunction(
  model: TopicModel,
  counts: DocumentTermMatrix,
  clusters: Int32Array,
): (weightPerToken: number) => number {
  const { topicCount, topicTerms } = model;
  const entries: { count: number; ratio: number }[] = [];
  for (let d = 0; d < clusters.length; d += Math.ceil(clusters.length / LOSS_SAMPLE_SIZE)) {
    const mixture = getDocumentMixture(model, d);
    for (const [term, count] of getBagOfWords(counts, d)) {
      let termProbability = 0;
      for (let k = 0; k < topicCount; k++) termProbability += mixture[k] * topicTerms[term * topicCount + k];
      entries.push({ count, ratio: topicTerms[term * topicCount + clusters[d]] / termProbability });
    }
  }
  const tokenCount = sum(entries.map(({ count }) => count));
  return (weightPerToken) =>
    Math.log1p(weightPerToken) -
    sum(entries.map(({ count, ratio }) => count * Math.log1p(weightPerToken * ratio))) / tokenCount;
}

/**
 * Returns the smallest `weightPerToken` that reaches `TARGET_DOMINANT_FRACTION`, capped by `MAX_LOG_LIKELIHOOD_LOSS`.
 * Without it, generic terms would decide the dominant topic of a long document. The weight applies only when
 * inferring mixtures, because during fitting it would bias the topics.
 */
export function findMinimumPriorWeight(
  model: TopicModel,
  counts: DocumentTermMatrix,
  { clusters, usesSideInformation }: ClusterPrior,
): number {
  const shortfalls = Float32Array.from(clusters, (cluster, d) => {
    const mixture = getDocumentMixture(model, d);
    return mixture[argmax(mixture)] - mixture[cluster];
  }).sort();
  // Such clusters carry more information than the terms, so they must dominate in every document. The margin is needed
  // because in a short text the rest of the prior also has weight.
  if (usesSideInformation)
    return Math.min(SIDE_INFORMATION_MARGIN * shortfalls[shortfalls.length - 1], MAX_SIDE_INFORMATION_WEIGHT);
  const computeLoss = createLossFunction(model, counts, clusters);
  const maxWeight =
    CANDIDATE_WEIGHTS_PER_TOKEN.find((weightPerToken) => computeLoss(weightPerToken) <= MAX_LOG_LIKELIHOOD_LOSS) ?? 0;
  return Math.min(shortfalls[Math.floor(TARGET_DOMINANT_FRACTION * shortfalls.length)], maxWeight);
}

export function reorderClusterPrior(clusterPrior: ClusterPrior, order: number[]): ClusterPrior {
  const newIndices = order.map((_, topic) => order.indexOf(topic));
  return {
    ...clusterPrior,
    profiles: permuteColumns(clusterPrior.profiles, order),
    clusterSizes: permuteColumns(clusterPrior.clusterSizes, order),
    clusters: clusterPrior.clusters.map((cluster) => newIndices[cluster]),
  };
}
