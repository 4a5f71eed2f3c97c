import { argmax } from '../../common/collections';
import { NO_TOPIC } from '../../common/topics';
import type { FitResult } from '../../storage/study-data';
import { fitCorrectionModel, makeTopicDominant } from './correction-model';

/** A model's mixtures after the user's corrections have been applied, and propagated to similar documents. */
export interface CorrectedMixtures {
  /** Modelled documents × topics. */
  mixtures: Float32Array;
  /** Inferred documents × topics. */
  inferredMixtures: Float32Array;
  /** Per corrected document, the topic that the user assigned, or `NO_TOPIC`. */
  correctedTopics: Map<number, number>;
  /** Per uncorrected document whose dominant topic the correction model changed, its new topic or `NO_TOPIC`. */
  propagatedTopics: Map<number, number>;
  /** Per document of the registry, its best score minus its second best. Absent if there are no corrections. */
  margins?: Float32Array;
}

/** The documents whose mixtures were inferred after the fit: those of `inferred`, then those of `filtered`. */
export function getInferredDocuments({ inferred, filtered }: FitResult): FitResult['inferred'] {
  if (!filtered) return inferred;
  const documents = new Uint32Array(inferred.documents.length + filtered.documents.length);
  documents.set(inferred.documents);
  documents.set(filtered.documents, inferred.documents.length);
  const mixtures = new Float32Array(inferred.mixtures.length + filtered.mixtures.length);
  mixtures.set(inferred.mixtures);
  mixtures.set(filtered.mixtures, inferred.mixtures.length);
  return { documents, mixtures };
}

export function applyCorrections(
  fit: FitResult,
  modelledDocuments: Uint32Array,
  correctedTopics: Map<number, number>,
): CorrectedMixtures {
  const { mixtures, topicCount } = fit.model;
  const inferred = getInferredDocuments(fit);
  const propagatedTopics = new Map<number, number>();
  if (correctedTopics.size === 0)
    return { mixtures, inferredMixtures: inferred.mixtures, correctedTopics, propagatedTopics };
  const documents = new Uint32Array(modelledDocuments.length + inferred.documents.length);
  documents.set(modelledDocuments);
  documents.set(inferred.documents, modelledDocuments.length);
  const allMixtures = new Float32Array(documents.length * topicCount);
  allMixtures.set(mixtures);
  allMixtures.set(inferred.mixtures, mixtures.length);
  const getMixture = (row: number): Float32Array => allMixtures.subarray(row * topicCount, (row + 1) * topicCount);
  const computeScores = fitCorrectionModel(fit, documents, getMixture, correctedTopics);
  const margins = new Float32Array(fit.corpus.registry.file.length);
  documents.forEach((document, row) => {
    const scores = computeScores(row);
    const mixture = getMixture(row);
    const bestClass = argmax(scores);
    const topic = correctedTopics.get(document) ?? (bestClass === topicCount ? NO_TOPIC : bestClass);
    if (!correctedTopics.has(document) && topic !== argmax(mixture)) propagatedTopics.set(document, topic);
    if (topic !== NO_TOPIC) makeTopicDominant(mixture, topic);
    const bestScore = scores[bestClass];
    scores[bestClass] = -Infinity;
    margins[document] = bestScore - scores[argmax(scores)];
  });
  return {
    mixtures: allMixtures.subarray(0, mixtures.length),
    inferredMixtures: allMixtures.subarray(mixtures.length),
    correctedTopics,
    propagatedTopics,
    margins,
  };
}
