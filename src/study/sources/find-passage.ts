/** Locates a passage in the current version of its file, or in a plain-text view if an editor cannot show the file. */
import { posix } from 'node:path';
import { argmax } from '../../common/collections';
import type { PassageRequest } from '../../common/topics';
import { getDocumentId, getSourceFile, isPassage } from '../../corpus/corpus';
import { readFileOrSkip } from '../../corpus/discovery/discovered-file';
import {
  computeLineStarts,
  findIgnoringPadding,
  locateTextCells,
  toLineColumnRange,
  type OffsetRange,
} from '../../corpus/formats/cell-ranges';
import { readProse, readTable } from '../../corpus/formats/format-registry';
import { cleanMaskedText } from '../../corpus/formats/mask';
import { getCellText, type Table } from '../../corpus/formats/types';
import { computeTextFingerprint } from '../../io/fingerprint';
import { getBagOfWords, type BagOfWords } from '../../stats/document-term-matrix';
import type { LoadedStudy } from '../loaded-study';
import { alignRows } from './align-rows';

/** Slides a window as long as `bag` over the terms of `text`, and returns the range with the largest overlap. */
function findBestMatchingRange(
  { fit: { lexicon } }: LoadedStudy,
  text: string,
  bag: BagOfWords,
): OffsetRange | undefined {
  const words = lexicon.findTermOccurrences(text);
  const targetCounts = new Map(bag);
  const windowLength = bag.reduce((tokenCount, [, count]) => tokenCount + count, 0);
  const windowCounts = new Map<number, number>();
  let overlap = 0;
  const updateWindow = (term: number, delta: number): void => {
    const previousCount = windowCounts.get(term) ?? 0;
    const targetCount = targetCounts.get(term) ?? 0;
    windowCounts.set(term, previousCount + delta);
    overlap += Math.min(previousCount + delta, targetCount) - Math.min(previousCount, targetCount);
  };
  const overlaps = words.map(({ term }, index) => {
    updateWindow(term, 1);
    if (index >= windowLength) updateWindow(words[index - windowLength].term, -1);
    return overlap;
  });
  const endIndex = argmax(overlaps) + 1;
  const matches = words
    .slice(Math.max(endIndex - windowLength, 0), endIndex)
    .filter(({ term }) => targetCounts.has(term));
  return matches.length > 0 ? [matches[0].start, matches[matches.length - 1].end] : undefined;
}

/** Finds the longest verbatim fragment of `quote`, which has ellipses at cuts and bullets for contact details. */
function findQuote(text: string, quote: string, startOffset: number): OffsetRange | undefined {
  const fragments = quote.replace(/^… | …$/g, '').split(/•+/);
  const longest = fragments[argmax(fragments.map(({ length }) => length))];
  return findIgnoringPadding(text, longest, startOffset) ?? findIgnoringPadding(text, longest);
}

function createLocation(text: string, range: OffsetRange, name?: string): PassageLocation {
  return { ...toLineColumnRange(text, range), plainText: name === undefined ? undefined : { name, text } };
}

/** True for a binary format, and for text that is not in a Unicode encoding. */
const needsPlainTextView = ({ sourceText, encoding = 'UTF-8' }: Pick<Table, 'sourceText' | 'encoding'>): boolean =>
  sourceText === undefined || !encoding.startsWith('UTF');

