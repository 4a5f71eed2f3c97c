import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { copyRows, getPaddedStride, partitionRowsIntoTasks } from '../../parallel/row-layout';
import { getDocumentCount, getMaxRowLength, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { ClusterPriorWeights } from '../model-family';
import { normalizeRows } from '../topic-model';

const MAX_TASK_COUNT = 64;
/** In matrix entries. A smaller task would finish before a worker thread starts. */
const MIN_TASK_COST = 5000;

/**
 * Infers new documents' mixtures with φ fixed, and returns documents × topics.
 *
 * @param rows the row of φ for each column of `counts`
 */
export function foldInDocuments(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  rows: Float32Array[],
  alpha: Float64Array,
  clusterPriorWeights?: ClusterPriorWeights,
): Promise<Float32Array> {
  const { arena } = runtime;
  const topicCount = alpha.length;
  const stride = getPaddedStride(alpha.length);
  return arena.runInScope(async () => {
    const taskOffsets = partitionRowsIntoTasks(counts.offsets, 1, MAX_TASK_COUNT, MIN_TASK_COST);
    const threadStride = (getMaxRowLength(counts) + 16) * stride;
    const kernelArguments = runtime.createStruct('FoldInArguments', {
      stride,
      documents: runtime.createCsrMatrix(counts),
      topicTerms: arena.allocate(Float32Array, rows.length * stride),
      taskOffsets: arena.allocateCopy(Uint32Array, taskOffsets),
      scratch: arena.allocate(Float32Array, runtime.threadCount * threadStride),
      threadStride,
      expectedCounts: arena.allocate(Float32Array, getDocumentCount(counts) * stride),
    });
    rows.forEach((row, index) => kernelArguments.fields.topicTerms.set(row, index * stride));
    const { expectedCounts } = kernelArguments.fields;
    for (let d = 0; d < getDocumentCount(counts); d++) {
      expectedCounts.set(alpha, d * stride);
      if (clusterPriorWeights)
        expectedCounts[d * stride + clusterPriorWeights.clusters[d]] += clusterPriorWeights.weights[d];
    }
    await runtime.callKernel('foldInDocuments', kernelArguments, taskOffsets.length - 1);
    const mixtures = copyRows(
      expectedCounts,
      stride,
      new Float32Array(getDocumentCount(counts) * topicCount),
      topicCount,
    );
    return normalizeRows(mixtures, topicCount);
  });
}
