/** Checks before fitting that a formula can be estimated, and explains the cause if it cannot. */
import { t } from '@vscode/l10n';
import { range } from '../common/collections';
import { Refusal } from '../common/refusal';
import { assertCovariateValid } from './basis';
import { getCovariateValue, selectCovariateRows, type Covariate } from './covariate';
import {
  buildDesign,
  computeCrossProduct,
  findCovariate,
  getColumnCovariateNames,
  planDesign,
  type DesignMatrix,
  type DesignPlan,
} from './design-matrix';
import type { FormulaTerm } from './formula';

/** A column is collinear if the preceding columns leave less than this fraction of its sum of squares unexplained. */
const COLLINEARITY_TOLERANCE = 1e-11;

/** `column` is a linear combination of `predictorColumns`. */
interface Collinearity {
  column: number;
  predictorColumns: number[];
}

/** Finds the first column that is collinear with earlier ones, by Cholesky factorisation of XᵀX. */
function findCollinearity(crossProduct: number[][]): Collinearity | undefined {
  const choleskyFactor: number[][] = [];
  for (const [column, row] of crossProduct.entries()) {
    const coefficients: number[] = [];
    choleskyFactor.forEach((factorRow, j) =>
      coefficients.push(
        (row[j] - coefficients.reduce((total, value, k) => total + value * factorRow[k], 0)) / factorRow[j],
      ),
    );
    const residualSumOfSquares = row[column] - coefficients.reduce((total, value) => total + value * value, 0);
    if (residualSumOfSquares > COLLINEARITY_TOLERANCE * row[column]) {
      choleskyFactor.push([...coefficients, Math.sqrt(residualSumOfSquares)]);
      continue;
    }
    // Back substitution gives the coefficients of this column on the earlier ones.
    for (let j = column - 1; j >= 0; j--) {
      coefficients[j] /= choleskyFactor[j][j];
      for (let k = 0; k < j; k++) coefficients[k] -= coefficients[j] * choleskyFactor[j][k];
    }
    const predictorColumns = range(column).filter(
      (j) => coefficients[j] ** 2 * crossProduct[j][j] > 1e-8 * row[column],
    );
    return { column, predictorColumns };
  }
  return undefined;
}

function describeCollinearity(
  plan: DesignPlan,
  covariates: Covariate[],
  { column, predictorColumns }: Collinearity,
): string {
  const covariateNames = getColumnCovariateNames(plan, column);
  const predictorNames = [...new Set(predictorColumns.flatMap((j) => getColumnCovariateNames(plan, j)))].filter(
    (name) => !covariateNames.includes(name),
  );
  if (predictorNames.length === 0) {
    return t(
      'Too few documents differ on `{0}` to estimate it. Simplify that part of the formula, or merge its rare levels.',
      plan.columns[column],
    );
  }
  if (covariateNames.length > 1 || predictorNames.length > 1) {
    return t(
      '`{0}` is collinear with `{1}`. Drop one of them from the formula.',
      covariateNames.join(':'),
      predictorNames.join('`, `'),
    );
  }
  const [columnCovariate, predictorCovariate] = [covariateNames[0], predictorNames[0]].map((name) =>
    findCovariate(name, covariates),
  );
  const getFirstValue = (covariate: Covariate): string => String(getCovariateValue(covariate, 0));
  // The example is stated in the direction in which one covariate's value determines the other's.
  const isDeterminedByPredictor = predictorCovariate.values.every(
    (value, d) => value !== predictorCovariate.values[0] || columnCovariate.values[d] === columnCovariate.values[0],
  );
  const [determining, determined] = isDeterminedByPredictor
    ? [predictorCovariate, columnCovariate]
    : [columnCovariate, predictorCovariate];
  return t(
    '`{0}` is collinear with `{1}`: every "{2}" is "{3}". Drop one of them from the formula.',
    determined.name,
    determining.name,
    getFirstValue(determining),
    getFirstValue(determined),
  );
}

/** Returns the distinct covariates that `formula` refers to. */
export function findFormulaCovariates(formula: FormulaTerm[], covariates: Covariate[]): Covariate[] {
  return [...new Set(formula.flat().map(({ name }) => findCovariate(name, covariates)))];
}

/**
 * Returns the `rows` with no missing number or date in `requiredCovariates`. A missing category is an ordinary level.
 */
export function filterCompleteRows(requiredCovariates: Covariate[], rows: Uint32Array): Uint32Array {
  requiredCovariates.forEach(assertCovariateValid);
  const numericCovariates = requiredCovariates.filter(({ type }) => type === 'number' || type === 'date');
  const completeRows = rows.filter((row) => numericCovariates.every(({ values }) => !Number.isNaN(values[row])));
  if (completeRows.length > 0 || rows.length === 0) return completeRows;
  const names = numericCovariates.map(({ name }) => name).join('`, `');
  throw new Refusal(t('No document has a value for all of `{0}`. Use fewer of these covariates.', names));
}

export interface ValidatedDesign {
  plan: DesignPlan;
  design: DesignMatrix;
  /** The formula's covariates, restricted to the design's rows. */
  covariates: Covariate[];
}

/**
 * Builds the design for `rows`, which must be complete. Throws a `Refusal` if `formula` cannot be estimated on them.
 */
export function buildValidatedDesign(
  formula: FormulaTerm[],
  allCovariates: Covariate[],
  rows: Uint32Array,
): ValidatedDesign {
  const covariates = findFormulaCovariates(formula, allCovariates).map((covariate) =>
    selectCovariateRows(covariate, rows),
  );
  const plan = planDesign(formula, covariates);
  if (formula.length > 0 && plan.columns.length >= rows.length) {
    throw new Refusal(
      t(
        'The formula has {0} columns, too many for {1} documents. Use fewer covariates or levels.',
        plan.columns.length,
        rows.length,
      ),
    );
  }
  const design = buildDesign(plan, covariates, rows.length);
  const collinearity = findCollinearity(computeCrossProduct(design));
  if (collinearity) throw new Refusal(describeCollinearity(plan, covariates, collinearity));
  return { plan, design, covariates };
}
