/**
 * CR2 cluster-robust standard errors and their degrees of freedom (Bell and McCaffrey 2002; Pustejovsky and Tipton
 * 2018). Least squares shrinks the residuals of cluster g, so they are multiplied by (I − H_g)^−½, which for a
 * single row is HC2. With the bread M = (XᵀWX)⁻¹ and S_g = X_gᵀW_gX_g, that adjustment acts on the columns as
 * (I − M S_g)^−½, so no matrix with the dimension of a cluster is factorised.
 */
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix, solve } from 'ml-matrix';
import { range, sum } from '../common/collections';
import type { DesignMatrix } from './design-matrix';

/** At or above this leverage a cluster is saturated: it is fitted exactly, and its residuals carry no information. */
const SATURATED_LEVERAGE = 1 - 1e-7;
/** Above this effective number of clusters, that number approximates the exact degrees of freedom well. */
const LARGE_SAMPLE_CLUSTER_COUNT = 2000;

/** One cluster of two or more rows, restricted to the design columns in which it has entries. */
interface ClusterBlock {
  columns: number[];
  /** S_g. */
  crossProduct: number[][];
  /** (I − M S_g)^−½. */
  adjustment: number[][];
  /** X_gᵀW_g e_g, columns × outcomes. */
  scores: Float64Array[];
  /** The directions in which the cluster is saturated, each scaled by the square root of the cluster's total weight. */
  saturatedDirections: number[][];
}

