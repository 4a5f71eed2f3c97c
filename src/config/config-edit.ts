/** Edits `topic-lens.json` in place, preserving its comments, layout and encoding. */
import { readFile } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  stripComments,
  type JSONPath,
  type Node,
  type NodeType,
  type ParseError,
} from 'jsonc-parser';
import { toGitignorePattern } from '../common/escape';
import { Refusal } from '../common/refusal';
import { withFileLock } from '../io/file-lock';
import { saveFile } from '../io/save-file';
import { decodeText, encodeText } from '../io/text-encoding';
import { getLineNumber, JSONC_PARSE_OPTIONS, parseConfig } from './config-file';
import type { Options, SettingChange } from './options-schema';

/** Converts a string to a JSON string literal. */
type StringSerializer = (value: string) => string;

interface PathMatch {
  /** The text that `node` refers to. An empty object has been added to it if it had no JSON value. */
  text: string;
  /** The deepest existing node on the path, and the number of path segments that lead to it. */
  node: Node;
  depth: number;
}

function detectLineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Throws a `Refusal` if `text` has a syntax error. */
function findDeepestNode(text: string, path: JSONPath): PathMatch {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, JSONC_PARSE_OPTIONS);
  if (errors.length > 0)
    throw new Refusal(
      t(
        'Cannot edit `{0}`: topic-lens.json has a syntax error at line {1} ({2}). Correct it and try again.',
        path.join('.'),
        getLineNumber(text, errors[0].offset),
        printParseErrorCode(errors[0].error),
      ),
    );
  if (!tree) return findDeepestNode(`${text}${text && '\n'}{\n}\n`, path);
  const depth = path.findLastIndex((_, i) => findNodeAtLocation(tree, path.slice(0, i + 1))) + 1;
  return { text, node: findNodeAtLocation(tree, path.slice(0, depth)) as Node, depth };
}

function assertNodeType({ text, node }: PathMatch, path: JSONPath, expectedType: NodeType): void {
  if (node.type === expectedType) return;
  throw new Refusal(
    t(
      'Cannot edit `{0}`: the value at line {1} of topic-lens.json has type {2}, and must have type {3}. Correct it and try again.',
      path.join('.'),
      getLineNumber(text, node.offset),
      node.type,
      expectedType,
    ),
  );
}

