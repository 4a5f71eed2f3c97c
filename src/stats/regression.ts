/** Weighted least squares for many outcomes at once, with standard errors that remain valid for few clusters. */
import { inverse, Matrix } from 'ml-matrix';
import { range } from '../common/collections';
import { computeCrossProduct, multiplyTransposedDesign, predictRow, type DesignMatrix } from './design-matrix';
import { SandwichEstimator } from './sandwich';

/** `values` is rows × `outcomeCount`, in row-major order. */
export interface OutcomeMatrix {
  outcomeCount: number;
  values: Float32Array;
}

export interface RegressionOptions {
  /** The row indices of each cluster. By default each row is a separate cluster. */
  clusters?: number[][];
  weights?: Float64Array;
}

/** Returns the linear combination that selects coefficient `index` out of `length`. */
export function createUnitVector(length: number, index: number): number[] {
  return range(length).map((i) => Number(i === index));
}

/** Inverts `crossProduct` after scaling it to a unit diagonal, so that the columns' units do not cost precision. */
function invertScaled(crossProduct: number[][]): Matrix {
  const scales = crossProduct.map((row, i) => 1 / Math.sqrt(row[i]));
  const applyScales = (matrix: Matrix): Matrix => matrix.mulRowVector(scales).mulColumnVector(scales);
  return applyScales(inverse(applyScales(new Matrix(crossProduct))));
}

/** Counts the columns that are constant within every cluster. Each uses one cluster-level degree of freedom. */
export function countClusterConstantColumns(
  { offsets, columns, values, columnCount }: DesignMatrix,
  clusters: number[][],
): number {
  const varyingColumns = new Set<number>();
  const getRowEntries = (row: number): Map<number, number> =>
    new Map(range(offsets[row + 1] - offsets[row]).map((i) => [columns[offsets[row] + i], values[offsets[row] + i]]));
  for (const [firstRow, ...otherRows] of clusters) {
    const firstEntries = getRowEntries(firstRow);
    for (const entries of otherRows.map(getRowEntries)) {
      for (const column of [...entries.keys(), ...firstEntries.keys()])
        if (entries.get(column) !== firstEntries.get(column)) varyingColumns.add(column);
    }
  }
  return columnCount - varyingColumns.size;
}

export class Regression {
  /** Design columns × outcomes, in row-major order. */
  readonly coefficients: Float64Array;
  private readonly sandwich: SandwichEstimator;
  private readonly outcomeCount: number;

  constructor(design: DesignMatrix, { outcomeCount, values }: OutcomeMatrix, options: RegressionOptions) {
    const bread = invertScaled(computeCrossProduct(design, options.weights));
    const outcomeCrossProduct = Matrix.from1DArray(
      design.columnCount,
      outcomeCount,
      multiplyTransposedDesign(design, values, outcomeCount, outcomeCount, options.weights),
    );
    this.outcomeCount = outcomeCount;
    this.coefficients = Float64Array.from(bread.mmul(outcomeCrossProduct).to1DArray());
    const residuals = new Float64Array(outcomeCount);
    this.sandwich = new SandwichEstimator(design, bread.to2DArray(), options, outcomeCount, (row) => {
      predictRow(design, row, this.coefficients, residuals);
      for (let k = 0; k < outcomeCount; k++) residuals[k] = values[row * outcomeCount + k] - residuals[k];
      return residuals;
    });
  }

  /** Estimates a linear combination of the coefficients for each outcome. All outcomes share `degreesOfFreedom`. */
  estimateCombination(combination: ArrayLike<number>): {
    estimates: Float64Array;
    standardErrors: Float64Array;
    degreesOfFreedom: number;
  } {
    const { outcomeCount, coefficients } = this;
    const estimates = new Float64Array(outcomeCount);
    for (let i = 0; i < combination.length; i++)
      for (let k = 0; k < outcomeCount; k++) estimates[k] += combination[i] * coefficients[i * outcomeCount + k];
    const { variances, degreesOfFreedom } = this.sandwich.computeVariances(combination);
    return {
      estimates,
      standardErrors: variances.map((variance) => Math.sqrt(Math.max(variance, 0))),
      degreesOfFreedom,
    };
  }
}