function computeDotProduct(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

function addScaled(target: Float64Array, source: ArrayLike<number>, scale: number): void {
  for (let k = 0; k < target.length; k++) target[k] += scale * source[k];
}

export class SandwichEstimator {
  private readonly blocks: ClusterBlock[] = [];
  /** The rows that are clusters of size one, and their leverages. */
  private readonly singletonRows: number[] = [];
  private readonly leverages: number[] = [];
  /** The meat of the singleton rows. Entry `i * columnCount + j`, for co-occurring i ≤ j, has one value per outcome. */
  private readonly meat: (Float64Array | undefined)[];
  /**
   * Per outcome, the sum of squared mean residuals of unsaturated clusters. It imputes the variance of saturated ones.
   */
  private readonly clusterVariance: Float64Array;
  private readonly weights?: Float64Array;
  private unsaturatedCount = 0;

  constructor(
    private readonly design: DesignMatrix,
    private readonly bread: number[][],
    { clusters, weights }: { clusters?: number[][]; weights?: Float64Array },
    private readonly outcomeCount: number,
    private readonly getResiduals: (row: number) => Float64Array,
  ) {
    this.weights = weights;
    this.meat = new Array<undefined>(design.columnCount ** 2).fill(undefined);
    this.clusterVariance = new Float64Array(outcomeCount);
    if (clusters) for (const rows of clusters) this.addCluster(rows);
    else for (let row = 0; row < design.offsets.length - 1; row++) this.addRow(row);
  }

  /** Returns, per outcome, the variance of a linear combination of the coefficients. */
  computeVariances(combination: ArrayLike<number>): { variances: Float64Array; degreesOfFreedom: number } {
    const { bread, outcomeCount, meat } = this;
    const influence = bread.map((row) => computeDotProduct(row, combination));
    const variances = new Float64Array(outcomeCount);
    meat.forEach((entry, offset) => {
      const i = Math.floor(offset / bread.length);
      const j = offset % bread.length;
      if (entry) addScaled(variances, entry, (i === j ? 1 : 2) * influence[i] * influence[j]);
    });
    let saturatedWeight = 0;
    const score = new Float64Array(outcomeCount);
    const adjustedInfluences = this.blocks.map((block) => {
      const blockInfluence = block.columns.map((column) => influence[column]);
      const adjustedInfluence = block.adjustment.map((row) => computeDotProduct(row, blockInfluence));
      score.fill(0);
      block.scores.forEach((scores, i) => addScaled(score, scores, adjustedInfluence[i]));
      for (let k = 0; k < outcomeCount; k++) variances[k] += score[k] * score[k];
      for (const direction of block.saturatedDirections)
        saturatedWeight += computeDotProduct(direction, blockInfluence) ** 2;
      return adjustedInfluence;
    });
    const { offsets, columns, values } = this.design;
    const singletonDiagonal = new Float64Array(this.singletonRows.length);
    for (let singleton = 0; singleton < singletonDiagonal.length; singleton++) {
      const row = this.singletonRows[singleton];
      let rowInfluence = 0;
      for (let i = offsets[row]; i < offsets[row + 1]; i++) rowInfluence += values[i] * influence[columns[i]];
      const weight = this.weights?.[row] ?? 1;
      if (this.leverages[singleton] < SATURATED_LEVERAGE)
        singletonDiagonal[singleton] = (weight * rowInfluence * rowInfluence) / (1 - this.leverages[singleton]);
      else saturatedWeight += (weight * rowInfluence) ** 2;
    }
    addScaled(variances, this.clusterVariance, saturatedWeight / Math.max(this.unsaturatedCount - 1, 1));
    return { variances, degreesOfFreedom: this.computeSatterthwaiteDegrees(adjustedInfluences, singletonDiagonal) };
  }

  /**
   * Returns tr(Ω)² / tr(Ω²), where Ω = diag(d) − T M Tᵀ is the covariance of the clusters' adjusted scores under
   * homoskedasticity.
   *
   * @param adjustedInfluences γ for each block, for which d = γᵀSγ and the row of T is Sγ
   * @param singletonDiagonal d for each singleton row
   */
  private computeSatterthwaiteDegrees(adjustedInfluences: number[][], singletonDiagonal: Float64Array): number {
    const { bread, blocks, design } = this;
    const { offsets, columns, values } = design;
    const columnCount = bread.length;
    let trace = 0;
    // tr(Ω²) without the term tr((TᵀT M)²), which is added at the end. `gram` accumulates TᵀT.
    let squaredTrace = 0;
    const gram = new Float64Array(columnCount * columnCount);
    for (const [g, { columns: blockColumns, crossProduct }] of blocks.entries()) {
      const row = crossProduct.map((crossProductRow) => computeDotProduct(crossProductRow, adjustedInfluences[g]));
      let projection = 0;
      for (let i = 0; i < blockColumns.length; i++) {
        for (let j = 0; j < blockColumns.length; j++) {
          gram[blockColumns[i] * columnCount + blockColumns[j]] += row[i] * row[j];
          projection += row[i] * row[j] * bread[blockColumns[i]][blockColumns[j]];
        }
      }
      const d = computeDotProduct(row, adjustedInfluences[g]);
      trace += d - projection;
      squaredTrace += d * (d - 2 * projection);
    }
    for (let singleton = 0; singleton < singletonDiagonal.length; singleton++) {
      trace += singletonDiagonal[singleton] * (1 - this.leverages[singleton]);
      squaredTrace += singletonDiagonal[singleton] ** 2 * (1 - 2 * this.leverages[singleton]);
    }
    if (
      squaredTrace > 0 &&
      trace * trace > LARGE_SAMPLE_CLUSTER_COUNT * squaredTrace &&
      this.unsaturatedCount > LARGE_SAMPLE_CLUSTER_COUNT
    )
      return Math.min((trace * trace) / squaredTrace, this.unsaturatedCount - columnCount);

    this.singletonRows.forEach((row, singleton) => {
      const scale = singletonDiagonal[singleton] * (this.weights?.[row] ?? 1);
      for (let i = offsets[row]; i < offsets[row + 1]; i++)
        for (let j = offsets[row]; j < offsets[row + 1]; j++)
          gram[columns[i] * columnCount + columns[j]] += scale * values[i] * values[j];
    });
    const gramTimesBread = range(columnCount).map(() => new Float64Array(columnCount));
    gram.forEach((value, offset) => {
      if (value !== 0) addScaled(gramTimesBread[Math.floor(offset / columnCount)], bread[offset % columnCount], value);
    });
    const getColumn = (column: number): number[] => gramTimesBread.map((row) => row[column]);
    const gramTrace = sum(gramTimesBread.map((row, i) => computeDotProduct(row, getColumn(i))));
    const degrees = (trace * trace) / (squaredTrace + gramTrace);
    return degrees >= 1 ? degrees : 1;
  }

  private addRow(row: number): void {
    const { bread, outcomeCount, meat } = this;
    const { offsets, columns, values } = this.design;
    const weight = this.weights?.[row] ?? 1;
    const residuals = this.getResiduals(row);
    let leverage = 0;
    for (let i = offsets[row]; i < offsets[row + 1]; i++)
      for (let j = offsets[row]; j < offsets[row + 1]; j++)
        leverage += weight * values[i] * values[j] * bread[columns[i]][columns[j]];
    this.singletonRows.push(row);
    this.leverages.push(leverage);
    if (leverage >= SATURATED_LEVERAGE) return;
    this.unsaturatedCount++;
    // `residuals` is a scratch array, and holds the squared residuals from here on.
    for (let k = 0; k < outcomeCount; k++) {
      residuals[k] *= residuals[k];
      this.clusterVariance[k] += residuals[k];
    }
    for (let i = offsets[row]; i < offsets[row + 1]; i++) {
      for (let j = i; j < offsets[row + 1]; j++) {
        const offset = Math.min(columns[i], columns[j]) * bread.length + Math.max(columns[i], columns[j]);
        meat[offset] ??= new Float64Array(outcomeCount);
        addScaled(meat[offset], residuals, (weight * weight * values[i] * values[j]) / (1 - leverage));
      }
    }
  }

  private addCluster(rows: number[]): void {
    if (rows.length === 1) return this.addRow(rows[0]);
    const { offsets, columns: designColumns, values } = this.design;
    const columns = [...new Set(rows.flatMap((row) => [...designColumns.subarray(offsets[row], offsets[row + 1])]))];
    const blockColumnByColumn = new Map(columns.map((column, blockColumn) => [column, blockColumn]));
    const crossProduct = columns.map(() => columns.map(() => 0));
    const scores = columns.map(() => new Float64Array(this.outcomeCount));
    const residualSums = new Float64Array(this.outcomeCount);
    let weightSum = 0;
    for (const row of rows) {
      const weight = this.weights?.[row] ?? 1;
      const residuals = this.getResiduals(row);
      const blockColumns = Array.from(
        designColumns.subarray(offsets[row], offsets[row + 1]),
        (column) => blockColumnByColumn.get(column) as number,
      );
      blockColumns.forEach((blockColumn, i) => {
        const weighted = weight * values[offsets[row] + i];
        addScaled(scores[blockColumn], residuals, weighted);
        blockColumns.forEach((other, j) => (crossProduct[blockColumn][other] += weighted * values[offsets[row] + j]));
      });
      addScaled(residualSums, residuals, weight);
      weightSum += weight;
    }

    // With M = RRᵀ, the leverages are the eigenvalues of RᵀSR = QΛQᵀ, and the adjustment is RQ (I − Λ)^−½ (R⁻ᵀQ)ᵀ.
    const choleskyFactor = new CholeskyDecomposition(
      columns.map((i) => columns.map((j) => this.bread[Math.max(i, j)][Math.min(i, j)])),
    ).lowerTriangularMatrix;
    const { realEigenvalues: leverages, eigenvectorMatrix } = new EigenvalueDecomposition(
      choleskyFactor.transpose().mmul(new Matrix(crossProduct)).mmul(choleskyFactor),
      { assumeSymmetric: true },
    );
    const inverseBasis = solve(choleskyFactor.transpose(), eigenvectorMatrix).transpose();
    const adjustmentFactors = leverages.map((leverage) =>
      leverage < SATURATED_LEVERAGE ? 1 / Math.sqrt(1 - leverage) : 0,
    );
    const saturatedDirections = inverseBasis
      .to2DArray()
      .flatMap((direction, i) =>
        adjustmentFactors[i] > 0 ? [] : [direction.map((value) => value * Math.sqrt(weightSum))],
      );
    this.blocks.push({
      columns,
      crossProduct,
      scores,
      saturatedDirections,
      adjustment: choleskyFactor.mmul(eigenvectorMatrix).mulRowVector(adjustmentFactors).mmul(inverseBasis).to2DArray(),
    });
    if (saturatedDirections.length > 0) return;
    this.unsaturatedCount++;
    residualSums.forEach((residualSum, k) => (this.clusterVariance[k] += (residualSum / weightSum) ** 2));
  }
}
