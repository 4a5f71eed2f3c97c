import { sum } from '../../common/collections';
import type { KernelRuntime, KernelStruct } from '../../parallel/kernel-runtime';
import { getPaddedStride } from '../../parallel/row-layout';
import type { CountHistogram } from './dirichlet';
import type { Partition } from './schedule';

export const HISTOGRAM_BIN_COUNT = 128;

/** One half of a Gibbs chain's state: a dense row of count + prior for each item, which is a document or a term. */
export class CountRows {
  readonly kernelArguments: KernelStruct<'CountRowsArguments'>;
  protected readonly taskCount: number;
  readonly cells: Float32Array;

  /** @param tokenCounts per item, its total count */
  constructor(
    protected readonly runtime: KernelRuntime,
    protected readonly partition: Partition,
    private readonly topicCount: number,
    tokenCounts: Float64Array,
  ) {
    const { arena } = runtime;
    const stride = getPaddedStride(topicCount);
    this.taskCount = partition.offsets.length - 1;
    this.cells = arena.allocate(Float32Array, partition.rowByItem.length * stride);
    this.kernelArguments = runtime.createStruct('CountRowsArguments', {
      stride,
      taskOffsets: arena.allocateCopy(Uint32Array, partition.offsets),
      cells: this.cells,
      priors: arena.allocate(Float32Array, stride),
      newPriors: arena.allocate(Float32Array, stride),
      countSums: arena.allocate(Float32Array, this.cells.length),
      histograms: arena.allocate(Int32Array, runtime.threadCount * HISTOGRAM_BIN_COUNT * stride),
      binCount: HISTOGRAM_BIN_COUNT,
      overflow: arena.allocate(Int32Array, 1 + 2 * Math.ceil(sum(tokenCounts) / HISTOGRAM_BIN_COUNT)),
    });
  }

  /** The offset of an item's row in `cells`. */
  getRowOffset(item: number): number {
    return this.partition.rowByItem[item] * this.kernelArguments.fields.stride;
  }

  getCount(item: number, topic: number): number {
    return Math.round(this.cells[this.getRowOffset(item) + topic] - this.kernelArguments.fields.priors[topic]);
  }

  /** The address from which the sampling kernel reads an item's counts. */
  getAddress(item: number): number {
    return this.cells.byteOffset + 4 * this.getRowOffset(item);
  }

  /** Called before each sweep. Dense rows need no preparation. */
  async prepareSweep(_sweepIndex: number): Promise<void> {}

  async setPriors(priors: ArrayLike<number>): Promise<void> {
    this.kernelArguments.fields.newPriors.set(priors);
    await this.runtime.callKernel('replacePriors', this.kernelArguments, this.taskCount);
    this.kernelArguments.fields.priors.set(priors);
  }

  /** Adds the current counts to the sums that `computeMeanCounts` averages. */
  recordSample(): Promise<void> {
    return this.runtime.callKernel('accumulateCounts', this.kernelArguments, this.taskCount);
  }

  /** The mean recorded count plus the prior, items × topics. */
  computeMeanCounts(sampleCount: number): Float32Array {
    const { countSums, priors } = this.kernelArguments.fields;
    const { topicCount } = this;
    const meanCounts = new Float32Array(this.partition.rowByItem.length * topicCount);
    for (let item = 0; item < this.partition.rowByItem.length; item++) {
      const rowOffset = this.getRowOffset(item);
      for (let k = 0; k < topicCount; k++)
        meanCounts[item * topicCount + k] = countSums[rowOffset + k] / sampleCount + priors[k];
    }
    return meanCounts;
  }

  /** Per topic, the histogram of counts over rows. Overflow counts are sorted, so thread timing has no effect. */
  async computeHistograms(): Promise<CountHistogram[]> {
    const { histograms, overflow, stride } = this.kernelArguments.fields;
    histograms.fill(0);
    overflow[0] = 0;
    await this.runtime.callKernel('buildCountHistograms', this.kernelArguments, this.taskCount);

    const overflowByTopic: number[][] = Array.from({ length: this.topicCount }, () => []);
    for (let offset = 1; offset < 1 + overflow[0]; offset += 2)
      overflowByTopic[overflow[offset]].push(overflow[offset + 1]);
    return overflowByTopic.map((counts, k) => {
      const bins = new Float64Array(HISTOGRAM_BIN_COUNT);
      for (let bin = 0; bin < this.runtime.threadCount * HISTOGRAM_BIN_COUNT; bin++)
        bins[bin % HISTOGRAM_BIN_COUNT] += histograms[bin * stride + k];
      return { bins, overflow: Float64Array.from(counts).sort() };
    });
  }
}
