/** The shares and words of the grouped topics within an analysis sample. */
import { createLazyGetter, sum } from '../../common/collections';
import { NO_TOPIC } from '../../common/topics';
import { computeTopicCorrelations } from '../../metrics/correlations';
import type { TopicMatrices } from '../../metrics/topic-matrices';
import { WordRanker } from '../../metrics/word-ranker';
import { normalizeColumns } from '../../models/topic-model';
import type { FittedModel } from '../fitted-model';
import type { GroupedTopics } from '../grouped-topics';
import type { AnalysisSample } from './analysis-sample';

const MIN_FREQUENCY_RATIO = 1e-6;

export class SampleTopics {
  /** Per column, its weighted mean proportion. A document that was moved to no topic adds only to the denominator. */
  readonly getWordShares = createLazyGetter((): Float64Array => {
    const { groupedTopics, sample } = this;
    const { correctedTopics } = groupedTopics.corrected;
    if (this.isWholeFit && correctedTopics.size === 0) return groupedTopics.getPrevalences();
    const totals = new Float64Array(groupedTopics.topics.topicCount);
    for (const document of sample.analyzedDocuments) {
      if (correctedTopics.get(document) === NO_TOPIC) continue;
      const weight = sample.getWeight(document);
      const mixture = this.getMixture(document);
      for (let column = 0; column < totals.length; column++) totals[column] += weight * mixture[column];
    }
    const totalWeight = sample.sumWeights(sample.analyzedDocuments);
    return totals.map((total) => total / totalWeight || 0);
  });
  /** Per column, the weighted fraction of the answers that are assigned to it. */
  readonly getAnswerShares = createLazyGetter((): Float64Array => {
    const { groupedTopics, sample } = this;
    const { primary, secondary } = groupedTopics.getAssignment();
    const totals = new Float64Array(groupedTopics.topics.topicCount);
    for (const document of sample.answeredDocuments) {
      if (primary[document] !== NO_TOPIC) totals[primary[document]] += sample.getWeight(document);
      if (secondary[document] !== NO_TOPIC) totals[secondary[document]] += sample.getWeight(document);
    }
    const totalWeight = sample.sumWeights(sample.answeredDocuments);
    return totals.map((total) => total / totalWeight || 0);
  });
  /** Per term, its frequency in the sample. The weights are scaled to a mean of 1. */
  readonly getTermFrequencies = createLazyGetter((): Float64Array => {
    const { groupedTopics, sample } = this;
    if (this.isWholeFit) return groupedTopics.topics.termFrequencies;
    const { offsets, terms, counts, termCount } = this.fit.corpus.counts;
    const meanWeight = sample.sumWeights(sample.analyzedDocuments) / sample.analyzedDocuments.length || 1;
    const frequencies = new Float64Array(termCount);
    for (const document of sample.analyzedDocuments) {
      const weight = sample.getWeight(document) / meanWeight;
      for (let i = offsets[document]; i < offsets[document + 1]; i++) frequencies[terms[i]] += weight * counts[i];
    }
    return frequencies;
  });
  /** Ranks words by φ, with each term rescaled by the ratio of its frequency in the sample to that in the fit. */
  readonly getRanker = createLazyGetter((): WordRanker => {
    const { topics, ranker } = this.groupedTopics;
    const termFrequencies = this.getTermFrequencies();
    if (this.isWholeFit || sum(termFrequencies) === 0) return ranker;
    const scaledTopicTerms = topics.topicTerms.map((probability, offset) => {
      const term = Math.floor(offset / topics.topicCount);
      // The ranker omits a term of frequency 0. The floor keeps its exclusivity, a ratio of probabilities, defined.
      return probability * Math.max(termFrequencies[term] / (topics.termFrequencies[term] || 1), MIN_FREQUENCY_RATIO);
    });
    const sampleTopics: TopicMatrices = {
      ...topics,
      termFrequencies,
      topicTerms: normalizeColumns(scaledTopicTerms, topics.topicCount),
    };
    return new WordRanker(sampleTopics);
  });
  readonly getCorrelations = createLazyGetter((): number[][] => {
    const { groupedTopics, sample } = this;
    if (this.isWholeFit) return groupedTopics.getCorrelations();
    const { topicCount } = groupedTopics.topics;
    const mixtures = new Float32Array(sample.analyzedDocuments.length * topicCount);
    sample.analyzedDocuments.forEach((document, row) => mixtures.set(this.getMixture(document), row * topicCount));
    const weights = Float64Array.from(sample.analyzedDocuments, (document) => sample.getWeight(document));
    return computeTopicCorrelations({ mixtures, topicCount }, weights);
  });

  constructor(
    private readonly fit: FittedModel,
    private readonly groupedTopics: GroupedTopics,
    readonly sample: AnalysisSample,
  ) {}

  /** Whether the sample is exactly the fitted documents, unweighted. */
  private get isWholeFit(): boolean {
    return this.sample.analyzedDocuments === this.fit.modelledDocuments && !this.sample.getWeights();
  }

  private getMixture(document: number): Float32Array {
    return this.groupedTopics.getItems().getDocumentMixture(document) as Float32Array;
  }
}
