/** Excel (.xlsx) files. Whatever read-excel-file misparses or ignores is read from the package XML (ECMA-376). */
import { t } from '@vscode/l10n';
import { decodeXML } from 'entities';
import readWorkbook from 'read-excel-file/node';
import { sum } from '../../common/collections';
import { LIMITS } from '../../common/limits';
import { resolveNameIndex } from '../../common/name-matching';
import { SkipFileError } from '../exclusion-reasons';
import { OfficePackage } from './office';
import { splitTableHeader } from './table-header';
import type { FormatOptions, Table } from './types';

const WORKBOOK_PART = 'xl/workbook.xml';
const SHEET_ELEMENT = /<(?:\w+:)?sheet\s[^>]*?(?:\/>|>\s*<\/(?:\w+:)?sheet>)/g;
const ROW_NUMBER = /(?<=<(?:\w+:)?row\s(?:[^>]*?\s)?r=")\d+/g;
const CELL_REFERENCE = /(?<=<(?:\w+:)?c\s(?:[^>]*?\s)?r=")([A-Z]+)(\d+)/g;
const EMPTY_CELL = /<(?:\w+:)?c\s[^>]*?(?:\/>|><\/(?:\w+:)?c>)/g;
/** Above this many empty rows, the rows are renumbered consecutively, because the library allocates every empty row. */
const MAX_EMPTY_ROW_COUNT = 1000;

const getAttribute = (element: string, name: string): string =>
  decodeXML(new RegExp(`\\s${name}="([^"]*)"`).exec(element)?.[1] ?? '');
const toColumnIndex = (letters: string): number =>
  [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0) - 1;

interface WorksheetInfo {
  isHidden: boolean;
  /** The original number of each row, if the rows were renumbered. */
  rowNumbers?: number[];
  /** `[column, firstRow, lastRow]` of each vertically merged range. */
  verticalMerges: number[][];
}

function patchWorksheet(file: OfficePackage, part: string): Omit<WorksheetInfo, 'isHidden'> {
  const xml = file.readPart(part);
  const verticalMerges = Array.from(xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):\1(\d+)"/g), ([, column, from, to]) => [
    toColumnIndex(column),
    +from,
    +to,
  ]);
  const rowNumbers = Array.from(xml.matchAll(ROW_NUMBER), Number);
  const columnCount = 1 + toColumnIndex(/dimension ref="\w+:([A-Z]+)/.exec(xml)?.[1] ?? 'A');
  if (
    (rowNumbers.at(-1) ?? 0) - rowNumbers.length <= MAX_EMPTY_ROW_COUNT &&
    columnCount * rowNumbers.length <= LIMITS.cellCount
  )
    return { verticalMerges };
  const compactedRowNumbers = new Map(rowNumbers.map((line, index) => [String(line), String(index + 1)]));
  file.patchPart(part, () =>
    xml
      .replace(EMPTY_CELL, '')
      .replace(/<(?:\w+:)?dimension [^>]*\/>/, '')
      .replace(ROW_NUMBER, (line) => compactedRowNumbers.get(line) ?? line)
      .replace(CELL_REFERENCE, (_, column: string, line: string) => {
        if (toColumnIndex(column) * rowNumbers.length > LIMITS.cellCount) throw new SkipFileError('tooLarge');
        return column + (compactedRowNumbers.get(line) ?? line);
      }),
  );
  return { verticalMerges, rowNumbers };
}

/** Patches the package in place for read-excel-file, and returns the metadata of each worksheet by name. */
function patchWorkbook(file: OfficePackage): Map<string, WorksheetInfo> {
  const relationships = file.readPart('xl/_rels/workbook.xml.rels').match(/<(?:\w+:)?Relationship\s[^>]*>/g) ?? [];
  const sheets = new Map<string, WorksheetInfo>();
  file.patchPart(WORKBOOK_PART, (xml) =>
    xml.replace('date1904="true"', 'date1904="1"').replace(SHEET_ELEMENT, (element) => {
      const relationship =
        relationships.find((candidate) => getAttribute(candidate, 'Id') === getAttribute(element, '\\w+:id')) ?? '';
      if (/\/(?:chart|dialog|macro)sheet$/i.test(getAttribute(relationship, 'Type'))) return '';
      const part = getAttribute(relationship, 'Target').replace(/^(?:\/xl\/)?/, 'xl/');
      sheets.set(getAttribute(element, 'name'), {
        isHidden: /hidden/i.test(getAttribute(element, 'state')),
        ...patchWorksheet(file, part),
      });
      return element;
    }),
  );
  // The Japanese era specifier `g` would make the library treat a date format as a number format.
  file.patchPart('xl/styles.xml', (xml) =>
    xml.replace(/formatCode="[^"]*"/g, (code) => code.replace(/(?<![a-z])g{1,3}(?=e{1,2}(?![a-z]))/gi, '')),
  );
  return sheets;
}

/** Reads the worksheet `options.sheet`, or else the visible worksheet with the most text. */
export async function readXlsx(bytes: Buffer, options: FormatOptions): Promise<Table> {
  const file = new OfficePackage(bytes);
  const worksheetInfo = patchWorkbook(file);
  const sheets = (await readWorkbook(file.toBytes())).map(({ sheet: name, data }) => ({
    name,
    data,
    ...worksheetInfo.get(name),
    textLength: sum(
      data.map((row) => sum(row.map((cell) => (typeof cell === 'string' && /\p{L}/u.test(cell) ? cell.length : 0)))),
    ),
  }));
  sheets.sort((a, b) => Number(a.isHidden ?? 0) - Number(b.isHidden ?? 0) || b.textLength - a.textLength);
  const names = sheets.map(({ name }) => name);
  const requestedName = options.sheet;
  const sheetIndex =
    requestedName === undefined
      ? 0
      : resolveNameIndex(requestedName, names, (hint) =>
          t('The workbook has no sheet `{0}`. {1}', requestedName, hint),
        );
  const chosen = sheets[sheetIndex];
  const rows = chosen.data.map((row, index) => ({
    cells: row.map((cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? ''))),
    line: chosen.rowNumbers?.[index] ?? index + 1,
  }));
  const cellsByLine = new Map(chosen.verticalMerges?.length ? rows.map(({ line, cells }) => [line, cells]) : []);
  for (const [column, from, to] of chosen.verticalMerges ?? []) {
    for (let line = from + 1; line <= to && cellsByLine.has(line); line++)
      (cellsByLine.get(line) as string[])[column] = cellsByLine.get(from)?.[column] ?? '';
  }
  return {
    ...splitTableHeader(rows),
    sheet: chosen.name,
    otherSheets: sheets
      .filter((candidate) => candidate !== chosen && candidate.data.length > 0)
      .map(({ name }) => name),
  };
}
