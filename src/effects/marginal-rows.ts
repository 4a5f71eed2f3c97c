/** Average marginal predictions: the mean design row when some covariates are fixed at one value for all documents. */
import { range, sum } from '../common/collections';
import type { BasisCode } from '../stats/basis';
import { countProductColumns, createRowCoder, encodeTerm, type DesignMatrix } from '../stats/design-matrix';
import type { ValidatedDesign } from '../stats/validate-design';

/** An interaction with a covariate that is not fixed is averaged over at most this many evenly spaced rows. */
const MAX_SAMPLE_ROWS = 3000;

/** Returns the weighted mean of `rows` of the design matrix. */
export function computeMeanDesignRow(
  { offsets, columns, values, columnCount }: DesignMatrix,
  rows: number[],
  weights?: Float64Array,
): Float64Array {
  const totals = new Float64Array(columnCount);
  for (const row of rows)
    for (let i = offsets[row]; i < offsets[row + 1]; i++) totals[columns[i]] += values[i] * (weights?.[row] ?? 1);
  // The first column is the intercept, so its total is the sum of the weights.
  return totals.map((total) => total / (totals[0] || 1));
}

export class MarginalRows {
  private readonly means: Float64Array;
  private readonly sample: { codes: BasisCode[]; weight: number }[];

  constructor(
    private readonly validatedDesign: ValidatedDesign,
    weights?: Float64Array,
  ) {
    const rowCount = validatedDesign.design.offsets.length - 1;
    this.means = computeMeanDesignRow(validatedDesign.design, range(rowCount), weights);
    const getRowCodes = createRowCoder(validatedDesign.plan, validatedDesign.covariates);
    const sampleSize = Math.min(rowCount, MAX_SAMPLE_ROWS);
    const sampleRows = range(sampleSize).map((i) => Math.floor((i * rowCount) / sampleSize));
    const sampleWeight = sum(sampleRows.map((row) => weights?.[row] ?? 1));
    this.sample = sampleRows.map((row) => ({ codes: getRowCodes(row), weight: (weights?.[row] ?? 1) / sampleWeight }));
  }

  /** @param fixedCodes per basis, the code to assign to every document, or undefined to use the observed codes */
  computeRow(fixedCodes: (BasisCode | undefined)[]): Float64Array {
    const { plan } = this.validatedDesign;
    const row = this.means.slice();
    for (const term of plan.terms) {
      const fixedFactorCount = term.factors.filter(({ basis }) => fixedCodes[basis] !== undefined).length;
      if (fixedFactorCount === 0) continue;
      row.fill(0, term.offset + term.skippedCount, term.offset + countProductColumns(term.factors));
      // If every factor is fixed, all rows are equal and one is enough.
      const sample = fixedFactorCount === term.factors.length ? [{ ...this.sample[0], weight: 1 }] : this.sample;
      for (const { codes, weight } of sample) {
        encodeTerm(
          plan,
          term,
          codes.map((observedCode, basis) => fixedCodes[basis] ?? observedCode),
          (column, value) => (row[column] += weight * value),
        );
      }
    }
    return row;
  }
}
