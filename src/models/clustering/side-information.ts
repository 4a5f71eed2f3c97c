/** Information about documents other than their terms: embeddings, labelled examples and seed descriptions. */
import { argmax, range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { getDocumentCount, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import { computeTfIdf } from './lsa';
import { allocateMatrix, getMatrixRow, normalizeVector, selectWeightedRows } from './matrices';
import { fitRidgeRegression, splitIntoPredictionBatches, type RidgeFeatures } from './ridge-regression';

/** The weight of the TF-IDF features relative to the embedding. */
const LEXICAL_WEIGHT = 0.6;
const RIDGE_PENALTY = 1.5;
const CLASS_BALANCE_EXPONENT = 0.15;

export interface SideInformation {
  /** Embeddings, documents × dimensions, at any common scale, with dimensions in decreasing order of variance. */
  vectors?: Int16Array;
  /** Per document, the topic that the user has labelled it with, or −1. */
  examples?: Int32Array;
  /** Per document, the seeded topic whose description its embedding matches, or −1. */
  seedMatches?: Int32Array;
}

/** Returns the first `maxDimension` components of a document's embedding, normalized to unit length. */
export function getDocumentEmbedding(
  vectors: Int16Array,
  documentCount: number,
  document: number,
  maxDimension = Infinity,
): Float32Array {
  const dimension = vectors.length / documentCount;
  return normalizeVector(
    new Float32Array(vectors.subarray(document * dimension, document * dimension + Math.min(dimension, maxDimension))),
  );
}

/** Returns the unit-length mean of each cluster's embeddings. Documents in cluster −1 are skipped. */
export function computeCentroids(vectors: Int16Array, clusters: Int32Array, clusterCount: number): Float32Array[] {
  const dimension = vectors.length / clusters.length;
  const sums = range(clusterCount).map(() => new Float32Array(dimension));
  clusters.forEach((cluster, d) => {
    if (cluster >= 0) for (let i = 0; i < dimension; i++) sums[cluster][i] += vectors[d * dimension + i];
  });
  return sums.map(normalizeVector);
}

/** `a` and `b` must have unit length. */
export function computeCosineSimilarity(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function findNearestCentroid(centroids: Float32Array[], vector: Float32Array): number {
  return argmax(centroids.map((centroid) => computeCosineSimilarity(centroid, vector)));
}

/** Assigns every unlabelled document a topic of `examples`, by a ridge classifier on its embedding and its terms. */
export function classifyFromExamples(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  { vectors }: SideInformation,
  examples: Int32Array,
): Promise<Int32Array> {
  const documentCount = getDocumentCount(counts);
  const tfIdf = computeTfIdf(counts);
  const weighted = { ...tfIdf, weights: tfIdf.weights.map((weight) => (vectors ? LEXICAL_WEIGHT * weight : weight)) };
  const createFeatures = (rows: number[]): RidgeFeatures => {
    const dense = allocateMatrix(runtime, rows.length, vectors ? vectors.length / documentCount : 1);
    if (vectors)
      rows.forEach((d, row) => getMatrixRow(dense, row).set(getDocumentEmbedding(vectors, documentCount, d)));
    return { sparse: selectWeightedRows(weighted, rows), dense };
  };
  const exampleDocuments = range(documentCount).filter((d) => examples[d] >= 0);
  const classSizes: number[] = [];
  for (const d of exampleDocuments) classSizes[examples[d]] = (classSizes[examples[d]] ?? 0) + 1;
  return runtime.arena.runInScope(async () => {
    const targets = allocateMatrix(runtime, exampleDocuments.length, classSizes.length);
    // Scales each one-hot target by `classSize ** -CLASS_BALANCE_EXPONENT` to offset class imbalance.
    exampleDocuments.forEach(
      (d, row) => (getMatrixRow(targets, row)[examples[d]] = classSizes[examples[d]] ** -CLASS_BALANCE_EXPONENT),
    );
    const predict = await fitRidgeRegression(runtime, createFeatures(exampleDocuments), targets, RIDGE_PENALTY);
    const assignments = examples.slice();
    const exampleTopics = Object.keys(classSizes).map(Number);
    for (const rows of splitIntoPredictionBatches(documentCount)) {
      await runtime.arena.runInScope(async () => {
        const scores = await predict(createFeatures(rows));
        rows.forEach((d, row) => {
          if (assignments[d] < 0)
            assignments[d] =
              exampleTopics[argmax(exampleTopics.map((topic) => scores.values[row * scores.stride + topic]))];
        });
      });
    }
    return assignments;
  });
}
