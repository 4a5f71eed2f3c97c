/**
 * Driver analysis: regresses a numeric outcome on having answered, and among those who answered, on an indicator of
 * each category (topic, subtopic or code).
 */
import { t } from '@vscode/l10n';
import { range, sum } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import type { Condition } from '../../config/options-schema';
import { createEffectDesign, type EffectDesign } from '../../effects/estimator';
import { appendIndicatorColumn } from '../../effects/levels';
import { assertColumnsStored } from '../../effects/survey-design';
import { assertCovariateValid } from '../../stats/basis';
import { formatDate, type Covariate } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import { parseFormula } from '../../stats/formula';
import { adjustBenjaminiHochberg, testEstimates } from '../../stats/intervals';
import { createUnitVector, Regression, type OutcomeMatrix } from '../../stats/regression';
import type { LoadedStudy } from '../../study/loaded-study';
import { createCategoryPredicate, listCategories } from '../../study/sample/categories';
import { createEstimationContext } from '../../study/sample/estimation-context';
import { toNumberedCategory } from '../topic-numbers';
import type { Outcome, OutcomeDifference, OutcomeRequest, OutcomeTable } from './schema';

/** Minimum number of documents with and without a category. A smaller group has no variance estimate. */
const MIN_GROUP_SIZE = 2;

/** Regresses an outcome on the controls of a design and one indicator at a time. */
class IndicatorRegression {
  readonly mean: number;
  private readonly centredOutcome: OutcomeMatrix;

  constructor(
    private readonly design: EffectDesign,
    outcome: Covariate,
  ) {
    // The levels of a scale are scored from 1.
    const getScore = (document: number): number => outcome.values[document] + Number(outcome.type !== 'number');
    this.mean = this.computeMean(getScore);
    const values = Float32Array.from(design.documents, (document) => getScore(document) - this.mean);
    this.centredOutcome = { outcomeCount: 1, values };
  }

  computeMean(getValue: (document: number) => number): number {
    const { documents, weights } = this.design;
    const total = documents.reduce(
      (subtotal, document, row) => subtotal + getValue(document) * (weights?.[row] ?? 1),
      0,
    );
    return total / (weights ? sum(weights) : documents.length);
  }

  /** Returns undefined if either group is too small, or if membership is collinear with the controls. */
  estimateDifference(isMember: (document: number) => boolean): OutcomeDifference | undefined {
    const { documents, validatedDesign, clusters, weights } = this.design;
    const memberRows = range(documents.length).filter((row) => isMember(documents[row]));
    if (Math.min(memberRows.length, documents.length - memberRows.length) < MIN_GROUP_SIZE) return undefined;
    const design = appendIndicatorColumn(validatedDesign.design, memberRows);
    if (design === validatedDesign.design) return undefined;
    const regression = new Regression(design, this.centredOutcome, { clusters, weights });
    const { estimates, standardErrors, degreesOfFreedom } = regression.estimateCombination(
      createUnitVector(design.columnCount, design.columnCount - 1),
    );
    return { documents: memberRows.length, ...testEstimates(estimates, standardErrors, degreesOfFreedom)[0] };
  }
}

/**
 * Returns the conditions that select `keptDocuments` from `documents`, of which the others have a missing value or a
 * zero weight in one of `covariates`.
 */
function createBaseConditions(
  covariates: Covariate[],
  documents: Uint32Array,
  keptDocuments: Uint32Array,
): Condition[] {
  return [...new Set(covariates)].flatMap(({ name, type, levels, values }): Condition | Condition[] => {
    if (type === 'category')
      return documents.some((document) => Number.isNaN(values[document])) ? { name, levels } : [];
    const minimum = keptDocuments.reduce((lowest, document) => Math.min(lowest, values[document]), Infinity);
    if (documents.every((document) => values[document] >= minimum)) return [];
    return { name, from: type === 'date' ? formatDate(Math.floor(minimum)) : minimum };
  });
}

