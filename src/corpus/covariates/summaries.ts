import { memoize } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { planBasis } from '../../stats/basis';
import { getCovariateValue, selectCovariateRows, type Covariate } from '../../stats/covariate';
import { quoteFormulaName } from '../../stats/formula';
import { isPassage, type Corpus } from '../corpus';
import { getCovariateKind } from './pii-filter';

const MAX_EXAMPLE_COUNT = 4;
/** A numeric covariate with fewer distinct values gets a linear term instead of a spline. */
const MIN_SPLINE_DISTINCT_COUNT = 12;

/** Keyed by row selection, then by covariate, so that editing one variable does not recompute the other summaries. */
const summaryCache = new WeakMap<Uint32Array, WeakMap<Covariate, CovariateSummary>>();

/** Returns the error message that using `covariate` in a formula would produce, if any. */
function findCovariateProblem(covariate: Covariate): string | undefined {
  const isNumeric = covariate.type === 'number' || covariate.type === 'date';
  try {
    planBasis(
      { name: covariate.name },
      isNumeric && covariate.values.some(Number.isFinite)
        ? { ...covariate, values: covariate.values.filter(Number.isFinite) }
        : covariate,
    );
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** A scale is a score, as is a measure with 3 to 11 distinct values whose minimum is at most 1. */
function getOutcomeKind(isScale: boolean, isMeasure: boolean, sortedValues: Float64Array): CovariateSummary['outcome'] {
  if (isScale) return 'score';
  if (!isMeasure) return undefined;
  return sortedValues.length > 2 && sortedValues.length <= 11 && sortedValues[0] <= 1 ? 'score' : 'number';
}

/** Summarizes each covariate over the documents in `rows`, including whether it is usable in a formula. */
export function summarizeCovariates(corpus: Corpus, rows: Uint32Array): CovariateSummary[] {
  // A title is unique to its file and forms no groups, however many passages repeat it, so each file counts once.
  const { file } = corpus.registry;
  const oneRowPerFile = rows.filter(
    (document, row) => !isPassage(corpus, document) || file[document] !== file[rows[row - 1]],
  );
  const summarizeCovariate = (fullCovariate: Covariate): CovariateSummary => {
    const covariate = selectCovariateRows(fullCovariate, rows);
    const { name, type, values, levels, tagOffsets } = covariate;
    const distinct = Float64Array.from(new Set(values)).filter(Number.isFinite).sort();
    const isNumeric = type === 'number' || type === 'date';
    const exampleValues =
      isNumeric && distinct.length > 2
        ? Float64Array.of(distinct[0], distinct[distinct.length - 1])
        : distinct.subarray(0, MAX_EXAMPLE_COUNT);
    const isMeasure =
      type === 'number' && !fullCovariate.issue && getCovariateKind(corpus, fullCovariate) === 'covariate';
    const usesSpline = isNumeric && distinct.length >= MIN_SPLINE_DISTINCT_COUNT;
    const degreesOfFreedom = Math.min(Math.max(Math.floor(distinct.length / 6), 3), 6);
    return {
      name,
      label: fullCovariate.label,
      type,
      distinct: distinct.length,
      examples: Array.from(exampleValues, (value, i) =>
        isNumeric ? String(getCovariateValue({ ...covariate, values: exampleValues }, i)) : levels[value],
      ),
      missing: tagOffsets
        ? tagOffsets.subarray(1).filter((end, row) => end === tagOffsets[row]).length
        : values.filter(Number.isNaN).length,
      problem: findCovariateProblem(
        oneRowPerFile.length < rows.length && type !== 'tags'
          ? selectCovariateRows(fullCovariate, oneRowPerFile)
          : covariate,
      ),
      identifying: getCovariateKind(corpus, fullCovariate) !== 'covariate',
      term: usesSpline ? `s(${quoteFormulaName(name)}, ${degreesOfFreedom})` : quoteFormulaName(name),
      outcome: getOutcomeKind(fullCovariate.isScale ?? false, isMeasure, distinct),
    };
  };
  const summariesByCovariate = memoize(summaryCache, rows, () => new WeakMap());
  return corpus.covariates.map((fullCovariate) =>
    memoize(summariesByCovariate, fullCovariate, () => summarizeCovariate(fullCovariate)),
  );
}

export interface CovariateSummary {
  name: string;
  label?: string;
  type: 'category' | 'number' | 'date' | 'tags';
  /** Number of distinct values. */
  distinct: number;
  examples: string[];
  /** Number of documents without a value. */
  missing: number;
  /** The reason that it cannot be used in a comparison, if any. */
  problem?: string;
  /** It identifies people or documents, or is free text, so it is charted only on request. */
  identifying: boolean;
  /** The recommended formula term. */
  term: string;
  /** Set if it can be an outcome: `score` for a rating or ordinal scale, `number` for any other number. */
  outcome?: 'score' | 'number';
}
