/** The methods that rank a topic's top words, and the matching of topics by those words. */
import { argmax } from '../common/collections';

export const RANKINGS = ['relevance', 'probability', 'frex', 'lift', 'score'] as const;
export type Ranking = (typeof RANKINGS)[number];

/** Two lists of top words describe the same topic if their rank-weighted overlap reaches this fraction. */
const MIN_WORD_LIST_OVERLAP = 0.3;

/**
 * Returns the index of the candidate that overlaps most with `words`, or −1 if none reaches `MIN_WORD_LIST_OVERLAP`.
 * The word with zero-based rank r has weight 1 / (r + 2). A tie goes to the candidate that ranks those words highest.
 */
export function findBestWordListMatch(words: string[], candidates: string[][]): number {
  const computeOverlap = (wordList: string[]): number =>
    words.reduce((total, word, rank) => total + Number(wordList.includes(word)) / (rank + 2), 0);
  const scores = candidates.map((wordList) => computeOverlap(wordList) / computeOverlap(words));
  const maxScore = Math.max(...scores);
  if (!(maxScore >= MIN_WORD_LIST_OVERLAP)) return -1;
  const computeRankAgreement = (wordList: string[]): number =>
    wordList.reduce(
      (total, word, rank) => total + (words.includes(word) ? 1 / (rank + 2) / (words.indexOf(word) + 2) : 0),
      0,
    );
  return argmax(
    candidates.map((wordList, index) => (scores[index] === maxScore ? computeRankAgreement(wordList) : -1)),
  );
}
