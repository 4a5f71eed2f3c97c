/**
 * Spherical k-means (Dhillon and Modha 2001). Centroids are added by greedy k-means++ (Arthur and Vassilvitskii 2007)
 * and removed by Ward merges. Alternating the two escapes local optima that restarts do not (Fritzke 2020).
 */
import { argmax, range, sum } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import type { Random } from '../../stats/random';
import {
  allocateMatrix,
  getMatrixRow,
  multiplyMatrices,
  normalizeVector,
  setColumn,
  type DenseMatrix,
} from './matrices';

const MAX_ITERATIONS = 25;
/** Lloyd iterations after adding extra centroids, whose positions need only be approximate. */
const EXPANSION_ITERATIONS = 4;
/** Lloyd's algorithm stops when at most this fraction of the rows change cluster. */
const CONVERGED_MOVE_FRACTION = 0.003;
const CANDIDATE_COUNT = 8;
/** The extra centroids of each add-and-merge cycle, as a fraction of the requested cluster count. */
const EXTRA_CENTROID_FRACTIONS = [1, 0.5, 0.25];

/** Draws a row index with probability proportional to its weight. */
function drawWeightedRow(weights: Float32Array, total: number, random: Random): number {
  let row = 0;
  let remaining = random() * total - weights[0];
  while (remaining > 0 && row < weights.length - 1) {
    row++;
    remaining -= weights[row];
  }
  return row;
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

const computeNorm = (vector: Float64Array): number => Math.sqrt(dot(vector, vector) + 1e-12);

export class KMeans {
  /** Per row, its cluster. */
  assignments: Int32Array;
  /** The sum of each cluster's rows. */
  private clusterSums: Float64Array[] = [];
  /** Per row, the cosine distance to its centroid. */
  private readonly distances: Float32Array;
  private readonly pinnedClusterCount: number;

  /**
   * @param vectors rows of unit length
   * @param pinnedClusters per row, the cluster that it must stay in, or −1. Pinned clusters have the lowest indices.
   */
  constructor(
    private readonly runtime: KernelRuntime,
    private readonly vectors: DenseMatrix,
    private readonly random: Random,
    private readonly pinnedClusters: Int32Array = new Int32Array(vectors.rowCount).fill(-1),
  ) {
    this.assignments = pinnedClusters.slice();
    this.distances = new Float32Array(vectors.rowCount).fill(2);
    this.pinnedClusterCount = 1 + pinnedClusters.reduce((a, b) => Math.max(a, b));
    this.computeClusterSums(this.pinnedClusterCount);
  }

  /** The sum of the rows' cosines with their centroids. */
  computeObjective(): number {
    return sum(this.clusterSums.map(computeNorm));
  }

  getCentroids(): Float32Array[] {
    return this.clusterSums.map((clusterSum) => normalizeVector(Float32Array.from(clusterSum)));
  }

  /** Finds `clusterCount` clusters, starting from the current ones, and returns the best assignments. */
  async findClusters(clusterCount: number): Promise<Int32Array> {
    if (this.pinnedClusterCount > 0) await this.runLloydIterations(1);
    let best = { objective: -Infinity, assignments: this.assignments };
    for (const extraFraction of EXTRA_CENTROID_FRACTIONS) {
      const extraCount = Math.max(Math.ceil(extraFraction * clusterCount), 3);
      await this.addCentroids(Math.min(clusterCount + extraCount, this.vectors.rowCount));
      await this.runLloydIterations(EXPANSION_ITERATIONS);
      this.mergeClusters(clusterCount);
      await this.runLloydIterations();
      const objective = this.computeObjective();
      if (objective > best.objective) best = { objective, assignments: this.assignments.slice() };
    }
    return best.assignments;
  }

  /** Adds centroids up to `clusterCount`. Each is the best of `CANDIDATE_COUNT` rows, drawn weighted by distance. */
  addCentroids(clusterCount: number): Promise<void> {
    const { runtime, vectors, distances, assignments, pinnedClusters } = this;
    return runtime.arena.runInScope(async () => {
      const candidates = allocateMatrix(runtime, vectors.stride, CANDIDATE_COUNT);
      const cosines = allocateMatrix(runtime, vectors.rowCount, CANDIDATE_COUNT);
      const { values } = cosines;
      for (let cluster = this.clusterSums.length; cluster < clusterCount; cluster++) {
        const total = sum(distances);
        for (let i = 0; i < CANDIDATE_COUNT; i++)
          setColumn(candidates, i, getMatrixRow(vectors, drawWeightedRow(distances, total, this.random)));
        await multiplyMatrices(runtime, vectors, candidates, cosines);
        const gains = new Float64Array(CANDIDATE_COUNT);
        for (let row = 0, offset = 0; row < vectors.rowCount; row++) {
          const currentCosine = 1 - distances[row];
          for (let i = 0; i < CANDIDATE_COUNT; i++, offset++)
            if (values[offset] > currentCosine) gains[i] += values[offset] - currentCosine;
        }
        const best = argmax(gains);
        for (let row = 0; row < vectors.rowCount; row++) {
          const distance = Math.max(1 - values[row * CANDIDATE_COUNT + best], 0);
          if (distance >= distances[row] || pinnedClusters[row] >= 0) continue;
          distances[row] = distance;
          assignments[row] = cluster;
        }
      }
      this.computeClusterSums(Math.max(clusterCount, this.clusterSums.length));
    });
  }

  /** Merges the pair of clusters with the smallest loss in the objective, until `clusterCount` remain. */
  mergeClusters(clusterCount: number): void {
    const { clusterSums, pinnedClusterCount } = this;
    const norms = clusterSums.map(computeNorm);
    const dotProducts = clusterSums.map((a) => Float64Array.from(clusterSums, (b) => dot(a, b)));
    const activeClusters = range(clusterSums.length);
    const mergedInto = range(clusterSums.length);
    while (activeClusters.length > clusterCount) {
      let minLoss = Infinity;
      let targetCluster = 0;
      let sourceCluster = 0;
      for (let j = Math.max(pinnedClusterCount, 1); j < activeClusters.length; j++) {
        const b = activeClusters[j];
        const norm = norms[b];
        const products = dotProducts[b];
        for (let i = 0; i < j; i++) {
          const otherNorm = norms[activeClusters[i]];
          const loss =
            otherNorm + norm - Math.sqrt(otherNorm * otherNorm + norm * norm + 2 * products[activeClusters[i]]);
          if (loss < minLoss) {
            minLoss = loss;
            targetCluster = activeClusters[i];
            sourceCluster = b;
          }
        }
      }
      norms[targetCluster] += norms[sourceCluster] - minLoss;
      activeClusters.splice(activeClusters.indexOf(sourceCluster), 1);
      for (const other of activeClusters) {
        dotProducts[targetCluster][other] += dotProducts[sourceCluster][other];
        dotProducts[other][targetCluster] = dotProducts[targetCluster][other];
      }
      for (let k = 0; k < mergedInto.length; k++) if (mergedInto[k] === sourceCluster) mergedInto[k] = targetCluster;
    }
    const newIndices = mergedInto.map((cluster) => activeClusters.indexOf(cluster));
    this.assignments = this.assignments.map((cluster) => newIndices[cluster]);
    this.computeClusterSums(activeClusters.length);
  }

  /** Lloyd's algorithm: each iteration assigns every unpinned row to its nearest centroid. */
  runLloydIterations(maxIterations = MAX_ITERATIONS): Promise<void> {
    const { runtime, vectors, clusterSums, assignments, distances, pinnedClusters } = this;
    return runtime.arena.runInScope(async () => {
      const centroids = allocateMatrix(runtime, vectors.stride, clusterSums.length);
      const cosines = allocateMatrix(runtime, vectors.rowCount, clusterSums.length);
      const { values, stride } = cosines;
      const { rowCount } = vectors;
      const clusterCount = clusterSums.length;
      for (
        let iteration = 0, movedCount = rowCount;
        iteration < maxIterations && movedCount > CONVERGED_MOVE_FRACTION * rowCount;
        iteration++
      ) {
        clusterSums.forEach((clusterSum, cluster) =>
          setColumn(centroids, cluster, clusterSum, 1 / computeNorm(clusterSum)),
        );
        await multiplyMatrices(runtime, vectors, centroids, cosines);
        movedCount = 0;
        for (let row = 0, offset = 0; row < rowCount; row++, offset += stride) {
          let best = Math.max(assignments[row], 0);
          let maxCosine = values[offset + best];
          for (let k = pinnedClusters[row] < 0 ? 0 : clusterCount; k < clusterCount; k++) {
            if (values[offset + k] <= maxCosine) continue;
            best = k;
            maxCosine = values[offset + k];
          }
          distances[row] = Math.max(1 - maxCosine, 0);
          if (best === assignments[row]) continue;
          this.addRow(row, -1);
          assignments[row] = best;
          this.addRow(row, 1);
          movedCount++;
        }
      }
    });
  }

  private computeClusterSums(clusterCount: number): void {
    this.clusterSums = range(clusterCount).map(() => new Float64Array(this.vectors.stride));
    for (let row = 0; row < this.vectors.rowCount; row++) this.addRow(row, 1);
  }

  private addRow(row: number, sign: number): void {
    if (this.assignments[row] < 0) return;
    const { values, stride } = this.vectors;
    const clusterSum = this.clusterSums[this.assignments[row]];
    for (let i = 0; i < stride; i++) clusterSum[i] += sign * values[row * stride + i];
  }
}
