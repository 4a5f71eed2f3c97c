/** Builds the prevalence design matrix and the content groups from a fit's settings. */
import { normalizeName } from '../common/name-matching';
import type { Options } from '../config/options-schema';
import { assignContentGroups, planContentGroups, type ContentGroups } from './content-groups';
import { selectCovariateRows, type Covariate } from './covariate';
import { buildDesign, findCovariate, type DesignMatrix, type DesignPlan } from './design-matrix';
import { parseFormula, type FormulaTerm } from './formula';
import { buildValidatedDesign } from './validate-design';

export interface CovariateDesign {
  plan: DesignPlan;
  design: DesignMatrix;
  content?: ContentGroups;
}

export function parsePrevalenceFormula({ prevalence }: Options): FormulaTerm[] {
  return prevalence?.trim() ? parseFormula(prevalence) : [];
}

/** @param rows per modelled document, the index of its values in `covariates` */
export function createCovariateDesign(covariates: Covariate[], rows: Uint32Array, options: Options): CovariateDesign {
  const { plan, design } = buildValidatedDesign(parsePrevalenceFormula(options), covariates, rows);
  const contentCovariates = [...new Set([options.content ?? []].flat().map((name) => findCovariate(name, covariates)))];
  return {
    plan,
    design,
    content:
      contentCovariates.length > 0
        ? planContentGroups(contentCovariates.map((covariate) => selectCovariateRows(covariate, rows)))
        : undefined,
  };
}

/** Returns the names of the prevalence and content covariates. */
export function getFittedCovariateNames({ plan, content }: Omit<CovariateDesign, 'design'>): string[] {
  return [...new Set([...plan.bases, ...(content?.covariates ?? [])].map(({ name }) => name))];
}

/** Encodes `rows` with the bases and content groups of `fittedDesign`. The rows may be of fitted or new documents. */
export function applyCovariateDesign(
  fittedDesign: Omit<CovariateDesign, 'design'>,
  allCovariates: Covariate[],
  rows: ArrayLike<number>,
): { design: DesignMatrix; groups?: number[] } {
  const fittedNames = getFittedCovariateNames(fittedDesign).map(normalizeName);
  const covariates = allCovariates
    .filter(({ name }) => fittedNames.includes(normalizeName(name)))
    .map((covariate) => selectCovariateRows(covariate, rows));
  return {
    design: buildDesign(fittedDesign.plan, covariates, rows.length),
    groups: fittedDesign.content && assignContentGroups(fittedDesign.content, covariates, rows.length),
  };
}
