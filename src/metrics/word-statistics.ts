/** Statistics that compare word frequencies between groups of documents. */
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { sum } from '../common/collections';
import { getDominantSign } from './dominant-sign';

/** The total pseudo-count of the prior, as in Monroe, Colaresi and Quinn's example. */
const PRIOR_TOKEN_COUNT = 500;

/**
 * Returns, per term, the z-score of its log odds ratio between one group and the rest, under a Dirichlet prior that is
 * proportional to `totalFrequencies` (Monroe, Colaresi and Quinn 2008, eq. 16, 20 and 22).
 *
 * @param groupFrequencies per term, its frequency in the group
 * @param totalFrequencies per term, its frequency in the group and the rest together
 */
export function computeLogOddsScores(groupFrequencies: Float64Array, totalFrequencies: Float64Array): Float64Array {
  const groupTokenCount = sum(groupFrequencies);
  const totalTokenCount = sum(totalFrequencies);
  return groupFrequencies.map((frequency, term) => {
    const prior = (PRIOR_TOKEN_COUNT * totalFrequencies[term]) / totalTokenCount;
    const groupCount = frequency + prior;
    const restCount = totalFrequencies[term] - frequency + prior;
    const difference =
      Math.log(groupCount / (groupTokenCount + PRIOR_TOKEN_COUNT - groupCount)) -
      Math.log(restCount / (totalTokenCount - groupTokenCount + PRIOR_TOKEN_COUNT - restCount));
    return difference / Math.sqrt(1 / groupCount + 1 / restCount) || 0;
  });
}

export interface Correspondence {
  /** Principal coordinates on the first two axes. */
  rows: [number, number][];
  columns: [number, number][];
  /** Each axis's fraction of the total inertia. */
  inertia: [number, number];
}

/**
 * Correspondence analysis (Greenacre 2007, appendix A).
 *
 * @param table a contingency table of at least 3 × 3, with no empty row or column
 */
export function computeCorrespondenceAnalysis(table: number[][]): Correspondence {
  const proportions = new Matrix(table).div(sum(table.map(sum)));
  const rowMasses = proportions.sum('row');
  const columnMasses = proportions.sum('column');
  const residuals = proportions
    .to2DArray()
    .map((row, i) =>
      row.map(
        (proportion, j) => (proportion - rowMasses[i] * columnMasses[j]) / Math.sqrt(rowMasses[i] * columnMasses[j]),
      ),
    );
  const { leftSingularVectors, rightSingularVectors, diagonal } = new SingularValueDecomposition(residuals, {
    autoTranspose: true,
  });
  const scales = [0, 1].map((axis) => diagonal[axis] * getDominantSign(rightSingularVectors.getColumn(axis)));
  const computeCoordinates = (vectors: Matrix, masses: number[]): [number, number][] =>
    masses.map((mass, i) => [
      (scales[0] * vectors.get(i, 0)) / Math.sqrt(mass),
      (scales[1] * vectors.get(i, 1)) / Math.sqrt(mass),
    ]);
  const totalInertia = sum(diagonal.map((value) => value ** 2)) || 1;
  return {
    rows: computeCoordinates(leftSingularVectors, rowMasses),
    columns: computeCoordinates(rightSingularVectors, columnMasses),
    inertia: [diagonal[0] ** 2 / totalInertia, diagonal[1] ** 2 / totalInertia],
  };
}
