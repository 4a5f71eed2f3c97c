/** Saves a new fit in the workspace's model store, and finds the earlier fits whose annotations it inherits. */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { DEFAULT_SEED } from '../config/defaults';
import { getTextColumns, type Corpus } from '../corpus/corpus';
import type { ReadContext } from '../corpus/vectorization/scan-files';
import { computeFingerprint } from '../io/fingerprint';
import { saveFile } from '../io/save-file';
import type { TopicProfile } from '../metrics/similarity';
import type { Annotations } from '../storage/annotation-types';
import { writeAnnotationsFile } from '../storage/annotations-file';
import { encodeStudy, readStudy } from '../storage/model-file';
import type { CorpusSignature, ModelMetadata } from '../storage/model-metadata';
import { ModelStore } from '../storage/model-store';
import type { StudyData } from '../storage/study-data';
import { createLineage, type Lineage } from '../study/annotations/lineage';
import { listCustomNames } from '../study/annotations/names';
import { findFitOfSimilarCorpus, migrateStoredAnnotations } from './stored-identities';
import { fitStudy, type FitSummary } from '../study/fitting/fit';
import type { FitRequest } from '../study/fitting/settings';

/** Size of a MinHash sketch: the smallest hashes of two sets overlap about as much as the sets do (Broder 1997). */
const SKETCH_SIZE = 64;
const METADATA_TOPIC_NAME_COUNT = 3;

function computeCorpusSignature(corpus: Corpus): CorpusSignature {
  const readFiles = corpus.files.filter(({ kind }) => kind !== 'skipped');
  const createSketch = (hashes: string[]): string[] => [...new Set(hashes)].sort().slice(0, SKETCH_SIZE);
  return {
    textColumns: getTextColumns(corpus),
    pathFingerprints: createSketch(readFiles.map(({ path }) => computeFingerprint(path))),
    contentFingerprints: createSketch(readFiles.flatMap(({ byteHash }) => byteHash ?? [])),
  };
}

function hasMajorityOverlap(a: string[], b: string[]): boolean {
  return 2 * a.filter((hash) => b.includes(hash)).length >= Math.max(a.length, b.length, 1);
}

/** The earlier fits of the same documents, even under other settings or paths. The current model comes first. */
async function findFitsOfCorpus(
  store: ModelStore,
  signature: CorpusSignature,
  target: string,
): Promise<[ModelStore, ModelMetadata][]> {
  const current = await store.readCurrentMetadata();
  const fits: [ModelStore, ModelMetadata][] = [];
  for (const candidateStore of [store, ...(await store.findOrphanedStores())]) {
    for (const metadata of await candidateStore.listFitHistory()) {
      const {
        textColumns = signature.textColumns,
        pathFingerprints = [],
        contentFingerprints = [],
      } = metadata.corpusSignature ?? {};
      const isSameCorpus =
        hasMajorityOverlap(contentFingerprints, signature.contentFingerprints) ||
        (candidateStore === store &&
          (metadata.target === target || hasMajorityOverlap(pathFingerprints, signature.pathFingerprints)));
      if (isSameCorpus && textColumns.join('\n') === signature.textColumns.join('\n'))
        fits.push([candidateStore, metadata]);
    }
  }
  return fits.sort((a, b) => Number(b[1].id === current?.id) - Number(a[1].id === current?.id));
}

/** A corrupt model yields no profiles. Its topics then match nothing, and their names are reported as unmatched. */
async function readProfiles(store: ModelStore, id: string): Promise<TopicProfile[]> {
  return (
    (await store.readProfiles(id)) ??
    readStudy(store.getFilePath(id)).then(
      ({ data }) => createLineage(data).profiles,
      () => [],
    )
  );
}

/** The previous fit of `corpus`, then the older fits that have names which are unmatched in it. */
async function findLineage(store: ModelStore, corpus: Corpus, target: string): Promise<Lineage[]> {
  const lineage: Lineage[] = [];
  const unmatchedNames = new Set<string>();
  const fits = await findFitsOfCorpus(store, computeCorpusSignature(corpus), target);
  for (const [candidateStore, { id }] of fits.length > 0 ? fits : await findFitOfSimilarCorpus(store, corpus)) {
    if (lineage.length > 0 && unmatchedNames.size === 0) break;
    const annotations = await candidateStore.readAnnotations(id);
    if (!annotations) continue;
    if (lineage.length === 0) {
      for (const name of annotations.unmatchedNames) unmatchedNames.add(name);
    } else {
      const recoverableNames = listCustomNames(annotations).filter((name) => unmatchedNames.has(name));
      if (recoverableNames.length === 0) continue;
      for (const name of recoverableNames) unmatchedNames.delete(name);
    }
    lineage.push({
      annotations: await migrateStoredAnnotations(candidateStore, id, annotations),
      profiles: await readProfiles(candidateStore, id),
    });
  }
  return lineage;
}

