/**
 * Checks the array sizes and indices of a study that has passed its record's schema. Model files are untrusted input.
 */
import { areAllBelow } from '../common/collections';
import { listModelledDocuments } from '../corpus/corpus';
import { SKETCH_LENGTH } from '../corpus/identity/sketch';
import { getModelFamily } from '../models/families';
import { areAnnotationsConsistent } from './annotations-file';
import type { StudyData } from './study-data';

/** The maximum distance of a date from 1970, well within the range that `Date` can format. */
const MAX_DATE_DAYS = 1e7;

/** Whether `offsets` are the row offsets of a compressed sparse row matrix. */
function areOffsetsValid(offsets: Uint32Array | undefined, rowCount: number, entryCount: number): boolean {
  return (
    offsets?.length === rowCount + 1 &&
    offsets[rowCount] === entryCount &&
    offsets.every((offset, i) => (i === 0 ? offset === 0 : offset >= offsets[i - 1]))
  );
}

function isCorpusConsistent(corpus: StudyData['corpus']): boolean {
  const { files, registry, covariates, hashes, pruned = corpus } = corpus;
  const documentCount = registry.file.length;
  return (
    [registry.partNumber, registry.line, registry.start, registry.end, registry.reason].every(
      ({ length }) => length === documentCount,
    ) &&
    areAllBelow(registry.file, files.length) &&
    (!hashes ||
      ([hashes.contents, hashes.rowIds ?? hashes.contents].every(({ length }) => length === documentCount) &&
        hashes.sketches.length ===
          SKETCH_LENGTH * registry.file.filter((file) => files[file].kind === 'prose').length)) &&
    areAllBelow(registry.reason, registry.reasonNames.length + 1) &&
    [...new Set([corpus, pruned])].every(
      ({ counts, terms, keys }) =>
        [keys.length, counts.termCount].every((length) => length === terms.length) &&
        areOffsetsValid(counts.offsets, documentCount, counts.terms.length) &&
        counts.counts.length === counts.terms.length &&
        areAllBelow(counts.terms, terms.length),
    ) &&
    covariates.every(({ type, levels, values, tagOffsets }) => {
      const isValidValue = (value: number): boolean => {
        if (type === 'number') return true;
        return type === 'date' ? Math.abs(value) < MAX_DATE_DAYS : value in levels;
      };
      return type === 'tags'
        ? areOffsetsValid(tagOffsets, documentCount, values.length) && values.every(isValidValue)
        : values.length === documentCount && values.every((value) => Number.isNaN(value) || isValidValue(value));
    })
  );
}

function isModelConsistent({
  corpus,
  model,
  plan,
  content,
  inferred,
  filtered,
  options,
  embeddings,
  supervision = {},
}: StudyData): boolean {
  const { topicCount, topicTerms, mixtures, clusterPrior } = model;
  const documentCount = listModelledDocuments(corpus.registry).length;
  return (
    documentCount > 0 &&
    options.topics === topicCount &&
    topicTerms.length === corpus.terms.length * topicCount &&
    mixtures.length === documentCount * topicCount &&
    inferred.mixtures.length === inferred.documents.length * topicCount &&
    [topicTerms, mixtures, inferred.mixtures].every((probabilities) => areAllBelow(probabilities, 1.001)) &&
    (!clusterPrior ||
      (clusterPrior.profiles.length === topicTerms.length &&
        clusterPrior.clusterSizes.length === topicCount &&
        clusterPrior.termWeights.length === corpus.terms.length &&
        clusterPrior.clusters.length === documentCount &&
        areAllBelow(clusterPrior.clusters, topicCount))) &&
    (!embeddings ||
      embeddings.vectors.length ===
        ((documentCount + inferred.documents.length) * embeddings.directions.length) / embeddings.centre.length) &&
    [supervision.examples, supervision.seedMatches].every(
      (assignments) =>
        !assignments ||
        (assignments.length === documentCount && assignments.every((topic) => topic >= -1 && topic < topicCount)),
    ) &&
    areAllBelow(inferred.documents, corpus.registry.file.length) &&
    (!corpus.registry.unfilteredReason ||
      (corpus.registry.unfilteredReason.length === corpus.registry.file.length &&
        areAllBelow(corpus.registry.unfilteredReason, corpus.registry.reasonNames.length + 1))) &&
    (!filtered ||
      (filtered.mixtures.length === filtered.documents.length * topicCount &&
        areAllBelow(filtered.mixtures, 1.001) &&
        areAllBelow(filtered.documents, corpus.registry.file.length))) &&
    plan.terms.every(({ factors }) => factors.every(({ basis }) => basis < plan.bases.length)) &&
    (!content ||
      (content.documentGroups.length === documentCount &&
        areAllBelow(content.documentGroups, content.levels.length))) &&
    getModelFamily(model.kind).hasValidDimensions(model, plan.columns.length, content?.levels.length ?? 0)
  );
}

export function isStudyConsistent(study: StudyData): boolean {
  const { corpus, model, excerpts, annotations } = study;
  return (
    isCorpusConsistent(corpus) &&
    isModelConsistent(study) &&
    areAnnotationsConsistent(annotations, model.topicCount) &&
    excerpts.every(({ topic, document }) => topic < model.topicCount && document < corpus.registry.file.length)
  );
}
