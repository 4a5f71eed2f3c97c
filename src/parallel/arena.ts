import { t } from '@vscode/l10n';
import { LIMITS, toMegabytes } from '../common/limits';
import { Refusal } from '../common/refusal';

const PAGE_BYTES = 65_536;
/** The first page holds the kernels' constant tables. */
const FIRST_FREE_BYTE = PAGE_BYTES;
/** Arrays are aligned to cache lines to avoid false sharing. One line of padding follows each, for SIMD over-reads. */
const CACHE_LINE_BYTES = 64;

export interface TypedArrayConstructor<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** A stack allocator of typed arrays in shared WebAssembly memory. An array's `byteOffset` is its kernel address. */
export class Arena {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: 65_536, shared: true });
  private top = FIRST_FREE_BYTE;
  private highWaterMark = FIRST_FREE_BYTE;

  /** Allocates a zero-filled array. */
  allocate<T>(Type: TypedArrayConstructor<T>, length: number): T {
    const start = this.top;
    const end = start + Math.ceil((length * Type.BYTES_PER_ELEMENT) / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    if (end > LIMITS.kernelBytes) {
      throw new Refusal(
        t(
          'This job exceeds the limit of {0} MB of working memory. Lower “topics”, or use fewer documents.',
          toMegabytes(LIMITS.kernelBytes),
        ),
      );
    }
    const missingBytes = end - this.memory.buffer.byteLength;
    if (missingBytes > 0) this.memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
    if (start < this.highWaterMark) {
      new Uint32Array(this.memory.buffer, start, (Math.min(end, this.highWaterMark) - start) / 4).fill(0);
    }
    this.top = end;
    this.highWaterMark = Math.max(this.highWaterMark, end);
    return new Type(this.memory.buffer, start, length);
  }

  allocateCopy<T extends { set(values: ArrayLike<number>): void }>(
    Type: TypedArrayConstructor<T>,
    values: ArrayLike<number>,
  ): T {
    const array = this.allocate(Type, values.length);
    array.set(values);
    return array;
  }

  /** Runs `callback`, then frees everything that it allocated. Scopes may nest, but must not interleave. */
  async runInScope<T>(callback: () => Promise<T>): Promise<T> {
    const previousTop = this.top;
    try {
      return await callback();
    } finally {
      this.top = previousTop;
    }
  }
}
