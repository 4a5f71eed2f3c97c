/** Dense and sparse matrices in the runtime's arena, and their products. */
import { Matrix } from 'ml-matrix';
import { range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { partitionRowsIntoTasks } from '../../parallel/row-layout';
import { selectDocuments, transposeCounts, type DocumentTermMatrix } from '../../stats/document-term-matrix';

/** A row-major matrix, zero-padded so that `stride` is a multiple of eight and the stored rows a multiple of four. */
export interface DenseMatrix {
  rowCount: number;
  stride: number;
  values: Float32Array;
}

/** A sparse matrix with the pattern of a document-term matrix, and `weights` as its values. */
export interface WeightedMatrix extends DocumentTermMatrix {
  weights: Float32Array;
}

/** The task partition fixes the order of floating-point sums, so it must not depend on the thread count. */
const MAX_TASK_COUNT = 16;
/** A smaller task would take less time to run than to dispatch. */
const MIN_TASK_MULTIPLICATIONS = 300_000;

export function allocateMatrix({ arena }: KernelRuntime, rowCount: number, columnCount: number): DenseMatrix {
  const stride = 8 * Math.ceil(columnCount / 8);
  return { rowCount, stride, values: arena.allocate(Float32Array, 4 * Math.ceil(rowCount / 4) * stride) };
}

export function getMatrixRow({ values, stride }: DenseMatrix, row: number): Float32Array {
  return values.subarray(row * stride, (row + 1) * stride);
}

/** Scales `vector` to unit length, in place. A zero vector is unchanged. */
export function normalizeVector(vector: Float32Array): Float32Array {
  let sumOfSquares = 1e-20;
  for (let i = 0; i < vector.length; i++) sumOfSquares += vector[i] * vector[i];
  const scale = 1 / Math.sqrt(sumOfSquares);
  for (let i = 0; i < vector.length; i++) vector[i] *= scale;
  return vector;
}

export function normalizeRowLengths(matrix: DenseMatrix): DenseMatrix {
  for (let row = 0; row < matrix.rowCount; row++) normalizeVector(getMatrixRow(matrix, row));
  return matrix;
}

/** Writes `scale` × `vector` as a column, for use in the right operand of a product. */
export function setColumn({ values, stride }: DenseMatrix, column: number, vector: ArrayLike<number>, scale = 1): void {
  for (let i = 0; i < vector.length; i++) values[i * stride + column] = vector[i] * scale;
}

function computeTaskOffsets({ rowCount, stride }: DenseMatrix, columnCount: number): number[] {
  const taskCount = Math.min(Math.ceil((rowCount * stride * columnCount) / MIN_TASK_MULTIPLICATIONS), MAX_TASK_COUNT);
  return range(taskCount + 1).map((task) => 4 * Math.ceil((task * rowCount) / taskCount / 4));
}

function runProductKernel(
  runtime: KernelRuntime,
  kernel: 'multiplyDense' | 'computePartialGram',
  left: DenseMatrix,
  right: DenseMatrix,
  output: Float32Array,
): Promise<void> {
  return runtime.arena.runInScope(() => {
    const taskOffsets = runtime.arena.allocateCopy(Uint32Array, computeTaskOffsets(left, right.stride));
    const kernelArguments = runtime.createStruct('DenseProductArguments', {
      left: left.values,
      innerDimension: left.stride,
      right: right.values,
      stride: right.stride,
      output,
      taskOffsets,
    });
    return runtime.callKernel(kernel, kernelArguments, taskOffsets.length - 1);
  });
}

/** output = left · right, where `right` has a row for each column of `left`. */
export function multiplyMatrices(
  runtime: KernelRuntime,
  left: DenseMatrix,
  right: DenseMatrix,
  output: DenseMatrix,
): Promise<void> {
  return runProductKernel(runtime, 'multiplyDense', left, right, output.values);
}

/** Returns MᵀM, stride × stride, where M is `matrix`. */
export function computeGramMatrix(runtime: KernelRuntime, matrix: DenseMatrix): Promise<Matrix> {
  const { stride } = matrix;
  return runtime.arena.runInScope(async () => {
    const partialGrams = runtime.arena.allocate(Float32Array, MAX_TASK_COUNT * stride * stride);
    await runProductKernel(runtime, 'computePartialGram', matrix, matrix, partialGrams);
    const gram = Matrix.zeros(stride, stride);
    for (let i = 0; i < stride; i++) {
      for (let j = 0; j <= i; j++) {
        let total = 0;
        for (let offset = i * stride + j; offset < partialGrams.length; offset += stride * stride)
          total += partialGrams[offset];
        gram.set(i, j, total).set(j, i, total);
      }
    }
    return gram;
  });
}

/** Copies `matrix` into the arena, and returns a function that computes output = matrix · right. */
export function createSparseMultiplier(
  runtime: KernelRuntime,
  matrix: WeightedMatrix,
): (right: DenseMatrix, output: DenseMatrix) => Promise<void> {
  const { arena } = runtime;
  const taskOffsets = arena.allocateCopy(
    Uint32Array,
    partitionRowsIntoTasks(matrix.offsets, 1, MAX_TASK_COUNT, MIN_TASK_MULTIPLICATIONS / 64),
  );
  const weights = arena.allocateCopy(Float32Array, matrix.weights);
  const kernelArguments = runtime.createStruct('SparseProductArguments', {
    pattern: runtime.createCsrMatrix(matrix),
    weights,
    right: weights,
    stride: 0,
    output: weights,
    taskOffsets,
  });
  return (right, output) => {
    kernelArguments.setFields({ right: right.values, stride: right.stride, output: output.values });
    return runtime.callKernel('multiplySparse', kernelArguments, taskOffsets.length - 1);
  };
}

/** Applies a rearrangement of counts to the weights, by reinterpreting their bits as counts. */
function rearrangeWeights(
  matrix: WeightedMatrix,
  rearrange: (counts: DocumentTermMatrix) => DocumentTermMatrix,
): WeightedMatrix {
  const rearranged = rearrange({
    ...matrix,
    counts: new Uint32Array(matrix.weights.buffer, matrix.weights.byteOffset, matrix.weights.length),
  });
  return {
    ...rearranged,
    weights: new Float32Array(rearranged.counts.buffer, rearranged.counts.byteOffset, rearranged.counts.length),
  };
}

export function transposeWeightedMatrix(matrix: WeightedMatrix): WeightedMatrix {
  return rearrangeWeights(matrix, transposeCounts);
}

export function selectWeightedRows(matrix: WeightedMatrix, rows: number[]): WeightedMatrix {
  return rearrangeWeights(matrix, (counts) => selectDocuments(counts, rows));
}

/**
 * Weights each entry by (1 + log count) × its term's weight, and normalizes each row.
 *
 * @param norm 1 for the L1 norm, 2 for the L2 norm
 */
export function applySublinearTf(
  matrix: DocumentTermMatrix,
  norm: 1 | 2,
  termWeights?: ArrayLike<number>,
): WeightedMatrix {
  const { offsets, terms, counts } = matrix;
  const weights = new Float32Array(terms.length);
  for (let d = 1; d < offsets.length; d++) {
    let total = 0;
    for (let i = offsets[d - 1]; i < offsets[d]; i++) {
      const sublinearTf = counts[i] > 1 ? 1 + Math.log(counts[i]) : 1;
      const weight = sublinearTf * (termWeights ? termWeights[terms[i]] : 1);
      weights[i] = weight;
      total += norm === 1 ? weight : weight * weight;
    }
    const scale = 1 / (norm === 1 ? total : Math.sqrt(total));
    for (let i = offsets[d - 1]; i < offsets[d]; i++) weights[i] *= scale;
  }
  return { ...matrix, weights };
}
