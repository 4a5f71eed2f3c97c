import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { range, sum } from '../../common/collections';
import type { KernelRuntime, KernelStruct } from '../../parallel/kernel-runtime';
import { copyRows, getPaddedStride, partitionRowsIntoTasks } from '../../parallel/row-layout';
import { getDocumentCount, getMaxRowLength, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { ClusterPriorWeights } from '../model-family';

/** The task partition fixes the order of floating-point sums, so it must not depend on the thread count. */
const MAX_TASK_COUNT = 64;
const MIN_TASK_COST = 800;
/** Lower bound on φ: every term is possible in every topic, and no product with a topic proportion is subnormal. */
export const MIN_TERM_PROBABILITY = 1e-12;
const CHUNK_SIZE = 64;

/** Encodes the cluster prior as tokens of one pseudo-term per topic. The pseudo-terms follow the real terms. */
function appendClusterPriorTerms(
  { offsets, terms, counts, termCount }: DocumentTermMatrix,
  topicCount: number,
  { clusters, weights }: ClusterPriorWeights,
): DocumentTermMatrix {
  const [extendedTerms, extendedCounts] = range(2).map(() => new Uint32Array(terms.length + clusters.length));
  clusters.forEach((cluster, d) => {
    extendedTerms.set(terms.subarray(offsets[d], offsets[d + 1]), offsets[d] + d);
    extendedCounts.set(counts.subarray(offsets[d], offsets[d + 1]), offsets[d] + d);
    extendedTerms[offsets[d + 1] + d] = termCount + cluster;
    extendedCounts[offsets[d + 1] + d] = Math.ceil(weights[d]);
  });
  return {
    termCount: termCount + topicCount,
    offsets: offsets.map((start, d) => start + d),
    terms: extendedTerms,
    counts: extendedCounts,
  };
}

/** Every document's approximate posterior under the current φ, Σ and μ, in the runtime's arena. */
export class DocumentPosteriors {
  readonly kernelArguments: KernelStruct<'PosteriorArguments'>;
  readonly stride: number;
  private readonly passArguments: KernelStruct<'DocumentPassArguments'>;
  private readonly taskCount: number;
  private halfLogDeterminant = 0;

  /** @param counts has one column for each row of φ */
  constructor(
    private readonly runtime: KernelRuntime,
    private readonly counts: DocumentTermMatrix,
    readonly topicCount: number,
    readonly clusterPriorWeights?: ClusterPriorWeights,
  ) {
    const { arena } = runtime;
    const documents = clusterPriorWeights ? appendClusterPriorTerms(counts, topicCount, clusterPriorWeights) : counts;
    const stride = getPaddedStride(topicCount);
    this.stride = stride;
    const allocateFloat32 = (length: number): Float32Array => arena.allocate(Float32Array, length);
    const allocateFloat64 = (length: number): Float64Array => arena.allocate(Float64Array, length);
    const workspaces = range(runtime.threadCount).map(() =>
      runtime.createStruct('PosteriorWorkspace', {
        trialMode: allocateFloat32(stride),
        residual: allocateFloat32(stride),
        priorGradient: allocateFloat32(stride),
        step: allocateFloat32(stride),
        cgResidual: allocateFloat32(stride),
        direction: allocateFloat32(stride),
        product: allocateFloat32(stride),
        preconditioner: allocateFloat32(stride),
        etaMask: allocateFloat32(stride).fill(1, 0, topicCount - 1),
        termWeights: allocateFloat32(getMaxRowLength(documents) + 4),
        expectedCounts: allocateFloat32(stride),
        likelihoods: allocateFloat32(getMaxRowLength(documents) + 4),
        rows: allocateFloat32(CHUNK_SIZE * stride),
        chunkSize: CHUNK_SIZE,
        gram: allocateFloat32(stride * stride),
        hessian: allocateFloat64((stride + 3) * stride),
        inverseFactor: allocateFloat32(stride * stride),
      }),
    );
    const taskOffsets = partitionRowsIntoTasks(counts.offsets, topicCount + 20, MAX_TASK_COUNT, MIN_TASK_COST);
    this.taskCount = taskOffsets.length - 1;
    const topicTermRows = allocateFloat32(documents.termCount * stride);
    if (clusterPriorWeights) {
      for (const k of range(topicCount)) {
        const pseudoTermRow = range(topicCount).map((topic) => (topic === k ? 1 : MIN_TERM_PROBABILITY));
        topicTermRows.set(pseudoTermRow, (counts.termCount + k) * stride);
      }
    }
    this.kernelArguments = runtime.createStruct('PosteriorArguments', {
      topicCount,
      stride,
      documents: runtime.createCsrMatrix(documents),
      topicTerms: topicTermRows.subarray(0, counts.termCount * stride),
      precision: allocateFloat32(stride * stride),
      precisionSum: 0,
      rowIndices: arena.allocateCopy(Int32Array, range(topicCount)),
      priorMeans: allocateFloat32(getDocumentCount(counts) * stride),
      modes: allocateFloat32(getDocumentCount(counts) * stride),
      mixtures: allocateFloat32(getDocumentCount(counts) * stride),
      tolerance: 0,
      taskOffsets: arena.allocateCopy(Uint32Array, taskOffsets),
      workspaces: arena.allocateCopy(
        Uint32Array,
        workspaces.map(({ byteOffset }) => byteOffset),
      ),
    });
    this.passArguments = runtime.createStruct('DocumentPassArguments', {
      posteriors: this.kernelArguments,
      samplingInterval: 1,
      samplingEnd: 0,
      bounds: allocateFloat64(this.taskCount),
      halfLogDeterminants: allocateFloat64(this.taskCount),
      covarianceSums: allocateFloat32(this.taskCount * stride * stride),
    });
  }

  /** @param topicTerms φ, rows × topics */
  setTopicTerms(topicTerms: Float32Array): void {
    copyRows(topicTerms, this.topicCount, this.kernelArguments.fields.topicTerms, this.stride);
  }

  /** @param sigma Σ, row-major */
  setCovariance(sigma: Float64Array): void {
    const size = this.topicCount - 1;
    const cholesky = new CholeskyDecomposition(Matrix.from1DArray(size, size, sigma));
    const precision = cholesky.solve(Matrix.eye(size));
    for (let i = 0; i < size; i++) this.kernelArguments.fields.precision.set(precision.getRow(i), i * this.stride);
    this.kernelArguments.setFields({ precisionSum: precision.sum() });
    this.halfLogDeterminant = sum(cholesky.lowerTriangularMatrix.diag().map(Math.log));
  }

  /** θ, documents × topics. */
  getMixtures(): Float32Array {
    return copyRows(
      this.kernelArguments.fields.mixtures,
      this.stride,
      new Float32Array(getDocumentCount(this.counts) * this.topicCount),
      this.topicCount,
    );
  }

  /**
   * Moves every η to its mode, and returns the bound.
   *
   * @param samplingInterval ν is estimated from one document in this many. 0 skips ν, and invalidates the bound.
   */
  async runEStep(tolerance: number, samplingInterval = 1): Promise<number> {
    this.kernelArguments.setFields({ tolerance });
    this.passArguments.setFields({
      samplingInterval,
      samplingEnd: samplingInterval && samplingInterval * Math.floor(getDocumentCount(this.counts) / samplingInterval),
    });
    await this.runtime.callKernel('inferDocuments', this.passArguments, this.taskCount);
    const { bounds, halfLogDeterminants } = this.passArguments.fields;
    return (
      sum(bounds) +
      this.getSamplingWeight() * sum(halfLogDeterminants) -
      getDocumentCount(this.counts) * this.halfLogDeterminant
    );
  }

  /** The contribution of the cluster prior's pseudo-terms to the bound. */
  computeClusterPriorBound(): number {
    const { clusters = [], weights = [] } = this.clusterPriorWeights ?? {};
    const { mixtures } = this.kernelArguments.fields;
    return sum(
      Array.from(clusters, (cluster, d) => Math.ceil(weights[d]) * Math.log(mixtures[d * this.stride + cluster])),
    );
  }

  /** Σ_d ν_d from the last `runEStep`, row-major. */
  getCovarianceSum(): Float64Array {
    const weight = this.getSamplingWeight();
    return this.sumTaskMatrices().map((total) => weight * total);
  }

  /** Σ_d (ν_d + (η_d − μ_d)(η_d − μ_d)ᵀ). Overwrites the buffer that `getCovarianceSum` reads. */
  async computeScatterMatrix(): Promise<Float64Array> {
    const covariances = this.getCovarianceSum();
    await this.runtime.callKernel('sumResidualProducts', this.passArguments, this.taskCount);
    return this.sumTaskMatrices().map((total, offset) => total + covariances[offset]);
  }

  /** The number of documents that each sampled document represents. */
  private getSamplingWeight(): number {
    const { samplingInterval, samplingEnd } = this.passArguments.fields;
    return samplingEnd && (getDocumentCount(this.counts) * samplingInterval) / samplingEnd;
  }

  private sumTaskMatrices(): Float64Array {
    const { covarianceSums } = this.passArguments.fields;
    const { stride } = this;
    const size = this.topicCount - 1;
    const covarianceSum = new Float64Array(size * size);
    for (let task = 0; task < this.taskCount; task++) {
      for (let i = 0; i < size; i++) {
        for (let j = 0; j <= i; j++) {
          covarianceSum[i * size + j] += covarianceSums[(task * stride + i) * stride + j];
          covarianceSum[j * size + i] = covarianceSum[i * size + j];
        }
      }
    }
    return covarianceSum;
  }
}
