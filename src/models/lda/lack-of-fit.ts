/**
 * Tests whether standard LDA fits a corpus. Under LDA, tokens are independent given their topics, so the residuals of
 * two terms' counts are uncorrelated. In real text they are correlated.
 */
import { findTopIndices, range } from '../../common/collections';
import { computeTermFrequencies, getDocumentCount, type DocumentTermMatrix } from '../../stats/document-term-matrix';

const TESTED_TERM_COUNT = 48;
/** With a fifth of this many documents, the test can miss the lack of fit of short texts with many topics. */
export const LACK_OF_FIT_SAMPLE_SIZE = 10_000;
/** The rejection threshold, in standard deviations of the statistic. */
const MAX_Z_SCORE = 6;
/** In real text, the excess variance within terms is more than this multiple of that between terms. */
const WITHIN_TERM_RATIO = 3;

export interface LackOfFitResult {
  /** Whether the residuals are consistent with sampling noise. */
  isAdequate: boolean;
  /** Whether the excess between terms is comparable to that within terms, as when a fit has merged two topics. */
  isBetweenTerms: boolean;
}

/**
 * Examines the residual covariances of the most frequent terms: between terms, and of a term with itself. The latter
 * detect that a term is repeated within documents more or less often than LDA predicts.
 *
 * @param getTopicTokenCount n_dk in one state of the sampler
 * @param getTermProbability n_kw / n_k in the same state
 */
export function testLackOfFit(
  counts: DocumentTermMatrix,
  topicCount: number,
  getTopicTokenCount: (document: number, topic: number) => number,
  getTermProbability: (term: number, topic: number) => number,
): LackOfFitResult {
  const frequencies = computeTermFrequencies(counts);
  const terms = findTopIndices(counts.termCount, TESTED_TERM_COUNT, (term) => frequencies[term]);
  const testedCount = terms.length;
  const indexByTerm = new Int32Array(counts.termCount).fill(-1);
  terms.forEach((term, index) => (indexByTerm[term] = index));
  const probabilities = range(topicCount).map((topic) =>
    Float64Array.from(terms, (term) => getTermProbability(term, topic)),
  );
  const products = new Float64Array(testedCount * testedCount);
  const variances = new Float64Array(testedCount * testedCount);
  const expected = new Float64Array(testedCount);
  const observed = new Float64Array(testedCount);
  const topicSizes = new Float64Array(topicCount);
  const step = Math.ceil(getDocumentCount(counts) / LACK_OF_FIT_SAMPLE_SIZE);
  for (let d = 0; d < getDocumentCount(counts); d += step) {
    expected.fill(0);
    for (let k = 0; k < topicCount; k++) {
      const count = getTopicTokenCount(d, k);
      topicSizes[k] += count;
      if (count > 0) for (let v = 0; v < testedCount; v++) expected[v] += count * probabilities[k][v];
    }
    observed.fill(0);
    for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++)
      if (indexByTerm[counts.terms[i]] >= 0) observed[indexByTerm[counts.terms[i]]] = counts.counts[i];
    for (let v = 0; v < testedCount; v++) {
      // Excludes the pairing of each token with itself.
      products[v * testedCount + v] -= observed[v];
      for (let w = 0; w <= v; w++) {
        products[v * testedCount + w] += (observed[v] - expected[v]) * (observed[w] - expected[w]);
        variances[v * testedCount + w] += expected[v] * expected[w];
      }
    }
  }
  // Index 0 sums over pairs of distinct terms, and index 1 over the diagonal. Adding 1 to each variance keeps a pair
  // with a very low expected co-occurrence from dominating the statistic.
  const chiSquares = [0, 0];
  const degreesOfFreedom = [0, 0];
  for (let v = 0; v < testedCount; v++) {
    for (let w = 0; w <= v; w++) {
      // Corrects for the small negative covariance between the counts of a multinomial.
      const product = topicSizes.reduce(
        (total, count, k) => total + count * probabilities[k][v] * probabilities[k][w],
        products[v * testedCount + w],
      );
      const diagonal = Number(v === w);
      const variance = (1 + diagonal) * variances[v * testedCount + w];
      chiSquares[diagonal] += product ** 2 / (variance + 1);
      degreesOfFreedom[diagonal] += variance / (variance + 1);
    }
  }
  const [betweenTermExcess, withinTermExcess] = chiSquares.map(
    (total, diagonal) => total / (degreesOfFreedom[diagonal] + 1) - 1,
  );
  return {
    isAdequate: chiSquares.every(
      (total, diagonal) =>
        total - degreesOfFreedom[diagonal] < MAX_Z_SCORE * Math.sqrt(2 * degreesOfFreedom[diagonal] + 2),
    ),
    isBetweenTerms: withinTermExcess < WITHIN_TERM_RATIO * betweenTermExcess,
  };
}
