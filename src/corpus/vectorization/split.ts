/** Splits the text of a file into documents, according to the `split` setting. */
import {
  LARGE_CORPUS_SPLIT_TOKENS,
  SMALL_CORPUS_FILE_COUNT,
  SMALL_CORPUS_SPLIT_TOKENS,
  TARGET_PASSAGE_TOKENS,
} from '../../config/defaults';
import type { SplitUnit } from '../../config/option-values';
import {
  countSpanTokens,
  getFirstTokenIndex,
  SegmentField,
  SegmentFlag,
  splitSpan,
  type SegmentSpan,
} from './token-stream';

function hasFlag({ stream }: SegmentSpan, segmentOffset: number, flag: number): boolean {
  return (stream.segments[segmentOffset + SegmentField.flags] & flag) !== 0;
}

/** Returns the passage length, relative to `TARGET_PASSAGE_TOKENS`, that permits a split before a segment. */
function getMinRelativeLength(span: SegmentSpan, segmentOffset: number): number {
  if (hasFlag(span, segmentOffset, SegmentFlag.heading)) return 0.5;
  return hasFlag(span, segmentOffset, SegmentFlag.paragraph) ? 0.9 : 1.3;
}

/**
 * Prefers headings, then paragraphs, then any segment boundary. The last passage has at least half the target length.
 */
function splitIntoPassages(span: SegmentSpan): SegmentSpan[] {
  const { stream } = span;
  return splitSpan(span, (segmentOffset, passageStart) => {
    const tokenIndex = getFirstTokenIndex(stream, segmentOffset);
    const passageTokenCount = tokenIndex - getFirstTokenIndex(stream, passageStart);
    return (
      passageTokenCount >= getMinRelativeLength(span, segmentOffset) * TARGET_PASSAGE_TOKENS &&
      getFirstTokenIndex(stream, span.to) - tokenIndex >= TARGET_PASSAGE_TOKENS / 2
    );
  });
}

/** Returns the span of each document of one text. A heading stays with the text that follows it. */
export function splitText(span: SegmentSpan, split: SplitUnit, proseFileCount: number): SegmentSpan[] {
  const followsHeading = (segmentOffset: number): boolean =>
    hasFlag(span, segmentOffset - SegmentField.stride, SegmentFlag.heading);
  switch (split) {
    case 'file':
      return [span];
    case 'section':
      return splitSpan(
        span,
        (segmentOffset) => hasFlag(span, segmentOffset, SegmentFlag.heading) && !followsHeading(segmentOffset),
      );
    case 'paragraph':
      return splitSpan(
        span,
        (segmentOffset) => hasFlag(span, segmentOffset, SegmentFlag.paragraph) && !followsHeading(segmentOffset),
      );
    case 'auto': {
      const maxTokenCount =
        proseFileCount < SMALL_CORPUS_FILE_COUNT ? SMALL_CORPUS_SPLIT_TOKENS : LARGE_CORPUS_SPLIT_TOKENS;
      return countSpanTokens(span) > maxTokenCount ? splitIntoPassages(span) : [span];
    }
  }
}
