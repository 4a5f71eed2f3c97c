/**
 * Masking overwrites markup with filler of the same length, so that prose keeps its source offsets and line numbers.
 */

/** Zero-width filler. The tokenizer skips it, so the text on both sides joins into one word. */
export const WORD_JOINER = '\u2060';

export interface MaskRange {
  start: number;
  end: number;
  /** Replacement for the start of the range. */
  prefix?: string;
  /** Filler character for the remainder. The default is a space. */
  fill?: string;
}

function createFiller(text: string, fill: string): string {
  return text.replace(/[^\r\n]+/g, (run) => fill.repeat(run.length));
}

/** Masks `ranges`, which must be sorted by `start`. Line breaks after a range's `prefix` are preserved. */
export function maskRanges(text: string, ranges: MaskRange[]): string {
  const parts: string[] = [];
  let consumedOffset = 0;
  for (const { start, end, prefix = '', fill = ' ' } of ranges) {
    if (end <= consumedOffset) continue;
    const from = Math.max(start, consumedOffset);
    const clippedPrefix = prefix.slice(0, end - from);
    parts.push(
      text.slice(consumedOffset, from),
      clippedPrefix,
      createFiller(text.slice(from + clippedPrefix.length, end), fill),
    );
    consumedOffset = end;
  }
  return parts.join('') + text.slice(consumedOffset);
}

/** Masks every match of `pattern`, which must have the `g` flag. */
export function maskMatches(text: string, pattern: RegExp, fill = ' '): string {
  return text.replace(pattern, (match) => createFiller(match, fill));
}

/**
 * Masks from each match of `openPattern` through the next match of `closePattern`. Both must have the `g` flag.
 * An unclosed block is not masked.
 */
export function maskBetween(text: string, openPattern: RegExp, closePattern: RegExp): string {
  const ranges: MaskRange[] = [];
  openPattern.lastIndex = 0;
  for (let opening = openPattern.exec(text); opening; opening = openPattern.exec(text)) {
    closePattern.lastIndex = openPattern.lastIndex;
    if (!closePattern.test(text)) break;
    ranges.push({ start: opening.index, end: closePattern.lastIndex });
    openPattern.lastIndex = closePattern.lastIndex;
  }
  return ranges.length > 0 ? maskRanges(text, ranges) : text;
}

/** Prepares masked text for display: removes word joiners and collapses white space. */
export function cleanMaskedText(masked: string): string {
  // The lookahead skips single spaces, because most texts have nothing else to replace.
  return masked.replaceAll(WORD_JOINER, '').replace(/(?! [^\s\p{Cc}])[\s\p{Cc}]+/gu, ' ');
}
