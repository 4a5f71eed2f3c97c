/**
 * Latent semantic analysis (Deerwester et al. 1990), by randomized subspace iteration (Halko, Martinsson and Tropp
 * 2011).
 */
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  computeDocumentFrequencies,
  getDocumentCount,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import type { Random } from '../../stats/random';
import {
  allocateMatrix,
  applySublinearTf,
  computeGramMatrix,
  createSparseMultiplier,
  getMatrixRow,
  multiplyMatrices,
  transposeWeightedMatrix,
  type DenseMatrix,
  type WeightedMatrix,
} from './matrices';

const SUBSPACE_ITERATIONS = 5;
/** Keeps the Gram matrix positive definite when the rank is below the requested dimension. */
const RELATIVE_RIDGE = 1e-6;

/**
 * Returns TF-IDF rows of unit length.
 *
 * @param idfExponent the default is below 1, because with the full IDF rare terms would form separate clusters
 */
export function computeTfIdf(counts: DocumentTermMatrix, idfExponent = 0.5): WeightedMatrix {
  const documentCount = getDocumentCount(counts);
  return applySublinearTf(
    counts,
    2,
    Float64Array.from(
      computeDocumentFrequencies(counts),
      (documentFrequency) => (1 + Math.log((1 + documentCount) / (1 + documentFrequency))) ** idfExponent,
    ),
  );
}

/** Writes to `output` an orthonormal basis of the column space of `input`, by Cholesky QR. */
async function orthonormalizeColumns(runtime: KernelRuntime, input: DenseMatrix, output: DenseMatrix): Promise<void> {
  const { stride } = input;
  const gram = await computeGramMatrix(runtime, input);
  const lower = new CholeskyDecomposition(
    gram.add(Matrix.eye(stride, stride, RELATIVE_RIDGE * gram.trace() + 1e-20)),
  ).lowerTriangularMatrix.to2DArray();
  await runtime.arena.runInScope(() => {
    // Row j of L⁻ᵀ is column j of L⁻¹, computed by forward substitution.
    const inverse = allocateMatrix(runtime, stride, stride);
    for (let j = 0; j < stride; j++) {
      const column = getMatrixRow(inverse, j);
      for (let i = j; i < stride; i++) {
        let remainder = Number(i === j);
        for (let k = j; k < i; k++) remainder -= lower[i][k] * column[k];
        column[i] = remainder / lower[i][i];
      }
    }
    return multiplyMatrices(runtime, input, inverse, output);
  });
}

/** Returns each row's coordinates in the leading singular subspace, allocated in the caller's arena scope. */
export async function computeLsaVectors(
  runtime: KernelRuntime,
  matrix: WeightedMatrix,
  dimension: number,
  random: Random,
): Promise<DenseMatrix> {
  const documents = allocateMatrix(runtime, getDocumentCount(matrix), dimension);
  await runtime.arena.runInScope(async () => {
    const multiply = createSparseMultiplier(runtime, matrix);
    const multiplyTransposed = createSparseMultiplier(runtime, transposeWeightedMatrix(matrix));
    const [terms, basis] = range(2).map(() => allocateMatrix(runtime, matrix.termCount, dimension));
    for (let offset = 0; offset < documents.rowCount * documents.stride; offset++)
      documents.values[offset] = random() - 0.5;
    for (let iteration = 0; iteration < SUBSPACE_ITERATIONS; iteration++) {
      await multiplyTransposed(documents, terms);
      await orthonormalizeColumns(runtime, terms, basis);
      await multiply(basis, documents);
    }
  });
  return documents;
}
