/**
 * Collocation detection: strongly associated n-grams become compound terms, and weaker ones are suggested as phrases.
 */
import { compareCodeUnits } from '../../common/collections';
import { TokenRole, type SurfaceForm, type SurfaceFormTable } from '../../tokenization/surface-forms';
import type { Compound, Corpus } from '../corpus';
import type { TokenizedDocument } from './documents';
import { joinNgramKey, joinNgramLabel, NgramCounts } from './ngram-counts';

const MAX_SUGGESTION_COUNT = 100;
const MIN_FREQUENCY = 3;
/** An n-gram is dropped if a longer n-gram accounts for this fraction of its occurrences. */
const SUBSUMPTION_FRACTION = 0.7;
/** A compound must account for this fraction of its rarest word's occurrences. */
const MIN_COVERAGE = 0.28;
/** Coverage is tested on the frequency minus this many Poisson standard errors. */
const STANDARD_ERROR_MARGIN = 1.5;
/** Adjacent Japanese nouns usually form one word, so their threshold is lower. */
const MIN_UNSPACED_COVERAGE = 0.15;
/** Minimum ratio of a compound's frequency to its expected frequency under independence. */
const MIN_LIFT = 8;
/** A word that is this many times as frequent as its compound is also counted separately inside the compound. */
const MIN_STANDALONE_RATIO = 2.5;

function isWellFormed(words: SurfaceForm[]): boolean {
  return (
    words[0].label !== 'の' &&
    words[words.length - 1].label !== 'の' &&
    words.every((word, i) => words.indexOf(word) === i) &&
    words.some(({ role }) => role >= TokenRole.term)
  );
}

function findCandidates(ngrams: NgramCounts): number[] {
  const candidates: number[] = [];
  const isSubsumed = new Uint8Array(ngrams.endNgramId);
  const markIfSubsumed = (subNgram: number, frequency: number): void => {
    if (subNgram >= 0 && frequency >= SUBSUMPTION_FRACTION * ngrams.getFrequency(subNgram)) isSubsumed[subNgram] = 1;
  };
  for (let ngram = ngrams.firstNgramId; ngram < ngrams.endNgramId; ngram++) {
    const frequency = ngrams.getFrequency(ngram);
    if (frequency < MIN_FREQUENCY || !isWellFormed(ngrams.getForms(ngram))) continue;
    candidates.push(ngram);
    markIfSubsumed(ngrams.getPrefix(ngram), frequency);
    markIfSubsumed(ngrams.getSuffix(ngram), frequency);
  }
  return candidates.filter((ngram) => !isSubsumed[ngram]);
}

/** @param wordFrequencies the corpus frequency of each word of `ngram` */
function isCompound(ngram: number, wordFrequencies: number[], ngrams: NgramCounts): boolean {
  const frequency = ngrams.getFrequency(ngram);
  const prefixFrequency = ngrams.getFrequency(ngrams.getPrefix(ngram));
  const suffixFrequency = ngrams.getFrequency(ngrams.getSuffix(ngram));
  const expectedFrequency =
    Math.min(prefixFrequency * wordFrequencies[wordFrequencies.length - 1], wordFrequencies[0] * suffixFrequency) /
    ngrams.tokenCount;
  // A longer n-gram must not take occurrences from a more frequent shorter compound: 県立恐竜博物館 from 恐竜博物館.
  const dominatesSubNgrams =
    wordFrequencies.length === 2 || frequency >= Math.max(prefixFrequency, suffixFrequency) / 2;
  const hasCoverage = (minCoverage: number): boolean =>
    frequency - STANDARD_ERROR_MARGIN * Math.sqrt(frequency) >= minCoverage * Math.min(...wordFrequencies);
  if (!dominatesSubNgrams || frequency < MIN_LIFT * expectedFrequency || !hasCoverage(MIN_UNSPACED_COVERAGE))
    return false;
  return hasCoverage(MIN_COVERAGE) || ngrams.getForms(ngram).some(({ label }) => /[ぁ-鿿]/.test(label));
}

/**
 * @param minDocumentCount minimum document frequency; a rarer compound would be pruned, and its words lost with it
 * @param seedKeys the keys of the seed words, which are always counted separately as well
 */
export function findCompounds(
  forms: SurfaceFormTable,
  documents: TokenizedDocument[],
  minDocumentCount: number,
  seedKeys: Set<string>,
): Pick<Corpus, 'compounds' | 'suggestedPhrases'> {
  const ngrams = new NgramCounts(forms, documents);
  const compounds: Compound[] = [];
  const phrases: { ngram: number; count: number; score: number }[] = [];
  for (const ngram of findCandidates(ngrams)) {
    const frequency = ngrams.getFrequency(ngram);
    const wordFrequencies = ngrams.getWordIds(ngram).map((wordId) => ngrams.getFrequency(wordId));
    if (ngrams.getDocumentFrequency(ngram) >= minDocumentCount && isCompound(ngram, wordFrequencies, ngrams)) {
      const words = ngrams.getForms(ngram);
      const standaloneWordIndices = words.flatMap(({ key, role }, wordIndex) =>
        role === TokenRole.protectedTerm ||
        seedKeys.has(key) ||
        wordFrequencies[wordIndex] >= MIN_STANDALONE_RATIO * frequency
          ? [wordIndex]
          : [],
      );
      compounds.push({ key: joinNgramKey(words), label: joinNgramLabel(words), standaloneWordIndices });
    } else {
      // The score is the frequency, weighted by the n-gram's coverage of its rarest word.
      phrases.push({ ngram, count: frequency, score: frequency ** 2 / Math.min(...wordFrequencies) });
    }
  }
  const minScore =
    Float64Array.from(phrases.map(({ score }) => score))
      .sort()
      .at(-MAX_SUGGESTION_COUNT) ?? 0;
  return {
    compounds: compounds.sort((a, b) => compareCodeUnits(a.key, b.key)),
    suggestedPhrases: phrases
      .filter(({ score }) => score >= minScore)
      .map((candidate) => ({ ...candidate, phrase: joinNgramLabel(ngrams.getForms(candidate.ngram)) }))
      .sort((a, b) => b.score - a.score || compareCodeUnits(a.phrase, b.phrase))
      .slice(0, MAX_SUGGESTION_COUNT)
      .map(({ phrase, count }) => ({ phrase, count }))
      .sort((a, b) => b.count - a.count),
  };
}
