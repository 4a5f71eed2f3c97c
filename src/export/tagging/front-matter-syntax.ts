/** Parses YAML and TOML front matter, and locates the source ranges of its top-level entries. */
import { parse as parseToml } from 'smol-toml';
import { parseTOML, type AST } from 'toml-eslint-parser';
import { isMap, isNode, isScalar, isSeq, parseDocument, type Document } from 'yaml';

export type Range = [start: number, end: number];

/** The syntax of one entry. `range` is that of its value, and `itemRanges` those of a list's items. */
export interface EntrySyntax {
  kind: 'flowList' | 'blockList' | 'null' | 'plainScalar' | 'quotedScalar' | 'unsupported';
  keyOffset: number;
  range: Range;
  itemRanges: Range[];
}

export interface Dialect {
  assignmentOperator: string;
  /** Throws a `SyntaxError`, or the parser's own error, unless `body` is a valid mapping. */
  parseEntries(body: string): Record<string, unknown>;
  findEntry(body: string, key: string): EntrySyntax | undefined;
  /** The start of the line at which a top-level entry can be inserted, and the indentation that it needs. */
  findInsertionPoint(body: string): { offset: number; indentation: string };
}

export function findLineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

/** The offset after the line break that ends the line at `offset`. */
export function findLineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

const parseYamlDocument = (body: string): Document => parseDocument(body, { merge: true });

export const YAML_DIALECT: Dialect = {
  assignmentOperator: ': ',
  parseEntries(body) {
    const document = parseYamlDocument(body);
    if (document.errors.length > 0 || (document.contents && !isMap(document.contents)))
      throw new SyntaxError('The front matter is not a YAML mapping.');
    return document.toJS() ?? {};
  },
  findEntry(body, key) {
    const { contents } = parseYamlDocument(body);
    const pair = isMap(contents) && contents.items.find((item) => isScalar(item.key) && item.key.value === key);
    if (!pair) return undefined;
    const getRange = (node: unknown): Range => (isNode(node) && node.range ? [node.range[0], node.range[1]] : [0, 0]);
    const isInlineScalar = (node: unknown): boolean => isScalar(node) && !node.type?.startsWith('BLOCK') && !node.tag;
    const { value } = pair;
    const entry = { keyOffset: getRange(pair.key)[0], range: getRange(value), itemRanges: [] };
    if (isSeq(value) && value.items.every(isInlineScalar))
      return { ...entry, kind: value.flow ? 'flowList' : 'blockList', itemRanges: value.items.map(getRange) };
    if (!isScalar(value) || !isInlineScalar(value)) return { ...entry, kind: 'unsupported' };
    if (value.value === null || value.value === '') return { ...entry, kind: 'null' };
    return { ...entry, kind: value.type === 'PLAIN' ? 'plainScalar' : 'quotedScalar' };
  },
  findInsertionPoint: (body) => ({ offset: body.length, indentation: /^ *(?=[^\s#])/m.exec(body)?.[0] ?? '' }),
};

/** The entries before the first table. */
const listTomlEntries = (body: string): AST.TOMLKeyValue[] =>
  parseTOML(body).body[0].body.filter((node) => node.type === 'TOMLKeyValue');

export const TOML_DIALECT: Dialect = {
  assignmentOperator: ' = ',
  parseEntries: (body) => ({ ...parseToml(body) }),
  findEntry(body, key) {
    const pair = listTomlEntries(body).find(
      ({ key: { keys } }) => keys.length === 1 && (keys[0].type === 'TOMLBare' ? keys[0].name : keys[0].value) === key,
    );
    if (!pair) return undefined;
    const { value } = pair;
    const entry = { keyOffset: pair.range[0], range: value.range, itemRanges: [] };
    if (value.type === 'TOMLArray' && value.elements.every(({ type }) => type === 'TOMLValue'))
      return { ...entry, kind: 'flowList', itemRanges: value.elements.map(({ range }) => range) };
    if (value.type !== 'TOMLValue') return { ...entry, kind: 'unsupported' };
    return { ...entry, kind: value.value === '' ? 'null' : 'quotedScalar' };
  },
  findInsertionPoint(body) {
    const lastEntry = listTomlEntries(body).at(-1);
    return { offset: lastEntry ? findLineEnd(body, lastEntry.range[1]) : 0, indentation: '' };
  },
};
