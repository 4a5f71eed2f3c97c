/** Builds a sparse design matrix from a formula and covariates, with the coding of R's `model.matrix`. */
import { t } from '@vscode/l10n';
import { memoize, range } from '../common/collections';
import { DynamicTypedArray } from '../common/dynamic-typed-array';
import { resolveNameIndex } from '../common/name-matching';
import {
  createBasisCoder,
  encodeBasisColumns,
  getBasisColumnNames,
  planBasis,
  type Basis,
  type BasisCode,
} from './basis';
import type { Covariate } from './covariate';
import { assertColumnCountWithinLimit, getFormulaTermKey, type FormulaTerm } from './formula';

export interface PlannedTerm {
  /**
   * `basis` is an index into `DesignPlan.bases`. The term's columns are all products of one column from each factor.
   */
  factors: { basis: number; isFullyCoded: boolean; columnCount: number }[];
  /** Product column `i` is design column `offset + i`. The first `skippedCount` product columns are omitted. */
  offset: number;
  skippedCount: number;
}

/** The parameters for encoding the covariates of any document, fitted or new. */
export interface DesignPlan {
  bases: Basis[];
  terms: PlannedTerm[];
  /** The column names. The first is the intercept. */
  columns: string[];
}

/** A rows × columns matrix in compressed sparse row format. */
export interface DesignMatrix {
  columnCount: number;
  offsets: Uint32Array;
  columns: Uint32Array;
  values: Float64Array;
}

/** Throws a `Refusal` that suggests the closest name if there is no covariate `name`. */
export function findCovariate(name: string, covariates: Covariate[]): Covariate {
  const names = covariates.map((covariate) => covariate.name);
  return covariates[resolveNameIndex(name, names, (hint) => t('There is no covariate `{0}`. {1}', name, hint))];
}

/** Returns the number of columns in the product of `factors`, including skipped columns. */
export function countProductColumns(factors: PlannedTerm['factors']): number {
  return factors.reduce((product, { columnCount }) => product * columnCount, 1);
}

export function planDesign(formula: FormulaTerm[], covariates: Covariate[]): DesignPlan {
  const plan: DesignPlan = { bases: [], terms: [], columns: ['(intercept)'] };
  const basisIndices = new Map<string, number>();
  const termKeys = new Set([[], ...formula].map(getFormulaTermKey));
  for (const term of formula) {
    const factors = term.map((variable) => {
      const basis = memoize(basisIndices, JSON.stringify(variable), () => {
        plan.bases.push(planBasis(variable, findCovariate(variable.name, covariates)));
        return plan.bases.length - 1;
      });
      // A factor omits its first level only if the term without that factor is also in the formula.
      const isFullyCoded = !termKeys.has(getFormulaTermKey(term.filter((other) => other !== variable)));
      return { basis, isFullyCoded, columnCount: getBasisColumnNames(plan.bases[basis], isFullyCoded).length };
    });
    assertColumnCountWithinLimit(plan.columns.length + countProductColumns(factors));
    const names = factors
      .map(({ basis, isFullyCoded }) => getBasisColumnNames(plan.bases[basis], isFullyCoded))
      .reduce((left, right) => left.flatMap((a) => right.map((b) => `${a}:${b}`)));
    // The columns of a product of fully coded categories sum to the intercept, so the first is omitted.
    const skippedCount = Number(
      factors.every(({ basis, isFullyCoded }) => isFullyCoded && plan.bases[basis].kind === 'levels'),
    );
    plan.terms.push({ factors, offset: plan.columns.length - skippedCount, skippedCount });
    plan.columns.push(...names.slice(skippedCount));
  }
  return plan;
}

/** Calls `emit` for each non-zero entry of `term` in the row with `codes`. */
export function encodeTerm(
  plan: DesignPlan,
  term: PlannedTerm,
  codes: BasisCode[],
  emit: (column: number, value: number) => void,
): void {
  // A fast path: most terms have one variable, and this function runs for every row.
  if (term.factors.length === 1 && term.skippedCount === 0) {
    const [{ basis, isFullyCoded }] = term.factors;
    return encodeBasisColumns(
      plan.bases[basis],
      isFullyCoded,
      codes[basis],
      (basisColumn, weight) => weight !== 0 && emit(term.offset + basisColumn, weight),
    );
  }
  const expandFactor = (factor: number, column: number, value: number): void => {
    if (factor === term.factors.length)
      return column >= term.skippedCount && value !== 0 ? emit(term.offset + column, value) : undefined;
    const { basis, isFullyCoded, columnCount } = term.factors[factor];
    encodeBasisColumns(plan.bases[basis], isFullyCoded, codes[basis], (basisColumn, weight) =>
      expandFactor(factor + 1, column * columnCount + basisColumn, value * weight),
    );
  };
  expandFactor(0, 0, 1);
}