/**
 * Chooses the id to store a fit under. The store may already have a byte-identical model, whose annotations have been
 * edited since. They are never overwritten:
 *
 * - If that model is the current one or a later one, its annotations are the inherited ones plus the user's later
 *   edits. The model is reused with them.
 * - If it is an earlier one, its edits may since have been undone. Unless it has none, the fit gets another id.
 *
 * @returns the id, and the annotations of the model that is reused
 */
async function chooseStoredId(
  store: ModelStore,
  fileId: string,
  inherited: Annotations,
): Promise<[id: string, storedAnnotations?: Annotations]> {
  const currentReadAt = (await store.readCurrentMetadata())?.readAt ?? 0;
  const history = await store.listFitHistory();
  const serializeEdits = (annotations: Annotations): string =>
    JSON.stringify({ ...annotations, stability: undefined, validation: undefined });
  for (let id = fileId; ; id = hash('sha256', id).slice(0, fileId.length)) {
    const stored = await store.readAnnotations(id);
    const isEarlier = history.some((metadata) => metadata.id === id && metadata.readAt < currentReadAt);
    if (!stored || !isEarlier || serializeEdits(stored) === serializeEdits(inherited)) return [id, stored];
  }
}

/** Saves a study, makes it the current model, and returns its annotations. The caller must hold the store's lock. */
async function saveFit(
  store: ModelStore,
  data: StudyData,
  readTimestamp: number,
  signal: AbortSignal,
): Promise<Annotations> {
  const { id: fileId, chunks } = encodeStudy(data);
  const [id, annotations = data.annotations] = await chooseStoredId(store, fileId, data.annotations);
  const { target, model, corpus } = data;
  const { prevalence, content, meaning, examples, split, seed } = data.options;
  const documentCount = model.mixtures.length / model.topicCount;
  const metadata: ModelMetadata = {
    id,
    readAt: readTimestamp,
    target,
    kind: model.kind,
    topicCount: model.topicCount,
    documentCount,
    corpusSignature: computeCorpusSignature(corpus),
    options: {
      prevalence,
      content,
      meaning,
      examples,
      split: split === 'auto' ? undefined : split,
      seed: seed === DEFAULT_SEED ? undefined : seed,
    },
    topicNames: annotations.topics
      .slice(0, METADATA_TOPIC_NAME_COUNT)
      .map(({ customName, automaticName }) => customName ?? automaticName),
  };
  await saveFile(store.getFilePath(id), chunks, signal);
  await saveFile(store.getFilePath(id, 'profiles.json'), JSON.stringify(createLineage(data).profiles));
  await writeAnnotationsFile(store.getFilePath(id, 'labels.json'), annotations);
  await store.writeMetadata(metadata);
  await store.setCurrentModel(id);
  await store.evictOldModels(id, async (otherId) => {
    const otherAnnotations = await store.readAnnotations(otherId);
    // Coders may be working on a validation that has no answers yet. Annotations that cannot be read may have one.
    return otherAnnotations
      ? otherAnnotations.validation !== undefined
      : existsSync(store.getFilePath(otherId, 'labels.json'));
  });
  return annotations;
}

/** Fits a model, and saves it as the current one of the store in `storageDirectory`. */
export async function fitIntoStore(
  request: FitRequest,
  storageDirectory: string,
  context: ReadContext,
): Promise<FitSummary> {
  const warnings = new Set<string>();
  const store = new ModelStore(storageDirectory, (message) => warnings.add(message));
  const readTimestamp = Date.now();
  const getLineage = (corpus: Corpus): Promise<Lineage[]> => findLineage(store, corpus, request.source.target);
  const serializeLineage = (lineage: Lineage[]): string =>
    JSON.stringify(lineage.map(({ annotations }) => annotations));
  const trySave = async (data: StudyData, lineage: Lineage[], signal: AbortSignal): Promise<boolean> => {
    if (serializeLineage(await getLineage(data.corpus)) !== serializeLineage(lineage)) return false;
    const { validation } = await saveFit(store, data, readTimestamp, signal);
    if (lineage.at(0)?.annotations.validation && !validation)
      warnings.add(
        t(
          '“Switch to an Earlier Model…” has the validated model. The new fit has no validation, which belongs to one fit.',
        ),
      );
    return true;
  };
  const [, summary] = await fitStudy(request, context, getLineage, (data, lineage) =>
    store.withLock((signal) => trySave(data, lineage, signal), context.signal),
  );
  return { ...summary, warnings: [...summary.warnings, ...warnings] };
}