async function locateInProse(
  study: LoadedStudy,
  { document, line, quote, isWholeFile }: PassageRequest,
  input: Buffer | string,
): Promise<PassageLocation> {
  const { corpus } = study.fit;
  const file = getSourceFile(corpus, document);
  const prose = await readProse(study.sources.getDocumentLink(document).path, input, file);
  const isUnchanged =
    prose.sourceText === undefined
      ? !study.sources.diff.edited.has(corpus.registry.file[document])
      : computeTextFingerprint(prose.sourceText) === file.textHash;
  const toPlainText = (text: string): string =>
    text
      .split(/\r\n?|\n/)
      .map((lineText) => cleanMaskedText(lineText).trim())
      .join('\n');
  const text = needsPlainTextView(prose) ? toPlainText(prose.text) : prose.text;
  const lineStart = computeLineStarts(text)[line - 1] ?? 0;
  const isSinglePassage = isPassage(corpus, document) && !isWholeFile;
  const fittedText =
    isSinglePassage && isUnchanged
      ? prose.text.slice(corpus.registry.start[document], corpus.registry.end[document])
      : '';
  const passageBag = isSinglePassage ? getBagOfWords(corpus.counts, document) : [];
  const bag = quote ? study.fit.lexicon.toBagOfWords(quote) : passageBag;
  const range = findQuote(text, quote ?? cleanMaskedText(fittedText), lineStart) ??
    findBestMatchingRange(study, text, bag) ?? [lineStart, lineStart];
  return createLocation(text, range, needsPlainTextView(prose) ? posix.basename(file.path) : undefined);
}

/** Renders `row` as plain text: its text columns, followed by one `label: value` line for each other cell. */
function locateInRecordView(
  { columns, labels, rows }: Table,
  row: number,
  textColumns: string[],
  name: string,
): PassageLocation {
  const cells = columns.map((column, i) => ({
    column,
    label: labels?.[i] || column,
    text: getCellText(rows[row].cells[i]).trim(),
  }));
  const rowText = cells
    .filter(({ column }) => textColumns.includes(column))
    .map(({ text }) => text)
    .join('\n\n')
    .trim();
  const otherCells = cells.filter(({ column, text }) => text && !textColumns.includes(column));
  return createLocation(
    `${rowText}\n\n${otherCells.map(({ label, text }) => `${label}: ${cleanMaskedText(text)}\n`).join('')}`,
    [0, rowText.length],
    name,
  );
}

/** A row of a table with more columns than this is shown as a record, because its line would be unreadable. */
const MAX_INLINE_COLUMN_COUNT = 20;

async function locateInTable(
  study: LoadedStudy,
  { document }: PassageRequest,
  input: Buffer | string,
): Promise<PassageLocation | undefined> {
  const { corpus } = study.fit;
  const file = getSourceFile(corpus, document);
  const { textColumns = [] } = file;
  const table = await readTable(study.sources.getDocumentLink(document).path, input, file);
  const row = alignRows(corpus, corpus.registry.file[document], table)[0].indexOf(
    corpus.registry.partNumber[document] - 1,
  );
  if (row < 0) return undefined;
  if (needsPlainTextView(table) || table.columns.length > MAX_INLINE_COLUMN_COUNT)
    return locateInRecordView(table, row, textColumns, posix.basename(getDocumentId(corpus, document)));
  const { prose, ranges } = locateTextCells(table, textColumns);
  const start = computeLineStarts(prose)[table.rows[row].line - 1];
  return createLocation(prose, ranges[row].at(0) ?? [start, start]);
}

/**
 * Returns undefined for a row that has been deleted.
 *
 * @param absolutePath the current path of the document's file
 */
export async function findPassage(
  study: LoadedStudy,
  request: PassageRequest,
  absolutePath: string,
): Promise<PassageLocation | undefined> {
  const { kind } = getSourceFile(study.fit.corpus, request.document);
  const position: PassageLocation['from'] = [request.line - 1, 0];
  if (kind !== 'prose' && kind !== 'table') return { from: position, to: position };
  return (kind === 'prose' ? locateInProse : locateInTable)(
    study,
    request,
    request.unsavedText ?? readFileOrSkip(absolutePath),
  );
}

/** The range to select, in zero-based lines and columns: in `plainText` if that is set, and otherwise in the file. */
export interface PassageLocation {
  from: [line: number, column: number];
  to: [line: number, column: number];
  plainText?: { name: string; text: string };
}
