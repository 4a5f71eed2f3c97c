/** Regresses topic proportions on a formula, with clustering, survey weights and calibrated standard errors. */
import { t } from '@vscode/l10n';
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { TopicColumn } from '../common/topics';
import type { Covariate } from '../stats/covariate';
import { getFittedCovariateNames } from '../stats/covariate-design';
import { findCovariate } from '../stats/design-matrix';
import { formatFormulaVariable, type FormulaTerm } from '../stats/formula';
import { testEstimates, type TestedEstimate } from '../stats/intervals';
import { countClusterConstantColumns, Regression } from '../stats/regression';
import {
  buildValidatedDesign,
  filterCompleteRows,
  findFormulaCovariates,
  type ValidatedDesign,
} from '../stats/validate-design';
import type { EstimationContext } from './estimation-context';
import { loadCalibration } from './refits';
import { widenInterval } from './scale-error';
import { assertColumnsStored, findClusters, resolveSurveyCovariates } from './survey-design';
import { getScaleErrors, getUnbiasedProportions, selectOutcomeRows } from './topic-proportions';
import type { EstimationMethod, SurveyDesign } from './types';

export interface Estimator {
  validatedDesign: ValidatedDesign;
  weights?: Float64Array;
  method: EstimationMethod;
  /** The grouped topics that `testCombination` returns estimates for. */
  columns: TopicColumn[];
  /** Returns the largest calibration factor of `covariates`, or undefined if none of them was in the fitted model. */
  getStandardErrorInflation(covariates: string[]): number | undefined;
  /** Tests a linear combination of the coefficients, for each of `columns`. */
  testCombination(combination: ArrayLike<number>, standardErrorInflation?: number): TestedEstimate[];
}

export interface EffectDesign {
  formula: FormulaTerm[];
  cluster?: Covariate;
  /** The tested covariate that is constant within each level of `cluster`, if that is why `cluster` was chosen. */
  nestedCovariate?: string;
  /** The registry index of each row of the design. */
  documents: Uint32Array;
  validatedDesign: ValidatedDesign;
  /** The row indices of each cluster. */
  clusters?: number[][];
  weights?: Float64Array;
  weightsName?: string;
}

/**
 * Throws a `Refusal` if `formula` cannot be estimated. This check is fast, so it precedes any calibration.
 *
 * @param testedNames the covariates that are not merely controls. Defaults to all of `formula`.
 */
export function createEffectDesign(
  context: EstimationContext,
  formula: FormulaTerm[],
  surveyDesign: SurveyDesign,
  testedNames?: string[],
): EffectDesign {
  const { covariates, includedDocuments } = context;
  assertColumnsStored(
    context,
    formula.flat().map(({ name }) => name),
  );
  const formulaCovariates = findFormulaCovariates(formula, covariates);
  const testedCovariates = testedNames?.map((name) => findCovariate(name, covariates));
  const { cluster, weights, nestedCovariate } = resolveSurveyCovariates(
    context,
    surveyDesign,
    formulaCovariates,
    testedCovariates,
  );
  const requiredCovariates = weights ? [...formulaCovariates, weights] : formulaCovariates;
  const documents = filterCompleteRows(requiredCovariates, includedDocuments).filter(
    (document) => weights?.values[document] !== 0,
  );
  const validatedDesign = buildValidatedDesign(formula, covariates, documents);
  const clusters = findClusters(context, documents, cluster);
  if (clusters && clusters.length <= Math.max(countClusterConstantColumns(validatedDesign.design, clusters), 2))
    throw new Refusal(
      t(
        'There are only {0} clusters by {1}, too few to estimate the formula’s standard errors. Simplify the formula, or change `cluster`.',
        clusters.length,
        cluster?.name ?? t('file'),
      ),
    );

  return {
    formula,
    cluster,
    nestedCovariate,
    documents,
    validatedDesign,
    clusters,
    weights: weights && Float64Array.from(documents, (document) => weights.values[document]),
    weightsName: weights?.name,
  };
}

/**
 * @param columns the grouped topics to report. The q values are adjusted over all topics, including unreported ones.
 */
export async function createEstimator(
  context: EstimationContext,
  design: EffectDesign,
  columns: TopicColumn[],
  control: JobControl,
): Promise<Estimator> {
  const { formula, documents, validatedDesign, cluster, clusters, weights } = design;
  // A derived variable needs calibration if its source column was in the fitted model.
  const getSourceColumn = (name: string, candidates: Covariate[]): string =>
    candidates.find((covariate) => covariate.name === name)?.sourceColumn ?? name;
  const isCodeOutcome = context.outcomes !== undefined && !context.response;
  const fittedColumns = isCodeOutcome
    ? []
    : getFittedCovariateNames(context.covariateDesign).map((name) => getSourceColumn(name, context.fitCovariates));
  const needsCalibration = validatedDesign.covariates.some(({ name, sourceColumn = name }) =>
    fittedColumns.includes(sourceColumn),
  );
  const calibration = needsCalibration ? await loadCalibration(context, cluster, control) : [];
  const outcomes = selectOutcomeRows(
    context.outcomes ?? (await getUnbiasedProportions(context, control.threads)),
    context.outcomes ? context.includedDocuments : context.modelledDocuments,
    documents,
  );
  const scaleErrors = context.outcomes ? [] : await getScaleErrors(context, control.threads);
  const documentCounts = context.countUnfittedDocuments();
  const regression = new Regression(validatedDesign.design, outcomes, { clusters, weights });
  return {
    validatedDesign,
    weights,
    columns,
    method: {
      formula: formula.map((term) => term.map(formatFormulaVariable).join(':')).join(' + '),
      documentCount: documents.length,
      ...documentCounts,
      missingCount:
        documentCounts.totalCount - documentCounts.blankCount - documentCounts.outOfVocabularyCount - documents.length,
      hiddenTopicCount: outcomes.outcomeCount - context.groupedTopics.getVisibleColumns().length,
      clusters: clusters && {
        name: cluster?.name ?? t('file'),
        count: clusters.length,
        nestedCovariate: design.nestedCovariate,
      },
      weights: design.weightsName,
      isCodeOutcome: isCodeOutcome || undefined,
      response: context.outcomes ? 'assignment' : 'proportion',
    },
    getStandardErrorInflation(covariates) {
      const sourceColumns = covariates.map((name) => getSourceColumn(name, context.covariates));
      const factors = calibration
        .filter(([name]) => sourceColumns.includes(getSourceColumn(name, context.fitCovariates)))
        .map(([, factor]) => factor);
      return factors.length > 0 ? Math.max(...factors) : undefined;
    },
    testCombination(combination, standardErrorInflation = 1) {
      const { estimates, standardErrors, degreesOfFreedom } = regression.estimateCombination(combination);
      // If all topics are in one group, every proportion is 1. The exact estimate is then the intercept's weight in
      // `combination`, with no error, and any other result is rounding.
      const isConstantOutcome = outcomes.outcomeCount === 1 && !context.outcomes;
      const tests = testEstimates(
        isConstantOutcome ? Float64Array.of(combination[0]) : estimates,
        standardErrors.map((error) => (isConstantOutcome ? 0 : error * standardErrorInflation)),
        degreesOfFreedom,
      );
      return columns.map((column) => widenInterval(tests[column], scaleErrors[column], combination[0]));
    },
  };
}
