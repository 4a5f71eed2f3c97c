/** One covariate's effect on every topic, as expected proportions by level or along a trend. */
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { Covariate } from '../stats/covariate';
import { findCovariate } from '../stats/design-matrix';
import { deduplicateTerms, parseFormula, type FormulaTerm, type FormulaVariable } from '../stats/formula';
import type { EstimationContext } from './estimation-context';
import { createEffectDesign, createEstimator, type EffectDesign } from './estimator';
import { appendIndicatorColumn, compareLevels, listContrastLevels, type ContrastLevel } from './levels';
import { Predictor } from './predictor';
import { getFittedFormulas } from './refits';
import { estimateGroupTrends, estimateTrend } from './trend';
import type { Contrast, ContrastRequest, TrendContrast } from './types';

/**
 * Builds the design for `request.covariate` and `request.controls`. Without `controls`, it uses the fitted formula if
 * that contains the covariate, and otherwise the covariate alone.
 */
export function createContrastDesign(context: EstimationContext, request: ContrastRequest): EffectDesign {
  const { covariates } = context;
  const fittedFormulas = getFittedFormulas(context);
  const resolveVariable = (requestedName: string): FormulaVariable => {
    const { name } = findCovariate(requestedName, covariates);
    const fittedVariable = fittedFormulas
      .flat(2)
      .find((variable) => findCovariate(variable.name, covariates).name === name);
    return (
      fittedVariable ??
      parseFormula(context.getCovariateSummaries().find((summary) => summary.name === name)?.term ?? '')[0][0]
    );
  };
  const focalVariable = resolveVariable(request.covariate);
  const defaultFormula = fittedFormulas.find((formula) => formula.flat().includes(focalVariable)) ?? [[focalVariable]];
  const requestedVariables = request.controls && [focalVariable, ...request.controls.map(resolveVariable)];
  const isRequested = ({ name }: FormulaVariable): boolean =>
    !requestedVariables || requestedVariables.some((variable) => variable.name === name);
  const baseFormula: FormulaTerm[] = [
    ...defaultFormula.filter((term) => term.every(isRequested)),
    ...(requestedVariables ?? [])
      .filter((variable) => !defaultFormula.flat().includes(variable))
      .map((variable) => [variable]),
  ];
  const groupVariable = request.by ? resolveVariable(request.by) : undefined;
  const createGroupedDesign = (mainVariable: FormulaVariable, otherTerms: FormulaTerm[]): EffectDesign => {
    const terms = [
      ...otherTerms,
      ...(groupVariable ? [[mainVariable], [groupVariable], [mainVariable, groupVariable]] : []),
    ];
    return createEffectDesign(context, deduplicateTerms(terms), request, [request.covariate]);
  };
  try {
    return createGroupedDesign(focalVariable, baseFormula);
  } catch (error) {
    // Per-group splines cannot be estimated if each group covers only part of the range, so fall back to a linear term.
    if (!(error instanceof Refusal) || !groupVariable || focalVariable.transform !== 's') throw error;
    return createGroupedDesign(
      { name: focalVariable.name },
      baseFormula.filter((term) => !term.includes(focalVariable)),
    );
  }
}

export async function computeContrast(
  context: EstimationContext,
  request: ContrastRequest,
  control: JobControl,
): Promise<Contrast> {
  const design = createContrastDesign(context, request);
  const { covariates, plan } = design.validatedDesign;
  const covariate = findCovariate(request.covariate, covariates);
  const listLevels = (groupingCovariate: Covariate): ContrastLevel[] =>
    listContrastLevels(groupingCovariate, plan.bases, design.documents.length);
  if (covariate.type === 'tags')
    design.validatedDesign = {
      ...design.validatedDesign,
      design: appendIndicatorColumn(design.validatedDesign.design, listLevels(covariate).at(-1)?.rows ?? []),
    };
  const { groupedTopics } = context;
  const columns = [
    ...new Set([
      ...groupedTopics.getVisibleColumns(),
      ...groupedTopics.columnByTopic.filter((_, topic) => topic === request.include),
    ]),
  ];
  const estimator = await createEstimator(context, design, columns, control);
  const groupCovariate = request.by ? findCovariate(request.by, covariates) : undefined;
  const { name, values } = covariate;
  const predictor = new Predictor(estimator, estimator.getStandardErrorInflation([name, groupCovariate?.name ?? name]));
  const commonFields = {
    covariate: name,
    topics: estimator.columns.map((column) => context.groupedTopics.getTopicId(column)),
    method: { ...estimator.method, calibration: predictor.standardErrorInflation },
    controls: covariates.flatMap((other) => (other === covariate || other === groupCovariate ? [] : other.name)),
  };
  const bases = plan.bases.filter((basis) => basis.name === name);
  if (bases.some((basis) => 'levels' in basis) || new Set(values).size === 2)
    return { ...commonFields, ...compareLevels(predictor, covariate, listLevels(covariate), request.pair) };

  const axis = { covariate, isSpline: bases.some(({ kind }) => kind === 'spline') };
  if (!groupCovariate) return { ...commonFields, ...estimateTrend(predictor, axis) };
  // A group need not span the covariate's range, so the change between the endpoints is estimated on all documents.
  const pooledContrast = (await computeContrast(context, { ...request, by: undefined }, control)) as TrendContrast;
  return {
    ...pooledContrast,
    ...estimateGroupTrends(predictor, axis, groupCovariate.name, listLevels(groupCovariate), pooledContrast),
  };
}
