/** The numeric encoding of texts: a token sequence, divided into segments (lines, or parts of long lines). */
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import type { Languages } from '../../tokenization/language';
import { CharacterKind, getCharacterKind } from '../../tokenization/normalized-line';
import { findSegmentEnd, isLineBreak, PARAGRAPH_SEPARATOR } from '../../tokenization/segmentation';
import { TokenRole } from '../../tokenization/surface-forms';
import type { TextAnalyzer } from '../../tokenization/text-analyzer';
import type { TokenBuffer } from '../../tokenization/token-buffer';
import { maskRanges, type MaskRange } from '../formats/mask';
import type { Prose } from '../formats/types';

/** Field offsets within a segment record of `stride` numbers. Its tokens start at the previous segment's `tokenEnd`. */
export const SegmentField = { tokenEnd: 0, start: 1, end: 2, line: 3, flags: 4, hash: 5, stride: 6 } as const;
/** Bit flags for the units that start at a segment. `blank` marks the only segment of an empty text. */
export const SegmentFlag = { text: 1, heading: 2, paragraph: 4, blank: 8 } as const;

/** One or more texts: a file, or a batch of rows. */
export interface TokenStream {
  /** Per token, `2 * formId`, plus 1 if it is adjacent to the previous token. Stop words are omitted. */
  tokens: Uint32Array;
  /** Consecutive records with the layout `SegmentField`. */
  segments: Float64Array;
}

/** Returns a 52-bit hash of the letters only, so that template lines match despite dates and numbers; −1 if blank. */
function hashLetters(text: string, from: number, to: number): number {
  let low = 0;
  let high = 0;
  let hasVisibleCharacter = false;
  for (let offset = from; offset < to; offset++) {
    const unit = text.charCodeAt(offset);
    hasVisibleCharacter ||= unit > 0x20 && unit !== 0x3000 && unit !== 0x2060 && unit !== 0xa0;
    if (getCharacterKind(unit) < CharacterKind.letter) continue;
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high + unit, 0x5bd1e995) ^ (high >>> 13);
  }
  return hasVisibleCharacter ? (high >>> 12) * 2 ** 32 + (low >>> 0) : -1;
}

/** Masks the segments of `text` whose letter hash is in `hashes`. */
export function maskLines(text: string, hashes: Set<number>): string {
  const ranges: MaskRange[] = [];
  for (let start = 0, end: number; start < text.length && hashes.size > 0; start = Math.max(end, start + 1)) {
    end = findSegmentEnd(text, start);
    if (hashes.has(hashLetters(text, start, end))) ranges.push({ start, end });
  }
  return maskRanges(text, ranges);
}

/** Whether `text` has a blank line between two non-blank lines. */
function hasBlankLine(text: string): boolean {
  return /\n[^\S\n]*\n/.test(text.trim());
}

export class TokenStreamWriter {
  private readonly tokens = new DynamicTypedArray(Uint32Array);
  private readonly segments = new DynamicTypedArray(Float64Array);

  constructor(private readonly analyzer: TextAnalyzer) {}