/** Returns a function from a document to its code for each of `bases`. */
export function createRowCoder({ bases }: DesignPlan, covariates: Covariate[]): (document: number) => BasisCode[] {
  const coders = bases.map((basis) =>
    createBasisCoder(
      basis,
      covariates.find(({ name }) => name.toLowerCase() === basis.name.toLowerCase()),
    ),
  );
  return (document) => coders.map((getCode) => getCode(document));
}

/** A row with a missing number or an unseen level has no entries, not even the intercept. */
export function buildDesign(plan: DesignPlan, covariates: Covariate[], rowCount: number): DesignMatrix {
  const getRowCodes = createRowCoder(plan, covariates);
  const offsets = new Uint32Array(rowCount + 1);
  const columns = new DynamicTypedArray(Uint32Array);
  const values = new DynamicTypedArray(Float64Array);
  const emit = (column: number, value: number): void => {
    columns.push(column);
    values.push(value);
  };
  for (let row = 0; row < rowCount; row++) {
    const codes = getRowCodes(row);
    if (!codes.some((code, i) => Number.isNaN(code) || (plan.bases[i].kind === 'log' && +code <= 0))) {
      emit(0, 1);
      for (const term of plan.terms) encodeTerm(plan, term, codes, emit);
    }
    offsets[row + 1] = columns.length;
  }
  return { columnCount: plan.columns.length, offsets, columns: columns.getView(), values: values.getView() };
}

/** Returns the factors whose product is `column`. The intercept has none. */
export function getColumnFactors(plan: DesignPlan, column: number): ColumnFactor[] {
  const { factors = [], offset = 0 } = plan.terms.findLast((term) => term.offset + term.skippedCount <= column) ?? {};
  return factors.map(({ basis: index, columnCount }, i): ColumnFactor => {
    const basis = plan.bases[index];
    const factorColumn = Math.floor((column - offset) / countProductColumns(factors.slice(i + 1))) % columnCount;
    const { name } = basis;
    if ('levels' in basis) return { name, level: basis.levels[basis.levels.length - columnCount + factorColumn] };
    if (basis.kind === 'spline') return { name, splineColumn: factorColumn + 1 };
    if (basis.kind === 'log') return { name, scale: 'log' };
    return { name, scale: basis.unit === 1 ? undefined : 'year' };
  });
}

export function getColumnCovariateNames(plan: DesignPlan, column: number): string[] {
  return getColumnFactors(plan, column).map(({ name }) => name);
}

/** Returns XᵀWX, where W is the diagonal matrix of `weights`. */
export function computeCrossProduct(
  { columnCount, offsets, columns, values }: DesignMatrix,
  weights?: Float64Array,
): number[][] {
  const product = range(columnCount).map(() => new Array<number>(columnCount).fill(0));
  for (let row = 0; row < offsets.length - 1; row++) {
    for (let i = offsets[row]; i < offsets[row + 1]; i++) {
      const productRow = product[columns[i]];
      const scale = values[i] * (weights?.[row] ?? 1);
      for (let j = offsets[row]; j < offsets[row + 1]; j++) productRow[columns[j]] += scale * values[j];
    }
  }
  return product;
}

/** Returns XᵀWY, columns × `outcomeCount`. Y is `outcomes`, whose rows are `stride` elements apart. */
export function multiplyTransposedDesign(
  { columnCount, offsets, columns, values }: DesignMatrix,
  outcomes: Float32Array,
  outcomeCount: number,
  stride: number,
  weights?: Float64Array,
): Float64Array {
  const product = new Float64Array(columnCount * outcomeCount);
  for (let row = 0; row < offsets.length - 1; row++) {
    for (let i = offsets[row]; i < offsets[row + 1]; i++) {
      const offset = columns[i] * outcomeCount;
      const scale = values[i] * (weights ? weights[row] : 1);
      for (let k = 0; k < outcomeCount; k++) product[offset + k] += scale * outcomes[row * stride + k];
    }
  }
  return product;
}

/** Writes one row of XB to `output`. B is `coefficients`, columns × `output.length`. */
export function predictRow(
  { offsets, columns, values }: DesignMatrix,
  row: number,
  coefficients: Float64Array,
  output: Float64Array,
): void {
  const outcomeCount = output.length;
  output.fill(0);
  for (let i = offsets[row]; i < offsets[row + 1]; i++) {
    const offset = columns[i] * outcomeCount;
    const value = values[i];
    for (let k = 0; k < outcomeCount; k++) output[k] += value * coefficients[offset + k];
  }
}

/** One factor of the product that forms a design column. */
export interface ColumnFactor {
  name: string;
  level?: string;
  /** The one-based index among the spline's columns. */
  splineColumn?: number;
  scale?: 'log' | 'year';
}
