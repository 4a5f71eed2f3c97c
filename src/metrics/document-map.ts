/**
 * A two-dimensional layout of documents by UMAP's gradient descent (McInnes, Healy and Melville 2018) with a = b = 1.
 * It uses lexical vectors or embeddings, and nothing of the fitted topics, which would separate any texts into groups.
 */
import { setImmediate } from 'node:timers/promises';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { computeLexicalVectors, getUsableEmbeddings } from '../models/clustering/cluster-documents';
import {
  allocateMatrix,
  computeGramMatrix,
  getMatrixRow,
  normalizeRowLengths,
  type DenseMatrix,
} from '../models/clustering/matrices';
import { findNearestNeighbours } from '../models/clustering/nearest-neighbours';
import { getDocumentEmbedding, type SideInformation } from '../models/clustering/side-information';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { getDocumentCount, selectDocuments, type DocumentTermMatrix } from '../stats/document-term-matrix';
import { createRandom, type Random } from '../stats/random';

/** Limits the number of neighbours in a small corpus, as if it had this many clusters. */
const ASSUMED_CLUSTER_COUNT = 4;
const EMBEDDING_DIMENSION = 48;
const NEGATIVE_SAMPLE_COUNT = 4;
const MAX_GRADIENT = 4;
/** The standard deviation of the initial positions along the first principal component. */
const INITIAL_STANDARD_DEVIATION = 6;
const INITIAL_JITTER = 0.5;
/** Attracts each point to its initial position, so that a cluster of identical answers does not drift away. */
const INITIAL_POSITION_WEIGHT = 0.01;

/** Returns the unit-length embeddings of `rows` if they are usable, and otherwise their lexical vectors. */
async function computeTextVectors(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  sideInformation: SideInformation,
  rows: number[],
  random: Random,
): Promise<DenseMatrix> {
  const embeddings = getUsableEmbeddings(counts, sideInformation);
  if (!embeddings) return computeLexicalVectors(runtime, selectDocuments(counts, rows), 1, random);
  const vectors = allocateMatrix(runtime, rows.length, EMBEDDING_DIMENSION);
  rows.forEach((row, i) =>
    getMatrixRow(vectors, i).set(getDocumentEmbedding(embeddings, getDocumentCount(counts), row, EMBEDDING_DIMENSION)),
  );
  return normalizeRowLengths(vectors);
}

/** Projects `vectors` on their first two principal components, with jitter that separates identical texts. */
async function computeInitialPositions(
  runtime: KernelRuntime,
  vectors: DenseMatrix,
  random: Random,
): Promise<Float32Array> {
  const { rowCount, stride, values } = vectors;
  const centroid = new Float64Array(stride);
  for (let offset = 0; offset < rowCount * stride; offset++) centroid[offset % stride] += values[offset] / rowCount;
  const centroidColumn = Matrix.columnVector([...centroid]);
  const covariance = (await computeGramMatrix(runtime, vectors))
    .div(rowCount)
    .sub(centroidColumn.mmul(centroidColumn.transpose()));
  // The eigenvalues of a symmetric matrix are in ascending order.
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance, { assumeSymmetric: true });
  const scale = INITIAL_STANDARD_DEVIATION / Math.sqrt(Math.max(realEigenvalues[stride - 1], 1e-6));
  const components = [1, 2].map((rank) => eigenvectorMatrix.getColumn(stride - rank));
  return new Float32Array(2 * rowCount).map((_, index) => {
    const component = components[index % 2];
    let coordinate = 0;
    for (let j = 0; j < stride; j++) coordinate += component[j] * (values[(index >> 1) * stride + j] - centroid[j]);
    return scale * coordinate + INITIAL_JITTER * (random() - 0.5);
  });
}

function clipGradient(gradient: number): number {
  if (gradient > MAX_GRADIENT) return MAX_GRADIENT;
  return gradient < -MAX_GRADIENT ? -MAX_GRADIENT : gradient;
}

/** A neighbour of rank r is sampled once in ⌊r / 4⌋ + 1 epochs, which approximates its edge weight in UMAP's graph. */
function runEpoch(
  positions: Float32Array,
  neighbours: number[][],
  learningRate: number,
  epoch: number,
  random: Random,
): void {
  const pointCount = neighbours.length;
  for (let i = 0; i < pointCount; i++) {
    let x = positions[2 * i];
    let y = positions[2 * i + 1];
    for (let rank = 0; rank < neighbours[i].length; rank++) {
      const j = neighbours[i][rank];
      if (j === i || (epoch + i + rank) % ((rank >> 2) + 1) !== 0) continue;
      let dx = x - positions[2 * j];
      let dy = y - positions[2 * j + 1];
      let repulsionX = 0;
      let repulsionY = 0;
      const attraction = (2 * learningRate) / (1 + dx * dx + dy * dy);
      x -= 0.5 * attraction * dx;
      y -= 0.5 * attraction * dy;
      positions[2 * j] += 0.5 * attraction * dx;
      positions[2 * j + 1] += 0.5 * attraction * dy;
      for (let n = 0; n < NEGATIVE_SAMPLE_COUNT; n++) {
        const other = Math.floor(random() * pointCount);
        dx = x - positions[2 * other];
        dy = y - positions[2 * other + 1];
        const squaredDistance = dx * dx + dy * dy;
        const repulsion = other === i ? 0 : 2 / ((0.001 + squaredDistance) * (1 + squaredDistance));
        repulsionX += clipGradient(repulsion * dx);
        repulsionY += clipGradient(repulsion * dy);
      }
      x += learningRate * repulsionX;
      y += learningRate * repulsionY;
    }
    positions[2 * i] = x;
    positions[2 * i + 1] = y;
  }
}

/** Returns interleaved x and y coordinates for `rows`. The result does not depend on the number of threads. */
export async function computeDocumentMap(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  sideInformation: SideInformation,
  rows: number[],
  seed: number,
): Promise<Float32Array> {
  const random = createRandom(seed);
  const { neighbours, initialPositions } = await runtime.arena.runInScope(async () => {
    const vectors = await computeTextVectors(runtime, counts, sideInformation, rows, random);
    return {
      initialPositions: await computeInitialPositions(runtime, vectors, random),
      neighbours: await findNearestNeighbours(runtime, vectors, ASSUMED_CLUSTER_COUNT, random),
    };
  });
  const positions = initialPositions.slice();
  const epochCount = Math.round(Math.min(Math.max(15_000 / Math.sqrt(rows.length), 50), 250));
  for (let epoch = 0; epoch < epochCount; epoch++) {
    const learningRate = 0.6 * (1 - epoch / epochCount);
    runEpoch(positions, neighbours, learningRate, epoch, random);
    for (let i = 0; i < positions.length; i++)
      positions[i] += learningRate * INITIAL_POSITION_WEIGHT * (initialPositions[i] - positions[i]);
    // Yields to the event loop, so that the worker can serve other requests between epochs.
    await setImmediate();
  }
  return positions;
}
