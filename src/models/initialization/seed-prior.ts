/**
 * Builds a prior from seed words. A few seed words have too few tokens to anchor a topic, which would keep them but
 * drift to another subject. The prior therefore also covers terms with a high lift in the seeds' documents.
 */
import { findTopIndices, range, sum } from '../../common/collections';
import {
  computeDocumentLengths,
  computeTermFrequencies,
  getDocumentCount,
  getTermFrequency,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import type { PseudoCount } from '../model-family';
import { normalizeRows } from '../topic-model';

/** A topic's seed terms get this fraction of an average topic's tokens as pseudo-counts, as do its related terms. */
const SEED_TOKEN_FRACTION = 0.05;
const MAX_RELATED_TERMS = 20;
/** Shrinks the lift of a rare term toward 1, by adding this many tokens distributed as in the whole corpus. */
const LIFT_SMOOTHING_TOKENS = 10;
/** The fraction pinned of the documents that contain a topic's seeds, or of an average cluster if that is smaller. */
const PINNED_FRACTION = 0.5;

export interface SeedPrior {
  pseudoCounts: PseudoCount[];
  /** The initial p(topic | term), terms × topics. */
  termTopics: Float32Array;
}

/** Per term, its lift in the documents that contain `seedTerms`, each weighted by its proportion of seed tokens. */
function computeSeedLifts(counts: DocumentTermMatrix, seedTerms: number[], frequencies: Float64Array): Float64Array {
  const lengths = computeDocumentLengths(counts);
  const weightedCounts = new Float64Array(counts.termCount);
  for (const d of range(getDocumentCount(counts))) {
    const weight = sum(seedTerms.map((term) => getTermFrequency(counts, d, term))) / Math.max(lengths[d], 1);
    if (weight > 0)
      for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++)
        weightedCounts[counts.terms[i]] += weight * counts.counts[i];
  }
  const scale = sum(frequencies) / (sum(weightedCounts) || 1);
  return weightedCounts.map(
    (value, term) => (scale * value + LIFT_SMOOTHING_TOKENS) / (frequencies[term] + LIFT_SMOOTHING_TOKENS),
  );
}

export function createSeedPrior(counts: DocumentTermMatrix, topicCount: number, seedTerms: number[][]): SeedPrior {
  const frequencies = computeTermFrequencies(counts);
  const totalPseudoCount = (SEED_TOKEN_FRACTION * sum(frequencies)) / topicCount;
  const lifts = seedTerms.map((terms) => computeSeedLifts(counts, terms, frequencies));
  const pseudoCounts = seedTerms.flatMap((terms, topic) => {
    const topicLifts = lifts[topic];
    const isRelatedTerm = (term: number): boolean =>
      topicLifts[term] > 2 &&
      lifts.every((otherLifts) => otherLifts[term] <= topicLifts[term]) &&
      !seedTerms.some((list) => list.includes(term));
    const relatedTerms = findTopIndices(counts.termCount, MAX_RELATED_TERMS, (term) =>
      isRelatedTerm(term) ? frequencies[term] * Math.log(topicLifts[term]) ** 3 : -Infinity,
    );
    // A related term's pseudo-count is capped at its frequency, so that other topics can still use the term.
    return [
      ...terms.map((term) => ({ term, topic, count: Math.ceil(totalPseudoCount / terms.length) + 2 })),
      ...relatedTerms.map((term) => ({
        term,
        topic,
        count: Math.ceil(Math.min(totalPseudoCount / MAX_RELATED_TERMS, frequencies[term])),
      })),
    ];
  });
  const termTopics = new Float32Array(counts.termCount * topicCount).map(
    (_, offset) => (lifts.at(offset % topicCount)?.[Math.floor(offset / topicCount)] ?? 1) ** 3,
  );
  return { pseudoCounts, termTopics: normalizeRows(termTopics, topicCount) };
}

/**
 * Returns, per document, the seeded topic to pin it to, or −1. It selects the documents in which one topic's proportion
 * of seed tokens exceeds every other topic's by the largest margin.
 */
export function pinSeedDocuments(counts: DocumentTermMatrix, topicCount: number, seedTerms: number[][]): Int32Array {
  const lengths = computeDocumentLengths(counts);
  const seedProportions = seedTerms.map((terms) =>
    lengths.map((length, d) => sum(terms.map((term) => getTermFrequency(counts, d, term))) / Math.max(length, 1)),
  );
  const pinnedClusters = new Int32Array(lengths.length).fill(-1);
  seedProportions.forEach((topicProportions, topic) => {
    const computeMargin = (d: number): number =>
      topicProportions[d] - Math.max(...seedProportions.map((other) => (other === topicProportions ? 0 : other[d])));
    const candidates = range(lengths.length).filter((d) => computeMargin(d) > 0);
    const pinnedCount = Math.ceil(PINNED_FRACTION * Math.min(candidates.length, lengths.length / topicCount));
    for (const index of findTopIndices(candidates.length, pinnedCount, (i) => computeMargin(candidates[i])))
      pinnedClusters[candidates[index]] = topic;
  });
  return pinnedClusters;
}
