/** Finds the documents that contain a word: as a term, inside a compound, or as a pruned term. */
import { memoize } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { Corpus } from '../corpus';
import type { Lexicon } from './lexicon';
import { joinNgramKey, NGRAM_KEY_SEPARATOR } from './ngram-counts';

export interface WordMatch {
  /** Per registry document, 1 if it contains the word. */
  documentMask: Uint8Array;
  /** The matched terms, in descending order of document frequency. */
  terms: string[];
  /** False for a word that tokenization never counts, such as a stop word. */
  isSearchable: boolean;
}

const UNSPACED_CHARACTER = /[ぁ-鿿]/;
const MAX_CACHED_MATCH_COUNT = 200;

export class WordFinder {
  private readonly cache = new Map<string, WordMatch>();

  constructor(
    private readonly corpus: Pick<Corpus, 'terms' | 'keys' | 'counts' | 'pruned'>,
    private readonly lexicon: Lexicon,
  ) {}

  /**
   * Matches `query` in any inflection, or as a prefix if it ends in `*`. If its words do not form a compound, they may
   * occur anywhere in the document.
   */
  find(query: string): WordMatch {
    if (this.cache.size > MAX_CACHED_MATCH_COUNT) this.cache.clear();
    return memoize(this.cache, normalizeName(query), () => this.search(normalizeName(query)));
  }

  private search(word: string): WordMatch {
    if (word.endsWith('*')) return this.scanTerms((label) => ` ${label}`.includes(` ${word.slice(0, -1)}`), true);
    const queryTerms = this.lexicon.analyzer.extractTerms(word, this.lexicon.languages);
    const queryKey = joinNgramKey(queryTerms);
    // "not clean" must not match "clean", so a query that starts with a stop word is matched by label only.
    const canMatchByKey = queryTerms.length > 0 && word.slice(0, queryTerms[0].start).trim() === '';
    const toDelimitedKey = (key: string): string =>
      NGRAM_KEY_SEPARATOR + key.replaceAll(' ', NGRAM_KEY_SEPARATOR) + NGRAM_KEY_SEPARATOR;
    let isOneTerm = queryTerms.length <= 1;
    const phraseMatch = this.scanTerms((label, key) => {
      isOneTerm ||= key === queryKey;
      return (
        (canMatchByKey && toDelimitedKey(key).includes(toDelimitedKey(queryKey))) ||
        (UNSPACED_CHARACTER.test(word) ? label.includes(word) : label === word)
      );
    }, canMatchByKey);
    if (isOneTerm) return phraseMatch;
    const termMatches = queryTerms.map(({ label }) => this.find(label));
    const documentMask = phraseMatch.documentMask.map(
      (hasPhrase, document) => hasPhrase || Number(termMatches.every((match) => match.documentMask[document])),
    );
    return {
      documentMask,
      terms: [...phraseMatch.terms, queryTerms.map(({ label }) => label).join(' + ')],
      isSearchable: true,
    };
  }

  private scanTerms(matches: (label: string, key: string) => boolean, isSearchable: boolean): WordMatch {
    const documentMask = new Uint8Array(this.corpus.counts.offsets.length - 1);
    const documentFrequencies = new Map<string, number>();
    for (const { terms, keys, counts } of [this.corpus, ...(this.corpus.pruned ? [this.corpus.pruned] : [])]) {
      const isMatchedTerm = Uint8Array.from(terms, (label, term) => Number(matches(label.toLowerCase(), keys[term])));
      if (!isMatchedTerm.includes(1)) continue;
      for (let document = 0; document < documentMask.length; document++) {
        for (let i = counts.offsets[document]; i < counts.offsets[document + 1]; i++) {
          if (!isMatchedTerm[counts.terms[i]]) continue;
          documentMask[document] = 1;
          documentFrequencies.set(terms[counts.terms[i]], (documentFrequencies.get(terms[counts.terms[i]]) ?? 0) + 1);
        }
      }
    }
    const terms = [...documentFrequencies].sort((a, b) => b[1] - a[1]).map(([term]) => term);
    return { documentMask, terms, isSearchable: isSearchable || terms.length > 0 };
  }
}
