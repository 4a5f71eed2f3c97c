import { range } from '../common/collections';
import type { TopicMatrices } from './topic-matrices';

/** A correlation from this many evenly spaced documents is accurate to two decimals. */
const MAX_SAMPLE_SIZE = 20_000;

/** Returns the Pearson correlations of topic proportions across documents, topics × topics. */
export function computeTopicCorrelations(
  { mixtures, topicCount }: Pick<TopicMatrices, 'mixtures' | 'topicCount'>,
  weights?: Float64Array,
): number[][] {
  const documentCount = mixtures.length / topicCount;
  const sampleSize = Math.min(documentCount, MAX_SAMPLE_SIZE);
  const sums = new Float64Array(topicCount);
  const products = new Float64Array(topicCount * topicCount);
  let totalWeight = 0;
  for (let n = 0; n < sampleSize; n++) {
    const row = Math.floor((n * documentCount) / sampleSize);
    const offset = row * topicCount;
    const weight = weights?.[row] ?? 1;
    totalWeight += weight;
    for (let i = 0; i < topicCount; i++) {
      const proportion = weight * mixtures[offset + i];
      sums[i] += proportion;
      for (let j = 0; j <= i; j++) products[i * topicCount + j] += proportion * mixtures[offset + j];
    }
  }
  const computeCoMoment = (i: number, j: number): number =>
    products[Math.max(i, j) * topicCount + Math.min(i, j)] - (sums[i] * sums[j]) / totalWeight;
  const computeCorrelation = (i: number, j: number): number =>
    computeCoMoment(i, i) > 1e-12 && computeCoMoment(j, j) > 1e-12
      ? computeCoMoment(i, j) / Math.sqrt(computeCoMoment(i, i) * computeCoMoment(j, j))
      : 0;
  return range(topicCount).map((i) => range(topicCount).map((j) => (i === j ? 1 : computeCorrelation(i, j))));
}

/** Returns an order in which similar items are adjacent, by greedily joining chains at their most similar ends. */
export function computeSeriationOrder(similarities: number[][]): number[] {
  const chainByItem = similarities.map((_, item) => [item]);
  const pairs = similarities.flatMap((row, i) => row.slice(0, i).map((value, j) => ({ i, j, value })));
  for (const { i, j } of pairs.sort((a, b) => b.value - a.value)) {
    const left = chainByItem[j];
    const right = chainByItem[i];
    const isChainEnd = (chain: number[], item: number): boolean => chain[0] === item || chain.at(-1) === item;
    if (left === right || !isChainEnd(left, j) || !isChainEnd(right, i)) continue;
    const joined = [
      ...(left.at(-1) === j ? left : left.toReversed()),
      ...(right[0] === i ? right : right.toReversed()),
    ];
    for (const item of joined) chainByItem[item] = joined;
  }
  return chainByItem[0] ?? [];
}
