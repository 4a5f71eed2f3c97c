/** Page options and table layout, shared by the writers. */
import { t } from '@vscode/l10n';
import type { Table } from '../blocks';

export interface PageOptions {
  title: string;
  language: string;
  greyscale?: boolean;
}

/** The number of numeric columns that fit across a page. */
const MAX_VALUE_COLUMN_COUNT = 6;

/** Splits a table by columns into tables that fit a page. Remarks join the first column, and the last has the note. */
export function splitWideTable({ title, header, rows, remarks, note }: Table): Table[] {
  const partCount = Math.max(Math.ceil((header.length - 1) / MAX_VALUE_COLUMN_COUNT), 1);
  const columnsPerPart = Math.ceil((header.length - 1) / partCount);
  return Array.from({ length: partCount }, (_, part) => {
    const sliceRow = (row: string[], remark?: string): string[] => [
      remark ? `${row[0]} — ${remark}` : row[0],
      ...row.slice(1 + part * columnsPerPart, 1 + (part + 1) * columnsPerPart),
    ];
    return {
      title: part === 0 ? title : t('{0} (continued)', title),
      header: sliceRow(header),
      rows: rows.map((row, i) => sliceRow(row, remarks?.[i])),
      note: part === partCount - 1 ? note : undefined,
    };
  });
}

/** Returns the fractions of the page width for a table's first column, and for each other column. */
export function getColumnWidthFractions({ header }: Table): [first: number, other: number] {
  const otherFraction = Math.min(0.2, 0.76 / (header.length - 1));
  return [1 - otherFraction * (header.length - 1), otherFraction];
}
