/** The steps of a refit that need the corpus of an earlier model in the store. */
import { getTextColumns, type Corpus } from '../corpus/corpus';
import { findCertainMatch, mergeSketches, type Sketch } from '../corpus/identity/sketch';
import type { Annotations } from '../storage/annotation-types';
import { readStudy } from '../storage/model-file';
import type { ModelMetadata } from '../storage/model-metadata';
import type { ModelStore } from '../storage/model-store';
import { hasFormat2Corrections, migrateAnnotations } from '../study/identity/document-identities';
import { IdentityIndex } from '../study/identity/identity-index';

function readStoredCorpus(store: ModelStore, id: string): Promise<Corpus | undefined> {
  return readStudy(store.getFilePath(id)).then(
    ({ data }) => data.corpus,
    () => undefined,
  );
}

/** If the model `id` cannot be read, its format 2 corrections stay without anchors, and the refit lists them. */
export async function migrateStoredAnnotations(
  store: ModelStore,
  id: string,
  annotations: Annotations,
): Promise<Annotations> {
  const corpus = hasFormat2Corrections(annotations) ? await readStoredCorpus(store, id) : undefined;
  return corpus ? migrateAnnotations(annotations, corpus) : annotations;
}

/** Finds a fit of files that have since been both renamed and edited. It reads one model for each earlier target. */
export async function findFitOfSimilarCorpus(
  store: ModelStore,
  corpus: Corpus,
): Promise<[ModelStore, ModelMetadata][]> {
  const current = await store.readCurrentMetadata();
  const textColumns = getTextColumns(corpus).join('\n');
  const candidates = [...(current ? [current] : []), ...(await store.listFitHistory())].filter(
    ({ corpusSignature }) => corpusSignature?.textColumns.join('\n') === textColumns,
  );
  for (const [metadata] of Map.groupBy(candidates, ({ target }) => target).values()) {
    const previous = await readStoredCorpus(store, metadata.id);
    if (!previous) continue;
    const sketchCorpus = (source: Corpus): Sketch =>
      mergeSketches(new IdentityIndex(source).getFileSketches(!previous.hashes || !corpus.hashes));
    if (findCertainMatch(sketchCorpus(previous), [sketchCorpus(corpus)], 0) === 0) return [[store, metadata]];
  }
  return [];
}
