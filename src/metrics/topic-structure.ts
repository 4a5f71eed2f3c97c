/** A permutation test of whether terms co-occur in documents more than they do when tokens are shuffled across them. */
import { findTopIndices, mean, sum } from '../common/collections';
import { countTotalTokens, getDocumentCount, type DocumentTermMatrix } from '../stats/document-term-matrix';
import { createRandom, shuffle, type Random } from '../stats/random';

/** These three bound the cost, whatever the size of the corpus and the length of its documents. */
const MAX_SAMPLE_TOKENS = 24_000;
const MAX_CHUNK_TOKENS = 24;
const MAX_TERM_COUNT = 300;
/** Keeps a few long documents from filling the sample. */
const MIN_SAMPLE_DOCUMENTS = 200;
/** Permutations are added in batches until the z-score is far from its threshold. */
const PERMUTATION_BATCH_SIZE = 8;
const MAX_PERMUTATION_COUNT = 48;
/** A pair of terms contributes the part of its z-score in this range, so that a few fixed phrases do not decide. */
const MIN_PAIR_Z_SCORE = 2.5;
const MAX_PAIR_Z_SCORE = 4.5;
/** The margin over the permutations' mean that counts as structure, in their standard deviations and as a ratio. */
const MIN_Z_SCORE = 4.5;
const MIN_RATIO = 1.4;

/** Random subsets of the tokens of single documents. */
interface TokenChunks {
  /** Per token, the frequency rank of its term, or −1 if that is not below `termCount`. */
  tokens: number[];
  /** Per chunk, its end offset in `tokens`. */
  ends: number[];
  termCount: number;
}

function sampleTokenChunks(matrix: DocumentTermMatrix, random: Random): TokenChunks {
  const { offsets, terms, counts } = matrix;
  const documentCount = getDocumentCount(matrix);
  const maxDocumentTokens = Math.ceil(MAX_SAMPLE_TOKENS / Math.min(documentCount, MIN_SAMPLE_DOCUMENTS));
  const meanSampledLength = Math.min(countTotalTokens(matrix) / documentCount, maxDocumentTokens);
  const documentStep = Math.max((documentCount * meanSampledLength) / MAX_SAMPLE_TOKENS, 1);
  const tokens: number[] = [];
  const ends: number[] = [];
  const frequencies = new Uint32Array(matrix.termCount);
  for (let index = 0; index * documentStep < documentCount; index++) {
    // One document at random from each stratum, because a fixed stride can match a period of the rows.
    const [first, end] = [index, index + 1].map((i) => Math.min(Math.floor(i * documentStep), documentCount));
    const document = first + Math.floor(random() * (end - first));
    let remainingCount = sum(counts.subarray(offsets[document], offsets[document + 1]));
    if (remainingCount < 2) continue;
    const documentTokens: number[] = [];
    // Selection sampling, which draws at most `maxDocumentTokens` in one pass.
    for (let entry = offsets[document]; entry < offsets[document + 1]; entry++)
      for (let i = 0; i < counts[entry]; i++)
        if (random() * remainingCount-- < maxDocumentTokens - documentTokens.length) documentTokens.push(terms[entry]);
    const chunkCount = Math.ceil(documentTokens.length / MAX_CHUNK_TOKENS);
    for (let chunk = 1; chunk <= chunkCount; chunk++)
      ends.push(tokens.length + Math.round((chunk * documentTokens.length) / chunkCount));
    for (const term of shuffle(documentTokens, random)) {
      tokens.push(term);
      frequencies[term]++;
    }
  }
  const frequentTerms = findTopIndices(matrix.termCount, MAX_TERM_COUNT, (term) =>
    frequencies[term] > 1 ? frequencies[term] : -Infinity,
  );
  const ranks = new Int32Array(matrix.termCount).fill(-1);
  frequentTerms.forEach((term, rank) => (ranks[term] = rank));
  return { tokens: tokens.map((term) => ranks[term]), ends, termCount: frequentTerms.length };
}

/** Sums, over the pairs of terms that share two chunks or more, the clipped z-score of their 2 × 2 table. */
function computeAssociation({ tokens, ends, termCount }: TokenChunks): number {
  const pairCounts = new Uint16Array(termCount * termCount);
  const chunkFrequencies = new Float64Array(termCount);
  const lastChunks = new Int32Array(termCount).fill(-1);
  const chunkTerms = new Int32Array(MAX_CHUNK_TOKENS);
  const repeatedPairs: number[] = [];
  for (let chunk = 0, offset = 0; chunk < ends.length; chunk++) {
    for (let distinctCount = 0; offset < ends[chunk]; offset++) {
      const term = tokens[offset];
      if (term < 0 || lastChunks[term] === chunk) continue;
      lastChunks[term] = chunk;
      chunkFrequencies[term]++;
      for (let i = 0; i < distinctCount; i++) {
        const pair = Math.min(term, chunkTerms[i]) * termCount + Math.max(term, chunkTerms[i]);
        if (++pairCounts[pair] === 2) repeatedPairs.push(pair);
      }
      chunkTerms[distinctCount++] = term;
    }
  }
  let association = 0;
  for (const pair of repeatedPairs) {
    const firstProportion = chunkFrequencies[Math.floor(pair / termCount)] / ends.length;
    const secondProportion = chunkFrequencies[pair % termCount] / ends.length;
    const expectedCount = ends.length * firstProportion * secondProportion;
    const count = pairCounts[pair];
    if (count <= expectedCount || firstProportion === 1 || secondProportion === 1) continue;
    // The root of the Poisson deviance, with the variance of fixed margins. Pearson's z would overrate rare pairs.
    const deviance = 2 * (count * Math.log(count / expectedCount) - count + expectedCount);
    const zScore = Math.sqrt(deviance / ((1 - firstProportion) * (1 - secondProportion)));
    if (zScore > MIN_PAIR_Z_SCORE) association += Math.min(zScore, MAX_PAIR_Z_SCORE) - MIN_PAIR_Z_SCORE;
  }
  return association;
}

/** Whether the co-occurrence of terms clearly exceeds its permutation null. The result depends on `counts` alone. */
export function detectTopicStructure(counts: DocumentTermMatrix): boolean {
  const random = createRandom(0);
  const chunks = sampleTokenChunks(counts, random);
  const observed = computeAssociation(chunks);
  const permuted: number[] = [];
  for (;;) {
    shuffle(chunks.tokens, random);
    permuted.push(computeAssociation(chunks));
    if (permuted.length % PERMUTATION_BATCH_SIZE > 0) continue;
    const permutedMean = mean(permuted);
    const variance = sum(permuted.map((value) => (value - permutedMean) ** 2)) / (permuted.length - 1);
    // In a tiny corpus the null is discrete, and its sample variance can be 0.
    const zScore = (observed - permutedMean) / Math.sqrt(Math.max(variance, 1));
    const isDecided = zScore < MIN_Z_SCORE / 3 || (zScore > 2.5 * MIN_Z_SCORE && variance > 1);
    if (isDecided || permuted.length >= MAX_PERMUTATION_COUNT)
      return zScore > MIN_Z_SCORE && observed > MIN_RATIO * permutedMean;
  }
}
