import { createLazyGetter, range } from './collections';

export type CsvCell = string | number | null | undefined;
/** A `values` entry expands to one cell per element, each with `digits` significant digits. */
export type CsvRow = (CsvCell | { values: Float32Array; digits: 7 | 9 })[];

/** Matches text that a spreadsheet would evaluate as a formula, including full-width operators and leading space. */
const FORMULA_PATTERN = /^\s*[=+@＝＋＠－-]|^[\t\r]/;
/** Just below the 512 KiB that Node.js writes in one call. */
const TARGET_CHUNK_LENGTH = 500_000;
/** The powers of ten that a 64-bit float represents exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** A value with this many zeros after the decimal point is formatted by the slower, general path. */
const MAX_LEADING_ZEROS = 8;
/** An upper bound on the length of one formatted proportion and its comma. */
const MAX_PROPORTION_BYTES = 32;
const [COMMA, MINUS, POINT, ZERO] = [...',-.0'].map((character) => character.charCodeAt(0));
const MAX_UTF8_BYTES_PER_CODE_UNIT = 3;

const encoder = new TextEncoder();
/** Bytes 4n to 4n + 3 are the four ASCII digits of n, for n below 10,000. */
const getFourDigitTable = createLazyGetter(() => {
  const digits = range(10_000).map((value) => String(value).padStart(4, '0'));
  return new DataView(encoder.encode(digits.join('')).buffer);
});

/** A UTF-8 buffer. It formats proportions by integer arithmetic, which is many times faster than through strings. */
class CsvBuffer {
  length = 0;
  private bytes = new Uint8Array(0);
  private view = new DataView(this.bytes.buffer);

  appendText(text: string): void {
    this.reserve(MAX_UTF8_BYTES_PER_CODE_UNIT * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  appendProportions(values: Float32Array, digits: number): void {
    this.reserve(MAX_PROPORTION_BYTES * values.length);
    const { view } = this;
    const digitTable = getFourDigitTable();
    let end = this.length;
    for (let i = 0; i < values.length; i++) {
      if (i > 0) view.setUint8(end++, COMMA);
      const magnitude = Math.abs(values[i]);
      let zeroCount = 0;
      while (zeroCount < MAX_LEADING_ZEROS && magnitude * POWERS_OF_TEN[zeroCount + 1] < 1) zeroCount++;
      const scaled = magnitude * POWERS_OF_TEN[zeroCount + digits] + 0.5;
      if (zeroCount === MAX_LEADING_ZEROS || !(scaled < POWERS_OF_TEN[digits])) {
        for (const character of formatCell(Number(values[i].toPrecision(digits))))
          view.setUint8(end++, character.charCodeAt(0));
        continue;
      }
      if (values[i] < 0) view.setUint8(end++, MINUS);
      // Writes eight zeros, then nine digits right-aligned to `end`, then "0." over any digits that start too early.
      const start = end;
      const significand = scaled | 0;
      const highDigits = (significand / 10_000) | 0;
      end += 2 + zeroCount + digits;
      view.setUint32(start + 2, digitTable.getUint32(0));
      view.setUint32(start + 6, digitTable.getUint32(0));
      view.setUint8(end - 9, ZERO + ((highDigits / 10_000) | 0));
      view.setUint32(end - 8, digitTable.getUint32(4 * (highDigits % 10_000), true), true);
      view.setUint32(end - 4, digitTable.getUint32(4 * (significand % 10_000), true), true);
      view.setUint16(start, (ZERO << 8) | POINT);
    }
    this.length = end;
  }

  /** Returns a copy of the bytes appended since the last flush, and empties the buffer. */
  flush(): Uint8Array {
    const flushedBytes = this.bytes.slice(0, this.length);
    this.length = 0;
    return flushedBytes;
  }

  private reserve(additionalBytes: number): void {
    if (this.length + additionalBytes <= this.bytes.length) return;
    const newBytes = new Uint8Array(2 * (this.length + additionalBytes));
    newBytes.set(this.bytes);
    this.bytes = newBytes;
    this.view = new DataView(newBytes.buffer);
  }
}

function formatCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  const escaped = FORMULA_PATTERN.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]|^ | $/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** Rounds `value` to seven significant digits, the precision of the 32-bit floats that store probabilities. */
export function roundToFloat32Digits(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const scale = POWERS_OF_TEN[6 - Math.floor(Math.log10(Math.abs(value)))] as number | undefined;
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(7));
}

/** Concatenates `lines` into chunks, so that a large file is written in few calls and is never entirely in memory. */
export function* joinIntoChunks(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += line;
    if (chunk.length < TARGET_CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Encodes a CSV file as chunks of complete lines. Excel needs the byte order mark to read it as UTF-8. */
export function* encodeCsvChunks(header: string[], rows: Iterable<CsvRow>): Generator<Uint8Array> {
  const buffer = new CsvBuffer();
  let text = `\ufeff${header.map(formatCell).join(',')}\r\n`;
  for (const row of rows) {
    for (let column = 0; column < row.length; column++) {
      const cell = row[column];
      if (column > 0) text += ',';
      if (cell && typeof cell === 'object') {
        buffer.appendText(text);
        buffer.appendProportions(cell.values, cell.digits);
        text = '';
      } else text += formatCell(cell);
    }
    text += '\r\n';
    if (buffer.length + text.length < TARGET_CHUNK_LENGTH) continue;
    buffer.appendText(text);
    text = '';
    yield buffer.flush();
  }
  buffer.appendText(text);
  yield buffer.flush();
}

export function formatCsv(header: string[], rows: Iterable<CsvRow>): string {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  return Array.from(encodeCsvChunks(header, rows), (chunk) => decoder.decode(chunk)).join('');
}
