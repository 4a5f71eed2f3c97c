/**
 * Maps a stored model's metadata to its record. Each entry is `inMemoryField: 'storedKey'`. A stored key never changes
 * within a format version.
 */
import type { Options } from '../../config/options-schema';
import { createIdentityCodec, createObjectCodec, type Field } from '../codec';
import type { CorpusSignature, ModelMetadata } from '../model-metadata';
import type { MetadataRecord } from '../records/model-store';

const corpusSignatureCodec = createObjectCodec<CorpusSignature, Field<MetadataRecord, 'material'>>({
  textColumns: 'text',
  pathFingerprints: 'paths',
  contentFingerprints: 'contents',
});

export const metadataCodec = createObjectCodec<ModelMetadata, MetadataRecord>({
  id: 'id',
  readAt: 'readAt',
  target: 'target',
  kind: 'kind',
  topicCount: 'topics',
  documentCount: 'documents',
  topicNames: 'names',
  corpusSignature: ['material', corpusSignatureCodec],
  options: ['choices', createIdentityCodec<Options>()],
});
