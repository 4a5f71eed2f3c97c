import { Matrix } from 'ml-matrix';
import { computeCrossProduct, type DesignMatrix } from '../../stats/design-matrix';
import type { StmParameters } from '../topic-model';

/**
 * Topic covariance: the spread of documents about their prior means, plus their posterior variance, shrunk toward
 * its diagonal (Roberts, Stewart and Airoldi 2016).
 *
 * @param scatterMatrix Σ_d (ν_d + r_d r_dᵀ) with r = η − μ, (topics − 1) × (topics − 1)
 */
export function updateCovariance(scatterMatrix: Float64Array, documentCount: number, shrinkage: number): Float64Array {
  const size = Math.sqrt(scatterMatrix.length);
  return scatterMatrix.map(
    (total, offset) => (total / documentCount) * (offset % (size + 1) === 0 ? 1 : 1 - shrinkage),
  );
}

/** The mean and covariance of η over the fitted documents, marginalized over their covariates. */
export function computeMarginalPrior(
  design: DesignMatrix,
  gamma: Float64Array,
  sigma: Float64Array,
): Pick<StmParameters, 'meanPrior' | 'marginalSigma'> {
  const moments = new Matrix(computeCrossProduct(design)).div(design.offsets.length - 1);
  const coefficients = Matrix.from1DArray(design.columnCount, gamma.length / design.columnCount, gamma);
  const mean = moments.getRowVector(0).mmul(coefficients);
  const meanCovariance = coefficients.transpose().mmul(moments).mmul(coefficients).sub(mean.transpose().mmul(mean));
  const symmetric = meanCovariance.add(meanCovariance.transpose()).div(2).to1DArray();
  return {
    meanPrior: Float64Array.from(mean.to1DArray()),
    marginalSigma: sigma.map((value, offset) => value + symmetric[offset]),
  };
}
