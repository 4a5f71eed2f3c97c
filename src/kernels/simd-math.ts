/** Elementary functions and reductions on vectors of four 32-bit floats. */
import { Span } from './span';

/** The sum of a vector's four floats, in every lane. */
export function sumLanes(vector: v128): v128 {
  const pairs = f32x4.add(vector, f32x4.shuffle(vector, vector, 1, 0, 3, 2));
  return f32x4.add(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

/** The inner product of two rows whose `length` is a multiple of four, in every lane. */
export function dot(a: Span<f32>, b: Span<f32>, length: i32): v128 {
  let sum = f32x4.mul(a.getVector(0), b.getVector(0));
  for (let k = 4; k < length; k += 4) sum = f32x4.add(sum, f32x4.mul(a.getVector(k), b.getVector(k)));
  return sumLanes(sum);
}

/** log x for positive normal floats: the exponent, plus the series for 2 atanh((m − 1)/(m + 1)) with m in [√½, √2). */
export function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, i32x4.splat(0x3f3504f3)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const z = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const square = f32x4.mul(z, z);
  let series = f32x4.add(f32x4.mul(square, f32x4.splat(2.0 / 7)), f32x4.splat(2.0 / 5));
  series = f32x4.add(f32x4.mul(square, series), f32x4.splat(2.0 / 3));
  series = f32x4.add(f32x4.mul(square, series), f32x4.splat(2));
  return f32x4.add(f32x4.mul(z, series), f32x4.mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2)));
}

/**
 * Adds RᵀR to the lower triangle of `gram`, in 4 × 4 blocks that stay in registers. R is `rows`, `rowCount` × `stride`.
 *
 * @param isTriangular R is zero above its diagonal, so those products are skipped
 */
export function addGramMatrix(
  gram: Span<f32>,
  rows: Span<f32>,
  rowCount: i32,
  stride: i32,
  isTriangular: bool = false,
): void {
  const rowBytes = (<usize>stride) << 2;
  for (let i = 0; i < stride; i += 4) {
    for (let j = 0; j <= i; j += 4) {
      const block = gram.subarray(i * stride + j);
      let first = block.getVector(0);
      let second = block.getVector(stride);
      let third = block.getVector(2 * stride);
      let fourth = block.getVector(3 * stride);
      const firstRow = isTriangular ? min(i, rowCount) : 0;
      let left = changetype<usize>(rows.subarray(firstRow * stride + i));
      let right = changetype<usize>(rows.subarray(firstRow * stride + j));
      for (
        const end = left + <usize>(rowCount - firstRow) * rowBytes;
        left != end;
        left += rowBytes, right += rowBytes
      ) {
        const factors = v128.load(right);
        first = f32x4.add(first, f32x4.mul(v128.load32_splat(left), factors));
        second = f32x4.add(second, f32x4.mul(v128.load32_splat(left, 4), factors));
        third = f32x4.add(third, f32x4.mul(v128.load32_splat(left, 8), factors));
        fourth = f32x4.add(fourth, f32x4.mul(v128.load32_splat(left, 12), factors));
      }
      block.setVector(0, first);
      block.setVector(stride, second);
      block.setVector(2 * stride, third);
      block.setVector(3 * stride, fourth);
    }
  }
}

/** eˣ, as a power of two times a Taylor series. x is clamped to ±60, so the result is finite and normal. */
export function exp(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-60)), f32x4.splat(60));
  const exponent = f32x4.nearest(f32x4.mul(x, f32x4.splat(Mathf.LOG2E)));
  const remainder = f32x4.sub(x, f32x4.mul(exponent, f32x4.splat(Mathf.LN2)));
  let series = f32x4.add(f32x4.mul(remainder, f32x4.splat(1.0 / 720)), f32x4.splat(1.0 / 120));
  series = f32x4.add(f32x4.mul(remainder, series), f32x4.splat(1.0 / 24));
  series = f32x4.add(f32x4.mul(remainder, series), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(remainder, series), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(remainder, series), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(remainder, series), f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(toInteger(exponent), 23));
}

/** Rounds floats below 2²² by adding 1.5 × 2²³, where floats are integers. Faster than the conversion instruction. */
export function toInteger(x: v128): v128 {
  const magicNumber = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(x, magicNumber), magicNumber);
}
