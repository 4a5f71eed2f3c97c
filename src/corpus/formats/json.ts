/** JSON arrays of objects, and JSON Lines. */
import { visit } from 'jsonc-parser';
import { SkipFileError } from '../exclusion-reasons';
import { flattenFields } from './front-matter';
import type { Field, FieldValue, Row, Table } from './types';

/** Python emits NaN and Infinity, which are invalid JSON. Strings are matched too, so that their content is skipped. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g;

function parseObject(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(
      /NaN|Infinity/.test(json)
        ? json.replace(STRING_OR_NON_FINITE, (match) => (match[0] === '"' ? match : 'null'))
        : json,
    );
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Records keyed by id can have any number of field names. Above this count, only the most frequent become columns. */
const MAX_COLUMN_COUNT = 1000;
/** Above `MAX_COLUMN_COUNT`, a field must also occur in this fraction of the records. */
const MIN_FIELD_FRACTION = 0.01;

/** Builds a table with one column per field name. A record without `fields` becomes a malformed row. */
export function createTableFromRecords(records: Iterable<{ fields?: Field[]; line: number }>): Table {
  const allRecords = [...records];
  const fieldCounts = new Map<string, number>();
  for (const { fields = [] } of allRecords)
    for (const [name] of fields) fieldCounts.set(name, (fieldCounts.get(name) ?? 0) + 1);
  const listFrequentFields = (): [string, number][] =>
    [...fieldCounts]
      .filter(([, count]) => count >= MIN_FIELD_FRACTION * allRecords.length)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_COLUMN_COUNT);
  const columns = new Map(
    (fieldCounts.size > MAX_COLUMN_COUNT ? listFrequentFields() : [...fieldCounts]).map(([name], column) => [
      name,
      column,
    ]),
  );
  const rows = allRecords.map(({ fields, line }): Row => {
    const cells: FieldValue[] = [];
    for (const [name, value] of fields ?? []) if (columns.has(name)) cells[columns.get(name) as number] = value;
    return { cells, line, isMalformed: !fields };
  });
  return { columns: [...columns.keys()], rows };
}

/** Reads the top-level array of objects, or else the largest array of objects under a key. */
export function readJsonTable(text: string): Table {
  let largestArray: { line: number; record?: object }[] = [];
  let largestArrayLength = 0;
  let depth = 0;
  let currentArray:
    { depth: number; start: number; items: { offset: number; line: number; end: number }[] } | undefined;
  const enterObject = (offset: number, line: number): void => {
    if (currentArray && depth === currentArray.depth) currentArray.items.push({ offset, line: line + 1, end: offset });
    depth++;
  };
  visit(text, {
    onObjectBegin: (offset, _, line) => enterObject(offset, line),
    onObjectEnd(offset) {
      depth--;
      if (depth === currentArray?.depth) currentArray.items[currentArray.items.length - 1].end = offset + 1;
    },
    onArrayBegin(offset) {
      depth++;
      currentArray ??= { depth, start: offset, items: [] };
    },
    onArrayEnd(offset) {
      depth--;
      if (currentArray?.depth !== depth + 1) return;
      if (currentArray.items.length > 0 && offset - currentArray.start > largestArrayLength) {
        largestArrayLength = offset - currentArray.start;
        largestArray = currentArray.items.map((item) => ({
          line: item.line,
          record: parseObject(text.slice(item.offset, item.end)),
        }));
      }
      currentArray = undefined;
    },
  });
  // Many programs write JSON Lines with the extension .json.
  const isJsonLines = /^\s*\{.*\}\s*\n\s*\{/.test(text.slice(0, 1_000_000));
  if (isJsonLines) return readJsonLines(text);
  if (largestArray.length === 0) throw new SkipFileError('damaged');
  return createTableFromRecords(
    largestArray.map(({ line, record }) => ({ line, fields: record && flattenFields(record) })),
  );
}

export function readJsonLines(text: string): Table {
  function* generateRecords(): Generator<{ fields?: Field[]; line: number }> {
    for (const [index, content] of text.split(/\r\n?|\n/).entries()) {
      const record = parseObject(content);
      if (content.trim() !== '') yield { fields: record && flattenFields(record), line: index + 1 };
    }
  }
  return createTableFromRecords(generateRecords());
}
