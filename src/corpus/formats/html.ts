import { Parser } from 'htmlparser2';
import { PARAGRAPH_SEPARATOR } from '../../tokenization/segmentation';
import { maskRanges, WORD_JOINER, type MaskRange } from './mask';
import { isProseLike } from './non-prose-masking';
import type { Prose } from './types';

const toTagSet = (names: string): Set<string> => new Set(names.split(' '));
const NON_PROSE_TAGS = toTagSet(
  'script style code kbd samp tt svg math nav footer template noscript iframe select button rt rp',
);
/** Tags that can occur inside a word. */
const INLINE_TAGS = toTagSet('b i u em strong mark small font wbr ruby rb rt rp');
const BLOCK_TAGS = toTagSet('p div li tr dt dd blockquote section article title h1 h2 h3 h4 h5 h6');

/** Masks the markup and non-prose elements of `html`, and decodes entities, preserving all offsets. */
export function readHtml(html: string): Prose {
  const ranges: MaskRange[] = [];
  const headings: number[] = [];
  let consumedOffset = 0;
  let hiddenDepth = 0;
  /** Whether the current `pre` element contains code. Minutes and letters are also often preformatted. */
  let isCode = false;
  // These two describe the markup since the last text node.
  let isInlineGap = true;
  let hasBlockBoundary = false;

  const maskUpTo = (end: number): void => {
    // The separator must not overwrite a line break, which would shift all later line numbers.
    const prefix = hasBlockBoundary && !/[\r\n]/.test(html[consumedOffset]) ? PARAGRAPH_SEPARATOR : '';
    if (end > consumedOffset)
      ranges.push({ start: consumedOffset, end, prefix, fill: isInlineGap ? WORD_JOINER : ' ' });
    isInlineGap = true;
    hasBlockBoundary = false;
  };
  const handleTag = (name: string, depthChange: number): void => {
    if (name === 'pre' && depthChange > 0)
      isCode = !isProseLike(/^[^<]*/.exec(html.slice(parser.endIndex + 1, parser.endIndex + 2000))?.[0] ?? '');
    if (NON_PROSE_TAGS.has(name) || (name === 'pre' && isCode)) hiddenDepth += depthChange;
    isInlineGap &&= INLINE_TAGS.has(name);
    hasBlockBoundary ||= BLOCK_TAGS.has(name);
  };
  const parser: Parser = new Parser(
    {
      onopentag(name) {
        handleTag(name, 1);
        if (hiddenDepth === 0 && /^h[1-6]$/.test(name)) headings.push(parser.startIndex);
      },
      onclosetag: (name) => handleTag(name, -1),
      ontext(text) {
        if (hiddenDepth > 0) return;
        const start = parser.startIndex;
        const end = parser.endIndex + 1;
        maskUpTo(start);
        if (text.length !== end - start)
          ranges.push({ start, end, prefix: text.replace(/[\r\n]/g, ' '), fill: WORD_JOINER });
        consumedOffset = end;
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
  maskUpTo(html.length);
  return { text: maskRanges(html, ranges), headings };
}
