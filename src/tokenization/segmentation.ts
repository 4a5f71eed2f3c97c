/** Divides text into segments: lines, or parts of long lines. Lengths are in UTF-16 code units. */

/** A longer line is split at its next sentence end. */
const SENTENCE_SPLIT_LENGTH = 300;
/** A longer segment without a sentence end is split at its next space or 、. */
const SPACE_SPLIT_LENGTH = 2000;
const MAX_SEGMENT_LENGTH = 4000;

export const PARAGRAPH_SEPARATOR = '\u2029';

export function isLineBreak(unit: number): boolean {
  return unit === 0x0a || unit === 0x0d;
}

function isSentenceEnd(unit: number, nextUnit: number): boolean {
  return unit === 0x3002 || (nextUnit === 0x20 && (unit === 0x2e || unit === 0x3f || unit === 0x21));
}

/** Returns the end of the segment that starts at `from`: the next line or paragraph break, or a long line's split. */
export function findSegmentEnd(text: string, from: number): number {
  const limit = Math.min(text.length, from + MAX_SEGMENT_LENGTH);
  for (let offset = from; offset < limit; offset++) {
    const unit = text.charCodeAt(offset);
    if (isLineBreak(unit) || unit === 0x2029) return offset;
    if (offset - from < SENTENCE_SPLIT_LENGTH || offset + 1 === text.length) continue;
    if (isSentenceEnd(unit, text.charCodeAt(offset + 1))) return offset + 1;
    if (offset - from > SPACE_SPLIT_LENGTH && (unit === 0x20 || unit === 0x3001)) return offset + 1;
  }
  // A forced split must not separate a surrogate pair.
  return limit < text.length && (text.charCodeAt(limit) & 0xfc00) === 0xdc00 ? limit + 1 : limit;
}
