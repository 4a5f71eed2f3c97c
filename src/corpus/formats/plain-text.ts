/** Plain text, and lightweight markup languages that are read by masking their commands. */
import { decodeHTMLStrict } from 'entities';
import { maskBetween, maskMatches, WORD_JOINER } from './mask';
import type { Prose } from './types';

interface MarkupDialect {
  heading: RegExp;
  blocks: [openPattern: RegExp, closePattern: RegExp][];
  commands?: RegExp;
}

const DIALECTS = {
  // <H1> to <H5> are KH Coder's headings.
  text: { heading: /^(?:#{1,6} |<[hH][1-6]>|.{1,80}\r?\n[=-]{4,}\r?$)/gm, blocks: [[/^```/gm, /^```/gm]] },
  rst: {
    heading: /^\S.{0,200}\r?\n([=~^"*#-])\1{2,}\r?$/gm,
    blocks: [
      [
        /^\.\. (?:code|code-block|sourcecode|math|raw|toctree|image)::.*|(?<!^\.\. .{0,40})::\r?$/gm,
        /\n(?=\S)|$(?![^])/g,
      ],
    ],
    commands: /^\.\. (?:[\w-]+::|_.*)|^[ \t]*:[\w-]{1,30}:.*|:[\w:]{1,30}:(?=`)|``[^`\n]{1,200}``/gm,
  },
  tex: {
    heading: /\\(?:chapter|(?:sub)*section)\b/g,
    blocks: [
      [/\\documentclass/g, /\\begin\{document\}/g],
      [
        /\\begin\{(?:equation|align|verbatim|lstlisting|tikzpicture|tabular|thebibliography)/g,
        /\\end\{(?:equation|align|verbatim|lstlisting|tikzpicture|tabular|thebibliography)\*?\}/g,
      ],
    ],
    commands:
      /(?<!\\)%.*|(?<!\\)\$[^$\n]{1,300}\$|\\(?:begin|end|label|\w{0,6}ref|cite\w{0,6}|input|include\w{0,8}|usepackage|bibliography\w{0,5}|url)\*?(?:\[[^\]\n]{0,99}\])?\{[^{}]{0,300}\}(?:\[\w{1,5}\])?|\\[a-zA-Z]+/g,
  },
  org: {
    heading: /^\*+ /gm,
    blocks: [
      [/^[ \t]*#\+begin_(?:src|example)/gim, /#\+end_\w+/gi],
      [/^[ \t]*:(?:PROPERTIES|LOGBOOK):/gm, /:END:/g],
    ],
    commands:
      /^#\+title:|^[ \t]*#\+.*|\[\[[^\]\n]{1,300}\](?=\[)|(?<=^\*{1,9} )(?:TODO|DONE)\b|^[ \t]*(?:SCHEDULED|DEADLINE|CLOSED):.*/gim,
  },
  adoc: {
    heading: /^={1,6} /gm,
    blocks: [[/^-{4}\r?$/gm, /^-{4}\r?$/gm]],
    commands: /^:[\w-]+:.*|^\[.*\]\r?$|^\/\/.*|\b(?:image|include|link|xref)::?[^\s[]{1,300}|`[^`\n]{1,200}`/gm,
  },
} satisfies Record<string, MarkupDialect>;

export type DialectName = keyof typeof DIALECTS;

/** Masks the tags and decodes the entities in text copied from the web, preserving all offsets. */
export function maskStrayHtml(text: string): string {
  return maskMatches(
    text,
    /<\/?(?:[hH][1-6]|a|b|i|p|u|br|hr|em|strong|span|div|font|img|ul|ol|li)(?: [^<>\n]{0,400})?\/?>/g,
  ).replace(/&#?\w{2,8};/g, (entity) =>
    decodeHTMLStrict(entity)
      .replace(/[\r\n]/, ' ')
      .padEnd(entity.length, WORD_JOINER),
  );
}

export function readPlainText(source: string, dialectName: DialectName): Prose {
  const dialect: MarkupDialect = DIALECTS[dialectName];
  const text = dialect.blocks.reduce(
    (masked, [openPattern, closePattern]) => maskBetween(masked, openPattern, closePattern),
    source,
  );
  return {
    text: maskStrayHtml(dialect.commands ? maskMatches(text, dialect.commands) : text),
    headings: Array.from(text.matchAll(dialect.heading), ({ index }) => index),
  };
}
