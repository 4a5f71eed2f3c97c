/** Multi-target ridge regression on concatenated sparse and dense features, by conjugate gradients on the dual. */
import { range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  allocateMatrix,
  createSparseMultiplier,
  multiplyMatrices,
  transposeWeightedMatrix,
  type DenseMatrix,
  type WeightedMatrix,
} from './matrices';

const MAX_ITERATIONS = 40;
/** Iteration stops when every target's squared residual falls to this fraction of its initial value. */
const RELATIVE_TOLERANCE = 1e-3;
const PREDICTION_BATCH_SIZE = 8192;

export interface RidgeFeatures {
  sparse: WeightedMatrix;
  dense: DenseMatrix;
}

/** Per column, the dot product of that column of `a` and of `b`. */
function computeColumnDotProducts(a: Float32Array, b: Float32Array, stride: number): Float64Array {
  const dots = new Float64Array(stride).fill(1e-20);
  for (let offset = 0; offset < a.length; offset += stride)
    for (let i = 0; i < stride; i++) dots[i] += a[offset + i] * b[offset + i];
  return dots;
}

/** target = targetScales × target + sourceScales × source, with one scale per column. */
function addScaledColumns(
  target: Float32Array,
  targetScales: Float64Array,
  source: Float32Array,
  sourceScales: Float64Array,
): void {
  for (let offset = 0; offset < target.length; offset += targetScales.length)
    for (let i = 0; i < targetScales.length; i++)
      target[offset + i] = targetScales[i] * target[offset + i] + sourceScales[i] * source[offset + i];
}

/** Yields consecutive row indices in batches, to bound the arena memory that prediction needs. */
export function* splitIntoPredictionBatches(rowCount: number): Generator<number[]> {
  for (let firstRow = 0; firstRow < rowCount; firstRow += PREDICTION_BATCH_SIZE)
    yield range(Math.min(PREDICTION_BATCH_SIZE, rowCount - firstRow)).map((row) => firstRow + row);
}

/** @returns the prediction function. It and its results are valid until the caller's arena scope ends. */
export async function fitRidgeRegression(
  runtime: KernelRuntime,
  features: RidgeFeatures,
  targets: DenseMatrix,
  penalty: number,
): Promise<(rows: RidgeFeatures) => Promise<DenseMatrix>> {
  const { rowCount, stride } = targets;
  const { sparse, dense } = features;
  const [sparseCoefficients, denseCoefficients] = [sparse.termCount, dense.stride].map((featureCount) =>
    allocateMatrix(runtime, featureCount, stride),
  );
  const [ones, penalties] = [1, penalty].map((value) => new Float64Array(stride).fill(value));
  const createPredictor = (input: RidgeFeatures): (() => Promise<DenseMatrix>) => {
    const multiplySparse = createSparseMultiplier(runtime, input.sparse);
    const predictions = allocateMatrix(runtime, input.dense.rowCount, stride);
    const denseContribution = allocateMatrix(runtime, input.dense.rowCount, stride);
    return async () => {
      await multiplySparse(sparseCoefficients, predictions);
      await multiplyMatrices(runtime, input.dense, denseCoefficients, denseContribution);
      addScaledColumns(predictions.values, ones, denseContribution.values, ones);
      return predictions;
    };
  };

  await runtime.arena.runInScope(async () => {
    const denseTransposed = allocateMatrix(runtime, dense.stride, rowCount);
    const multiplySparseTransposed = createSparseMultiplier(runtime, transposeWeightedMatrix(sparse));
    for (let row = 0; row < rowCount; row++)
      for (let i = 0; i < dense.stride; i++)
        denseTransposed.values[i * denseTransposed.stride + row] = dense.values[row * dense.stride + i];
    const direction = allocateMatrix(runtime, denseTransposed.stride, stride);
    const predict = createPredictor(features);
    /** Sets the primal coefficients to Xᵀ · `direction`. */
    const updateCoefficients = async (): Promise<void> => {
      await multiplySparseTransposed(direction, sparseCoefficients);
      await multiplyMatrices(runtime, denseTransposed, direction, denseCoefficients);
    };
    const elementCount = rowCount * stride;
    const solution = new Float32Array(elementCount);
    const residual = targets.values.slice(0, elementCount);
    const directionValues = direction.values.subarray(0, elementCount);
    directionValues.set(residual);
    let squaredResiduals = computeColumnDotProducts(residual, residual, stride);
    const thresholds = squaredResiduals.map((initial) => RELATIVE_TOLERANCE * initial + 1e-19);
    for (
      let iteration = 0;
      iteration < MAX_ITERATIONS && squaredResiduals.some((squared, i) => squared > thresholds[i]);
      iteration++
    ) {
      await updateCoefficients();
      const product = (await predict()).values.subarray(0, elementCount);
      addScaledColumns(product, ones, directionValues, penalties);
      const curvatures = computeColumnDotProducts(directionValues, product, stride);
      const previousSquaredResiduals = squaredResiduals;
      const stepSizes = previousSquaredResiduals.map((squared, i) => squared / curvatures[i]);
      addScaledColumns(solution, ones, directionValues, stepSizes);
      const negatedStepSizes = stepSizes.map((stepSize) => -stepSize);
      addScaledColumns(residual, ones, product, negatedStepSizes);
      squaredResiduals = computeColumnDotProducts(residual, residual, stride);
      const directionScales = squaredResiduals.map((squared, i) => squared / previousSquaredResiduals[i]);
      addScaledColumns(directionValues, directionScales, residual, ones);
    }
    directionValues.set(solution);
    await updateCoefficients();
  });
  return (newFeatures) => createPredictor(newFeatures)();
}
