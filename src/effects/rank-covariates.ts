import type { CovariateSummary } from '../corpus/covariates/summaries';

/**
 * If more than this many columns contain only 0 and 1, they are treated as the checkboxes of a multi-select question.
 */
const CHECKBOX_COUNT_THRESHOLD = 5;

export function findCheckboxColumns(summaries: CovariateSummary[]): Set<string> {
  const binaryColumns = summaries.filter(({ type, examples }) => type === 'number' && examples.join() === '0,1');
  return new Set(binaryColumns.length > CHECKBOX_COUNT_THRESHOLD ? binaryColumns.map(({ name }) => name) : []);
}

/** In ascending order of penalty: covariates with few levels, dates, numbers, tags, and categories with many levels. */
function getTypePenalty({ type, distinct }: CovariateSummary): number {
  if (type === 'date') return 1;
  if (type === 'tags') return 2;
  if (distinct <= 12) return distinct / 100;
  return type === 'number' ? 1.5 : 3 + distinct / 100;
}

/** Returns the usable covariates, most likely to be of interest first: those with few missing values and few levels. */
export function rankCovariates(summaries: CovariateSummary[], documentCount: number): CovariateSummary[] {
  const checkboxColumns = findCheckboxColumns(summaries);
  const computePenalty = (summary: CovariateSummary): number =>
    5 * Number(checkboxColumns.has(summary.name)) + (10 * summary.missing) / documentCount + getTypePenalty(summary);
  return summaries
    .filter(({ problem, identifying }) => !problem && !identifying)
    .sort((a, b) => computePenalty(a) - computePenalty(b));
}
