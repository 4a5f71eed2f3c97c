/** Generates a name for each topic from its most distinctive words and phrases. */
import { findTopIndices, range, sum } from '../common/collections';
import type { TopicMatrices } from './topic-matrices';

const NAME_TERM_COUNT = 3;
const CANDIDATE_COUNT = 24;
/** The score multiplier of a phrase, which is more informative than a word of equal frequency. */
const PHRASE_WEIGHT = 1.6;
/** Once a name has two terms, a term that scores below this fraction of the first would make it less specific. */
const MIN_RELATIVE_SCORE = 0.04;

/** Japanese auxiliaries that are meaningful only after another word, and so cannot start a name. */
const DEPENDENT_WORD_PATTERN = /^(?:ない|にくい|づらい|やすい)$/;

const isJapanese = (text: string): boolean => /[ぁ-鿿]/.test(text);

function hasOverlap(a: { label: string; wordKeys: string[] }, b: typeof a): boolean {
  if (a.wordKeys.some((key) => b.wordKeys.includes(key))) return true;
  return isJapanese(a.label + b.label) && (a.label.includes(b.label) || b.label.includes(a.label));
}

/**
 * A term's score is its probability in the topic times its exclusivity to the power 1.5. No name repeats a word, and
 * terms are added to a name until no earlier name has the same set.
 *
 * @param getWordKeys returns the keys of the words that make up a term
 */
export function computeAutomaticNames(
  { topicCount, topicTerms, termFrequencies }: Pick<TopicMatrices, 'topicCount' | 'topicTerms' | 'termFrequencies'>,
  terms: string[],
  getWordKeys: (term: number) => string[],
): string[] {
  const termTotals = termFrequencies.map((_, term) =>
    sum(topicTerms.subarray(term * topicCount, (term + 1) * topicCount)),
  );
  const usedSignatures = new Set<string>();
  return range(topicCount).map((topic) => {
    const scoreTerm = (term: number): number => {
      const probability = topicTerms[term * topicCount + topic];
      const exclusivity = probability / termTotals[term];
      return termFrequencies[term] > 0 ? probability * exclusivity * Math.sqrt(exclusivity) : -Infinity;
    };
    const candidates = findTopIndices(terms.length, CANDIDATE_COUNT, scoreTerm)
      .map((term) => {
        const wordKeys = getWordKeys(term);
        return { label: terms[term], wordKeys, score: scoreTerm(term) * (wordKeys.length > 1 ? PHRASE_WEIGHT : 1) };
      })
      .sort((a, b) => b.score - a.score);
    const selected: typeof candidates = [];
    const getSignature = (): string => String(selected.map(({ label }) => label).sort());
    for (const candidate of candidates) {
      const isComplete =
        selected.length >= NAME_TERM_COUNT ||
        (selected.length > 1 && candidate.score < MIN_RELATIVE_SCORE * selected[0].score);
      if (isComplete && !usedSignatures.has(getSignature())) break;
      if (DEPENDENT_WORD_PATTERN.test(candidate.label) && selected.length === 0) continue;
      if (!selected.some((other) => hasOverlap(candidate, other))) selected.push(candidate);
    }
    usedSignatures.add(getSignature());
    const labels = selected.map(({ label }) => label);
    return labels.join(labels.some(isJapanese) ? '・' : ', ');
  });
}
