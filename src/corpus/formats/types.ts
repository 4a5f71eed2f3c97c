/** The output of format parsers: the prose of one file, or a table with one record per row. */

/** An unparsed covariate value: a string, or a list of tags. */
export type FieldValue = string | string[];
export type Field = [name: string, value: FieldValue];

/** Text with its markup masked. */
export interface Prose {
  text: string;
  /** Ascending start offsets of the headings. */
  headings: number[];
  /** Metadata that the format itself provides. */
  fields?: Field[];
}

/** Set only for text-based formats. */
interface TextFileInfo {
  /** The decoded, unmasked text. */
  sourceText?: string;
  encoding?: string;
  /** The first line that has bytes which are invalid in `encoding`. */
  invalidBytesLine?: number;
}

export interface ProseFile extends Prose, TextFileInfo {
  fields: Field[];
  hasMalformedHeader?: boolean;
}

export interface Row<Cell = FieldValue> {
  cells: Cell[];
  /** 1-based line on which the row starts. */
  line: number;
  /** The cells cannot be aligned with the columns. */
  isMalformed?: boolean;
}

export interface Table extends TextFileInfo {
  columns: string[];
  rows: Row[];
  /** Semicolon delimiters suggest a locale with a decimal comma (1,5 for 1.5). */
  isSemicolonDelimited?: boolean;
  /** The worksheet that was read, and the other non-empty worksheets. */
  sheet?: string;
  otherSheets?: string[];
  /** Per column, the question text, if the format stores it separately from the column name. */
  labels?: string[];
}

/** The user's options that affect parsing. */
export interface FormatOptions {
  encoding?: string;
  sheet?: string;
}

export function getCellText(cell: FieldValue | undefined): string {
  return Array.isArray(cell) ? cell.join(', ') : (cell ?? '');
}
