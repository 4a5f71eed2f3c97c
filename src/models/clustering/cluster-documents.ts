/** Clusters documents by spherical k-means on dense vectors, then refines by the information bottleneck on terms. */
import { range } from '../../common/collections';
import { MAX_SHORT_TEXT_TOKENS } from '../../config/defaults';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  countTotalTokens,
  getDocumentCount,
  selectDocuments,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { createRandom, shuffle, type Random } from '../../stats/random';
import {
  assignClusters,
  computeClusteringTermWeights,
  InformationBottleneck,
  type ClusterProfiles,
} from './information-bottleneck';
import { KMeans } from './k-means';
import { computeLsaVectors, computeTfIdf } from './lsa';
import { allocateMatrix, applySublinearTf, getMatrixRow, normalizeRowLengths, type DenseMatrix } from './matrices';
import { blendWithNeighbours, findNearestNeighbours, smoothVectors } from './nearest-neighbours';
import {
  classifyFromExamples,
  computeCentroids,
  findNearestCentroid,
  getDocumentEmbedding,
  type SideInformation,
} from './side-information';

export interface Clustering extends ClusterProfiles {
  /** Per document, its cluster. */
  clusters: Int32Array;
  /** Per term, its weight when assigning a document to a cluster. */
  termWeights: Float32Array;
  /** Whether embeddings or examples informed the clusters, in which case they take precedence over the terms. */
  usesSideInformation: boolean;
}

/** A larger corpus is clustered on a sample, and the remaining documents are assigned to those clusters. */
const MAX_SAMPLE_DOCUMENTS = 30_000;
const MAX_SAMPLE_ENTRIES = 2_000_000;
const MIN_DOCUMENTS_PER_CLUSTER = 50;
const MIN_LSA_DIMENSION = 48;
const MAX_LSA_DIMENSION = 256;
const MIN_EMBEDDING_DIMENSION = 64;
/** The weight of LSA vectors relative to embeddings. It grows with mean document length above the base, in tokens. */
const LEXICAL_WEIGHT = 0.33;
const LEXICAL_WEIGHT_BASE_LENGTH = 15;
const SMOOTHING_ROUND_COUNT = 3;

/** Returns a sorted random sample of document indices, extended to include a pinned document of each cluster. */
export function sampleDocumentIndices(
  documentCount: number,
  sampleSize: number,
  random: Random,
  pinnedClusters?: Int32Array,
): number[] {
  if (documentCount <= sampleSize) return range(documentCount);
  const coveredClusters = new Set<number>();
  const sample: number[] = [];
  shuffle(range(documentCount), random).forEach((d, index) => {
    const pinnedCluster = pinnedClusters?.[d] ?? -1;
    const isFirstOfCluster = pinnedCluster >= 0 && !coveredClusters.has(pinnedCluster);
    if (isFirstOfCluster) coveredClusters.add(pinnedCluster);
    if (isFirstOfCluster || index < sampleSize) sample.push(d);
  });
  return sample.sort((a, b) => a - b);
}

/** Returns unit-length LSA vectors, with enough dimensions to separate `clusterCount` clusters. */
export async function computeLexicalVectors(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  clusterCount: number,
  random: Random,
): Promise<DenseMatrix> {
  const targetDimension = Math.min(Math.max(1.5 * clusterCount, MIN_LSA_DIMENSION), MAX_LSA_DIMENSION);
  const dimension = Math.min(targetDimension, Math.max(getDocumentCount(counts) / 2, clusterCount));
  return normalizeRowLengths(await computeLsaVectors(runtime, computeTfIdf(counts), dimension, random));
}

/** Returns the embeddings, unless documents are long enough that terms outperform an encoded prefix. */
export function getUsableEmbeddings(counts: DocumentTermMatrix, { vectors }: SideInformation): Int16Array | undefined {
  return vectors && countTotalTokens(counts) <= MAX_SHORT_TEXT_TOKENS * getDocumentCount(counts) ? vectors : undefined;
}

