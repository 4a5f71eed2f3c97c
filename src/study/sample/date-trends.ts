/** Tests whether categories become more or less common over time. */
import { tryOrUndefined } from '../../common/refusal';
import type { Category } from '../../common/topics';
import { createEffectDesign } from '../../effects/estimator';
import type { SurveyDesign } from '../../effects/types';
import { findCovariate } from '../../stats/design-matrix';
import { testEstimates, type TestedEstimate } from '../../stats/intervals';
import { Regression } from '../../stats/regression';
import type { LoadedStudy } from '../loaded-study';
import { createCategoryPredicate } from './categories';
import { createEstimationContext } from './estimation-context';

/** A category with fewer matching or non-matching documents is not tested, since its t statistic is far from normal. */
const MIN_OUTCOME_COUNT = 5;

/**
 * Regresses membership of each of `categories` on the date `name`, with the weights and clusters of effects.
 *
 * @returns per category, the change in its share per year, if it can be tested. Undefined unless `name` is a date.
 */
export function testDateTrends(
  study: LoadedStudy,
  name: string,
  categories: Category[],
  baseDocuments: Uint32Array,
  surveyDesign: SurveyDesign,
): (TestedEstimate | undefined)[] | undefined {
  if (findCovariate(name, study.sample.corpus.covariates).type !== 'date') return undefined;
  const context = { ...createEstimationContext(study), includedDocuments: baseDocuments };
  const design = tryOrUndefined(() => createEffectDesign(context, [[{ name }]], surveyDesign));
  if (design?.validatedDesign.design.columnCount !== 2) return categories.map(() => undefined);
  const { documents, validatedDesign, clusters, weights } = design;
  const values = new Float32Array(documents.length * categories.length);
  const matchCounts = categories.map((category, column) => {
    const isMatch = createCategoryPredicate(study, category);
    let matchCount = 0;
    documents.forEach((document, row) => {
      if (!isMatch(document)) return;
      values[row * categories.length + column] = 1;
      matchCount++;
    });
    return matchCount;
  });
  const outcomes = { outcomeCount: categories.length, values };
  const regression = new Regression(validatedDesign.design, outcomes, { clusters, weights });
  const { estimates, standardErrors, degreesOfFreedom } = regression.estimateCombination([0, 1]);
  return testEstimates(estimates, standardErrors, degreesOfFreedom).map((test, column) =>
    Math.min(matchCounts[column], documents.length - matchCounts[column]) >= MIN_OUTCOME_COUNT ? test : undefined,
  );
}
