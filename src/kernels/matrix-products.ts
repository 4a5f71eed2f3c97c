/** Matrix products in 32-bit floats. Every stride is a multiple of eight. */
import { addGramMatrix } from './simd-math';
import { CsrMatrix, Span } from './span';

@unmanaged
export class SparseProductArguments {
  /** The left matrix: its sparsity pattern, and its values. */
  pattern!: CsrMatrix;
  weights!: Span<f32>;
  right!: Span<f32>;
  stride!: i32;
  output!: Span<f32>;
  taskOffsets!: Span<i32>;
}

export function multiplySparse(args: SparseProductArguments, task: i32, _thread: i32): void {
  const stride = args.stride;
  const right = args.right;
  const columns = args.pattern.columns;
  const weights = args.weights;
  for (let row = args.taskOffsets[task], endRow = args.taskOffsets[task + 1]; row < endRow; row++) {
    const output = args.output.subarray(row * stride);
    const end = args.pattern.offsets[row + 1];
    let i = args.pattern.offsets[row];
    for (let k = 0; k < stride; k += 4) output.setVector(k, f32x4.splat(0));
    // Processing two entries per iteration halves the loads and stores of `output`.
    for (; i < end; i += 2) {
      const second = min(i + 1, end - 1);
      const a = right.subarray(columns[i] * stride);
      const b = right.subarray(columns[second] * stride);
      const x = f32x4.splat(weights[i]);
      const y = f32x4.splat(second > i ? weights[second] : 0);
      for (let k = 0; k < stride; k += 4)
        output.setVector(
          k,
          f32x4.add(output.getVector(k), f32x4.add(f32x4.mul(x, a.getVector(k)), f32x4.mul(y, b.getVector(k)))),
        );
    }
  }
}

@unmanaged
export class DenseProductArguments {
  /** rows × innerDimension. Both `left` and `output`, which is rows × stride, are padded to a multiple of four rows. */
  left!: Span<f32>;
  innerDimension!: i32;
  right!: Span<f32>;
  stride!: i32;
  output!: Span<f32>;
  /** The first row of each task, a multiple of four. */
  taskOffsets!: Span<i32>;
}

/** output = left · right, in blocks of four rows by eight columns that stay in registers. */
export function multiplyDense(args: DenseProductArguments, task: i32, _thread: i32): void {
  const innerDimension = args.innerDimension;
  const stride = args.stride;
  const leftRowBytes = (<usize>innerDimension) << 2;
  const rightRowBytes = (<usize>stride) << 2;
  for (let row = args.taskOffsets[task], endRow = args.taskOffsets[task + 1]; row < endRow; row += 4) {
    for (let column = 0; column < stride; column += 8) {
      let a = f32x4.splat(0), b = a, c = a, d = a, e = a, f = a, g = a, h = a; // prettier-ignore
      let right = changetype<usize>(args.right.subarray(column));
      let left = changetype<usize>(args.left.subarray(row * innerDimension));
      for (const end = left + leftRowBytes; left != end; left += 4, right += rightRowBytes) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let x = v128.load32_splat(left);
        a = f32x4.add(a, f32x4.mul(x, low));
        b = f32x4.add(b, f32x4.mul(x, high));
        x = v128.load32_splat(left + leftRowBytes);
        c = f32x4.add(c, f32x4.mul(x, low));
        d = f32x4.add(d, f32x4.mul(x, high));
        x = v128.load32_splat(left + 2 * leftRowBytes);
        e = f32x4.add(e, f32x4.mul(x, low));
        f = f32x4.add(f, f32x4.mul(x, high));
        x = v128.load32_splat(left + 3 * leftRowBytes);
        g = f32x4.add(g, f32x4.mul(x, low));
        h = f32x4.add(h, f32x4.mul(x, high));
      }
      const output = args.output.subarray(row * stride + column);
      output.setVector(0, a);
      output.setVector(4, b);
      output.setVector(stride, c);
      output.setVector(stride + 4, d);
      output.setVector(2 * stride, e);
      output.setVector(2 * stride + 4, f);
      output.setVector(3 * stride, g);
      output.setVector(3 * stride + 4, h);
    }
  }
}

/** Each task adds the lower triangle of LᵀL, over its rows L of `left`, to a separate square block of `output`. */
export function computePartialGram(args: DenseProductArguments, task: i32, _thread: i32): void {
  const innerDimension = args.innerDimension;
  for (let row = args.taskOffsets[task], endRow = args.taskOffsets[task + 1]; row < endRow; row += 64)
    addGramMatrix(
      args.output.subarray(task * innerDimension * innerDimension),
      args.left.subarray(row * innerDimension),
      min(64, endRow - row),
      innerDimension,
    );
}
