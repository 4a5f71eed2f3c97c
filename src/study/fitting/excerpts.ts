/** Selects the excerpts that a saved model stores to illustrate its topics. */
import { findTopIndices, memoize, range } from '../../common/collections';
import { getSourceFile, type Corpus } from '../../corpus/corpus';
import { cleanMaskedText } from '../../corpus/formats/mask';
import type { SourceTextReader } from '../../corpus/source-text-reader';
import type { Lexicon, TermOccurrence } from '../../corpus/vectorization/lexicon';
import { maskLines } from '../../corpus/vectorization/token-stream';
import { computeTopicsGivenTerm, computeTopicTotals, type TopicMatrices } from '../../metrics/topic-matrices';
import type { Excerpt } from '../../storage/study-data';
import { maskContacts } from '../../tokenization/contact-masking';

const EXCERPTS_PER_TOPIC = 5;
/** Above this many content groups, no excerpt is stored for each group, as that would store much of the corpus. */
const MAX_CONTENT_GROUP_COUNT = 12;
/** Target width of an excerpt, in display columns. A Japanese character takes two. */
const EXCERPT_WIDTH = 400;
/** The number of leading characters of a document that are searched for an excerpt. */
const MAX_SEARCH_LENGTH = 100_000;
/** A document's score is its proportion times `tokens / (tokens + HALF_WEIGHT_TOKEN_COUNT)`, to discount short ones. */
const HALF_WEIGHT_TOKEN_COUNT = 15;

export function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

