/**
 * Computes a low-dimensional embedding for any number of texts. At most `MAX_ENCODED_TEXTS` pass through the encoder,
 * and ridge regression predicts the embeddings of a larger corpus from those.
 */
import { EigenvalueDecomposition } from 'ml-matrix';
import { compareCodeUnits, findTopIndices, memoize, range } from '../common/collections';
import type { Progress } from '../common/progress';
import { computeFingerprint } from '../io/fingerprint';
import { computeTfIdf } from '../models/clustering/lsa';
import {
  allocateMatrix,
  computeGramMatrix,
  createSparseMultiplier,
  getMatrixRow,
  normalizeRowLengths,
  normalizeVector,
  selectWeightedRows,
  type WeightedMatrix,
} from '../models/clustering/matrices';
import {
  fitRidgeRegression,
  splitIntoPredictionBatches,
  type RidgeFeatures,
} from '../models/clustering/ridge-regression';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { DocumentTermMatrixBuilder } from '../stats/document-term-matrix';
import type { SentenceEncoder } from './sentence-encoder';
import { encodeWithCache } from './vector-cache';

const MAX_ENCODED_TEXTS = 3000;
const MAX_PROJECTION_DIMENSION = 128;
const RIDGE_PENALTY = 0.3;
/** Scale factor for storing the components of a unit vector as 16-bit integers. */
export const EMBEDDING_SCALE = 10_000;

/** The mean and the principal components of a corpus's encoder vectors, in decreasing order of variance. */
export interface PcaProjection {
  centre: Float32Array;
  /** components × the encoder's dimension. */
  directions: Float32Array;
}

export function getProjectionDimension({ centre, directions }: PcaProjection): number {
  return directions.length / centre.length;
}

/** Projects an encoder `vector` onto the principal components, and normalizes it to unit length. */
export function projectEmbedding(projection: PcaProjection, vector: Float32Array): Float32Array {
  const { centre, directions } = projection;
  return normalizeVector(
    new Float32Array(getProjectionDimension(projection)).map((_, direction) => {
      let total = 0;
      for (let i = 0, offset = direction * centre.length; i < centre.length; i++)
        total += (vector[i] - centre[i]) * directions[offset + i];
      return total;
    }),
  );
}

function fitPcaProjection(runtime: KernelRuntime, vectors: Float32Array[]): Promise<PcaProjection> {
  const dimension = vectors[0].length;
  const centre = new Float32Array(dimension).map(
    (_, i) => vectors.reduce((total, vector) => total + vector[i], 0) / vectors.length,
  );
  return runtime.arena.runInScope(async () => {
    const centred = allocateMatrix(runtime, vectors.length, dimension);
    vectors.forEach((vector, row) => getMatrixRow(centred, row).set(vector.map((value, i) => value - centre[i])));
    const gram = await computeGramMatrix(runtime, centred);
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
    const leadingComponents = findTopIndices(dimension, MAX_PROJECTION_DIMENSION, (column) => realEigenvalues[column]);
    return {
      centre,
      directions: Float32Array.from(leadingComponents.flatMap((column) => eigenvectorMatrix.getColumn(column))),
    };
  });
}

/** Returns the TF-IDF matrix of the texts' subword tokens, and the token id of each column. */
function computeTokenTfIdf(encoder: SentenceEncoder, texts: string[]): [WeightedMatrix, number[]] {
  const columnByToken = new Map<number, number>();
  const columnLists = texts.map((text) =>
    Uint32Array.from(encoder.tokenizeText(text), (tokenId) =>
      memoize(columnByToken, tokenId, () => columnByToken.size),
    ),
  );
  const builder = new DocumentTermMatrixBuilder(
    texts.length,
    columnByToken.size,
    columnLists.reduce((total, { length }) => total + length, 0),
  );
  for (const list of columnLists) {
    for (const column of list) builder.add(column, 1);
    builder.endDocument();
  }
  return [computeTfIdf(builder.build(), 1), [...columnByToken.keys()]];
}

