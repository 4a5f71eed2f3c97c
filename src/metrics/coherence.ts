import { mean, range, sum } from '../common/collections';
import { getDocumentCount, type DocumentTermMatrix } from '../stats/document-term-matrix';

export interface Coherence {
  /** Σ log((D(a, b) + 0.01) / D(a)) over pairs with a ranked above b (Mimno et al. 2011). Closer to zero is better. */
  coherence: number;
  /** The mean normalised pointwise mutual information of the pairs (Bouma 2009), from −1 to 1. */
  npmi: number;
  /** The ratio of observed to expected co-occurrences under independence, summed over all pairs. */
  lift: number;
}

const SMOOTHING = 0.01;
const NO_RANKINGS: never[] = [];

/**
 * Returns one lower triangular matrix per topic. Entry [i][j] is the number of documents that contain both the words
 * with ranks i and j, so the diagonal holds document frequencies.
 */
function countCooccurrences(matrix: DocumentTermMatrix, wordLists: number[][]): Uint32Array[][] {
  const rankingsByTerm = new Array<{ topic: number; rank: number }[] | undefined>(matrix.termCount).fill(undefined);
  wordLists.forEach((words, topic) =>
    words.forEach((term, rank) => (rankingsByTerm[term] ??= []).push({ topic, rank })),
  );
  const cooccurrences = wordLists.map((words) => words.map((_, rank) => new Uint32Array(rank + 1)));
  // Per topic, the last document that contained any of its words, and the ranks of the words found there so far.
  const matchesByTopic = wordLists.map((words) => ({ document: -1, ranks: new Int32Array(words.length), count: 0 }));
  for (let d = 0; d < getDocumentCount(matrix); d++) {
    for (let i = matrix.offsets[d]; i < matrix.offsets[d + 1]; i++) {
      for (const { topic, rank } of rankingsByTerm[matrix.terms[i]] ?? NO_RANKINGS) {
        const matches = matchesByTopic[topic];
        if (matches.document !== d) {
          matches.document = d;
          matches.count = 0;
        }
        matches.ranks[matches.count++] = rank;
        for (let j = 0; j < matches.count; j++)
          cooccurrences[topic][Math.max(rank, matches.ranks[j])][Math.min(rank, matches.ranks[j])]++;
      }
    }
  }
  return cooccurrences;
}

function computeNpmi(jointCount: number, firstCount: number, secondCount: number, documentCount: number): number {
  if (jointCount === 0) return -1;
  return jointCount === documentCount
    ? 1
    : Math.log((jointCount * documentCount) / (firstCount * secondCount)) / Math.log(documentCount / jointCount);
}

/** @param wordLists per topic, the term indices of its top words in rank order */
export function measureCoherence(matrix: DocumentTermMatrix, wordLists: number[][]): Coherence[] {
  return countCooccurrences(matrix, wordLists).map((cooccurrences) => {
    const pairs = cooccurrences.flatMap((row, laterRank) =>
      range(laterRank).map((earlierRank) => [
        row[earlierRank],
        cooccurrences[earlierRank][earlierRank],
        row[laterRank],
      ]),
    );
    return {
      coherence: sum(
        pairs.map(([jointCount, firstCount]) => Math.log((jointCount + SMOOTHING) / (firstCount + SMOOTHING))),
      ),
      npmi:
        mean(
          pairs.map(([jointCount, firstCount, secondCount]) =>
            computeNpmi(jointCount, firstCount, secondCount, getDocumentCount(matrix)),
          ),
        ) || 0,
      lift:
        (sum(pairs.map(([jointCount]) => jointCount)) + 1) /
        (sum(pairs.map(([, firstCount, secondCount]) => firstCount * secondCount)) / getDocumentCount(matrix) + 1),
    };
  });
}
