import { findTopIndices } from '../common/collections';
import { getBagOfWords, type BagOfWords } from '../stats/document-term-matrix';
import type { LoadedStudy } from './loaded-study';

const KEYWORD_COUNT = 5;

export function extractKeywords(study: LoadedStudy, documents: ArrayLike<number>): string[] {
  return extractKeywordsFromBags(
    study,
    Array.from(documents, (document) => getBagOfWords(study.fit.corpus.counts, document)),
  );
}

/** The terms of `bags` with the highest tf-idf score, skipping any that contains or is part of a higher one. */
export function extractKeywordsFromBags(study: LoadedStudy, bags: BagOfWords[]): string[] {
  const { terms } = study.fit.corpus;
  const frequencies = new Map<number, number>();
  for (const bag of bags) for (const [term, count] of bag) frequencies.set(term, (frequencies.get(term) ?? 0) + count);
  const entries = [...frequencies];
  const computeScore = ([term, count]: [number, number]): number =>
    Math.sqrt(count) *
    Math.log1p(count) *
    Math.log(study.fit.modelledDocuments.length / (study.fit.getDocumentFrequencies()[term] || 1));
  const rankedTerms = findTopIndices(entries.length, 3 * KEYWORD_COUNT, (index) => computeScore(entries[index])).map(
    (index) => terms[entries[index][0]],
  );
  const containsTerm = (a: string, b: string): boolean => (/^\w/.test(a) ? ` ${a} `.includes(` ${b} `) : a.includes(b));
  const keywords: string[] = [];
  for (const term of rankedTerms)
    if (!keywords.some((other) => containsTerm(term, other) || containsTerm(other, term))) keywords.push(term);
  return keywords.slice(0, KEYWORD_COUNT);
}
