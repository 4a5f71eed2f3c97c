/** Locates a table's text cells in its source text, for the formats that a text editor can display. */
import { maskRanges, WORD_JOINER, type MaskRange } from './mask';
import { getCellText, type Table } from './types';

export type OffsetRange = [start: number, end: number];

const JSON_ESCAPE = /\\(?:u[\da-f]{4}|["\\/bfnrt])/gi;

/** Replaces each JSON escape with its character, padded so that all offsets are preserved. */
function unescapeJson(json: string): string {
  return json.replace(JSON_ESCAPE, (escape) =>
    (JSON.parse(`"${escape}"`) as string).replace(/[\r\n]/, ' ').padEnd(escape.length, WORD_JOINER),
  );
}

/** Whether a code unit may differ between a cell and its source text: white space, a quote or masked markup. */
const isPadding = (unit: number): boolean => unit <= 32 || unit === 34 || unit === 0x2060 || unit === 0x2029;

/** Finds the first occurrence of `query` in `text[from..to)`, ignoring quoting, spacing and line wrapping. */
export function findIgnoringPadding(text: string, query: string, from = 0, to = text.length): OffsetRange | undefined {
  const queryUnits = query
    .split('')
    .map((unit) => unit.charCodeAt(0))
    .filter((unit) => !isPadding(unit));
  for (let start = from; queryUnits.length > 0 && start < to; start++) {
    if (text.charCodeAt(start) !== queryUnits[0]) continue;
    let offset = start;
    let matchedCount = 0;
    for (; offset < to && matchedCount < queryUnits.length; offset++) {
      if (text.charCodeAt(offset) === queryUnits[matchedCount]) matchedCount++;
      else if (!isPadding(text.charCodeAt(offset))) break;
    }
    if (matchedCount === queryUnits.length) return [start, offset];
  }
  return undefined;
}

export function computeLineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
}

/** Converts an offset range to 0-based line and column positions. */
export function toLineColumnRange(
  text: string,
  range: OffsetRange,
): Record<'from' | 'to', [line: number, column: number]> {
  const lineStarts = computeLineStarts(text);
  const [from, to] = range.map((offset): [number, number] => {
    const line = lineStarts.findLastIndex((lineStart) => lineStart <= offset);
    return [line, offset - lineStarts[line]];
  });
  return { from, to };
}

export interface CellRanges {
  /** The source text with everything except the text cells masked. */
  prose: string;
  /** Per row, the ranges of its non-empty text cells. */
  ranges: OffsetRange[][];
}

export function locateTextCells({ sourceText = '', columns, rows }: Table, textColumns: string[]): CellRanges {
  const isJson = /^\s*[[{]/.test(sourceText);
  const text = isJson ? unescapeJson(sourceText) : sourceText;
  const lineStarts = computeLineStarts(sourceText);
  const textColumnIndices = textColumns.map((name) => columns.indexOf(name)).sort((a, b) => a - b);
  // In delimited text, the preceding cells are consumed in order, because one of them may contain the same text.
  const scannedColumns = isJson
    ? textColumnIndices
    : [...columns.keys()].slice(0, (textColumnIndices.at(-1) ?? -1) + 1);
  let offset = 0;
  const ranges = rows.map(({ cells, line }, row) => {
    const nextRowLine = rows.at(row + 1)?.line ?? Infinity;
    const from = Math.max(lineStarts[line - 1], offset);
    const to = lineStarts[isJson ? nextRowLine : nextRowLine - 1] ?? text.length;
    offset = from;
    return scannedColumns.flatMap((column): OffsetRange[] => {
      const cell = getCellText(cells[column]);
      const match = findIgnoringPadding(text, cell, isJson ? from : offset, to);
      offset = Math.max(offset, match?.[1] ?? 0);
      // A transcript turn is interrupted by cue timestamps and has no match, so it extends to the end of its lines.
      const range = match ?? (!isJson && cell.trim() !== '' && ([offset, to] as OffsetRange));
      return range && textColumnIndices.includes(column) ? [range] : [];
    });
  });
  const sortedRanges = ranges.flat().sort((a, b) => a[0] - b[0]);
  const gaps = [...sortedRanges, [text.length]].map(([start], i): MaskRange => ({
    start: sortedRanges[i - 1]?.[1] ?? 0,
    end: start,
  }));
  return {
    prose: maskRanges(
      text,
      gaps.filter(({ start, end }) => start < end),
    ),
    ranges,
  };
}
