/** Detects duplicate texts, and boilerplate lines that a template or web site repeats across texts. */
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import {
  BOILERPLATE_TEXT_COUNT,
  MIN_BOILERPLATE_TEXT_COUNT,
  MIN_SINGLE_TERM_BOILERPLATE_FRACTION,
} from '../../config/defaults';
import { getFirstTokenIndex, SegmentField, type SegmentSpan } from './token-stream';

/** Returns, per text, the index of the first text with the same letters. A unique text maps to itself. */
export function findFirstOccurrences(texts: SegmentSpan[]): Uint32Array {
  const firstIndexByHash = new Map<number, number>();
  return Uint32Array.from(texts, ({ stream, from, to }, index) => {
    let hash = 0;
    for (let segmentOffset = from; segmentOffset < to; segmentOffset += SegmentField.stride)
      hash = (1.5 * hash + stream.segments[segmentOffset + SegmentField.hash]) % 2 ** 52;
    if (hash === 0 || getFirstTokenIndex(stream, from) === getFirstTokenIndex(stream, to)) return index;
    if (!firstIndexByHash.has(hash)) firstIndexByHash.set(hash, index);
    return firstIndexByHash.get(hash) ?? index;
  });
}

function countSegmentTokens({ stream }: SegmentSpan, segmentOffset: number): number {
  return stream.segments[segmentOffset + SegmentField.tokenEnd] - getFirstTokenIndex(stream, segmentOffset);
}

/** Returns the number of texts that contain each repeated line, by line hash. `texts` must not contain duplicates. */
export function findRepeatedLines(texts: SegmentSpan[]): Map<number, number> {
  const hashes = new DynamicTypedArray(Float64Array);
  const singleTokenHashes = new Set<number>();
  for (const text of texts) {
    if (text.to - text.from === SegmentField.stride) continue;
    const textHashes = new Set<number>();
    for (let segmentOffset = text.from; segmentOffset < text.to; segmentOffset += SegmentField.stride) {
      const hash = text.stream.segments[segmentOffset + SegmentField.hash];
      const tokenCount = countSegmentTokens(text, segmentOffset);
      if (tokenCount === 1) singleTokenHashes.add(hash);
      if (tokenCount > 0) textHashes.add(hash);
    }
    for (const hash of textHashes) hashes.push(hash);
  }
  const minTextCount = Math.max(MIN_BOILERPLATE_TEXT_COUNT, Math.min(BOILERPLATE_TEXT_COUNT, texts.length / 2));
  const sortedHashes = hashes.getView().sort();
  const repeatedLineCounts = new Map<number, number>();
  for (let first = 0, next = 0; first < sortedHashes.length; first = next) {
    while (sortedHashes[next] === sortedHashes[first]) next++;
    const textCount = next - first;
    if (
      textCount >= minTextCount &&
      (!singleTokenHashes.has(sortedHashes[first]) || textCount >= MIN_SINGLE_TERM_BOILERPLATE_FRACTION * texts.length)
    )
      repeatedLineCounts.set(sortedHashes[first], textCount);
  }
  return repeatedLineCounts;
}

/** Returns the offsets of the segments of `text` that are repeated lines, or none if it has no other tokens. */
export function findRepeatedSegments(text: SegmentSpan, repeatedLineCounts: Map<number, number>): number[] {
  const segmentOffsets: number[] = [];
  let hasOtherTokens = false;
  for (let segmentOffset = text.from; segmentOffset < text.to; segmentOffset += SegmentField.stride) {
    if (repeatedLineCounts.has(text.stream.segments[segmentOffset + SegmentField.hash]))
      segmentOffsets.push(segmentOffset);
    else hasOtherTokens ||= countSegmentTokens(text, segmentOffset) > 0;
  }
  return hasOtherTokens ? segmentOffsets : [];
}
