/** CSV, TSV and other delimited text. */
import { t } from '@vscode/l10n';
import Papa from 'papaparse';
import { argmax, memoize } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { findModalColumnCount, splitTableHeader } from './table-header';
import type { Row, Table } from './types';

const DELIMITERS = [',', '\t', ';', '|'];
/** A Unicode noncharacter, which as the delimiter parses each line as a single cell. */
const NO_DELIMITER = '\uffff';
/** A Unicode noncharacter, which as the quote character disables quoting. */
const NO_QUOTE = '\ufffe';
const MAX_INTERNED_CELL_LENGTH = 40;
const MAX_INTERNED_CELL_COUNT = 100_000;

/** Returns the delimiter that gives the first rows the most consistent column count above 1, or `NO_DELIMITER`. */
function detectDelimiter(text: string): string {
  const firstLine = /^.*/.exec(text.trimStart())?.[0] ?? '';
  let hasConsistentDelimiter = false;
  const scores = DELIMITERS.map((delimiter) => {
    // Once a delimiter is consistent across all rows, another can win only if it also occurs in the first line.
    if (hasConsistentDelimiter && !firstLine.includes(delimiter)) return 0;
    const { data } = Papa.parse<string[]>(text.slice(0, 500_000), {
      delimiter,
      newline: '\n',
      preview: 60,
      skipEmptyLines: 'greedy',
    });
    const columnCount = findModalColumnCount(data.map((cells) => cells.length));
    const consistentRows = data.filter((cells) => cells.length === columnCount);
    // In a single column of sentences, each comma is followed by a space, and the header has no comma.
    const isProse =
      data[0]?.length === 1 &&
      consistentRows[0].slice(1).every((cell) => cell.startsWith(' ')) &&
      consistentRows[0].join('').length > 30;
    if (columnCount <= 1 || isProse) return 0;
    hasConsistentDelimiter ||= consistentRows.length === data.length;
    return consistentRows.length / data.length + columnCount / 1000;
  });
  return Math.max(...scores) > 0.5 ? DELIMITERS[argmax(scores)] : NO_DELIMITER;
}

/** Deduplicates short cell strings to save memory, since most cells repeat a few values. */
function createCellInterner(): (cell: string) => string {
  const internedCells = new Map<string, string>();
  return (cell) => {
    if (cell.length < 2 || cell.length > MAX_INTERNED_CELL_LENGTH) return cell;
    if (internedCells.size === MAX_INTERNED_CELL_COUNT) internedCells.clear();
    return memoize(internedCells, cell, () => cell);
  };
}

/** @returns the rows before the first quoting error, and the line of that error */
function parseRows(text: string, delimiter: string, quoteChar: string): { rows: Row<string>[]; errorLine?: number } {
  const rows: Row<string>[] = [];
  let line = 1;
  let countedOffset = 0;
  let errorLine: number | undefined;
  const internCell = createCellInterner();
  Papa.parse<string[]>(text, {
    delimiter,
    quoteChar,
    newline: '\n',
    step({ data, errors, meta }, parser) {
      if (errors.length > 0) {
        errorLine = line;
        return parser.abort();
      }

      for (let i = 0; i < data.length; i++) data[i] = internCell(data[i]);
      rows.push({ cells: data, line });
      for (
        let offset = text.indexOf('\n', countedOffset);
        offset >= 0 && offset < meta.cursor;
        offset = text.indexOf('\n', offset + 1)
      )
        line++;
      countedOffset = meta.cursor;
    },
  });
  return { rows, errorLine };
}

/** Detects a stray quote that a later row happened to close: the cell then contains lines as wide as the table. */
function hasMergedRows(rows: Row<string>[]): boolean {
  const tabCount = findModalColumnCount(rows.map(({ cells }) => cells.length)) - 1;
  const isRow = (line: string): boolean => line.split('\t').length > tabCount;
  return rows.some(({ cells }) => cells.some((cell) => cell.includes('\t') && cell.split('\n').slice(1).some(isRow)));
}

export function readDelimited(source: string, path: string): Table {
  // Removes Excel's `sep=;` line and the DOS end-of-file marker (Ctrl-Z).
  const text = source
    .replace(/\r\n?/g, '\n')
    .replace(/^"?sep=."?$/im, (line, offset) => (offset === 0 ? '' : line))
    .replace(/\cZ\s*$/, '');
  const delimiter = detectDelimiter(text);
  // A space before an opening quote would make the quote part of the cell.
  const trimmedText = /^[^\n]*[,;] "/.test(text) ? text.replace(/(?<="[,;]|^[^"\n]*[,;]) +"/gm, '"') : text;
  const parseUnquotedRows = (): Row<string>[] => parseRows(text, delimiter, NO_QUOTE).rows;
  const { rows, errorLine } = parseRows(trimmedText, delimiter, '"');
  if (delimiter === '\t' && hasMergedRows(rows)) return splitTableHeader(parseUnquotedRows());
  if (errorLine === undefined) return { ...splitTableHeader(rows), isSemicolonDelimited: delimiter === ';' };
  // Tab-separated and single-column files are often written without quoting.
  if (delimiter === '\t' || delimiter === NO_DELIMITER) return splitTableHeader(parseUnquotedRows());
  throw new Refusal(
    t(
      '{0}, line {1}: a cell opens with a quote (") that is not closed at its end. Double the quotes inside the cell, or save the table again from a spreadsheet.',
      path,
      errorLine,
    ),
  );
}
