/** Parses a document header: YAML or TOML front matter, or e-mail headers. */
import { omitGeneratedTags } from './generated-tags';
import { maskMatches, maskRanges } from './mask';
import type { Field, FieldValue } from './types';

export interface DocumentHeader {
  /** The whole text, with the header masked. */
  text: string;
  fields: Field[];
  isMalformed?: boolean;
}

const OPENING_FENCE = /^\s{0,10}(---|\+\+\+)[ \t]*[\r\n]/;
const CLOSING_FENCE = /^(?:---|\+\+\+|\.\.\.)[ \t]*$/m;
/** Keys that are nested more deeply are dropped. */
const MAX_KEY_DEPTH = 6;
/** The parser is recursive, and input with unbounded nesting would abort the process. */
const EXCESSIVE_NESTING = /(?:[[{][^\]}]{0,20}){64}|(?:[-?] ){64}/;
const MAX_HEADER_LENGTH = 100_000;
const MAIL_HEADER_BLOCK = /^(?:From .*\r?\n)?(?:[A-Za-z][\w-]{0,40}:.*(?:\r?\n[ \t]+\S.*)*\r?\n){2,200}/;
const MAIL_HEADER_NAME = /^(?:From|To|Subject|Date|Cc|Message-ID|Newsgroups|Received):/gim;

/** `headerFields` override `inlineFields` of the same name, except that their tags are concatenated. */
export function mergeFields(inlineFields: Field[], headerFields: Field[]): Field[] {
  const tags = inlineFields.find(([name]) => name === 'tags')?.[1] ?? [];
  const isTagsField = (name: string): boolean => tags.length > 0 && /^tags?$/i.test(name);
  const toList = (value: FieldValue): string[] => (Array.isArray(value) ? value : value.split(/[,;、]/));
  return [
    ...inlineFields.filter(
      ([name]) =>
        !headerFields.some(([headerName]) => headerName === name || (name === 'tags' && isTagsField(headerName))),
    ),
    ...headerFields.map(([name, value]): Field => [name, isTagsField(name) ? [...toList(value), ...tags] : value]),
  ];
}

/** Nested keys become `outer.inner`, and lists become tags. */
export function flattenFields(data: object, prefix = '', depth = 0): Field[] {
  const formatScalar = (value: unknown): string => (value instanceof Date ? value.toISOString() : String(value));
  const isNested = (value: unknown): value is object => typeof value === 'object' && !(value instanceof Date);
  return Object.entries(data).flatMap(([key, value]: [string, unknown]): Field[] => {
    const name = prefix + key.trim();
    if (value === null || value === undefined) return [];
    if (Array.isArray(value)) return [[name, value.filter((item) => !isNested(item)).map(formatScalar)]];
    if (isNested(value)) return depth < MAX_KEY_DEPTH ? flattenFields(value, `${name}.`, depth + 1) : [];
    return [[name, formatScalar(value)]];
  });
}

async function parseFrontMatter(fence: string, body: string): Promise<unknown> {
  if (EXCESSIVE_NESTING.test(body)) return undefined;
  if (fence === '+++') return (await import('smol-toml')).parse(body);
  // The failsafe schema keeps every scalar a string, so that `no` and `007` are typed with the rest of their column.
  return (await import('yaml')).default.parse(body.replace(/^\t+/gm, '  '), {
    schema: 'failsafe',
    uniqueKeys: false,
    logLevel: 'error',
  });
}

function readMailHeaders(text: string): DocumentHeader {
  const block = MAIL_HEADER_BLOCK.exec(text.slice(0, MAX_HEADER_LENGTH))?.[0] ?? '';
  // A transcript can also start with "Date:" and "Subject:", then "Interviewer:". Only an e-mail has "From:".
  if ((block.match(MAIL_HEADER_NAME)?.length ?? 0) < 2 || !/^From:/im.test(block)) return { text, fields: [] };
  return {
    text: maskMatches(block, /^Subject:(?:\s*(?:re|fwd?):)*|^(?!Subject:).+/gim) + text.slice(block.length),
    fields: Array.from(block.matchAll(/^(From|Date):(.*)/gim), ([, name, value]) => [name.toLowerCase(), value.trim()]),
  };
}

export async function readDocumentHeader(text: string): Promise<DocumentHeader> {
  const opening = OPENING_FENCE.exec(text);
  if (!opening) return readMailHeaders(text);
  const rest = text.slice(opening[0].length, MAX_HEADER_LENGTH);
  const closing = CLOSING_FENCE.exec(rest);
  const body = rest.slice(0, closing?.index).replace(/\r\n?/g, '\n');
  // If the body does not start with a key, the opening fence is a horizontal rule.
  if (!/^\s*(?:#.*\n\s*)*[^\s:=][^\n:=]{0,60}[:=]/.test(body)) return { text, fields: [] };
  const data = closing && (await parseFrontMatter(opening[1], body).catch(() => undefined));
  if (!closing || typeof data !== 'object' || data === null) return { text, fields: [], isMalformed: true };
  const end = opening[0].length + closing.index + closing[0].length;
  // Generated tags were derived from the topics, so as covariates they would appear to explain them.
  const fields = flattenFields(omitGeneratedTags(data as Record<string, unknown>));
  return { text: maskRanges(text, [{ start: 0, end }]), fields };
}
