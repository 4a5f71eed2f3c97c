/** Keywords in context (KWIC), and their collocates. */
import { memoize, sum } from '../../common/collections';
import { createLiteralPattern } from '../../common/name-matching';
import { getSourceFile, isPassage } from '../../corpus/corpus';
import { cleanMaskedText } from '../../corpus/formats/mask';
import { getTermFrequency } from '../../stats/document-term-matrix';
import { countLineBreaks } from '../../study/fitting/excerpts';
import type { LoadedStudy } from '../../study/loaded-study';
import { maskSensitiveText } from '../../tokenization/contact-masking';
import type { Concordance } from './schema';

const MAX_LINE_COUNT = 600;
/** Maximum number of documents that are read, for a corpus of files and for one of table rows. */
const MAX_SEARCHED_DOCUMENTS = { files: 150, rows: MAX_LINE_COUNT };
/** Characters of context on each side of a match. */
const CONTEXT_LENGTH = 70;
/** Number of terms on each side of a match that count as its collocates. */
const COLLOCATION_WINDOW = 5;
const MAX_COLLOCATE_COUNT = 20;

/** Ranks the terms near the matches by Dunning's (1993) log-likelihood ratio against their corpus frequency. */
function rankCollocates(
  study: LoadedStudy,
  lines: Concordance['lines'],
  queryTerms: number[],
): Concordance['collocates'] {
  const { termFrequencies } = study.groupedTopics.topics;
  const windowCounts = new Map<number, { leftCount: number; rightCount: number }>();
  const getWindowCounts = (term: number): { leftCount: number; rightCount: number } =>
    memoize(windowCounts, term, () => ({ leftCount: 0, rightCount: 0 }));
  const { lexicon } = study.fit;
  for (const { before, after } of lines) {
    for (const { term } of lexicon.findTermOccurrences(before).slice(-COLLOCATION_WINDOW))
      getWindowCounts(term).leftCount++;
    for (const { term } of lexicon.findTermOccurrences(after).slice(0, COLLOCATION_WINDOW))
      getWindowCounts(term).rightCount++;
  }
  const windowTokenCount = sum(
    Array.from(windowCounts.values(), ({ leftCount, rightCount }) => leftCount + rightCount),
  );
  const windowFraction = windowTokenCount / sum(termFrequencies);
  const collocates = [...windowCounts].flatMap(([term, { leftCount, rightCount }]) => {
    const observed = leftCount + rightCount;
    const expected = windowFraction * termFrequencies[term];
    const score = 2 * (observed * Math.log(observed / expected) - observed + expected);
    return observed >= 2 && observed > expected && expected > 0 && !queryTerms.includes(term)
      ? [{ term: study.fit.corpus.terms[term], leftCount, rightCount, score }]
      : [];
  });
  return collocates.sort((a, b) => b.score - a.score).slice(0, MAX_COLLOCATE_COUNT);
}

/** Returns the ranges in `text` of `query`, which is one term or a phrase that is not in the vocabulary. */
function findOccurrences(
  { fit: { lexicon } }: LoadedStudy,
  text: string,
  query: string,
  terms: number[],
): { start: number; end: number }[] {
  const termMatches = lexicon
    .findTermOccurrences(text)
    .filter(({ term, standaloneTerms }) => term === terms[0] || standaloneTerms?.includes(terms[0]));
  if (
    terms.length === 1 &&
    lexicon.analyzer.tokenize(query, lexicon.analyzer.resolveLanguages(query, lexicon.languages)).length <= 1
  )
    return termMatches;
  const literalMatches = Array.from(text.matchAll(createLiteralPattern(query, 'gi')), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
  return literalMatches.length > 0 || terms.length > 1 ? literalMatches : termMatches;
}

/** Reads a sample of documents, evenly spaced among those that contain all the terms of `query`. */
export async function buildConcordance(study: LoadedStudy, query: string): Promise<Concordance> {
  const { corpus } = study.fit;
  const terms = study.fit.lexicon.lookUpTerms(query);
  const matchingDocuments =
    terms.length === 0
      ? []
      : study.sample.analyzedDocuments.filter((document) =>
          terms.every((term) => getTermFrequency(corpus.counts, document, term) > 0),
        );
  const result: Concordance = {
    quotedDocumentCount: 0,
    unreadableCount: 0,
    matchingDocumentCount: matchingDocuments.length,
    lines: [],
    collocates: [],
  };
  const searchedCount = Math.min(
    matchingDocuments.length,
    MAX_SEARCHED_DOCUMENTS[study.fit.isTabular() ? 'rows' : 'files'],
  );
  for (let i = 0; i < searchedCount; i++) {
    const document = matchingDocuments[Math.floor((i * matchingDocuments.length) / searchedCount)];
    const sourceText = await (study.fit.isTabular()
      ? study.sources.fullTexts.readDocument(document)
      : study.sources.texts.readEnclosingText(document));
    if (sourceText === undefined) result.unreadableCount++;
    const { start: startOffsets, end: endOffsets } = corpus.registry;
    const text = maskSensitiveText(
      (isPassage(corpus, document) ? sourceText?.slice(startOffsets[document], endOffsets[document]) : sourceText) ??
        '',
    );
    const link = study.sources.getDocumentLink(document);
    const maxLinesPerDocument = Math.ceil(MAX_LINE_COUNT / searchedCount);
    for (const { start, end } of findOccurrences(study, text, query, terms).slice(0, maxLinesPerDocument)) {
      const line =
        link.line + (getSourceFile(corpus, document).kind === 'prose' ? countLineBreaks(text.slice(0, start)) : 0);
      const before = cleanMaskedText(text.slice(Math.max(0, start - 3 * CONTEXT_LENGTH), start));
      const after = cleanMaskedText(text.slice(end, end + 3 * CONTEXT_LENGTH));
      result.lines.push({
        ...link,
        line,
        before: before.slice(-CONTEXT_LENGTH),
        match: cleanMaskedText(text.slice(start, end)),
        after: after.slice(0, CONTEXT_LENGTH),
      });
    }
  }
  return {
    ...result,
    collocates: rankCollocates(study, result.lines, terms),
    quotedDocumentCount: new Set(result.lines.map(({ document }) => document)).size,
  };
}