export function regressOutcome(study: LoadedStudy, { of, formula, ...surveyDesign }: OutcomeRequest): OutcomeTable {
  const context = createEstimationContext(study);
  const { allDocuments, answeredDocuments } = study.sample;
  assertColumnsStored(context, [of]);
  const outcome = findCovariate(of, context.covariates);
  const { name, type, levels, isScale } = outcome;
  assertCovariateValid(outcome);
  if (type !== 'number' && !isScale)
    throw new Refusal(
      t(
        'The outcome `{0}` is neither a number nor a scale. Give its levels an order, or choose another variable for `of`.',
        name,
      ),
    );
  const terms = formula?.trim() ? parseFormula(formula) : [];
  const createDesign = (documents: Uint32Array): EffectDesign => {
    const includedDocuments = documents.filter((document) => !Number.isNaN(outcome.values[document]));
    // Every term is a control, so none selects the clusters by being nested.
    return createEffectDesign({ ...context, includedDocuments }, terms, surveyDesign, []);
  };
  if (answeredDocuments.every((document) => Number.isNaN(outcome.values[document])))
    throw new Refusal(t('Nobody who answered has a value of `{0}`. Choose another variable for `of`.', name));
  const design = createDesign(answeredDocuments);
  const { documents, validatedDesign, cluster, clusters, weightsName } = design;
  if (validatedDesign.covariates.some(({ sourceColumn }) => sourceColumn === outcome.sourceColumn))
    throw new Refusal(
      t('`{0}` is the outcome, so it cannot also be a control variable. Remove it from `formula`.', name),
    );

  const regression = new IndicatorRegression(design, outcome);
  const rows = listCategories(study).flatMap((category) => {
    const isInCategory = createCategoryPredicate(study, category);
    const difference = regression.estimateDifference(isInCategory);
    const shareOfAnswered = regression.computeMean((document) => Number(isInCategory(document)));
    return difference ? { ...category, ...difference, shareOfAnswered } : [];
  });
  const qValues = adjustBenjaminiHochberg(rows.map(({ p }) => p));
  const everyoneDesign = answeredDocuments.length < allDocuments.length ? createDesign(allDocuments) : design;
  const answeredSet = new Set(documents);
  // A missing category is a level of its own, so only numeric controls exclude documents.
  const numericNames = validatedDesign.covariates.flatMap((control) =>
    control.type === 'number' || control.type === 'date' ? control.name : [],
  );
  const requiredCovariates = [name, ...numericNames, ...(weightsName ? [weightsName] : [])].map((requiredName) =>
    findCovariate(requiredName, context.covariates),
  );
  return {
    outcomeName: name,
    formula: formula?.trim() || undefined,
    sampleSize: everyoneDesign.documents.length,
    answeredCount: documents.length,
    totalCount: allDocuments.length,
    mean: regression.mean,
    scale:
      type === 'number'
        ? undefined
        : { firstLevel: levels[0], lastLevel: levels[levels.length - 1], levelCount: levels.length },
    clusters: clusters && { name: cluster?.name ?? t('file'), count: clusters.length },
    weights: weightsName,
    where: createBaseConditions(requiredCovariates, answeredDocuments, documents),
    answering: new IndicatorRegression(everyoneDesign, outcome).estimateDifference((document) =>
      answeredSet.has(document),
    ),
    rows: rows.map((row, i) => ({ ...row, q: qValues[i] })),
  };
}

export function listOutcomes(study: LoadedStudy, { of, formula, cluster, weights }: OutcomeRequest): Outcome[] {
  const { rows, answering, answeredCount, sampleSize } = regressOutcome(study, { of, formula, cluster, weights });
  const baseSizes = { answered: answeredCount, everyone: sampleSize };
  return [
    ...(answering ? [{ base: 'everyone' as const, ...answering, ...baseSizes }] : []),
    ...rows.map(({ shareOfAnswered: _, ...row }) => ({
      base: 'answered' as const,
      ...row,
      ...toNumberedCategory(row),
      ...baseSizes,
    })),
  ];
}
