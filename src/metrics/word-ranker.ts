/** Ranks a topic's words by probability, lift, relevance, score or FREX. */
import { createLazyGetter, findTopIndices, sum } from '../common/collections';
import { DEFAULT_RELEVANCE_WEIGHT } from '../common/topics';
import type { Ranking } from '../config/top-words';
import { computeTopicTotals, extractMatrixColumn, type TopicMatrices } from './topic-matrices';

/** A topic uses a term if its expected count of the term rounds to at least 1. */
const MIN_EXPECTED_COUNT = 0.5;

function countBelow(sorted: Float64Array, value: number, isInclusive: boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value || (isInclusive && sorted[middle] === value)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns a function from an index to the rank of its value, with ties averaged, divided by the number of values. */
function createPercentileRanker(values: Float64Array): (index: number) => number {
  const sorted = values.toSorted();
  return (index) =>
    (countBelow(sorted, values[index], false) + 1 + countBelow(sorted, values[index], true)) / 2 / values.length;
}

export class WordRanker {
  private readonly tokenCount: number;
  private cachedRelevanceFactors?: { weight: number; values: Float64Array };
  private readonly getTopicTokenCounts = createLazyGetter(() =>
    computeTopicTotals(this.topics, this.topics.documentLengths),
  );
  /** Per term, Σ_k n_k φ_kv, where n_k is the token count of topic k. */
  private readonly getPredictedFrequencies = createLazyGetter(() => {
    const tokenCounts = this.getTopicTokenCounts();
    return this.mapTermRows((row) => {
      let total = 0;
      for (let k = 0; k < row.length; k++) total += tokenCounts[k] * row[k];
      return total;
    });
  });
  /** Per term, Σ_k φ_kv. */
  private readonly getTermTotals = createLazyGetter(() => this.mapTermRows((row) => sum(row)));
  private readonly getMeanLogProbabilities = createLazyGetter(() =>
    this.mapTermRows((row) => row.reduce((total, p) => total + (p > 0 ? Math.log(p) : -1000), 0) / row.length),
  );
  /** Per term, the James-Stein weight that shrinks its exclusivity toward 1/K (Hausser and Strimmer 2009). */
  private readonly getShrinkageWeights = createLazyGetter(() =>
    this.mapTermRows((row, term) => {
      const total = this.getTermTotals()[term];
      let sumOfSquares = 0;
      for (let k = 0; k < row.length; k++) sumOfSquares += (row[k] / total) * (row[k] / total);
      const weight = (1 - sumOfSquares) / ((this.topics.termFrequencies[term] - 1) * (sumOfSquares - 1 / row.length));
      return weight >= 0 && weight < 1 && this.topics.termFrequencies[term] > 1 ? weight : 1;
    }),
  );

  constructor(private readonly topics: TopicMatrices) {
    this.tokenCount = sum(topics.termFrequencies);
  }

  /** Returns the `count` highest-ranked terms in descending order, excluding terms with zero corpus frequency. */
  getTopTerms(topic: number, ranking: Ranking, count: number, relevanceWeight = DEFAULT_RELEVANCE_WEIGHT): number[] {
    const { termFrequencies } = this.topics;
    const scoreTerm = this.createScorer(topic, ranking, relevanceWeight);
    return findTopIndices(termFrequencies.length, count, (term) =>
      termFrequencies[term] > 0 ? scoreTerm(term) : -Infinity,
    );
  }

  /**
   * As `getTopTerms`, without the terms that `topic` has only by smoothing, so there may be fewer than `count`. A topic
   * that uses no term is represented by its most probable one.
   */
  getUsedTerms(topic: number, ranking: Ranking, count: number, relevanceWeight = DEFAULT_RELEVANCE_WEIGHT): number[] {
    const { termFrequencies, topicTerms, topicCount } = this.topics;
    const scoreTerm = this.createScorer(topic, ranking, relevanceWeight);
    const tokenCount = this.getTopicTokenCounts()[topic];
    const predictedFrequencies = this.getPredictedFrequencies();
    const usedTerms = findTopIndices(termFrequencies.length, count, (term) => {
      const posterior = (tokenCount * topicTerms[term * topicCount + topic]) / predictedFrequencies[term];
      return termFrequencies[term] * posterior >= MIN_EXPECTED_COUNT ? scoreTerm(term) : -Infinity;
    });
    return usedTerms.length > 0 ? usedTerms : this.getTopTerms(topic, 'probability', Math.min(count, 1));
  }

  /** Sums unshrunk FREX, with weight 0.7 on exclusivity, over the ten most probable words (Roberts et al. 2014). */
  computeExclusivity(topic: number): number {
    return sum(this.getTopTerms(topic, 'probability', 10).map(this.createFrexScorer(topic, 0.7, false)));
  }

  private createScorer(topic: number, ranking: Ranking, relevanceWeight: number): (term: number) => number {
    const { topicTerms, topicCount, termFrequencies } = this.topics;
    const getProbability = (term: number): number => topicTerms[term * topicCount + topic];
    switch (ranking) {
      case 'probability':
        return getProbability;
      case 'lift':
        return (term) => getProbability(term) / termFrequencies[term];
      case 'relevance': {
        const relevanceFactors = this.getRelevanceFactors(relevanceWeight);
        return (term) => getProbability(term) * relevanceFactors[term];
      }
      case 'score':
        return (term) =>
          getProbability(term) &&
          getProbability(term) * (Math.log(getProbability(term)) - this.getMeanLogProbabilities()[term]);
      case 'frex':
        return this.createFrexScorer(topic, 0.5, true);
    }
  }

  /** Per term, p(term)^(λ − 1) (Sievert and Shirley 2014). The last result is cached, since all topics use one λ. */
  private getRelevanceFactors(relevanceWeight: number): Float64Array {
    if (this.cachedRelevanceFactors?.weight !== relevanceWeight) {
      const values = this.topics.termFrequencies.map(
        (frequency) => (frequency / this.tokenCount) ** (relevanceWeight - 1),
      );
      this.cachedRelevanceFactors = { weight: relevanceWeight, values };
    }
    return this.cachedRelevanceFactors.values;
  }

  /** The weighted harmonic mean of a word's ranks by exclusivity and by probability (Bischof and Airoldi 2012). */
  private createFrexScorer(topic: number, exclusivityWeight: number, usesShrinkage: boolean): (term: number) => number {
    const { topicTerms, topicCount } = this.topics;
    const probabilities = extractMatrixColumn(topicTerms, topicCount, topic);
    const totals = this.getTermTotals();
    const shrinkage = usesShrinkage ? this.getShrinkageWeights() : undefined;
    const exclusivities = probabilities.map((p, term) => {
      const shrinkageWeight = shrinkage?.[term] ?? 0;
      return shrinkageWeight / topicCount + ((1 - shrinkageWeight) * p) / totals[term];
    });
    const getExclusivityRank = createPercentileRanker(exclusivities);
    const getProbabilityRank = createPercentileRanker(probabilities);
    return (term) =>
      1 / (exclusivityWeight / getExclusivityRank(term) + (1 - exclusivityWeight) / getProbabilityRank(term));
  }

  private mapTermRows(summarizeRow: (row: Float32Array, term: number) => number): Float64Array {
    const { topicTerms, topicCount, termFrequencies } = this.topics;
    return termFrequencies.map((_, term) =>
      summarizeRow(topicTerms.subarray(term * topicCount, (term + 1) * topicCount), term),
    );
  }
}
