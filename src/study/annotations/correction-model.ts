/** A ridge regression that propagates the user's corrections to similar documents. */
import { argmax, memoize, range } from '../../common/collections';
import { NO_TOPIC } from '../../common/topics';
import type { Corpus } from '../../corpus/corpus';
import { computeTfIdf } from '../../models/clustering/lsa';
import { getDocumentEmbedding } from '../../models/clustering/side-information';
import type { FitResult } from '../../storage/study-data';

/**
 * On the model-labelled complaints, penalties from 0.3 to 1 are about equally accurate. At 1, a single correction
 * propagates only to near duplicates.
 */
const RIDGE_PENALTY = 0.5;
/** Scale of the tf-idf features when there are embedding features too. */
const TERM_FEATURE_WEIGHT = 0.6;
const MAX_EMBEDDING_DIMENSION = 64;
/** Gauss–Seidel sweeps over the corrections. */
const SWEEP_COUNT = 20;

const tfIdfCache = new WeakMap<Corpus, ReturnType<typeof computeTfIdf>>();

interface FeatureMatrix {
  featureCount: number;
  /** Calls `visit` with each stored entry of `row`. */
  forEachFeature: (row: number, visit: (feature: number, value: number) => void) => void;
}

/** One sparse row of roughly unit norm for each of `documents`: its tf-idf weights, then its embedding if any. */
function createFeatureMatrix({ corpus, embeddings, filtered }: FitResult, documents: Uint32Array): FeatureMatrix {
  const { offsets, terms, weights, termCount } = memoize(tfIdfCache, corpus, () => computeTfIdf(corpus.counts));
  const embeddedCount = documents.length - (filtered?.documents.length ?? 0);
  const scale = embeddings ? TERM_FEATURE_WEIGHT : 1;
  return {
    featureCount: termCount + MAX_EMBEDDING_DIMENSION,
    forEachFeature(row, visit) {
      for (let i = offsets[documents[row]]; i < offsets[documents[row] + 1]; i++) visit(terms[i], scale * weights[i]);
      if (embeddings && row < embeddedCount)
        getDocumentEmbedding(embeddings.vectors, embeddedCount, row, MAX_EMBEDDING_DIMENSION).forEach((value, i) =>
          visit(termCount + i, value),
        );
    },
  };
}

/**
 * Fits a ridge regression of the corrected documents' residuals (one-hot target minus mixture) on their features. The
 * dual is solved by Gauss–Seidel, so the time is linear in the number of corrections.
 *
 * @param documents the documents that have a mixture: the modelled ones, then the inferred ones
 * @returns a function from a row to its mixture plus its predicted residual: a score for each topic, then one for none
 */
export function fitCorrectionModel(
  fit: FitResult,
  documents: Uint32Array,
  getMixture: (row: number) => Float32Array,
  correctedTopics: Map<number, number>,
): (row: number) => Float32Array {
  const classCount = fit.model.topicCount + 1;
  const { featureCount, forEachFeature } = createFeatureMatrix(fit, documents);
  const coefficients = new Float32Array(featureCount * classCount);
  const computeScores = (row: number): Float32Array => {
    const scores = new Float32Array(classCount);
    scores.set(getMixture(row));
    forEachFeature(row, (feature, value) => {
      for (let k = 0; k < classCount; k++) scores[k] += value * coefficients[feature * classCount + k];
    });
    return scores;
  };
  const examples = range(documents.length).filter((row) => correctedTopics.has(documents[row]));
  const duals = examples.map(() => new Float32Array(classCount));
  for (let sweep = 0; sweep < SWEEP_COUNT; sweep++) {
    examples.forEach((row, example) => {
      const targetClass =
        correctedTopics.get(documents[row]) === NO_TOPIC ? classCount - 1 : correctedTopics.get(documents[row]);
      let diagonal = RIDGE_PENALTY;
      forEachFeature(row, (_, value) => (diagonal += value * value));
      const steps = computeScores(row).map(
        (score, k) => (Number(k === targetClass) - score - RIDGE_PENALTY * duals[example][k]) / diagonal,
      );
      steps.forEach((step, k) => (duals[example][k] += step));
      forEachFeature(row, (feature, value) =>
        steps.forEach((step, k) => (coefficients[feature * classCount + k] += value * step)),
      );
    });
  }
  return computeScores;
}

/** Swaps, in place, the proportion of `topic` with the largest proportion of `mixture`. */
export function makeTopicDominant(mixture: Float32Array, topic: number): void {
  const dominantTopic = argmax(mixture);
  [mixture[dominantTopic], mixture[topic]] = [mixture[topic], mixture[dominantTopic]];
}
