/** Maps file extensions to parsers. A parser with heavy dependencies is imported on first use. */
import { extname } from 'node:path/posix';
import { decodeText } from '../../io/text-encoding';
import { SkipFileError } from '../exclusion-reasons';
import { readDelimited } from './delimited';
import { mergeFields, readDocumentHeader } from './front-matter';
import { readJsonLines, readJsonTable } from './json';
import { maskNonProse } from './non-prose-masking';
import { readPlainText } from './plain-text';
import { checkRowCount, checkTableTextSize } from './table-limits';
import { maskCues, maskSpeakers, readTranscriptTurns } from './transcript';
import type { FormatOptions, Prose, ProseFile, Table } from './types';

/** Text formats implement `parseText`, and binary formats `parseBytes`. */
type FormatParser<Result> =
  | { parseText: (text: string, path: string) => Result | Promise<Result> }
  | { parseBytes: (bytes: Buffer, options: FormatOptions) => Promise<Result> };

type Format =
  ({ kind: 'prose' } & FormatParser<Prose>) | ({ kind: 'table' } & FormatParser<Table>) | { kind: 'counts' | 'code' };

const PLAIN_TEXT_FORMAT = {
  kind: 'prose',
  parseText: (text) => readPlainText(maskSpeakers(text), 'text'),
} satisfies Format;

/** Each key is a space-separated list of extensions. */
const FORMATS: Record<string, Format> = {
  '.txt .text': PLAIN_TEXT_FORMAT,
  '.md .markdown .mdown .mkd .rmd .qmd': {
    kind: 'prose',
    parseText: async (text) => (await import('./markdown')).readMarkdown(text),
  },
  '.mdx': { kind: 'prose', parseText: async (text) => (await import('./markdown')).readMdx(text) },
  '.rst': { kind: 'prose', parseText: (text) => readPlainText(text, 'rst') },
  '.tex': { kind: 'prose', parseText: (text) => readPlainText(text, 'tex') },
  '.org': { kind: 'prose', parseText: (text) => readPlainText(text, 'org') },
  '.adoc .asciidoc': { kind: 'prose', parseText: (text) => readPlainText(text, 'adoc') },
  '.html .htm .xhtml': { kind: 'prose', parseText: async (text) => (await import('./html')).readHtml(text) },
  '.docx': { kind: 'prose', parseBytes: async (bytes) => (await import('./office')).readDocx(bytes) },
  '.pdf': { kind: 'prose', parseBytes: async (bytes) => (await import('./pdf')).readPdf(bytes) },
  '.ipynb': { kind: 'prose', parseBytes: async (bytes) => (await import('./markdown')).readNotebook(bytes) },
  '.eml': { kind: 'prose', parseBytes: async (bytes) => (await import('./mail')).readMail(bytes) },
  '.vtt .srt': { kind: 'prose', parseText: (text) => readPlainText(maskCues(text), 'text') },
  '.mbox': { kind: 'table', parseBytes: async (bytes) => (await import('./mail')).readMailbox(bytes) },
  '.json': { kind: 'table', parseText: readJsonTable },
  '.parquet': { kind: 'table', parseBytes: async (bytes) => (await import('./parquet')).readParquet(bytes) },
  '.sav': { kind: 'table', parseBytes: async (bytes, options) => (await import('./spss')).readSpss(bytes, options) },
  '.csv .tsv .tab': { kind: 'table', parseText: readDelimited },
  '.jsonl .ndjson': { kind: 'table', parseText: readJsonLines },
  '.xlsx': { kind: 'table', parseBytes: async (bytes, options) => (await import('./xlsx')).readXlsx(bytes, options) },
  '.ldac': { kind: 'counts' },
  '.js .jsx .mjs .cjs .ts .tsx .py .r .rb .go .rs .java .kt .c .h .cc .cpp .hpp .cs .php .swift .scala .sh .sql .css .vue':
    { kind: 'code' },
};

const FORMATS_BY_EXTENSION = new Map(
  Object.entries(FORMATS).flatMap(([extensions, format]) =>
    extensions.split(' ').map((extension) => [extension, format]),
  ),
);

export function getFileExtension(path: string): string {
  return extname(path).toLowerCase();
}

/** A file without an extension is plain text. The dot in names such as `report.2024` or `Mr. Smith` starts none. */
export function getFileFormat(path: string): Format | undefined {
  const extension = getFileExtension(path);
  if (/(?:^|\/)(?:Makefile|Dockerfile|Gemfile|Rakefile)$/.test(path)) return { kind: 'code' };
  return /^\.\d?[a-z][a-z\d]*$/.test(extension) ? FORMATS_BY_EXTENSION.get(extension) : PLAIN_TEXT_FORMAT;
}

/** Tests the extension only. `DiscoveredFile.isTable` also reflects the content. */
export function isTablePath(path: string): boolean {
  return getFileFormat(path)?.kind === 'table';
}

async function decodeInput(
  input: Buffer | string,
  { encoding }: FormatOptions,
): Promise<{ sourceText: string; encoding?: string; invalidBytesLine?: number }> {
  const decoded = typeof input === 'string' ? { text: input } : await decodeText(input, encoding);
  if (!decoded) throw new SkipFileError('binary');
  const { text: sourceText, ...encodingInfo } = decoded;
  return { sourceText, ...encodingInfo };
}

/**
 * Reads a file as masked prose, preserving the offsets of its source text. A non-prose format is read as plain text.
 */
export async function readProse(path: string, input: Buffer | string, options: FormatOptions = {}): Promise<ProseFile> {
  const detectedFormat = getFileFormat(path);
  const format = detectedFormat?.kind === 'prose' ? detectedFormat : PLAIN_TEXT_FORMAT;
  const maskProse = (prose: Prose): Prose => ({ ...prose, text: maskNonProse(prose.text) });
  if ('parseBytes' in format) return { fields: [], ...maskProse(await format.parseBytes(input as Buffer, options)) };
  const decoded = await decodeInput(input, options);
  const { text, fields, isMalformed } = await readDocumentHeader(decoded.sourceText);
  const prose = maskProse(await format.parseText(text, path));
  return Object.assign(prose, decoded, {
    fields: mergeFields(prose.fields ?? [], fields),
    hasMalformedHeader: isMalformed,
  });
}

/** Reads a file as a table. A non-table format is parsed as a transcript, or else as delimited text. */
export async function readTable(path: string, input: Buffer | string, options: FormatOptions = {}): Promise<Table> {
  const detectedFormat = getFileFormat(path);
  const format =
    detectedFormat?.kind === 'table'
      ? detectedFormat
      : { parseText: (text: string) => readTranscriptTurns(text) ?? readDelimited(text, path) };
  const parseTextTable = async (parseText: (text: string, path: string) => Table | Promise<Table>): Promise<Table> => {
    const decoded = await decodeInput(input, options);
    checkTableTextSize(path, decoded.sourceText, parseText !== readJsonTable);
    return { ...(await parseText(decoded.sourceText, path)), ...decoded };
  };
  const table = await ('parseBytes' in format
    ? format.parseBytes(input as Buffer, options)
    : parseTextTable(format.parseText));
  checkRowCount(path, table.rows.length);
  return table;
}
