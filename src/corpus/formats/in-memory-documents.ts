import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import type { GivenDocument } from '../../io/roots';
import { flattenFields } from './front-matter';
import { createTableFromRecords } from './json';
import { checkRowCount } from './table-limits';
import type { Table } from './types';

/** In-memory documents are read as one table with this path, text column and id column. */
export const IN_MEMORY_TABLE = { path: 'documents', textColumn: 'text', idColumn: 'id' };

export function readInMemoryDocuments(documents: GivenDocument[]): Table & { ids: string[] } {
  checkRowCount(IN_MEMORY_TABLE.path, documents.length);
  const ids = new Set<string>();
  const records = documents.map(({ id, text, covariates = {} }, row) => {
    const documentId = String(id ?? row + 1);
    if (typeof (text ?? '') !== 'string')
      throw new Refusal(t('Document {0}: `text` must be a string; got {1}.', documentId, typeof text));
    if (IN_MEMORY_TABLE.textColumn in covariates)
      throw new Refusal(t('Document {0}: the covariate name `text` is reserved. Rename that covariate.', documentId));
    if (ids.has(documentId))
      throw new Refusal(t('Document {0}: `id` is a duplicate. Give each document a unique `id`.', documentId));
    ids.add(documentId);
    return { fields: flattenFields({ ...covariates, [IN_MEMORY_TABLE.textColumn]: text ?? '' }), line: row + 1 };
  });
  return { ...createTableFromRecords(records), ids: [...ids] };
}
