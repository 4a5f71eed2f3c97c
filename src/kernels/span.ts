/** A typed pointer into shared memory: no length, no bounds check, no garbage collection. */
@unmanaged
export class Span<T> {
  @inline
  @operator('[]')
  get(index: i32): T {
    return load<T>(changetype<usize>(this) + ((<usize>index) << alignof<T>()));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + ((<usize>index) << alignof<T>()), value);
  }

  /** The span that starts at `index`. */
  @inline
  subarray(index: i32): Span<T> {
    return changetype<Span<T>>(changetype<usize>(this) + ((<usize>index) << alignof<T>()));
  }

  /** The 16 bytes that start at `index`. */
  @inline
  getVector(index: i32): v128 {
    return v128.load(changetype<usize>(this) + ((<usize>index) << alignof<T>()));
  }

  @inline
  setVector(index: i32, value: v128): void {
    v128.store(changetype<usize>(this) + ((<usize>index) << alignof<T>()), value);
  }

  @inline
  clear(length: i32): void {
    for (let i = 0; i < length; i++) this[i] = <T>0;
  }
}

/** A count matrix in compressed sparse row format. */
@unmanaged
export class CsrMatrix {
  offsets!: Span<i32>;
  columns!: Span<i32>;
  counts!: Span<i32>;
}
