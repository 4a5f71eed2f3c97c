/** Matrix-vector products over a subset of a matrix's rows, selected by index. */
import { Span } from './span';

const BLOCK_COLUMN_COUNT = 20;

/** Writes each selected row's dot product with `vector`, four at a time. Lanes past `rowCount` repeat the last row. */
export function computeRowDotProducts(
  matrix: Span<f32>,
  stride: i32,
  rowIndices: Span<i32>,
  rowCount: i32,
  vector: Span<f32>,
  output: Span<f32>,
): void {
  const last = rowCount - 1;
  for (let i = 0; i < rowCount; i += 4) {
    const first = matrix.subarray(rowIndices[i] * stride);
    const second = matrix.subarray(rowIndices[min(i + 1, last)] * stride);
    const third = matrix.subarray(rowIndices[min(i + 2, last)] * stride);
    const fourth = matrix.subarray(rowIndices[min(i + 3, last)] * stride);
    let a = f32x4.splat(0), b = a, c = a, d = a; // prettier-ignore
    for (let k = 0; k < stride; k += 4) {
      const factors = vector.getVector(k);
      a = f32x4.add(a, f32x4.mul(first.getVector(k), factors));
      b = f32x4.add(b, f32x4.mul(second.getVector(k), factors));
      c = f32x4.add(c, f32x4.mul(third.getVector(k), factors));
      d = f32x4.add(d, f32x4.mul(fourth.getVector(k), factors));
    }
    const low = f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
    const high = f32x4.add(f32x4.shuffle(c, d, 0, 4, 1, 5), f32x4.shuffle(c, d, 2, 6, 3, 7));
    output.setVector(i, f32x4.add(f64x2.shuffle(low, high, 0, 2), f64x2.shuffle(low, high, 1, 3)));
  }
}

/**
 * Adds the weighted sum of the selected rows to `output`, in blocks of twenty columns that stay in registers. The last
 * block may read past a row, or into the arena's padding after the matrix; those sums are discarded.
 */
export function addWeightedRows(
  matrix: Span<f32>,
  stride: i32,
  rowIndices: Span<i32>,
  rowCount: i32,
  weights: Span<f32>,
  output: Span<f32>,
): void {
  const rowBytes = (<usize>stride) << 2;
  for (let k = 0; k < stride; k += BLOCK_COLUMN_COUNT) {
    const blockAddress = changetype<usize>(matrix.subarray(k));
    let a = f32x4.splat(0), b = a, c = a, d = a, e = a; // prettier-ignore
    for (let i = 0; i < rowCount; i++) {
      const row = blockAddress + <usize>rowIndices[i] * rowBytes;
      const weight = v128.load32_splat(changetype<usize>(weights.subarray(i)));
      a = f32x4.add(a, f32x4.mul(v128.load(row), weight));
      b = f32x4.add(b, f32x4.mul(v128.load(row, 16), weight));
      c = f32x4.add(c, f32x4.mul(v128.load(row, 32), weight));
      d = f32x4.add(d, f32x4.mul(v128.load(row, 48), weight));
      e = f32x4.add(e, f32x4.mul(v128.load(row, 64), weight));
    }
    inline.always(addIfInBounds(output, k, stride, a));
    inline.always(addIfInBounds(output, k + 4, stride, b));
    inline.always(addIfInBounds(output, k + 8, stride, c));
    inline.always(addIfInBounds(output, k + 12, stride, d));
    inline.always(addIfInBounds(output, k + 16, stride, e));
  }
}

function addIfInBounds(row: Span<f32>, column: i32, stride: i32, addend: v128): void {
  if (column < stride) row.setVector(column, f32x4.add(row.getVector(column), addend));
}
