/** Scans a table: selects its text columns and encodes the others. The caller tokenizes the row texts. */
import { range } from '../../common/collections';
import { ANSWERS_HEADER } from '../../common/file-signatures';
import { normalizeName } from '../../common/name-matching';
import type { Options } from '../../config/options-schema';
import { computeFileFingerprints } from '../../io/fingerprint';
import type { GivenDocument } from '../../io/roots';
import type { Languages } from '../../tokenization/language';
import { TextAnalyzer } from '../../tokenization/text-analyzer';
import type { SourceFile } from '../corpus';
import { sampleEvenly } from '../covariates/column-kind';
import { encodeColumn } from '../covariates/dictionary-column';
import { findTextColumns, getRowText, hasShortAnswers } from '../covariates/text-columns';
import { readFileOrSkip, type DiscoveredFile } from '../discovery/discovered-file';
import { SkipFileError } from '../exclusion-reasons';
import { readTable } from '../formats/format-registry';
import { IN_MEMORY_TABLE, readInMemoryDocuments } from '../formats/in-memory-documents';
import type { Table } from '../formats/types';
import { hashText } from '../identity/hash';
import { findIdColumn, hashRowIds, hashRows, listRowIds } from '../identity/row-hashes';
import { collectFileNotices, createSkippedScan, createTitle, type FileScan } from './scanner';
import { areShortTexts } from './short-text-detection';

/** In characters. Single rows are too short for language detection, so a sample of the table sets their default. */
const LANGUAGE_SAMPLE_LENGTH = 5000;

function detectTableLanguages(table: Table, textColumns: number[], options: Options): Languages {
  const sample = sampleEvenly(table.rows, 500).map((row) => getRowText(row, textColumns).slice(0, 200));
  return new TextAnalyzer(options).resolveLanguages(sample.join('\n'), undefined, LANGUAGE_SAMPLE_LENGTH);
}

/** A table's scan, and its row texts for parallel tokenization. */
type ScannedTable = [FileScan, string[]];

/** @param mainTable the largest table of the corpus. Another table is skipped unless it has the same text columns. */
export async function scanTableFile(
  { path, absolutePath }: DiscoveredFile,
  options: Options,
  hasOtherTables: boolean,
  mainTable?: SourceFile,
): Promise<ScannedTable> {
  try {
    const bytes = readFileOrSkip(absolutePath);
    const table = await readTable(path, bytes, options);
    if (hasOtherTables && ANSWERS_HEADER.every((name, column) => table.columns[column] === name))
      throw new SkipFileError('ownOutput');
    if (
      table.rows.length > 0 &&
      mainTable?.textColumns?.some((name) => !table.columns.map(normalizeName).includes(normalizeName(name)))
    )
      throw new SkipFileError('besideTable');
    return scanTable({ path, ...computeFileFingerprints(bytes, table) }, table, {
      ...options,
      text: mainTable?.textColumns ?? options.text,
    });
  } catch (error) {
    return [createSkippedScan(path, error), []];
  }
}

export function scanInMemoryTable(documents: GivenDocument[], options: Options): ScannedTable {
  const { ids, ...table } = readInMemoryDocuments(documents);
  const [scan, texts] = scanTable({ path: IN_MEMORY_TABLE.path, rowIds: ids }, table, {
    ...options,
    text: IN_MEMORY_TABLE.textColumn,
  });
  // The default ids are row numbers, which identify nothing.
  const givenIds = documents.map(({ id }) => String(id ?? ''));
  if (scan.table && options.id === undefined && givenIds.some(Boolean)) {
    scan.file.idColumn = IN_MEMORY_TABLE.idColumn;
    scan.table.idHashes = hashRowIds(givenIds, IN_MEMORY_TABLE.idColumn);
  }
  return [scan, texts];
}

function scanTable(fileInfo: Omit<SourceFile, 'kind'>, table: Table, options: Options): ScannedTable {
  const { path } = fileInfo;
  const { columns, rows, encoding, isSemicolonDelimited } = table;
  if (rows.length === 0) return [{ file: { path, kind: 'skipped', encoding }, reason: 'empty', streams: [] }, []];
  const textColumns = findTextColumns(path, table, options.text);
  const texts = rows.map((row) => (row.isMalformed ? '' : getRowText(row, textColumns)));
  const idColumn = findIdColumn(table, options.id);
  const scan: FileScan = {
    file: {
      ...fileInfo,
      kind: 'table',
      encoding,
      sheet: table.sheet,
      textColumns: textColumns.map((column) => columns[column]),
      languages: detectTableLanguages(table, textColumns, options),
      rowTitles: texts.map(createTitle),
      columns,
      columnsHash: hashText(columns.toSorted().join('\n')),
      idColumn,
    },
    streams: [],
    notices: collectFileNotices(path, table),
    table: {
      columns: range(columns.length)
        .filter((column) => !textColumns.includes(column))
        .map((column) => [
          columns[column],
          encodeColumn(rows.length, (row) => (rows[row].isMalformed ? '' : (rows[row].cells[column] ?? ''))),
        ]),
      lines: Uint32Array.from(rows, ({ line }) => line),
      rowHashes: hashRows(table),
      idHashes: idColumn === undefined ? undefined : hashRowIds(listRowIds(table, idColumn), idColumn),
      malformedRows: range(rows.length).filter((row) => rows[row].isMalformed),
      isSemicolonDelimited,
      labels: table.labels?.map((label, column) => [columns[column], label]),
      isShortText: areShortTexts(texts),
      hasShortAnswers: textColumns.some((column) => hasShortAnswers(table, column)),
    },
  };
  return [scan, texts];
}
