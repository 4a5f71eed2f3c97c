/** Detects the header of a table, including the multi-row headers of survey tools. */
import { range } from '../../common/collections';
import { incrementCount } from '../increment-count';
import { isNumberOrDate } from '../parsers/values';
import type { Row, Table } from './types';

/** Returns the mode of `columnCounts`, the largest on a tie, or 0 if the array is empty. */
export function findModalColumnCount(columnCounts: number[]): number {
  const frequencies = new Map<number, number>();
  for (const columnCount of columnCounts) incrementCount(frequencies, columnCount);
  return [...frequencies].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** SurveyMonkey's second-row header for a single-column question. */
const GENERIC_SUBHEADER = /^(?:Response|Open-Ended Response|回答|自由回答形式の回答)$/;

const isNonEmpty = (cell: string): boolean => cell.trim() !== '';
const countNonEmptyCells = ({ cells }: Row<string>): number => cells.filter(isNonEmpty).length;

/** Whether `row` is a pandas or R header, whose first cell, above the row index, is empty. */
function isIndexedHeader(row: Row<string>, columnCount: number): boolean {
  return row.cells.length === columnCount && row.cells[0] === '' && countNonEmptyCells(row) === columnCount - 1;
}

/** Whether the first row is data: it has a number or date in every column where all following rows do. */
function isHeaderMissing([first, ...rest]: Row<string>[]): boolean {
  const numericColumns = first.cells
    .map((_, column) => column)
    .filter((column) => rest.length > 0 && rest.every(({ cells }) => isNumberOrDate(cells[column] ?? '')));
  return numericColumns.length > 0
    ? numericColumns.every((column) => isNumberOrDate(first.cells[column]))
    : isAnswerRow(first, rest);
}

/** Whether the first cell of a single-column table is an answer: a sentence that does not resemble a question. */
function isAnswerRow({ cells }: Row<string>, rest: Row<string>[]): boolean {
  const [text] = cells;
  const questionPattern =
    /[?？:：]|^Q\d|^\d+[.)]|^(?:please|what|why|how|which|tell|describe|any|other|additional)\b|comment|feedback|answer|response|reason|ください|下さい|ご意見|感想|理由|記述|記入|ですか|ますか/i;
  const isSentence = text.trim().split(/\s+/).length >= 5 || /[ぁ-ん].*[。たいすん]$/.test(text);
  return cells.length === 1 && rest.length > 0 && isSentence && !questionPattern.test(text);
}

/** Whether `row` is a key-value line above the table, such as "Exported:, 5 March", or a # comment. */
function isPreamble(row: Row<string>, columnCount: number): boolean {
  const nonEmptyCount = countNonEmptyCells(row);
  return (
    (/[:：]\s*$/.test(row.cells[0]) && nonEmptyCount <= 2 && columnCount > 2) ||
    (/^#\s/.test(row.cells[0]) && (nonEmptyCount < columnCount || columnCount === 1))
  );
}

/** Returns the column names, the question labels if they have a separate row, and the number of header rows. */
function readHeaderRows([first, second, third]: (Row<string> | undefined)[]): {
  header: string[];
  labels?: string[];
  headerRowCount: number;
} {
  const header = first?.cells ?? [];
  if (!second) return { header, headerRowCount: 1 };
  // Qualtrics writes a row of names, a row of questions and, in CSV, a row of import ids.
  const hasImportIds = third?.cells[0].startsWith('{"ImportId"');
  const isQualtrics = header.some(
    (name, column) =>
      /^(?:StartDate|ResponseId|ResponseID)$/.test(name) &&
      /^(?:Start Date|Response ID|開始日|回答 ?ID)$/.test(second.cells[column] ?? ''),
  );
  if (hasImportIds || isQualtrics) return { header, labels: second.cells, headerRowCount: hasImportIds ? 3 : 2 };
  // SurveyMonkey writes a question above the first of its columns, and the choices in a second row.
  if (
    isNonEmpty(second.cells[0]) ||
    !(second.cells.some((cell) => GENERIC_SUBHEADER.test(cell)) || header[0] === 'Respondent ID')
  )
    return { header, headerRowCount: 1 };
  let question = '';
  const names = range(Math.max(header.length, second.cells.length)).map((column) => {
    const choice = second.cells[column] ?? '';
    question = header[column] || question;
    return isNonEmpty(choice) && !GENERIC_SUBHEADER.test(choice) ? `${question} - ${choice}` : question;
  });
  return { header: names, headerRowCount: 2 };
}

/** Names an empty header cell `columnN`, and appends `_2`, `_3`, … to duplicate names. */
function createUniqueNames(cells: string[]): string[] {
  const usedNames = new Set<string>();
  const nextSuffixes = new Map<string, number>();
  return cells.map((cell, column) => {
    const baseName = cell.normalize('NFC').trim().replace(/\s+/g, ' ') || `column${column + 1}`;
    let name = baseName;
    while (usedNames.has(name)) {
      const suffix = nextSuffixes.get(baseName) ?? 2;
      name = `${baseName}_${suffix}`;
      nextSuffixes.set(baseName, suffix + 1);
    }
    usedNames.add(name);
    return name;
  });
}

/** Separates the header from the data. Drops title rows, empty rows and columns, and repeated header rows. */
export function splitTableHeader(allRows: Row<string>[]): Pick<Table, 'columns' | 'rows' | 'labels'> {
  const nonEmptyRows = allRows.filter(({ cells }) => cells.some(isNonEmpty));
  if (nonEmptyRows.length === 0) return { columns: [], rows: [] };
  const leadingRows = nonEmptyRows.slice(0, 50);
  const modalCellCount = findModalColumnCount(leadingRows.map(countNonEmptyCells));
  const headerIndex = Math.max(
    0,
    leadingRows.findIndex(
      (row) =>
        isIndexedHeader(row, modalCellCount) ||
        /^Respondent ID$/.test(row.cells[0]) ||
        (countNonEmptyCells(row) > modalCellCount / 2 &&
          countNonEmptyCells(row) >= Math.min(modalCellCount, 2) &&
          !isPreamble(row, modalCellCount)),
    ),
  );

  const isHeaderless = isHeaderMissing(leadingRows.slice(headerIndex, headerIndex + 10));
  const { header, labels, headerRowCount } = isHeaderless
    ? { header: nonEmptyRows[headerIndex].cells.map(() => ''), labels: undefined, headerRowCount: 0 }
    : readHeaderRows(nonEmptyRows.slice(headerIndex, headerIndex + 3));
  const rows = nonEmptyRows
    .slice(headerIndex + headerRowCount)
    .filter(({ cells }) => header.length < 2 || header.some((name, column) => name !== cells[column]));
  for (const row of rows)
    if (row.cells.length > header.length) row.isMalformed = row.cells.slice(header.length).some(isNonEmpty);

  const names = createUniqueNames(header);
  const usedColumns = header.flatMap((name, column) =>
    isNonEmpty(name) || rows.some(({ cells }) => isNonEmpty(cells[column] ?? '')) ? [column] : [],
  );
  if (usedColumns.length < header.length)
    for (const row of rows) row.cells = usedColumns.map((column) => row.cells[column]);
  return {
    columns: usedColumns.map((column) => names[column]),
    rows,
    labels: labels && usedColumns.map((column) => labels[column] ?? ''),
  };
}
