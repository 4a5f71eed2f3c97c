/** A reference implementation of CR2 standard errors and Bell-McCaffrey degrees of freedom, with dense matrices. */
import { EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { range, sum } from '../../src/common/collections';

/**
 * Estimates a linear combination of the coefficients of a weighted least-squares regression.
 *
 * @param designRows the design matrix, observations × coefficients
 * @param surveyDesign `clusters` holds each cluster's row indices, and defaults to one cluster per row
 */
export function computeReferenceCr2(designRows, outcome, combination, surveyDesign = {}) {
  const { clusters = range(designRows.length).map((row) => [row]), weights } = surveyDesign;
  const sqrtWeights = designRows.map((_, row) => Math.sqrt(weights?.[row] ?? 1));
  const x = new Matrix(designRows).mulColumnVector(sqrtWeights);
  const y = Matrix.columnVector(outcome).mulColumnVector(sqrtWeights);
  const pseudoinverse = inverse(x.transpose().mmul(x)).mmul(x.transpose());
  const annihilator = Matrix.eye(designRows.length).sub(x.mmul(pseudoinverse));
  const observationWeights = Matrix.rowVector(combination).mmul(pseudoinverse);
  // Clusters × observations. Its product with `y` is each cluster's adjusted score.
  const scoreMatrix = new Matrix(
    clusters.map((rows) => {
      const block = annihilator.selection(rows, rows);
      const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(block, { assumeSymmetric: true });
      const inverseSqrt = eigenvectorMatrix
        .mmul(Matrix.diag(realEigenvalues.map((value) => value ** -0.5)))
        .mmul(eigenvectorMatrix.transpose());
      return observationWeights.selection([0], rows).mmul(inverseSqrt).mmul(annihilator.subMatrixRow(rows)).getRow(0);
    }),
  );
  const scoreCovariance = scoreMatrix.mmul(scoreMatrix.transpose());
  return {
    estimate: observationWeights.mmul(y).get(0, 0),
    standardError: scoreMatrix.mmul(y).norm('frobenius'),
    degreesOfFreedom: scoreCovariance.trace() ** 2 / sum(scoreCovariance.to1DArray().map((value) => value ** 2)),
  };
}