/** Appends `item` to an array or object node, after any trailing comments, so that each stays beside its item. */
function appendItem(text: string, { offset, length, children = [] }: Node, item: string): string {
  const lastChild = children.at(-1);
  const tailOffset = lastChild ? lastChild.offset + lastChild.length : offset + 1;
  const tail = text.slice(tailOffset, offset + length - 1);
  const insertionOffset = tailOffset + tail.trimEnd().length;
  const getIndent = (textOffset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', textOffset) + 1))?.[0] ?? '';
  const getSeparator = (): string => {
    const lineEnding = detectLineEnding(text);
    const startsLine = lastChild !== undefined && /\n[ \t]*$/.test(text.slice(offset, lastChild.offset));
    if (startsLine) return lineEnding + getIndent(lastChild.offset);
    if (tail.includes('\n')) return `${lineEnding}${getIndent(offset)}  `;
    return insertionOffset > offset + 1 ? ' ' : '';
  };
  const hasTrailingComma = stripComments(tail).includes(',');
  return [
    text.slice(0, tailOffset),
    lastChild && !hasTrailingComma ? ',' : '',
    text.slice(tailOffset, insertionOffset),
    getSeparator() + item + (hasTrailingComma ? ',' : ''),
    text.slice(insertionOffset),
  ].join('');
}

/** Adds `entry` to the array at `path` unless it is already there. Missing keys of `path` are created. */
export function appendListEntry(
  originalText: string,
  path: string[],
  entry: string,
  serializeString: StringSerializer = JSON.stringify,
): string {
  const match = findDeepestNode(originalText, path);
  const { text, node, depth } = match;
  assertNodeType(match, path, depth === path.length ? 'array' : 'object');
  if (node.children?.some(({ value }) => value === entry)) return text;
  const item = path
    .slice(depth)
    .reduceRight(
      (inner, key, i, keys) => `${serializeString(key)}: ${i === keys.length - 1 ? `[${inner}]` : `{ ${inner} }`}`,
      serializeString(entry),
    );
  return appendItem(text, node, item);
}

/** Removes a property or an array item, and one adjacent comma. The comments around it are preserved. */
function removeNode(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1] as Node | undefined;
  const scanner = createScanner(text, true);
  const findCommaAfter = ({ offset, length }: Node): number | undefined => {
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const commaOffset = findCommaAfter(node) ?? (previous && findCommaAfter(previous));
  // The comma is replaced by NUL until the last step, so that the node's offsets remain valid.
  const masked = commaOffset === undefined ? text : `${text.slice(0, commaOffset)}\0${text.slice(commaOffset + 1)}`;
  const suffix = masked.slice(node.offset + node.length);
  // The preceding line break is removed only if the node ends its line. Otherwise the rest of the line could become
  // part of a comment on the previous line.
  const endsLine = /^\0?[ \t]*[\r\n]/.test(suffix);
  const prefix = masked.slice(0, node.offset).replace(endsLine ? /(?:\r?\n)?[ \t]*$/ : /[ \t]*$/, '');
  return (prefix + suffix).replace('\0', '');
}

/** Formats `value` as JSON on one line, with spaces after commas and colons and inside braces. */
function formatInlineJson(value: unknown, serializeString: StringSerializer): string {
  if (typeof value === 'string') return serializeString(value);
  if (Array.isArray(value)) return `[${value.map((item) => formatInlineJson(item, serializeString)).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const properties = Object.entries(value)
    .filter(([, propertyValue]) => propertyValue !== undefined)
    .map(([key, propertyValue]) => `${serializeString(key)}: ${formatInlineJson(propertyValue, serializeString)}`);
  return properties.length > 0 ? `{ ${properties.join(', ')} }` : '{}';
}

/**
 * Sets the value at `path`, or removes it if `value` is undefined. If the old and new values are both objects, only
 * the keys that differ are rewritten.
 */
export function applySettingChange(
  originalText: string,
  path: JSONPath,
  value: unknown,
  serializeString: StringSerializer = JSON.stringify,
): string {
  const match = findDeepestNode(originalText, path);
  const { text, node, depth } = match;
  const isArrayIndex = (segmentIndex: number): boolean => typeof path[segmentIndex] === 'number';
  if (depth < path.length) {
    assertNodeType(match, path, isArrayIndex(depth) ? 'array' : 'object');
    if (value === undefined) return text;
    const keyPrefix = `${serializeString(String(path[depth]))}: `;
    // A new top-level container is written on two lines, so that each entry appended to it gets a separate line.
    if (depth === 0 && path.length > 1) {
      const [opener, closer] = isArrayIndex(1) ? '[]' : '{}';
      const container = `${keyPrefix}${opener}${detectLineEnding(text)}  ${closer}`;
      return applySettingChange(appendItem(text, node, container), path, value, serializeString);
    }
    const nestedValue = path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), value);
    const nestedJson = formatInlineJson(nestedValue, serializeString);
    return appendItem(text, node, isArrayIndex(depth) ? nestedJson : keyPrefix + nestedJson);
  }
  if (value === undefined) return removeNode(text, isArrayIndex(depth - 1) ? node : (node.parent as Node));
  const json = formatInlineJson(value, serializeString);
  if (formatInlineJson(getNodeValue(node), serializeString) === json) return text;
  if (node.type !== 'object' || isArrayIndex(depth - 1) || typeof value !== 'object' || Array.isArray(value))
    return text.slice(0, node.offset) + json + text.slice(node.offset + node.length);
  const newValues = new Map(Object.entries(value ?? {}));
  const keys = new Set([...Object.keys(getNodeValue(node)), ...newValues.keys()]);
  return [...keys].reduce(
    (editedText, key) => applySettingChange(editedText, [...path, key], newValues.get(key), serializeString),
    text,
  );
}

function serializeAsciiString(value: string): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Adds a pattern that matches `documentPath` to the `exclude` setting. */
export function excludeFile(configPath: string, documentPath: string): Promise<void> {
  return editConfigFile(configPath, (text, serializeString) =>
    appendListEntry(text, ['exclude'], toGitignorePattern(documentPath), serializeString),
  );
}

/** Applies all of the changes planned for the file's current settings, or none. Throws a `Refusal` if the result fails the settings schema. */
export function changeSettings(configPath: string, planChanges: (config: Options) => SettingChange[]): Promise<void> {
  return editConfigFile(configPath, (text, serializeString) => {
    const newText = planChanges(parseConfig(configPath, text)).reduce(
      (editedText, [path, value]) => applySettingChange(editedText, path, value ?? undefined, serializeString),
      text,
    );
    parseConfig(configPath, newText);
    return newText;
  });
}

type TextEdit = (text: string, serializeString?: StringSerializer) => string;

/** Applies `editText` to the file's latest text, under the file's lock. */
export function editConfigFile(configPath: string, editText: TextEdit): Promise<void> {
  return withFileLock(configPath, (signal) => rewriteConfigFile(configPath, editText, signal));
}

/** Replaces the file's text by the result of `editText`, preserving its encoding and byte order mark. */
async function rewriteConfigFile(configPath: string, editText: TextEdit, signal: AbortSignal): Promise<void> {
  const bytes = await readFile(configPath);
  // A binary file is parsed as NUL, which is reported as a syntax error.
  const { text = '\0', encoding = '', invalidBytesLine } = (await decodeText(bytes)) ?? {};
  // If `encoding` cannot represent a new string, that string is written with `\u` escapes.
  const body =
    (await encodeText(editText(text), encoding)) ?? (await encodeText(editText(text, serializeAsciiString), encoding));
  if (!body || invalidBytesLine)
    throw new Refusal(
      t('Cannot edit {0}: it has bytes that are not valid {1}. Save it as UTF-8 and try again.', configPath, encoding),
    );
  const byteOrderMark = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.exec(bytes.toString('latin1', 0, 3))?.[0] ?? '';
  await saveFile(configPath, [Buffer.from(byteOrderMark, 'latin1'), body], signal);
}
