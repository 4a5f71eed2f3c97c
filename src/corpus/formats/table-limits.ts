/** Rejects a table before parsing if it exceeds the row limit or would not fit in the heap. */
import { getHeapStatistics } from 'node:v8';
import { t } from '@vscode/l10n';
import { formatInteger } from '../../common/formatting';
import { LIMITS, toMegabytes } from '../../common/limits';
import { Refusal } from '../../common/refusal';

/** Peak heap bytes that parsing uses per unit, measured on narrow and wide tables with small heap limits. */
const HEAP_BYTES_PER = { character: 6, cell: 32, row: 600 };

const TAB = 0x09;
const LINE_FEED = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const SEMICOLON = 0x3b;
const LEFT_BRACE = 0x7b;
const PIPE = 0x7c;

export function checkRowCount(path: string, rowCount: number): void {
  if (rowCount > LIMITS.documentCount)
    throw new Refusal(
      t('{0} has more than {1} rows. Fit a sample of them.', path, formatInteger(LIMITS.documentCount)),
    );
}

export function checkHeapCapacity(path: string, { characterCount = 0, cellCount = 0, rowCount = 0 }): void {
  const requiredBytes =
    HEAP_BYTES_PER.character * characterCount + HEAP_BYTES_PER.cell * cellCount + HEAP_BYTES_PER.row * rowCount;
  const { heap_size_limit: heapLimitBytes } = getHeapStatistics();
  if (requiredBytes > heapLimitBytes)
    throw new Refusal(
      t(
        '{0} would take about {1} MB of memory to read, but the heap limit is {2} MB. Remove the columns or rows that you do not need.',
        path,
        formatInteger(toMegabytes(requiredBytes)),
        formatInteger(toMegabytes(heapLimitBytes)),
      ),
    );
}

/**
 * Estimates a table's size from the row markers and delimiters outside quotes, excluding one header row.
 *
 * @param isLineDelimited count line feeds as rows; otherwise count JSON objects
 */
export function checkTableTextSize(path: string, text: string, isLineDelimited: boolean): void {
  const rowMarker = isLineDelimited ? LINE_FEED : LEFT_BRACE;
  let rowCount = -1;
  let cellCount = 0;
  let isQuoted = false;
  for (let offset = 0; offset < text.length; offset++) {
    const unit = text.charCodeAt(offset);
    if (unit === QUOTE) isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (unit === rowMarker) checkRowCount(path, ++rowCount);
    else if (unit === COMMA || unit === TAB || unit === SEMICOLON || unit === PIPE) cellCount++;
  }
  // A JSON cell is in memory twice: as an object property and as a `Field` pair.
  const isJson = /^\s*[[{]/.test(text);
  checkHeapCapacity(path, { characterCount: text.length, cellCount: isJson ? 5 * cellCount : cellCount, rowCount });
}