/** Matches a sentence boundary. Masked markup can leave any amount of whitespace between sentences. */
const SENTENCE_END = /[.?!]["”’)]?(?=\s)|[。！？]」?|\n\s*\n|\u2029/g;

/**
 * Finds the window of `text` with the greatest sum of `weights`, and extends it to sentence boundaries. An ellipsis
 * marks an end that has no boundary nearby.
 *
 * @param weights one for each of `words`
 * @returns the excerpt, and its start offset in `text`
 */
function extractExcerpt(text: string, words: TermOccurrence[], weights: number[]): [string, number] {
  const targetLength = words.some(({ start }) => text.charCodeAt(start) > 0x3000) ? EXCERPT_WIDTH / 2 : EXCERPT_WIDTH;
  let bestStart = 0;
  let bestWeight = -1;
  let windowWeight = 0;
  let endIndex = 0;
  words.forEach(({ start }, startIndex) => {
    while (endIndex < words.length && (endIndex <= startIndex || words[endIndex].end - start <= 0.7 * targetLength))
      windowWeight += weights[endIndex++];
    if (windowWeight > bestWeight + 1e-9) {
      bestStart = start;
      bestWeight = windowWeight;
    }
    windowWeight -= weights[startIndex];
  });
  const boundaries = [
    0,
    ...Array.from(text.matchAll(SENTENCE_END), (match) => match.index + match[0].length),
    text.length,
  ];
  const startBoundary = boundaries.findLast((offset) => offset <= bestStart && offset >= bestStart - targetLength / 2);
  const endBoundary = boundaries.find(
    (offset) =>
      offset >= Math.min(bestStart + 0.6 * targetLength, text.length) && offset <= bestStart + 1.2 * targetLength,
  );
  const start = (startBoundary ?? bestStart) + text.slice(startBoundary ?? bestStart).search(/\S|$/);
  const end =
    endBoundary ?? words.findLast((word) => word.end <= bestStart + targetLength)?.end ?? bestStart + targetLength;
  return [
    (startBoundary === undefined ? '… ' : '') +
      cleanMaskedText(text.slice(start, end)).trim() +
      (endBoundary === undefined ? ' …' : ''),
    start,
  ];
}

/** The highest-scoring rows for `topic`, from distinct files where possible, then the best of each content group. */
function selectRepresentativeRows(
  topics: TopicMatrices,
  topic: number,
  getSourceKey: (row: number) => unknown,
  groups?: Uint32Array,
): number[] {
  const { mixtures, topicCount, documentLengths } = topics;
  const computeScore = (row: number): number =>
    (mixtures[row * topicCount + topic] * documentLengths[row]) / (documentLengths[row] + HALF_WEIGHT_TOKEN_COUNT);
  const rankedRows = findTopIndices(documentLengths.length, 4 * EXCERPTS_PER_TOPIC, computeScore);
  const distinctSourceRows = rankedRows.filter(
    (row, i) => rankedRows.findIndex((other) => getSourceKey(other) === getSourceKey(row)) === i,
  );
  const groupCount = groups ? groups.reduce((a, b) => Math.max(a, b)) + 1 : 0;
  const bestRowByGroup = range(groupCount <= MAX_CONTENT_GROUP_COUNT ? groupCount : 0).flatMap((group) =>
    findTopIndices(documentLengths.length, 1, (row) => (groups?.[row] === group ? computeScore(row) : -Infinity)),
  );
  return [
    ...new Set([
      ...[...new Set([...distinctSourceRows, ...rankedRows])].slice(0, EXCERPTS_PER_TOPIC),
      ...bestRowByGroup,
    ]),
  ];
}

export interface ExcerptSources {
  corpus: Corpus;
  modelledDocuments: Uint32Array;
  groups?: Uint32Array;
  lexicon: Lexicon;
  texts: SourceTextReader;
}

export async function selectExcerpts(
  topics: TopicMatrices,
  { corpus, modelledDocuments, groups, lexicon, texts }: ExcerptSources,
): Promise<Excerpt[]> {
  const { registry, files } = corpus;
  if (files[0].kind === 'counts') return [];
  // Documents are deduplicated by title, which is equal for copies of a file and differs between rows of a table.
  const getSourceKey = (row: number): unknown => {
    const { title, rowTitles, path } = getSourceFile(corpus, modelledDocuments[row]);
    return rowTitles?.[registry.partNumber[modelledDocuments[row]] - 1] ?? (title || path);
  };
  const selectionsByDocument = new Map<number, [topic: number, rank: number][]>();
  for (const topic of range(topics.topicCount)) {
    selectRepresentativeRows(topics, topic, getSourceKey, groups).forEach((row, rank) =>
      memoize(selectionsByDocument, modelledDocuments[row], () => []).push([topic, rank]),
    );
  }

  const topicTokenCounts = computeTopicTotals(topics, topics.documentLengths);
  const repeatedLineHashes = new Set(corpus.repeatedLineHashes);
  const excerpts: [rank: number, Excerpt][] = [];
  for (const [document, selections] of [...selectionsByDocument].sort((a, b) => a[0] - b[0])) {
    const enclosingText = await texts.readEnclosingText(document);
    if (enclosingText === undefined) continue;
    const offset = registry.partNumber[document] === 0 ? 0 : registry.start[document];
    const documentText = enclosingText.slice(offset, Math.min(registry.end[document], offset + MAX_SEARCH_LENGTH));
    // The fit removed repeated lines, except from a document that has no other terms. The excerpt does the same.
    const maskedText = maskLines(documentText, repeatedLineHashes);
    const maskedWords = lexicon.findTermOccurrences(maskedText);
    const [text, words] =
      maskedWords.length > 0 ? [maskedText, maskedWords] : [documentText, lexicon.findTermOccurrences(documentText)];
    const topicPosteriors = words.map(({ term }) => computeTopicsGivenTerm(topics, term, topicTokenCounts));
    for (const [topic, rank] of selections) {
      const [excerptText, start] = extractExcerpt(
        maskContacts(text),
        words,
        topicPosteriors.map((posterior) => posterior[topic]),
      );
      const lineOffset = getSourceFile(corpus, document).kind === 'prose' ? countLineBreaks(text.slice(0, start)) : 0;
      excerpts.push([rank, { topic, document, line: registry.line[document] + lineOffset, text: excerptText }]);
    }
  }
  return excerpts.sort((a, b) => a[0] - b[0] || a[1].topic - b[1].topic).map(([, excerpt]) => excerpt);
}
