import type { KernelRuntime, KernelStruct } from '../parallel/kernel-runtime';
import { partitionRowsIntoTasks } from '../parallel/row-layout';
import { transposeCounts, type DocumentTermMatrix } from '../stats/document-term-matrix';

const CHUNK_SIZE = 64;

/** Computes each term's expected count in each topic, from θ and φ. */
export class TermPass {
  private readonly kernelArguments: KernelStruct<'TermPassArguments'>;
  /** Has the shape of φ. */
  readonly expectedCounts: Float32Array;

  /** `mixtures` (θ) and `topicTerms` (φ) must be in the runtime's arena, with rows `stride` apart. */
  constructor(
    private readonly runtime: KernelRuntime,
    counts: DocumentTermMatrix,
    { stride, mixtures, topicTerms }: { stride: number; mixtures: Float32Array; topicTerms: Float32Array },
  ) {
    const postings = transposeCounts(counts);
    this.expectedCounts = runtime.arena.allocate(Float32Array, counts.termCount * stride);
    this.kernelArguments = runtime.createStruct('TermPassArguments', {
      stride,
      mixtures,
      topicTerms,
      expectedCounts: this.expectedCounts,
      postings: runtime.createCsrMatrix(postings),
      weights: runtime.arena.allocate(Float32Array, runtime.threadCount * CHUNK_SIZE),
      chunkSize: CHUNK_SIZE,
      taskOffsets: runtime.arena.allocateCopy(Uint32Array, partitionRowsIntoTasks(postings.offsets, 2, 256, 4000)),
    });
  }

  computeExpectedCounts(concurrentWork?: () => void): Promise<void> {
    return this.runtime.callKernel(
      'computeExpectedTermCounts',
      this.kernelArguments,
      this.kernelArguments.fields.taskOffsets.length - 1,
      concurrentWork,
    );
  }
}
