/**
 * The LDA-C format: one line per document, `N term:count …`, with the sibling files `NAME.vocab` and `NAME.meta.csv`.
 */
import { t } from '@vscode/l10n';
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import { LIMITS } from '../../common/limits';
import { Refusal } from '../../common/refusal';
import type { Options } from '../../config/options-schema';
import { computeFingerprint } from '../../io/fingerprint';
import { resolveDocumentPath, type Root } from '../../io/roots';
import { decodeText } from '../../io/text-encoding';
import { getDocumentCount, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import { createSurfaceForm } from '../../tokenization/spaced-tokenizer';
import { markExcluded, type Corpus } from '../corpus';
import { encodeColumn } from '../covariates/dictionary-column';
import { readRequiredTable } from '../covariates/metadata-table';
import { filterPiiColumns } from '../covariates/pii-filter';
import { readFileOrSkip, type DiscoveredFile } from '../discovery/discovered-file';
import { createEmptyRegistry } from './documents';

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const ZERO = 0x30;
const COLON = 0x3a;

/** Sorts the entries from `start` on by term, sums duplicate terms and drops zero counts. */
function normalizeRow(
  terms: DynamicTypedArray<Uint32Array>,
  counts: DynamicTypedArray<Uint32Array>,
  start: number,
): void {
  const countsByTerm = new Map<number, number>();
  for (let i = start; i < terms.length; i++)
    countsByTerm.set(terms.data[i], (countsByTerm.get(terms.data[i]) ?? 0) + counts.data[i]);
  terms.length = counts.length = start;
  for (const [term, count] of [...countsByTerm].sort((a, b) => a[0] - b[0])) {
    if (count === 0) continue;
    terms.push(term);
    counts.push(Math.min(count, LIMITS.occurrenceCount + 1));
  }
}

/** @returns the document-term matrix, and the 1-based line number of each document */
export function parseLdac(path: string, bytes: Uint8Array, termCount: number): [DocumentTermMatrix, Uint32Array] {
  const offsets = new DynamicTypedArray(Uint32Array);
  const lines = new DynamicTypedArray(Uint32Array);
  const terms = new DynamicTypedArray(Uint32Array, bytes.length >>> 2);
  const counts = new DynamicTypedArray(Uint32Array, bytes.length >>> 2);
  // Skips a UTF-8 byte order mark.
  let offset = bytes[0] === 0xef ? 3 : 0;
  let line = 1;
  const createSyntaxError = (): Refusal =>
    new Refusal(
      t('{0}, line {1}: expected the number of terms, then that many term:count pairs of integers.', path, line),
    );
  const skipSpaces = (): void => {
    while (
      bytes[offset] <= SPACE &&
      bytes[offset] !== LINE_FEED &&
      (bytes[offset] !== CARRIAGE_RETURN || bytes[offset + 1] === LINE_FEED)
    )
      offset++;
  };
  const isAtLineEnd = (): boolean =>
    offset >= bytes.length || bytes[offset] === LINE_FEED || bytes[offset] === CARRIAGE_RETURN;
  const readNumber = (): number => {
    const start = offset;
    let value = 0;
    for (; bytes[offset] >= ZERO && bytes[offset] < COLON; offset++) value = 10 * value + bytes[offset] - ZERO;
    if (offset === start || offset - start > 9) throw createSyntaxError();
    return value;
  };

  offsets.push(0);
  for (; offset < bytes.length; offset++, line++) {
    skipSpaces();
    if (isAtLineEnd()) continue;
    const declaredPairCount = readNumber();
    const start = terms.length;
    let isNormalized = true;
    for (skipSpaces(); !isAtLineEnd(); skipSpaces()) {
      const term = readNumber();
      if (bytes[offset++] !== COLON) throw createSyntaxError();
      const count = readNumber();
      if (term >= termCount)
        throw new Refusal(
          t(
            '{0}, line {1}: there is no term {2}. Term indices start at 0, and the vocabulary has {3} terms.',
            path,
            line,
            term,
            termCount,
          ),
        );
      isNormalized &&= count > 0 && (terms.length === start || terms.data[terms.length - 1] < term);
      terms.push(term);
      counts.push(count);
    }
    if (terms.length - start !== declaredPairCount) throw createSyntaxError();
    if (!isNormalized) normalizeRow(terms, counts, start);
    offsets.push(terms.length);
    lines.push(line);
  }
  return [{ termCount, offsets: offsets.getView(), terms: terms.getView(), counts: counts.getView() }, lines.getView()];
}

export async function readLdac(
  roots: Root[],
  { path, absolutePath }: DiscoveredFile,
  options: Options,
): Promise<Corpus> {
  const [vocabularyPath, metaPath] = ['.vocab', '.meta.csv'].map((extension) => path.replace(/\.ldac$/i, extension));
  const vocabularyFile = resolveDocumentPath(roots, vocabularyPath);
  const vocabulary = vocabularyFile && (await decodeText(readFileOrSkip(vocabularyFile)));
  if (!vocabulary)
    throw new Refusal(
      t('{0} requires the vocabulary file {1}. Create it with one term on each line.', path, vocabularyPath),
    );
  const terms = vocabulary.text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((term) => term.trim());
  const bytes = readFileOrSkip(absolutePath);
  const [counts, lines] = parseLdac(path, bytes, terms.length);

  const documentCount = getDocumentCount(counts);
  const registry = createEmptyRegistry(documentCount);
  registry.line.set(lines);
  for (let d = 0; d < documentCount; d++) {
    registry.partNumber[d] = d + 1;
    if (counts.offsets[d] === counts.offsets[d + 1]) markExcluded(registry, d, 'empty');
  }

  const metaFile = resolveDocumentPath(roots, metaPath);
  const {
    columns = [],
    rows = [],
    isSemicolonDelimited = false,
  } = metaFile ? await readRequiredTable(metaPath, metaFile) : {};
  if (metaFile && (rows.length !== documentCount || rows.some(({ isMalformed }) => isMalformed))) {
    throw new Refusal(
      t(
        '{0} has {1} valid rows, but {2} has {3} documents. Provide exactly one row for each document.',
        metaPath,
        rows.filter(({ isMalformed }) => !isMalformed).length,
        path,
        documentCount,
      ),
    );
  }
  const files: Corpus['files'] = [{ path, kind: 'counts', byteHash: computeFingerprint(bytes) }];
  const rawColumns = columns.map((name, column) => ({
    name,
    isSemicolonDelimited,
    cells: encodeColumn(documentCount, (row) => rows[row].cells[column] ?? ''),
  }));
  return {
    files,
    registry,
    ...filterPiiColumns({ files, registry }, rawColumns, options),
    counts,
    terms,
    keys: terms.map((term) => createSurfaceForm(term, 'en', {}).key),
    commonTerms: [],
    notices: [],
    repeatedLines: [],
    repeatedLineHashes: new Float64Array(),
    compounds: [],
    suggestedPhrases: [],
  };
}
