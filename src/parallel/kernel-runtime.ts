/** Typed access to the WebAssembly kernels in `src/kernels`. */
import { createLazyGetter } from '../common/collections';
import type { Arena } from './arena';
import { BINARY, LAYOUTS, type Signatures } from './compiled-kernels';
import { ThreadPool } from './thread-pool';

type Layouts = typeof LAYOUTS;

interface FieldTypes {
  i32: number;
  f32: number;
  'Span<f32>': Float32Array;
  'Span<f64>': Float64Array;
  'Span<i32>': Int32Array | Uint32Array;
  'Span<i64>': BigInt64Array;
  'Span<i16>': Int16Array;
  'Span<u16>': Uint16Array;
  'Span<usize>': Uint32Array;
  CsrMatrix: KernelStruct<'CsrMatrix'>;
  CountRowsArguments: KernelStruct<'CountRowsArguments'>;
  PosteriorArguments: KernelStruct<'PosteriorArguments'>;
}

type Fields<Name extends keyof Layouts> = {
  -readonly [Field in keyof Layouts[Name]]: FieldTypes[Layouts[Name][Field] & keyof FieldTypes];
};

/** A kernel's arguments, laid out in shared memory as its AssemblyScript class declares them. */
export class KernelStruct<Name extends keyof Layouts> {
  readonly byteOffset: number;
  private readonly fieldNames: string[];
  private readonly words: Uint32Array;
  private readonly floats: Float32Array;

  constructor(
    arena: Arena,
    private readonly name: Name,
    readonly fields: Fields<Name>,
  ) {
    this.fieldNames = Object.keys(LAYOUTS[name]);
    this.words = arena.allocate(Uint32Array, this.fieldNames.length);
    this.byteOffset = this.words.byteOffset;
    this.floats = new Float32Array(this.words.buffer, this.byteOffset, this.fieldNames.length);
    this.writeFields(fields);
  }

  setFields(changes: Partial<Fields<Name>>): void {
    this.writeFields(changes);
  }

  private writeFields(changes: object): void {
    const types: Record<string, string> = LAYOUTS[this.name];
    for (const field in changes) {
      const value = (changes as Record<string, number | { byteOffset: number }>)[field];
      const view = types[field] === 'f32' ? this.floats : this.words;
      view[this.fieldNames.indexOf(field)] = typeof value === 'number' ? value : value.byteOffset;
    }
    Object.assign(this.fields, changes);
  }
}

const getKernelModule = createLazyGetter(() => new WebAssembly.Module(Buffer.from(BINARY, 'base64')));

/** A thread pool that runs this project's kernels with type-checked arguments. */
export class KernelRuntime extends ThreadPool {
  constructor(threadCount: number) {
    super(getKernelModule(), threadCount);
  }

  createStruct<Name extends keyof Layouts>(name: Name, fields: Fields<Name>): KernelStruct<Name> {
    return new KernelStruct(this.arena, name, fields);
  }

  createCsrMatrix({
    offsets,
    terms,
    counts,
  }: Record<'offsets' | 'terms' | 'counts', Uint32Array>): KernelStruct<'CsrMatrix'> {
    const copyArray = (values: Uint32Array): Uint32Array => this.arena.allocateCopy(Uint32Array, values);
    return this.createStruct('CsrMatrix', {
      offsets: copyArray(offsets),
      columns: copyArray(terms),
      counts: copyArray(counts),
    });
  }

  /** Returns a synchronous function that runs `kernel` as one task, for calls too short to justify a promise. */
  bindKernel<Kernel extends keyof Signatures>(
    kernel: Kernel,
  ): (kernelArguments: KernelStruct<Signatures[Kernel]>) => void {
    const kernelFunction = this.kernels[this.kernelNames.indexOf(kernel)];
    return ({ byteOffset }) => kernelFunction(byteOffset, 0, 0);
  }

  callKernel<Kernel extends keyof Signatures>(
    kernel: Kernel,
    kernelArguments: KernelStruct<Signatures[Kernel]>,
    taskCount: number,
    concurrentWork?: () => void,
  ): Promise<void> {
    return this.runTasks(kernel, kernelArguments.byteOffset, taskCount, concurrentWork);
  }
}

/** Creates a runtime for the duration of `callback`, and terminates its workers afterwards. */
export async function withKernelRuntime<T>(
  threadCount: number,
  callback: (runtime: KernelRuntime) => Promise<T>,
): Promise<T> {
  const runtime = new KernelRuntime(threadCount);
  try {
    return await callback(runtime);
  } finally {
    await runtime.close();
  }
}
