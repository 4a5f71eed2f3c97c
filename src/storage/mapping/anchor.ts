/** Maps a correction's description and anchor to their records. Each entry is `inMemoryField: 'storedKey'`. */
import type { DocumentAnchor, DocumentDescription } from '../annotation-types';
import { createObjectCodec, type Field } from '../codec';
import type { AnchorRecord, DescriptionRecord } from '../records/anchor';

const SKETCH_FIELDS = { sketch: 'sketch', neighborSimilarity: 'neighborSimilarity' } as const;
const OCCURRENCE_FIELDS = { index: 'index', count: 'count', isShared: 'isShared' } as const;

export const descriptionCodec = createObjectCodec<DocumentDescription, DescriptionRecord>({
  id: 'id',
  rowId: 'rowId',
  title: 'title',
  words: 'words',
});

const fileCodec = createObjectCodec<Field<DocumentAnchor, 'file'>, Field<AnchorRecord, 'file'>>({
  ...SKETCH_FIELDS,
  path: 'path',
  hash: 'hash',
  hasCopy: 'hasCopy',
  textColumns: 'textColumns',
  columnsHash: 'columnsHash',
  passageCount: 'passageCount',
});
const rowIdCodec = createObjectCodec<Field<DocumentAnchor, 'rowId'>, Field<AnchorRecord, 'rowId'>>({
  hash: 'hash',
  isShared: 'isShared',
  isGlobal: 'isGlobal',
});
const contentCodec = createObjectCodec<Field<DocumentAnchor, 'content'>, Field<AnchorRecord, 'content'>>({
  ...OCCURRENCE_FIELDS,
  hash: 'hash',
});
const storedCodec = createObjectCodec<Field<DocumentAnchor, 'stored'>, Field<AnchorRecord, 'stored'>>({
  ...OCCURRENCE_FIELDS,
  rowTitle: 'rowTitle',
  wordsHash: 'wordsHash',
  covariateHashes: 'covariateHashes',
});
const passageCodec = createObjectCodec<Field<DocumentAnchor, 'passage'>, Field<AnchorRecord, 'passage'>>(SKETCH_FIELDS);

export const anchorCodec = createObjectCodec<DocumentAnchor, AnchorRecord>({
  file: ['file', fileCodec],
  partNumber: 'part',
  line: 'line',
  length: 'length',
  rowId: ['rowId', rowIdCodec],
  content: ['content', contentCodec],
  stored: ['stored', storedCodec],
  passage: ['passage', passageCodec],
});
