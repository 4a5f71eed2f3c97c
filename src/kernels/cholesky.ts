/**
 * Cholesky routines for symmetric matrices of order `size`. A matrix is stored as its lower triangle, with rows
 * `stride` apart, followed by three padding rows of zeros.
 */
import { Span } from './span';

function sumPair(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function computeDotProduct(a: Span<f64>, b: Span<f64>, length: i32): f64 {
  let sums = f64x2.splat(0);
  let k = 0;
  for (; k + 1 < length; k += 2) sums = f64x2.add(sums, f64x2.mul(a.getVector(k), b.getVector(k)));
  const sum = sumPair(sums);
  return k < length ? sum + a[k] * b[k] : sum;
}

/**
 * Overwrites H with L, where H = LLᵀ. The diagonal stores the reciprocals of L's diagonal.
 *
 * @returns false if H is not positive definite
 */
export function factorizeCholesky(matrix: Span<f64>, size: i32, stride: i32): bool {
  for (let j = 0; j < size; j++) {
    const pivotRow = matrix.subarray(j * stride);
    const pivot = pivotRow[j] - computeDotProduct(pivotRow, pivotRow, j);
    if (!(pivot > 1e-9)) return false;
    const reciprocal = 1 / Math.sqrt(pivot);
    // Zeroing the pivot lets the loop below read whole pairs when `j` is odd.
    pivotRow[j] = 0;
    for (let i = j + 1; i < size; i += 4) {
      const first = matrix.subarray(i * stride);
      const second = first.subarray(stride);
      const third = second.subarray(stride);
      const fourth = third.subarray(stride);
      let a = f64x2.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let k = 0; k < j; k += 2) {
        const pivotPair = pivotRow.getVector(k);
        a = f64x2.add(a, f64x2.mul(first.getVector(k), pivotPair));
        b = f64x2.add(b, f64x2.mul(second.getVector(k), pivotPair));
        c = f64x2.add(c, f64x2.mul(third.getVector(k), pivotPair));
        d = f64x2.add(d, f64x2.mul(fourth.getVector(k), pivotPair));
      }
      first[j] = (first[j] - sumPair(a)) * reciprocal;
      second[j] = (second[j] - sumPair(b)) * reciprocal;
      third[j] = (third[j] - sumPair(c)) * reciprocal;
      fourth[j] = (fourth[j] - sumPair(d)) * reciprocal;
    }
    pivotRow[j] = reciprocal;
  }
  return true;
}

/** Returns ½ log|H⁻¹| from the factor that `factorizeCholesky` leaves in `lower`. */
export function computeHalfLogInverseDeterminant(lower: Span<f64>, size: i32, stride: i32): f64 {
  let total: f64 = 0;
  for (let first = 0; first < size; first += 16) {
    let product: f64 = 1;
    for (let i = first; i < min(first + 16, size); i++) product *= lower[i * stride + i];
    total += Math.log(product);
  }
  return total;
}

/** Writes L⁻¹, whose Gram matrix is H⁻¹, four rows at a time. `inverse` must be zero above the diagonal. */
export function invertLowerTriangular(inverse: Span<f32>, lower: Span<f64>, size: i32, stride: i32): void {
  for (let i = 0; i < size; i += 4) {
    const first = lower.subarray(i * stride);
    const second = first.subarray(stride);
    const third = second.subarray(stride);
    const fourth = third.subarray(stride);
    for (let column = 0; column <= i; column += 4) {
      const unit: f32 = column == i ? 1 : 0;
      let a = f32x4(unit, 0, 0, 0);
      let b = f32x4(0, unit, 0, 0);
      let c = f32x4(0, 0, unit, 0);
      let d = f32x4(0, 0, 0, unit);
      for (let j = column; j < i; j++) {
        const previousRow = inverse.getVector(j * stride + column);
        a = subtractScaled(a, previousRow, first[j]);
        b = subtractScaled(b, previousRow, second[j]);
        c = subtractScaled(c, previousRow, third[j]);
        d = subtractScaled(d, previousRow, fourth[j]);
      }
      a = scaleVector(a, first[i]);
      b = scaleVector(subtractScaled(b, a, second[i]), second[i + 1]);
      c = scaleVector(subtractScaled(subtractScaled(c, a, third[i]), b, third[i + 1]), third[i + 2]);
      d = scaleVector(
        subtractScaled(subtractScaled(subtractScaled(d, a, fourth[i]), b, fourth[i + 1]), c, fourth[i + 2]),
        fourth[i + 3],
      );
      const block = inverse.subarray(i * stride + column);
      block.setVector(0, a);
      block.setVector(stride, b);
      block.setVector(2 * stride, c);
      block.setVector(3 * stride, d);
    }
  }
}

function scaleVector(vector: v128, scale: f64): v128 {
  return f32x4.mul(vector, f32x4.splat(<f32>scale));
}

function subtractScaled(minuend: v128, vector: v128, scale: f64): v128 {
  return f32x4.sub(minuend, scaleVector(vector, scale));
}
