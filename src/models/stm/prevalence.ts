/** The M-step for Γ: Bayesian ridge regression of each topic's η on the design, with a fitted penalty (MacKay 1992). */
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { range, sum } from '../../common/collections';
import {
  computeCrossProduct,
  multiplyTransposedDesign,
  predictRow,
  type DesignMatrix,
} from '../../stats/design-matrix';

const EVIDENCE_ITERATIONS = 30;
/** A weak hyperprior, as the count and mean square of pseudo-coefficients, which keeps the penalty finite. */
const HYPERPRIOR_WEIGHT = 0.5;
const HYPERPRIOR_MEAN_SQUARE = 0.1;

export class PrevalenceRegression {
  private readonly rowCount: number;
  /** Of the columns after the intercept, which are standardized so that their units do not affect the fit. */
  private readonly means: number[];
  private readonly scales: number[];
  private readonly eigenvalues: number[] = [];
  private readonly eigenvectors: number[][] = [];

  constructor(private readonly design: DesignMatrix) {
    const [totals, ...product] = computeCrossProduct(design);
    this.rowCount = totals[0];
    this.means = totals.slice(1).map((total) => total / this.rowCount);
    const centred = product.map((row, i) =>
      row.slice(1).map((value, j) => value - this.rowCount * (this.means[i] * this.means[j])),
    );
    this.scales = centred.map((row, i) => Math.sqrt(Math.max(row[i], 0) / this.rowCount) || 1);
    if (centred.length === 0) return;
    const scaled = new Matrix(centred).divRowVector(this.scales).divColumnVector(this.scales);
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(scaled, { assumeSymmetric: true });
    this.eigenvalues = realEigenvalues.map((value) => Math.max(value, 0));
    this.eigenvectors = eigenvectorMatrix.transpose().to2DArray();
  }

  /**
   * @param modes η, documents × `outcomeCount`, with rows `stride` apart
   * @returns Γ, design columns × `outcomeCount`
   */
  fitCoefficients(modes: Float32Array, outcomeCount: number, stride: number): Float64Array {
    const gamma = multiplyTransposedDesign(this.design, modes, outcomeCount, stride);
    const sumsOfSquares = new Float64Array(outcomeCount);
    for (let offset = 0; offset < modes.length; offset += stride)
      for (let k = 0; k < outcomeCount; k++) sumsOfSquares[k] += modes[offset + k] * modes[offset + k];
    for (let k = 0; k < outcomeCount; k++) {
      const total = gamma[k];
      const crossProducts = this.means.map(
        (mean, i) => (gamma[(i + 1) * outcomeCount + k] - mean * total) / this.scales[i],
      );
      const slopes = this.solveRidge(crossProducts, sumsOfSquares[k] - total ** 2 / this.rowCount).map(
        (slope, i) => slope / this.scales[i],
      );
      slopes.forEach((slope, i) => (gamma[(i + 1) * outcomeCount + k] = slope));
      gamma[k] = total / this.rowCount - sum(slopes.map((slope, i) => slope * this.means[i]));
    }
    return gamma;
  }

  /** Returns the slopes for one centred outcome y, from Xᵀy and yᵀy, computed in the eigenbasis of XᵀX. */
  private solveRidge(crossProducts: number[], sumOfSquares: number): number[] {
    const { eigenvalues, eigenvectors } = this;
    const rotated = eigenvectors.map((vector) => sum(vector.map((value, i) => value * crossProducts[i])));
    let penalty = 1;
    for (let iteration = 0; iteration < EVIDENCE_ITERATIONS; iteration++) {
      let effectiveParameters = 0;
      let squaredNorm = 0;
      let explained = 0;
      eigenvalues.forEach((value, j) => {
        const weight = rotated[j] / (value + penalty);
        effectiveParameters += value / (value + penalty);
        squaredNorm += weight * weight;
        explained += weight * (2 * rotated[j] - value * weight);
      });
      const noiseVariance =
        Math.max(sumOfSquares - explained, 1e-6) / Math.max(this.rowCount - 1 - effectiveParameters, 1);
      penalty =
        (noiseVariance * (effectiveParameters + HYPERPRIOR_WEIGHT)) /
        (squaredNorm + HYPERPRIOR_WEIGHT * HYPERPRIOR_MEAN_SQUARE);
    }
    return range(crossProducts.length).map((i) =>
      sum(eigenvectors.map((vector, j) => (vector[i] * rotated[j]) / (eigenvalues[j] + penalty))),
    );
  }
}

/** Writes μ = XΓ to `output`, with rows `stride` apart. A document with an empty design row gets `fallback`. */
export function fillPriorMeans(
  output: Float32Array,
  stride: number,
  design: DesignMatrix,
  gamma: Float64Array,
  fallback: Float64Array,
): void {
  const row = new Float64Array(fallback.length);
  for (let d = 0; d < design.offsets.length - 1; d++) {
    predictRow(design, d, gamma, row);
    const source = design.offsets[d] === design.offsets[d + 1] ? fallback : row;
    for (let k = 0; k < row.length; k++) output[d * stride + k] = source[k];
  }
}
