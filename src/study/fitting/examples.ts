/** Reads labelled examples from a table with the columns `id` and `topic`. */
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import { getDocumentId, getSourceFile, isPassage, listModelledDocuments, type Corpus } from '../../corpus/corpus';
import { readFileOrSkip } from '../../corpus/discovery/discovered-file';
import { isTablePath, readTable } from '../../corpus/formats/format-registry';
import { resolveConfigRelativePath, type Root } from '../../io/roots';

export interface LabelledExamples {
  /** Per modelled document its topic, or −1. */
  examples: Int32Array;
  /** The names of the first topics: the seeded ones, then those of the table. */
  topicNames: string[];
  /** The ids that match no modelled document. */
  unusedExampleIds: string[];
}

/** @param canReadAnyPath true if `path` was passed in this call. Otherwise it must be inside the workspace. */
export function locateExamples(path: string, roots: Root[], canReadAnyPath: boolean): string {
  let resolvedPath: string | undefined;
  if (canReadAnyPath && existsSync(path)) resolvedPath = path;
  else if (!isAbsolute(path)) resolvedPath = resolveConfigRelativePath(roots, path);
  if (resolvedPath && isTablePath(resolvedPath)) return resolvedPath;
  throw new Refusal(
    t(
      'There is no table of examples at {0}. Set `examples` to the path of a table; in topic-lens.json, it must be inside the workspace.',
      path,
    ),
  );
}

export async function readExamples(path: string, corpus: Corpus, seedNames: string[]): Promise<LabelledExamples> {
  const { columns, rows } = await readTable(path, readFileOrSkip(path));
  const [idColumn, topicColumn] = ['id', 'topic'].map((name) => columns.map(normalizeName).indexOf(name));
  if (idColumn < 0 || topicColumn < 0)
    throw new Refusal(
      t(
        'The table of examples needs the columns “id” and “topic”; got {0}. Add or rename the columns.',
        columns.join(', '),
      ),
    );
  const modelledDocuments = listModelledDocuments(corpus.registry);
  // The path of a file that was split into passages is an id for all of them.
  const rowsById = new Map<string, number[]>();
  modelledDocuments.forEach((document, row) => {
    memoize(rowsById, getDocumentId(corpus, document), () => []).push(row);
    if (isPassage(corpus, document)) memoize(rowsById, getSourceFile(corpus, document).path, () => []).push(row);
  });
  const result: LabelledExamples = {
    examples: new Int32Array(modelledDocuments.length).fill(-1),
    topicNames: [...seedNames],
    unusedExampleIds: [],
  };
  const topicsByName = new Map(seedNames.map((name, topic) => [normalizeName(name), topic]));
  for (const { cells } of rows) {
    const [documentId, name] = [idColumn, topicColumn].map((column) => String(cells[column] ?? '').trim());
    if (name === '') continue;
    const matchingRows = rowsById.get(documentId.normalize('NFC').replaceAll('\\', '/')) ?? [];
    if (matchingRows.length === 0) result.unusedExampleIds.push(documentId);
    for (const row of matchingRows) {
      const topic = memoize(topicsByName, normalizeName(name), () => result.topicNames.push(name) - 1);
      if (![-1, topic].includes(result.examples[row]))
        throw new Refusal(
          t('The examples give “{0}” two topics. Remove one of its rows from the `examples` table.', documentId),
        );
      result.examples[row] = topic;
    }
  }
  if (result.examples.some((topic) => topic >= 0)) return result;
  throw new Refusal(
    t(
      'No example is of a modelled document. The id column of `examples` must contain document ids, such as “{0}”.',
      getDocumentId(corpus, modelledDocuments[0]),
    ),
  );
}
