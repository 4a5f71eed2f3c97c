/**
 * Suggests Japanese terms that may be spelling variants: カニ and 蟹, 子供 and 子ども. They may also be homophones, so
 * they are never merged automatically.
 */
import { findTopIndices, memoize } from '../../common/collections';
import { loadDictionary, lookUpReadingHashes } from '../../tokenization/japanese/dictionary';
import { hashReading } from '../../tokenization/japanese/spellings';

const MAX_SEARCHED_TERM_COUNT = 4000;
const MAX_SUGGESTION_COUNT = 50;

export interface SpellingVariant {
  /** The less frequent spelling. */
  word: string;
  /** The more frequent spelling. */
  term: string;
  /** The frequency of `word`. */
  count: number;
}

const listKanji = (word: string): string[] => word.match(/\p{sc=Han}/gu) ?? [];

/** Whether the kanji of one word are a subset of the other's. This rejects homophones such as 機関 and 期間. */
function haveCompatibleKanji(a: string, b: string): boolean {
  return listKanji(a).every((kanji) => b.includes(kanji)) || listKanji(b).every((kanji) => a.includes(kanji));
}

export function suggestSpellingVariants(terms: string[], frequencies: ArrayLike<number>): SpellingVariant[] {
  const termsByReading = new Map<number, number[]>();
  const variants = new Map<number, SpellingVariant>();
  const getJapaneseFrequency = (term: number): number =>
    /^[ぁ-鿿々]+$/.test(terms[term]) ? frequencies[term] : -Infinity;
  for (const variantTerm of findTopIndices(terms.length, MAX_SEARCHED_TERM_COUNT, getJapaneseFrequency)) {
    const word = terms[variantTerm];
    const readings = listKanji(word).length > 0 ? lookUpReadingHashes(loadDictionary(), word) : [hashReading(word)];
    for (const reading of new Set(readings)) {
      const moreFrequentTerms = memoize(termsByReading, reading, () => []);
      const term = moreFrequentTerms.find((other) => haveCompatibleKanji(word, terms[other]));
      if (term !== undefined && !variants.has(variantTerm))
        variants.set(variantTerm, { word, term: terms[term], count: frequencies[variantTerm] });
      moreFrequentTerms.push(variantTerm);
    }
  }
  return [...variants.values()].slice(0, MAX_SUGGESTION_COUNT);
}