/** Returns the vectors to cluster `sample` by. With embeddings, they are smoothed over their nearest neighbours. */
async function computeSampleVectors(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  sideInformation: SideInformation,
  { sample, clusterCount, random }: { sample: number[]; clusterCount: number; random: Random },
): Promise<{ vectors: DenseMatrix; neighbours?: number[][] }> {
  const sampleCounts = selectDocuments(counts, sample);
  const embeddings = getUsableEmbeddings(counts, sideInformation);
  const lexicalVectors = await computeLexicalVectors(runtime, sampleCounts, clusterCount, random);
  if (!embeddings) return { vectors: lexicalVectors };
  const documentCount = getDocumentCount(counts);
  const dimension = Math.min(Math.max(MIN_EMBEDDING_DIMENSION, 2 * clusterCount), embeddings.length / documentCount);
  const weight =
    LEXICAL_WEIGHT * Math.max(countTotalTokens(sampleCounts) / sample.length / LEXICAL_WEIGHT_BASE_LENGTH, 1);
  const vectors = allocateMatrix(runtime, sample.length, dimension + lexicalVectors.stride);
  sample.forEach((d, row) => {
    getMatrixRow(vectors, row).set(getDocumentEmbedding(embeddings, documentCount, d, dimension));
    getMatrixRow(vectors, row).set(
      getMatrixRow(lexicalVectors, row).map((value) => weight * value),
      dimension,
    );
  });
  const neighbours = await findNearestNeighbours(runtime, normalizeRowLengths(vectors), clusterCount, random);
  for (let round = 0; round < SMOOTHING_ROUND_COUNT; round++) smoothVectors(vectors, neighbours);
  return { vectors, neighbours };
}

async function findClusters(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  sideInformation: SideInformation,
  clusterCount: number,
  random: Random,
  pinnedClusters?: Int32Array,
): Promise<Int32Array> {
  const documentCount = getDocumentCount(counts);
  const maxSampleSize = Math.min(MAX_SAMPLE_DOCUMENTS, (documentCount * MAX_SAMPLE_ENTRIES) / counts.terms.length);
  const sample = sampleDocumentIndices(
    documentCount,
    Math.max(maxSampleSize, MIN_DOCUMENTS_PER_CLUSTER * clusterCount),
    random,
    pinnedClusters,
  );
  const sampleCounts = selectDocuments(counts, sample);
  const samplePinnedClusters = pinnedClusters && Int32Array.from(sample, (d) => pinnedClusters[d]);
  const { vectors, neighbours } = await computeSampleVectors(runtime, counts, sideInformation, {
    sample,
    clusterCount,
    random,
  });
  const initialAssignments = await new KMeans(runtime, vectors, random, samplePinnedClusters).findClusters(
    clusterCount,
  );
  const termWeights = computeClusteringTermWeights(sampleCounts);
  const rows = applySublinearTf(sampleCounts, 1, termWeights);
  const bottleneck = new InformationBottleneck(
    runtime,
    neighbours ? blendWithNeighbours(rows, neighbours) : rows,
    clusterCount,
  );
  const refinedAssignments = await bottleneck.refineAssignments(initialAssignments, random, samplePinnedClusters);
  const assignments = new Int32Array(documentCount).fill(-1);
  sample.forEach((d, index) => (assignments[d] = refinedAssignments[index]));
  if (sample.length === documentCount) return assignments;
  if (!sideInformation.vectors || !neighbours) {
    const lexicalAssignments = await assignClusters(runtime, counts, { ...bottleneck.getProfiles(), termWeights });
    return assignments.map((cluster, d) => (cluster < 0 ? lexicalAssignments[d] : cluster));
  }
  const embeddings = sideInformation.vectors;
  const centroids = computeCentroids(embeddings, assignments, clusterCount);
  return assignments.map((cluster, d) =>
    cluster < 0 ? findNearestCentroid(centroids, getDocumentEmbedding(embeddings, documentCount, d)) : cluster,
  );
}

/** @param seedClusters per document, the cluster that seed words pin it to, or −1 */
export function clusterDocuments(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  sideInformation: SideInformation,
  clusterCount: number,
  seed: number,
  seedClusters?: Int32Array,
): Promise<Clustering> {
  const { examples, seedMatches = seedClusters } = sideInformation;
  const pinnedClusters = examples?.map((topic, d) => (topic < 0 ? (seedMatches?.[d] ?? -1) : topic)) ?? seedMatches;
  return runtime.arena.runInScope(async () => {
    const exampleTopics = new Set(examples);
    // If every topic has examples, classification alone determines the clusters.
    const unsupervised = range(clusterCount).every((topic) => exampleTopics.has(topic))
      ? undefined
      : await findClusters(runtime, counts, sideInformation, clusterCount, createRandom(seed), pinnedClusters);
    const classified = examples && (await classifyFromExamples(runtime, counts, sideInformation, examples));
    const clusters = new Int32Array(getDocumentCount(counts)).map((_, d) => {
      const usesClassifier = !unsupervised || exampleTopics.has(unsupervised[d]) || (examples?.[d] ?? -1) >= 0;
      return classified && usesClassifier ? classified[d] : (unsupervised?.[d] ?? 0);
    });
    const termWeights = computeClusteringTermWeights(counts);
    const bottleneck = new InformationBottleneck(runtime, applySublinearTf(counts, 1, termWeights), clusterCount);
    await bottleneck.setAssignments(clusters);
    return {
      ...bottleneck.getProfiles(),
      termWeights,
      clusters,
      usesSideInformation: !!(examples ?? getUsableEmbeddings(counts, sideInformation)),
    };
  });
}
