/** The sequential information bottleneck: refines clusters by their terms, and assigns new documents to them. */
import { range } from '../../common/collections';
import type { KernelRuntime, KernelStruct } from '../../parallel/kernel-runtime';
import { copyRows, getPaddedStride, partitionRowsIntoTasks } from '../../parallel/row-layout';
import {
  computeDocumentFrequencies,
  getDocumentCount,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { shuffle, type Random } from '../../stats/random';
import { selectUsedRows } from '../select-used-rows';
import { applySublinearTf, type WeightedMatrix } from './matrices';

/** The summary of a clustering that is needed to assign a new document. */
export interface ClusterProfiles {
  /** terms × clusters: the sum of each cluster's document rows, each of which sums to one. */
  profiles: Float32Array;
  clusterSizes: Float32Array;
}

/** Per term, its weight in cluster assignment. A term with a low document frequency is weak evidence. */
export function computeClusteringTermWeights(counts: DocumentTermMatrix): Float32Array {
  return Float32Array.from(computeDocumentFrequencies(counts), (documentFrequency) =>
    Math.sqrt(Math.log(2 + documentFrequency)),
  );
}

const MAX_PASSES = 15;
/** Refinement stops when at most this fraction of the documents change cluster in a pass. */
const CONVERGED_MOVE_FRACTION = 0.004;
const MAX_TASK_COUNT = 64;
/** In matrix entries. */
const MIN_TASK_COST = 5000;

/** Documents and cluster profiles in the runtime's arena. */
export class InformationBottleneck {
  private readonly kernelArguments: KernelStruct<'BottleneckArguments'>;
  private readonly documentCount: number;

  /** @param rows one per document, each summing to one */
  constructor(
    private readonly runtime: KernelRuntime,
    private readonly rows: WeightedMatrix,
    private readonly clusterCount: number,
  ) {
    const { arena, threadCount } = runtime;
    const stride = getPaddedStride(clusterCount);
    this.documentCount = getDocumentCount(rows);
    this.kernelArguments = runtime.createStruct('BottleneckArguments', {
      clusterCount,
      stride,
      pattern: runtime.createCsrMatrix(rows),
      weights: arena.allocateCopy(Float32Array, rows.weights),
      profiles: arena.allocate(Float32Array, rows.termCount * stride),
      clusterSizes: arena.allocate(Float32Array, stride),
      assignments: arena.allocate(Int32Array, this.documentCount),
      scores: arena.allocate(Float32Array, this.documentCount),
      documentOrder: arena.allocateCopy(Int32Array, range(this.documentCount)),
      taskOffsets: arena.allocate(Uint32Array, MAX_TASK_COUNT + 2),
      scratch: arena.allocate(Float32Array, threadCount * (stride + 16)),
      threadStride: stride + 16,
    });
  }

  /** @param pinnedClusters per document, the cluster that it must stay in, or −1 */
  async refineAssignments(
    initialAssignments: Int32Array,
    random: Random,
    pinnedClusters?: Int32Array,
    maxPasses = MAX_PASSES,
  ): Promise<Int32Array> {
    const { assignments } = this.kernelArguments.fields;
    await this.setAssignments(initialAssignments);
    const unpinnedDocuments = range(this.documentCount).filter(
      (document) => !pinnedClusters || pinnedClusters[document] < 0,
    );
    for (
      let pass = 0, movedCount = Infinity;
      pass < maxPasses && movedCount > CONVERGED_MOVE_FRACTION * unpinnedDocuments.length;
      pass++
    ) {
      const previousAssignments = assignments.slice();
      await this.runKernel('reassignDocuments', shuffle(unpinnedDocuments, random));
      movedCount = unpinnedDocuments.filter(
        (document) => assignments[document] !== previousAssignments[document],
      ).length;
    }
    return Int32Array.from(assignments);
  }

  async setAssignments(assignments: Int32Array): Promise<void> {
    const { fields } = this.kernelArguments;
    fields.assignments.set(assignments);
    for (const sums of [fields.profiles, fields.clusterSizes]) sums.fill(0);
    await this.runKernel('accumulateProfiles', range(this.documentCount));
  }

  getProfiles(): ClusterProfiles {
    const { profiles, clusterSizes, stride } = this.kernelArguments.fields;
    const unpaddedProfiles = new Float32Array(this.rows.termCount * this.clusterCount);
    return {
      profiles: copyRows(profiles, stride, unpaddedProfiles, this.clusterCount),
      clusterSizes: clusterSizes.slice(0, this.clusterCount),
    };
  }

  /** Returns, per document, the best of the clusters that `profiles` describes. */
  async assignDocuments({ profiles, clusterSizes }: ClusterProfiles): Promise<Int32Array> {
    const { fields } = this.kernelArguments;
    copyRows(profiles, this.clusterCount, fields.profiles, fields.stride);
    fields.clusterSizes.set(clusterSizes);
    await this.runKernel(
      'assignDocuments',
      range(this.documentCount),
      partitionRowsIntoTasks(this.rows.offsets, 1, MAX_TASK_COUNT, MIN_TASK_COST),
    );
    return Int32Array.from(fields.assignments);
  }

  private runKernel(
    kernel: 'accumulateProfiles' | 'reassignDocuments' | 'assignDocuments',
    documents: number[],
    taskOffsets: ArrayLike<number> = [0, documents.length],
  ): Promise<void> {
    this.kernelArguments.fields.documentOrder.set(documents);
    this.kernelArguments.fields.taskOffsets.set(taskOffsets);
    return this.runtime.callKernel(kernel, this.kernelArguments, taskOffsets.length - 1);
  }
}

/** Assigns new documents to clusters. Only the profile rows of their terms are copied, so short inputs are cheap. */
export function assignClusters(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  { profiles, clusterSizes, termWeights }: ClusterProfiles & { termWeights: Float32Array },
): Promise<Int32Array> {
  const clusterCount = clusterSizes.length;
  const [usedCounts, usedRows] = selectUsedRows(counts, clusterCount, () => profiles);
  const usedProfiles = new Float32Array(usedRows.length * clusterCount);
  usedRows.forEach((row, index) => usedProfiles.set(row, index * clusterCount));
  return runtime.arena.runInScope(() => {
    const rows = { ...usedCounts, weights: applySublinearTf(counts, 1, termWeights).weights };
    const bottleneck = new InformationBottleneck(runtime, rows, clusterCount);
    return bottleneck.assignDocuments({ profiles: usedProfiles, clusterSizes });
  });
}
