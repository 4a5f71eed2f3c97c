/** Markdown, MDX and Jupyter notebooks. */
import { parser as commonMark, Table, TaskList } from '@lezer/markdown';
import { mergeFields } from './front-matter';
import { readHtml } from './html';
import { cleanMaskedText, maskBetween, maskMatches, maskRanges, WORD_JOINER, type MaskRange } from './mask';
import { isProseLike } from './non-prose-masking';
import type { Field, Prose } from './types';

const parser = commonMark.configure([Table, TaskList]);

const toNodeSet = (names: string): Set<string> => new Set(names.split(' '));
const NON_PROSE_NODES = toNodeSet(
  'FencedCode CodeBlock InlineCode Image Autolink URL LinkTitle LinkLabel LinkReference Comment CommentBlock ' +
    'ProcessingInstruction ProcessingInstructionBlock HeaderMark ListMark QuoteMark TaskMarker TableDelimiter HorizontalRule',
);
const INLINE_MARK_NODES = toNodeSet('EmphasisMark LinkMark');
const HTML_NODES = toNodeSet('HTMLBlock HTMLTag Entity');

/** Masks the syntax that static site generators and note-taking apps add to Markdown. */
function maskExtensions(source: string): string {
  let text = maskBetween(
    source,
    /\{[%{][-<%]?\s*(?:highlight|codeblock|comment)\b/g,
    /\{[%{][-<%]?\s*(?:end|\/)(?:highlight|codeblock|comment)[^}]{0,9}\}+/g,
  );
  text = maskBetween(text, /^\$\$/gm, /\$\$/g);
  // Spaces would turn the rest of the line into an indented code block.
  text = maskMatches(
    text,
    /\{\{[^{}]{0,400}\}\}|\{%[^{}]{0,400}%\}|\{[#:.][^{}\n]{0,100}\}|\[[!^][\w-]{1,30}\]:?/g,
    WORD_JOINER,
  );
  // A wiki link keeps its label, or else its target. An embed is masked entirely.
  return text.replace(
    /(!?)\[\[([^[\]|\n]{1,300}\|)?([^[\]\n]{1,300})\]\]/g,
    (link, embed: string, _target, label: string) => (embed ? '' : `${label}  `).padStart(link.length, WORD_JOINER),
  );
}

/** Five or more consecutive list items that each consist of one link: an index or a blogroll. */
const LINK_LIST = /(?:^[ \t]{0,8}[-*+] {1,4}\[[^\]\n]{1,200}\]\([^)\n]{1,500}\)[ \t]*(?:\r?\n|$)){5,}/gm;

const INLINE_PROPERTY = /^[ \t]*([\p{L}][\p{L}\d _-]{0,30}):: +(.*\S)/gmu;
/** Excludes hexadecimal colours and issue numbers. */
const HASHTAG = /(?<=^|[ \t])#(?![\da-f]{3}\b|[\da-f]{6}\b)(\p{L}[\p{L}\d_/-]*)/gimu;

/** Extracts `key:: value` properties, which are masked, and #tags, which remain in the text. */
function extractInlineFields(text: string): [string, Field[]] {
  const fields = text.includes(':: ')
    ? Array.from(text.matchAll(INLINE_PROPERTY), ([, key, value]): Field => [key.trim(), cleanMaskedText(value).trim()])
    : [];
  const maskedText = fields.length > 0 ? maskMatches(text, INLINE_PROPERTY) : text;
  const tags = maskedText.includes('#') ? Array.from(maskedText.matchAll(HASHTAG), ([, tag]) => tag) : [];
  return [maskedText, tags.length > 0 ? mergeFields([['tags', tags]], fields) : fields];
}

export function readMarkdown(source: string): Prose {
  const text = maskMatches(maskExtensions(source), LINK_LIST);
  const ranges: MaskRange[] = [];
  const headings: number[] = [];
  const htmlRanges: [number, number][] = [];
  // The parser recognizes only \n as a line break.
  parser.parse(text.replace(/\r\n?/g, (lineBreak) => (lineBreak.length === 2 ? ' \n' : '\n'))).iterate({
    enter({ name, from, to }) {
      if (name.includes('Heading')) headings.push(from);
      if (name === 'CodeBlock' && isProseLike(text.slice(from, to))) return false;
      if (HTML_NODES.has(name)) htmlRanges.push([from, to]);
      else if (NON_PROSE_NODES.has(name)) ranges.push({ start: from, end: to });
      else if (INLINE_MARK_NODES.has(name))
        ranges.push({ start: from, end: to, fill: name === 'LinkMark' ? ' ' : WORD_JOINER });
      else return true;
      return false;
    },
  });
  const [masked, fields] = extractInlineFields(maskRanges(text, ranges));
  if (htmlRanges.length === 0) return { text: masked, headings, fields };

  // Outside `htmlRanges`, "<" is a literal character, which is hidden from the HTML parser.
  let rangeIndex = 0;
  const lastClosingTagOffsets = new Map(
    Array.from(masked.matchAll(/<\/([a-z]+)/gi), (match) => [match[1].toLowerCase(), match.index]),
  );
  const htmlProse = readHtml(
    masked.replace(/<(?:([a-z]+)\b[^<>]{0,200}>)?/gi, (tag, name: string | undefined, offset: number) => {
      while (rangeIndex < htmlRanges.length && htmlRanges[rangeIndex][1] <= offset) rangeIndex++;
      if (!(rangeIndex < htmlRanges.length && htmlRanges[rangeIndex][0] <= offset)) return ` ${tag.slice(1)}`;
      // Prose such as "a <button>" opens an element that is never closed, which would mask the rest of the text.
      return name && offset > (lastClosingTagOffsets.get(name.toLowerCase()) ?? -1) ? maskMatches(tag, /[^]+/g) : tag;
    }),
  );
  return { text: htmlProse.text, fields, headings: [...headings, ...htmlProse.headings].sort((a, b) => a - b) };
}

export function readMdx(source: string): Prose {
  const text = maskBetween(source, /^(?:import|export) /gm, /\n\s*\n|$/g);
  return readMarkdown(
    maskMatches(maskMatches(text, /\{[^{}\n]{0,400}\}/g, WORD_JOINER), /<\/?[A-Z][^<>]{0,400}>/g, WORD_JOINER),
  );
}

/** Reads the Markdown cells of a Jupyter notebook. */
export function readNotebook(bytes: Buffer): Prose {
  const { cells } = JSON.parse(new TextDecoder().decode(bytes)) as {
    cells: { cell_type: string; source: string | string[] }[];
  };
  return readMarkdown(
    cells.flatMap((cell) => (cell.cell_type === 'markdown' ? [cell.source].flat().join('') : [])).join('\n\n'),
  );
}
