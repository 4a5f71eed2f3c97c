import { t } from '@vscode/l10n';
import { range } from '../common/collections';
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { TopicResponse } from '../common/topics';
import { getColumnFactors, type ColumnFactor } from '../stats/design-matrix';
import { parseFormula } from '../stats/formula';
import { createUnitVector } from '../stats/regression';
import { clampCoefficient, getCoefficientBound } from './bounds';
import type { EstimationContext } from './estimation-context';
import { createEffectDesign, createEstimator, type EffectDesign } from './estimator';
import { rankCovariates } from './rank-covariates';
import { getFittedFormulas } from './refits';
import type { Coefficients, Effect, EffectsRequest } from './types';

/** Uses `request.formula`, or else the formula of the fit, or else the covariate that `rankCovariates` ranks first. */
export function chooseEffectDesign(context: EstimationContext, request: EffectsRequest): EffectDesign {
  if (typeof request.formula === 'string') return createEffectDesign(context, parseFormula(request.formula), request);
  const fittedFormula = getFittedFormulas(context).at(0);
  if (fittedFormula) return createEffectDesign(context, fittedFormula, request);
  const covariate = rankCovariates(context.getCovariateSummaries(), context.modelledDocuments.length).at(0);
  if (!covariate) {
    throw new Refusal(
      t(
        'These documents have no covariate to estimate effects of. Covariates come from table columns, front matter, folders and a metadata table.',
      ),
    );
  }
  return createEffectDesign(context, parseFormula(covariate.term), request);
}

/** Estimates and tests every coefficient for every topic, including hidden topics. */
export async function estimateCoefficients(
  context: EstimationContext,
  design: EffectDesign,
  control: JobControl,
): Promise<Coefficients> {
  const estimator = await createEstimator(
    context,
    design,
    range(Math.max(...context.groupedTopics.columnByTopic) + 1),
    control,
  );
  const { plan, covariates } = design.validatedDesign;
  return {
    topics: estimator.columns.map((column) => context.groupedTopics.getTopicId(column)),
    terms: plan.columns.map((term, column) => {
      const factors = getColumnFactors(plan, column);
      const calibration = estimator.getStandardErrorInflation(factors.map(({ name }) => name)) ?? 1;
      const bound = getCoefficientBound(design.validatedDesign, column);
      return {
        term,
        factors,
        calibration,
        tests: estimator
          .testCombination(createUnitVector(plan.columns.length, column), calibration)
          .map((test) => clampCoefficient(test, bound)),
      };
    }),
    references: plan.bases.flatMap((basis) =>
      basis.kind === 'levels' ? { name: basis.name, level: basis.levels[0] } : [],
    ),
    method: {
      ...estimator.method,
      calibration: estimator.getStandardErrorInflation(covariates.map(({ name }) => name)),
    },
  };
}

function getEffectUnit(response: TopicResponse, factors: ColumnFactor[]): string {
  const denominators = factors.flatMap(({ name, level, splineColumn, scale }) => {
    if (level !== undefined) return [];
    if (splineColumn !== undefined) return `per unit of spline column ${splineColumn}`;
    return scale === 'year' ? 'per year' : `per unit of ${scale === 'log' ? `log(${name})` : name}`;
  });
  return [response === 'assignment' ? 'share of answers' : 'share of words', ...denominators].join(' ');
}

/** Returns the result of `estimateCoefficients` as one row per topic and term. */
export async function computeEffectRows(
  context: EstimationContext,
  request: EffectsRequest,
  control: JobControl,
): Promise<Effect[]> {
  const { topics, terms, method } = await estimateCoefficients(context, chooseEffectDesign(context, request), control);
  const { documentCount, totalCount, clusters, weights } = method;
  const sampleFields = {
    documents: documentCount,
    everyone: totalCount,
    cluster: clusters?.name ?? null,
    weights: weights ?? null,
  };
  return topics.flatMap((id, topicIndex) =>
    terms.map(({ term, factors, tests, calibration }) => ({
      topic: id + 1,
      term,
      ...tests[topicIndex],
      calibration,
      ...sampleFields,
      response: method.response,
      unit: getEffectUnit(method.response, factors),
    })),
  );
}
