/** Converts file scans into documents (whole files, passages and rows) and builds their registry. */
import { t } from '@vscode/l10n';
import { memoize, range } from '../../common/collections';
import { formatInteger } from '../../common/formatting';
import { LIMITS } from '../../common/limits';
import { Refusal } from '../../common/refusal';
import type { SplitUnit } from '../../config/option-values';
import type { Options } from '../../config/options-schema';
import { getDocumentId, markExcluded, type Compound, type DocumentRegistry, type Notice } from '../corpus';
import { EXCLUSION_REASONS } from '../exclusion-reasons';
import { findFirstOccurrences, findRepeatedLines, findRepeatedSegments } from './duplicate-detection';
import type { FileScan } from './scanner';
import { splitText } from './split';
import { getFirstTokenIndex, listTextSpans, SegmentField, SegmentFlag, type SegmentSpan } from './token-stream';

export interface TokenizedDocument {
  /** Absent for a skipped file. */
  span?: SegmentSpan;
  /** Offsets of the segments to skip because they are repeated lines. */
  removedSegments?: Set<number>;
}

/** A removed boilerplate line, and the location of its first occurrence. */
interface RepeatedLine {
  hash: number;
  documentCount: number;
  document: number;
  start: number;
  end: number;
}

export interface DocumentLayout {
  registry: DocumentRegistry;
  documents: TokenizedDocument[];
  repeatedLines: RepeatedLine[];
  duplicates: Notice[];
}

export function createEmptyRegistry(documentCount: number): DocumentRegistry {
  if (documentCount > LIMITS.documentCount) {
    throw new Refusal(
      t(
        'There are more than {0} documents. Fit a subset of them, or set `split` to "file".',
        formatInteger(LIMITS.documentCount),
      ),
    );
  }
  const createColumn = (): Uint32Array => new Uint32Array(documentCount);
  return {
    file: createColumn(),
    partNumber: createColumn(),
    line: createColumn().fill(1),
    start: createColumn(),
    end: createColumn(),
    reason: new Uint8Array(documentCount),
    reasonNames: EXCLUSION_REASONS,
  };
}

/** The corpus-dependent preprocessing state, which is needed to read new texts in the same way as the fitted ones. */
export interface FittedPreprocessing {
  /** Per repeated-line hash, the number of texts that contain the line. */
  repeatedLineCounts: Map<number, number>;
  proseFileCount: number;
  compounds?: Compound[];
}

/** Splits one text into documents, and marks its repeated lines for removal. */
export function splitIntoDocuments(
  text: SegmentSpan,
  split: SplitUnit,
  { repeatedLineCounts, proseFileCount }: FittedPreprocessing,
): (TokenizedDocument & { span: SegmentSpan })[] {
  const repeatedSegments = repeatedLineCounts.size > 0 ? findRepeatedSegments(text, repeatedLineCounts) : [];
  const removedSegments = repeatedSegments.length > 0 ? new Set(repeatedSegments) : undefined;
  return splitText(text, split, proseFileCount).map((span) => ({ span, removedSegments }));
}

export function buildDocumentLayout(
  scans: FileScan[],
  options: Options,
  fittedPreprocessing?: FittedPreprocessing,
): DocumentLayout {
  const textsByFile = scans.map(({ streams }) => streams.flatMap(listTextSpans));
  const texts = textsByFile.flat();
  const firstOccurrences = findFirstOccurrences(texts);
  const removesBoilerplate = !options.keepRepeatedLines && !scans.some(({ table }) => table?.hasShortAnswers);
  const preprocessing = fittedPreprocessing ?? {
    repeatedLineCounts: findRepeatedLines(removesBoilerplate ? texts.filter((_, i) => firstOccurrences[i] === i) : []),
    proseFileCount: scans.filter(({ file }) => file.kind === 'prose').length,
  };
  const documentsByFile = scans.map(({ table }, file) =>
    textsByFile[file].flatMap((text) =>
      splitIntoDocuments(text, table ? 'file' : (options.split ?? 'auto'), preprocessing),
    ),
  );
  const registry = createEmptyRegistry(
    documentsByFile.reduce((total, fileDocuments) => total + Math.max(fileDocuments.length, 1), 0),
  );

  const documents: TokenizedDocument[] = [];
  const firstDocuments: number[] = [];
  const repeatedLinesByHash = new Map<number, RepeatedLine>();
  scans.forEach(({ reason, table }, file) => {
    const firstDocument = documents.length;
    if (reason) {
      registry.file[firstDocument] = file;
      markExcluded(registry, documents.push({}) - 1, reason);
    }
    documentsByFile[file].forEach((tokenized, partIndex) => {
      const document = documents.push(tokenized) - 1;
      const { span, removedSegments = [] } = tokenized;
      const { segments } = span.stream;
      if (table || partIndex === 0) {
        firstDocuments.push(document);
        for (const segmentOffset of removedSegments) {
          const [hash, start, end] = [SegmentField.hash, SegmentField.start, SegmentField.end].map(
            (field) => segments[segmentOffset + field],
          );
          memoize(repeatedLinesByHash, hash, () => ({
            hash,
            documentCount: preprocessing.repeatedLineCounts.get(hash) ?? 0,
            document,
            start,
            end,
          }));
        }
      }
      const isPart = table !== undefined || documentsByFile[file].length > 1;
      registry.file[document] = file;
      registry.partNumber[document] = isPart ? partIndex + 1 : 0;
      if (isPart) registry.line[document] = table ? table.lines[partIndex] : segments[span.from + SegmentField.line];
      registry.start[document] = segments[span.from + SegmentField.start];
      registry.end[document] = segments[span.to - SegmentField.stride + SegmentField.end];
    });
    for (const row of table?.malformedRows ?? []) markExcluded(registry, firstDocument + row, 'brokenRow');
  });
  documents.forEach(({ span }, document) => {
    if (span && span.stream.segments[span.from + SegmentField.flags] & SegmentFlag.blank)
      markExcluded(registry, document, 'empty');
  });

  const files = scans.map(({ file }) => file);
  const getTextName = (textIndex: number): string => {
    const document = firstDocuments[textIndex];
    return files[registry.file[document]].kind === 'table'
      ? getDocumentId({ files, registry }, document)
      : files[registry.file[document]].path;
  };
  const duplicates = range(texts.length)
    .filter((textIndex) => firstOccurrences[textIndex] !== textIndex)
    .map((textIndex): Notice => ({
      kind: 'duplicate',
      path: getTextName(textIndex),
      detail: getTextName(firstOccurrences[textIndex]),
    }));
  return {
    registry,
    documents,
    duplicates,
    repeatedLines: [...repeatedLinesByHash.values()].sort((a, b) => b.documentCount - a.documentCount),
  };
}

/** Calls `visit` with the token range of each segment of a document, except its removed segments. */
export function forEachTokenRange(
  { span, removedSegments }: TokenizedDocument,
  visit: (tokens: Uint32Array, from: number, to: number) => void,
): void {
  if (!span) return;
  const { tokens, segments } = span.stream;
  let from = getFirstTokenIndex(span.stream, span.from);
  for (let segmentOffset = span.from; segmentOffset < span.to; segmentOffset += SegmentField.stride) {
    const to = segments[segmentOffset + SegmentField.tokenEnd];
    if (!removedSegments?.has(segmentOffset)) visit(tokens, from, to);
    from = to;
  }
}
