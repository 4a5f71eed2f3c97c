import { sum } from '../../common/collections';
import type { KernelRuntime, KernelStruct } from '../../parallel/kernel-runtime';
import { CountRows } from './count-rows';
import type { CountHistogram } from './dirichlet';
import type { Partition } from './schedule';

const HEADER_BYTES = 16;
const GROUP_BYTES = 32;

/** The capacity of a list. Between two compactions, each token can leave one entry at zero and append another. */
export function getCountListBytes(tokenCount: number, topicCount: number): number {
  return HEADER_BYTES + GROUP_BYTES * Math.ceil(Math.min(2 * tokenCount, topicCount) / 4);
}

/** Counts stored as lists of non-zero entries, for the sparse sampler. Dense rows are refreshed only to be read. */
export class CountLists extends CountRows {
  private readonly listArguments: KernelStruct<'CountListsArguments'>;

  constructor(runtime: KernelRuntime, partition: Partition, topicCount: number, tokenCounts: Float64Array) {
    super(runtime, partition, topicCount, tokenCounts);
    const { arena } = runtime;
    const byteSizes = new Uint32Array(tokenCounts.length);
    tokenCounts.forEach((count, item) => (byteSizes[partition.rowByItem[item]] = getCountListBytes(count, topicCount)));
    let nextAddress = arena.allocate(Uint8Array, sum(byteSizes)).byteOffset;
    const addresses = byteSizes.map((size) => {
      const address = nextAddress;
      nextAddress += size;
      return address;
    });
    this.listArguments = runtime.createStruct('CountListsArguments', {
      rows: this.kernelArguments,
      lists: arena.allocateCopy(Uint32Array, addresses),
    });
  }

  override getAddress(item: number): number {
    return this.listArguments.fields.lists[this.partition.rowByItem[item]];
  }

  override prepareSweep(sweepIndex: number): Promise<void> {
    return this.runtime.callKernel(
      sweepIndex === 0 ? 'convertRowsToLists' : 'removeZeroEntries',
      this.listArguments,
      this.taskCount,
    );
  }

  override async recordSample(): Promise<void> {
    await this.runtime.callKernel('convertListsToRows', this.listArguments, this.taskCount);
    return super.recordSample();
  }

  override async computeHistograms(): Promise<CountHistogram[]> {
    await this.runtime.callKernel('convertListsToRows', this.listArguments, this.taskCount);
    return super.computeHistograms();
  }
}
