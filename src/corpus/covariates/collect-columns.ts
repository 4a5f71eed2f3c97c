/** Collects the raw covariate columns of a corpus from file-level field sources and from table columns. */
import { posix } from 'node:path';
import { memoize } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { DocumentRegistry } from '../corpus';
import type { Field } from '../formats/types';
import { incrementCount } from '../increment-count';
import { findDateInName } from '../parsers/dates';
import { compactColumn, ValueDictionary, type DictionaryColumn } from './dictionary-column';
import type { RawColumn } from './infer-covariate';

/** The metadata that scanning extracted from a file. */
export interface FileFields {
  file: { path: string };
  reason?: string;
  fields?: Field[];
  table?: {
    columns: [name: string, cells: DictionaryColumn][];
    isSemicolonDelimited?: boolean;
    labels?: [name: string, label: string][];
  };
}

/** A provider of file-level fields, indexed by file. */
export interface FieldSource {
  getFields(file: number): Field[] | undefined;
  isSemicolonDelimited?: boolean;
}

/** Front matter can have any number of one-off keys. Only this many of the most frequent become covariates. */
const MAX_HEADER_FIELD_COUNT = 100;

/** Provides `folder`, `folder2`, … (the directories below `target`), `date` (from the path) and `table` (file name). */
export function createPathFieldSource(files: FileFields[], target: string): FieldSource {
  const tableCount = files.filter(({ table }) => table).length;
  const getFields = (fileIndex: number): Field[] => {
    const { file, table } = files[fileIndex];
    if (table && tableCount === 1) return [];
    const directories = (target === '' ? file.path : file.path.slice(target.length + 1)).split('/').slice(0, -1);
    return [
      ...directories.map((directory, depth): Field => [depth === 0 ? 'folder' : `folder${depth + 1}`, directory]),
      ['date', findDateInName(posix.basename(file.path)) ?? findDateInName(file.path) ?? ''],
      ['table', tableCount > 1 ? posix.parse(file.path).name : ''],
    ];
  };
  return { getFields };
}

/** Provides the fields of each file's front matter or mail headers. */
export function createHeaderFieldSource(files: FileFields[]): FieldSource {
  const fieldCounts = new Map<string, number>();
  for (const [name] of files.flatMap(({ fields = [] }) => fields)) incrementCount(fieldCounts, name);
  const mostFrequentFields = new Map([...fieldCounts].sort((a, b) => b[1] - a[1]).slice(0, MAX_HEADER_FIELD_COUNT));
  return { getFields: (file) => files[file].fields?.filter(([name]) => mostFrequentFields.has(name)) };
}

/** A column under construction. Value id 0 is the empty string, the default for a document without a value. */
type ColumnBuilder = Omit<RawColumn, 'cells'> & { dictionary: ValueDictionary; valueIds: Uint32Array };

function createColumnBuilder(name: string, documentCount: number): ColumnBuilder {
  const dictionary = new ValueDictionary();
  dictionary.add('');
  return { name, dictionary, valueIds: new Uint32Array(documentCount) };
}

function copyCells({ values, ids }: DictionaryColumn, builder: ColumnBuilder, firstDocument: number): void {
  const builderIds = values.map((value) => builder.dictionary.add(value));
  for (let row = 0; row < ids.length; row++) builder.valueIds[firstDocument + row] = builderIds[ids[row]];
}

/** When names collide, a later entry of `sources` overrides an earlier one, and a table column overrides them all. */
export function collectRawColumns(
  files: FileFields[],
  registry: DocumentRegistry,
  sources: FieldSource[],
): RawColumn[] {
  const documentCount = registry.file.length;
  const buildersByKey = new Map<string, ColumnBuilder>();
  const buildersByName = new Map<string, ColumnBuilder>();
  const getBuilder = (name: string, key?: string): ColumnBuilder =>
    memoize(buildersByName, name, () =>
      memoize(buildersByKey, key ?? normalizeName(name), () => createColumnBuilder(name, documentCount)),
    );

  for (let firstDocument = 0, endDocument = 0; firstDocument < documentCount; firstDocument = endDocument) {
    const fileIndex = registry.file[firstDocument];
    while (endDocument < documentCount && registry.file[endDocument] === fileIndex) endDocument++;
    const { table, reason } = files[fileIndex];
    for (const { getFields, isSemicolonDelimited } of reason ? [] : sources) {
      for (const [name, value] of getFields(fileIndex) ?? []) {
        if (value.length > 0)
          getBuilder(name).valueIds.fill(getBuilder(name).dictionary.add(value), firstDocument, endDocument);
        if (isSemicolonDelimited) getBuilder(name).isSemicolonDelimited = true;
      }
    }
    if (!table) continue;
    // A table may have both `Q1` and `q1`. Such columns are keyed by exact name, so that they do not merge.
    const nameCounts = new Map<string, number>();
    const labels = new Map(table.labels);
    for (const [name] of table.columns) incrementCount(nameCounts, normalizeName(name));
    for (const [name, cells] of table.columns) {
      const column = getBuilder(name, nameCounts.get(normalizeName(name)) === 1 ? undefined : `\0${name}`);
      column.isSemicolonDelimited = table.isSemicolonDelimited;
      column.label ??= labels.get(name);
      copyCells(cells, column, firstDocument);
    }
  }
  return Array.from(buildersByKey.values(), ({ dictionary, valueIds, ...column }) => ({
    ...column,
    cells: compactColumn(dictionary.values, valueIds),
  }));
}