/**
 * Predicts every text's embedding without a forward pass, from its tokens' TF-IDF weights and the weighted mean of
 * their input embeddings.
 *
 * @param projectedVectors the regression targets, one for each of `encodedIndices`
 */
function predictEmbeddings(
  runtime: KernelRuntime,
  encoder: SentenceEncoder,
  texts: string[],
  encodedIndices: number[],
  projectedVectors: Float32Array[],
  storeVector: (vector: Float32Array, textIndex: number) => void,
): Promise<void> {
  const [tfIdf, tokenIds] = computeTokenTfIdf(encoder, texts);
  const { arena } = runtime;
  return arena.runInScope(async () => {
    const tokenEmbeddings = allocateMatrix(runtime, tokenIds.length, encoder.dimension);
    tokenEmbeddings.values.set(encoder.getTokenEmbeddings(tokenIds));
    const createFeatures = async (rows: number[]): Promise<RidgeFeatures> => {
      const sparse = selectWeightedRows(tfIdf, rows);
      const dense = allocateMatrix(runtime, rows.length, encoder.dimension);
      await createSparseMultiplier(runtime, sparse)(tokenEmbeddings, dense);
      return { sparse, dense: normalizeRowLengths(dense) };
    };
    const targets = allocateMatrix(runtime, projectedVectors.length, projectedVectors[0].length);
    projectedVectors.forEach((vector, row) => getMatrixRow(targets, row).set(vector));
    const predict = await fitRidgeRegression(runtime, await createFeatures(encodedIndices), targets, RIDGE_PENALTY);
    for (const rows of splitIntoPredictionBatches(texts.length)) {
      await arena.runInScope(async () => {
        const predicted = normalizeRowLengths(await predict(await createFeatures(rows)));
        rows.forEach((textIndex, row) => storeVector(getMatrixRow(predicted, row), textIndex));
      });
    }
  });
}

/** The texts to encode are selected by fingerprint order, so most of them stay selected when the corpus grows. */
export async function embedTexts(
  runtime: KernelRuntime,
  encoder: SentenceEncoder,
  texts: string[],
  progress: Progress,
): Promise<PcaProjection & { vectors: Int16Array }> {
  const distinctTexts = [...new Set(texts)];
  const fingerprints = distinctTexts.map(computeFingerprint);
  const encodedIndices = range(distinctTexts.length)
    .sort((a, b) => compareCodeUnits(fingerprints[a], fingerprints[b]))
    .slice(0, MAX_ENCODED_TEXTS);
  const encoderVectors = await encodeWithCache(
    runtime,
    encoder,
    encodedIndices.map((textIndex) => distinctTexts[textIndex]),
    progress,
  );
  progress('starting', 0);
  const projection = await fitPcaProjection(runtime, encoderVectors);
  const projectedVectors = encoderVectors.map((vector) => projectEmbedding(projection, vector));
  const dimension = getProjectionDimension(projection);
  const distinctVectors = new Int16Array(distinctTexts.length * dimension);
  const storeVector = (vector: Float32Array, textIndex: number): void =>
    distinctVectors.set(
      vector.map((value) => Math.round(EMBEDDING_SCALE * value)),
      textIndex * dimension,
    );
  if (encodedIndices.length < distinctTexts.length)
    await predictEmbeddings(runtime, encoder, distinctTexts, encodedIndices, projectedVectors, storeVector);
  else projectedVectors.forEach((vector, row) => storeVector(vector, encodedIndices[row]));
  const offsetByText = new Map(distinctTexts.map((text, index) => [text, index * dimension]));
  const vectors = new Int16Array(texts.length * dimension);
  texts.forEach((text, row) => {
    const offset = offsetByText.get(text) ?? 0;
    vectors.set(distinctVectors.subarray(offset, offset + dimension), row * dimension);
  });
  return { ...projection, vectors };
}