  addText({ text, headings }: Prose, languages: Languages, isShortText = false): void {
    const tokenBuffer = this.analyzer.tokenize(text, languages, isShortText);
    // In a text without blank lines, a line that ends with sentence punctuation ends a paragraph.
    const paragraphEnd = hasBlankLine(text) ? /[。」』][^\S\n]*$/ : /[.?!。？！」』）"”][^\S\n]*$/;
    let tokenIndex = 0;
    let headingIndex = 0;
    let line = 1;
    let breakCount = 0;
    let flags: number = SegmentFlag.text | SegmentFlag.paragraph;

    for (let from = 0; from < text.length;) {
      const to = findSegmentEnd(text, from);
      const hash = hashLetters(text, from, to);
      if (hash >= 0) {
        if (breakCount > 1) flags |= SegmentFlag.paragraph;
        for (; headingIndex < headings.length && headings[headingIndex] < to; headingIndex++)
          flags |= SegmentFlag.heading | SegmentFlag.paragraph;
        tokenIndex = this.addTokens(text, tokenBuffer, tokenIndex, to);
        this.segments.append([this.tokens.length, from, to, line, flags, hash]);
        flags = 0;
        const endsLine = to < text.length && isLineBreak(text.charCodeAt(to));
        breakCount = endsLine && paragraphEnd.test(text.slice(Math.max(from, to - 4), to)) ? 1 : 0;
      }
      if (to > from) {
        from = to;
      } else if (text[from++] === PARAGRAPH_SEPARATOR) {
        breakCount += 2;
      } else if (!text.startsWith('\r\n', from - 1)) {
        line++;
        breakCount++;
      }
    }
    if (flags & SegmentFlag.text)
      this.segments.append([this.tokens.length, 0, 0, 1, SegmentFlag.text | SegmentFlag.blank, 0]);
  }

  /** Appends the tokens from `firstIndex` on that start before `endOffset`, and returns the index of the next token. */
  private addTokens(
    text: string,
    { length, formIds, starts }: TokenBuffer,
    firstIndex: number,
    endOffset: number,
  ): number {
    const { roles } = this.analyzer.forms;
    let tokenIndex = firstIndex;
    for (; tokenIndex < length && starts[tokenIndex] < endOffset; tokenIndex++) {
      if (roles[formIds[tokenIndex]] !== TokenRole.stop)
        this.tokens.push(2 * formIds[tokenIndex] + (this.analyzer.isAdjacentToPrevious(text, tokenIndex) ? 1 : 0));
    }
    return tokenIndex;
  }

  /** Returns the stream written since the last call, and resets the writer. */
  flush(): TokenStream {
    const stream = { tokens: this.tokens.getView().slice(), segments: this.segments.getView().slice() };
    this.tokens.length = this.segments.length = 0;
    return stream;
  }
}

/** Replaces each token's form id with `newFormIds[id]` in place, preserving the adjacency bit. */
export function remapFormIds(tokens: Uint32Array, newFormIds: ArrayLike<number>): void {
  for (let i = 0; i < tokens.length; i++) tokens[i] = 2 * newFormIds[tokens[i] >>> 1] + (tokens[i] & 1);
}

/** The segments at the offsets `[from, to)` of `stream.segments`. */
export interface SegmentSpan {
  stream: TokenStream;
  from: number;
  to: number;
}

export function getFirstTokenIndex({ segments }: TokenStream, segmentOffset: number): number {
  return segmentOffset === 0 ? 0 : segments[segmentOffset - SegmentField.stride + SegmentField.tokenEnd];
}

export function countSpanTokens({ stream, from, to }: SegmentSpan): number {
  return getFirstTokenIndex(stream, to) - getFirstTokenIndex(stream, from);
}

/** Splits a span before each segment for which `startsPart` returns true. */
export function splitSpan(
  { stream, from, to }: SegmentSpan,
  startsPart: (segmentOffset: number, partStart: number) => boolean,
): SegmentSpan[] {
  const parts: SegmentSpan[] = [];
  let start = from;
  for (let segmentOffset = from + SegmentField.stride; segmentOffset < to; segmentOffset += SegmentField.stride) {
    if (!startsPart(segmentOffset, start)) continue;
    parts.push({ stream, from: start, to: segmentOffset });
    start = segmentOffset;
  }
  parts.push({ stream, from: start, to });
  return parts;
}

/** Returns one span per text of `stream`. */
export function listTextSpans(stream: TokenStream): SegmentSpan[] {
  return splitSpan(
    { stream, from: 0, to: stream.segments.length },
    (segmentOffset) => (stream.segments[segmentOffset + SegmentField.flags] & SegmentFlag.text) !== 0,
  );
}
