/** Fits the labelled corpora, and measures a model's agreement with their labels. */
import { join } from 'node:path';
import { argmax, findTopIndices, mean } from '../../src/common/collections';
import { getDocumentMixture } from '../../src/models/topic-model';
import type { LoadedStudy } from '../../src/study/loaded-study';
import { getSharedPath } from './shared-data';
import { computeNmi } from './synthetic-corpus';
import { createWorkspace, fitTestStudy } from './workspace';

const NEIGHBOUR_COUNT = 10;

const cacheDirectory = createWorkspace();
/** Returns the path of a corpus's read cache, with which a test file tokenizes each corpus once. */
export const getCachePath = (name) => join(cacheDirectory, `${name}.cache`);

export const fitCorpus = (name, options = {}) =>
  name.endsWith('.csv')
    ? fitTestStudy(getSharedPath('corpora'), options, { threads: 2, target: name, cachePath: getCachePath(name) })
    : fitTestStudy(getSharedPath('corpora', name), options, { threads: 2, cachePath: getCachePath(name) });

/** Returns the dominant topic of each document in the registry, or −1 for an excluded document. */
export function getDominantTopics({ fit: { corpus, model, inferred, modelledDocuments } }: LoadedStudy) {
  const topics = Array.from(corpus.registry.file, () => -1);
  modelledDocuments.forEach((document, row) => (topics[document] = argmax(getDocumentMixture(model, row))));
  inferred.documents.forEach(
    (document, row) => (topics[document] = argmax(getDocumentMixture({ ...model, ...inferred }, row))),
  );
  return topics;
}

/** Returns the NMI between dominant topic and label. The excluded documents count as one additional topic. */
export function computeLabelNmi(study: LoadedStudy) {
  const { covariates, files, registry } = study.fit.corpus;
  const { values } = covariates.find(({ name }) => name === 'label' || name === 'folder');
  const isLabelled = (_, document) => files[registry.file[document]].kind !== 'skipped';
  return computeNmi([...values].filter(isLabelled), getDominantTopics(study).filter(isLabelled));
}

/** Returns the mean proportion of a point's `NEIGHBOUR_COUNT` nearest neighbours on `map` that have its label. */
export function computeNeighbourPurity(map, getLabel) {
  const decodeBase64 = (encoded) => new Uint8Array(Buffer.from(encoded, 'base64')).buffer;
  const points = new Uint16Array(decodeBase64(map.points));
  const labels = Array.from(new Uint32Array(decodeBase64(map.documents)), getLabel);
  const computeDistance = (a, b) => Math.hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]);
  const findNeighbours = (a) =>
    findTopIndices(labels.length, NEIGHBOUR_COUNT, (b) => (a === b ? -Infinity : -computeDistance(a, b)));
  return mean(labels.flatMap((label, a) => findNeighbours(a).map((b) => Number(labels[b] === label))));
}
