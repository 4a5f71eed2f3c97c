type NumericArray = Uint8Array | Uint32Array | Int32Array | Float64Array;

/** A typed array that grows as it is appended to. */
export class DynamicTypedArray<T extends NumericArray> {
  length = 0;
  /** The backing array. Only the first `length` elements are valid, and appending may replace it. */
  data: T;

  constructor(
    private readonly ArrayType: new (length: number) => T,
    capacity = 256,
  ) {
    this.data = new ArrayType(capacity);
  }

  push(value: number): void {
    if (this.length === this.data.length) this.reserve(1);
    this.data[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    this.reserve(values.length);
    this.data.set(values, this.length);
    this.length += values.length;
  }

  getView(): T {
    return this.data.subarray(0, this.length) as T;
  }

  private reserve(additionalLength: number): void {
    if (this.length + additionalLength <= this.data.length) return;
    const newData = new this.ArrayType(Math.max(this.length + additionalLength, 2 * this.data.length));
    newData.set(this.data);
    this.data = newData;
  }
}
