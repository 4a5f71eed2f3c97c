/** Approximate nearest neighbours by an inverted index of k-means cells, and averaging over neighbours. */
import { range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { DocumentTermMatrixBuilder } from '../../stats/document-term-matrix';
import type { Random } from '../../stats/random';
import { KMeans } from './k-means';
import {
  allocateMatrix,
  getMatrixRow,
  multiplyMatrices,
  normalizeRowLengths,
  setColumn,
  type DenseMatrix,
  type WeightedMatrix,
} from './matrices';

const MAX_NEIGHBOUR_COUNT = 15;
/** A row is a candidate in this many of its nearest cells, and is queried only against the nearest one. */
const CELLS_PER_ROW = 5;
const MEAN_ROWS_PER_CELL = 300;
const QUERY_BLOCK_SIZE = 1024;
/** Weights are summed as integer multiples of this, because `DocumentTermMatrixBuilder` accepts only integers. */
const WEIGHT_QUANTUM = 1e-6;

/** Returns the indices, relative to `offset`, of the largest values. Uses insertion, since few pass the threshold. */
function findLargestIndices(values: Float32Array, offset: number, length: number, resultCount: number): number[] {
  const best: number[] = [];
  let threshold = -Infinity;
  for (let i = 0; i < length; i++) {
    const value = values[offset + i];
    if (value <= threshold) continue;
    let rank = Math.min(best.length, resultCount - 1);
    for (; rank > 0 && values[offset + best[rank - 1]] < value; rank--) best[rank] = best[rank - 1];
    best[rank] = i;
    if (best.length === resultCount) threshold = values[offset + best[resultCount - 1]];
  }
  return best;
}

/** Calls `onResult` for each of `rows`, with the indices of its `neighbourCount` nearest `targets`. */
function searchTargets(
  runtime: KernelRuntime,
  vectors: DenseMatrix,
  rows: number[],
  targets: ArrayLike<number>[],
  neighbourCount: number,
  onResult: (row: number, nearest: number[]) => void,
): Promise<void> {
  return runtime.arena.runInScope(async () => {
    const columns = allocateMatrix(runtime, vectors.stride, targets.length);
    targets.forEach((target, column) => setColumn(columns, column, target));
    const blockSize = Math.min(QUERY_BLOCK_SIZE, rows.length);
    const block = allocateMatrix(runtime, blockSize, vectors.stride);
    const cosines = allocateMatrix(runtime, blockSize, targets.length);
    for (let first = 0; first < rows.length; first += QUERY_BLOCK_SIZE) {
      const blockRows = rows.slice(first, first + QUERY_BLOCK_SIZE);
      blockRows.forEach((row, index) => getMatrixRow(block, index).set(getMatrixRow(vectors, row)));
      await multiplyMatrices(runtime, block, columns, cosines);
      blockRows.forEach((row, index) =>
        onResult(row, findLargestIndices(cosines.values, index * cosines.stride, targets.length, neighbourCount)),
      );
    }
  });
}

/**
 * Returns each row's nearest rows by cosine similarity, starting with the row itself.
 *
 * @param clusterCount limits the neighbour count, so that an average cluster contains several neighbourhoods
 */
export async function findNearestNeighbours(
  runtime: KernelRuntime,
  vectors: DenseMatrix,
  clusterCount: number,
  random: Random,
): Promise<number[][]> {
  const neighbourCount = Math.min(MAX_NEIGHBOUR_COUNT, Math.ceil(vectors.rowCount / clusterCount / 3));
  const kMeans = new KMeans(runtime, vectors, random);
  await kMeans.addCentroids(Math.ceil(vectors.rowCount / MEAN_ROWS_PER_CELL));
  await kMeans.runLloydIterations(3);
  const centroids = kMeans.getCentroids();
  const cells = centroids.map(() => ({ queries: [] as number[], candidates: [] as number[] }));
  await searchTargets(runtime, vectors, range(vectors.rowCount), centroids, CELLS_PER_ROW, (row, nearest) => {
    cells[nearest[0]].queries.push(row);
    for (const cell of nearest) cells[cell].candidates.push(row);
  });
  const neighbours = new Array<number[]>(vectors.rowCount);
  for (const { queries, candidates } of cells) {
    if (queries.length === 0) continue;
    const targets = candidates.map((row) => getMatrixRow(vectors, row));
    await searchTargets(runtime, vectors, queries, targets, neighbourCount, (row, nearest) => {
      neighbours[row] = nearest.map((index) => candidates[index]);
    });
  }
  return neighbours;
}

/** Replaces each row with the normalized sum of its neighbours, in place. */
export function smoothVectors(vectors: DenseMatrix, neighbours: number[][]): void {
  const { values, stride } = vectors;
  const previousValues = values.slice();
  values.fill(0);
  neighbours.forEach((rowNeighbours, row) => {
    for (const neighbour of rowNeighbours)
      for (let i = 0; i < stride; i++) values[row * stride + i] += previousValues[neighbour * stride + i];
  });
  normalizeRowLengths(vectors);
}

/** Returns a matrix in which each row is the average of the original row and the mean of its neighbours. */
export function blendWithNeighbours(rows: WeightedMatrix, neighbours: number[][]): WeightedMatrix {
  const { offsets, terms, weights } = rows;
  const entryCount = neighbours.reduce(
    (total, rowNeighbours, row) =>
      rowNeighbours.concat(row).reduce((subtotal, d) => subtotal + offsets[d + 1] - offsets[d], total),
    0,
  );
  const builder = new DocumentTermMatrixBuilder(neighbours.length, rows.termCount, entryCount);
  const addRow = (d: number, scale: number): void => {
    for (let i = offsets[d]; i < offsets[d + 1]; i++)
      builder.add(terms[i], Math.ceil((scale * weights[i]) / WEIGHT_QUANTUM));
  };
  neighbours.forEach((rowNeighbours, row) => {
    addRow(row, 0.5);
    for (const neighbour of rowNeighbours) addRow(neighbour, 0.5 / rowNeighbours.length);
    builder.endDocument();
  });
  const summed = builder.build();
  return { ...summed, weights: Float32Array.from(summed.counts, (quanta) => quanta * WEIGHT_QUANTUM) };
}
