/** Ranks the variables by their association with the topics, and lists a variable's levels. */
import { memoize, range, sum } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { CodeRule, Condition } from '../../config/options-schema';
import { isAnswered } from '../../corpus/corpus';
import { sampleEvenly } from '../../corpus/covariates/column-kind';
import type { CovariateSummary } from '../../corpus/covariates/summaries';
import { createConditionsPredicate } from '../../corpus/recoding/conditions';
import { findCheckboxColumns, rankCovariates } from '../../effects/rank-covariates';
import { findReferenceLevel } from '../../stats/basis';
import {
  getDocumentTags,
  getLevelName,
  MISSING_LEVEL,
  selectCovariateRows,
  type Covariate,
} from '../../stats/covariate';
import { getFittedCovariateNames } from '../../stats/covariate-design';
import { findCovariate } from '../../stats/design-matrix';
import type { LoadedStudy } from '../../study/loaded-study';
import { createBins } from '../../study/sample/bins';
import type { CodeMatch } from '../../study/sample/definitions';
import type { VariableDetail } from './schema';

const ASSOCIATION_SAMPLE_SIZE = 5000;
/** A variable with a lower score is treated as not associated with the topics. */
const MIN_ASSOCIATION_Z_SCORE = 3;
const MAX_READABLE_LEVEL_COUNT = 12;

/** Association scores, by the grouping of the topics and then by covariate. */
const associationCache = new WeakMap<object, WeakMap<Uint32Array, WeakMap<Covariate, number>>>();

/** Returns the between-level χ² statistic of the mixtures, summed over the topics and standardized as a z-score. */
function computeAssociation({ groupedTopics }: LoadedStudy, covariate: Covariate, documents: Uint32Array): number {
  const { topicCount } = groupedTopics.topics;
  const { list, forEachBin } = createBins(covariate, documents);
  const binSums = new Float64Array((list.length + 1) * topicCount);
  const binSizes = new Float64Array(list.length + 1);
  const sumsOfSquares = new Float64Array(topicCount);
  for (const document of documents) {
    const mixture = groupedTopics.getItems().getDocumentMixture(document) as Float32Array;
    const addToBin = (bin: number): void => {
      binSizes[bin]++;
      for (let k = 0; k < topicCount; k++) binSums[bin * topicCount + k] += mixture[k];
    };
    forEachBin(document, addToBin);
    // The extra last bin accumulates all documents.
    addToBin(list.length);
    for (let k = 0; k < topicCount; k++) sumsOfSquares[k] += mixture[k] ** 2;
  }
  const bins = range(list.length).filter((bin) => binSizes[bin] > 0);
  const statistic = sum(
    range(topicCount).map((k) => {
      const mean = binSums[list.length * topicCount + k] / documents.length;
      const betweenSumOfSquares = sum(
        bins.map((bin) => (binSums[bin * topicCount + k] - mean * binSizes[bin]) ** 2 / binSizes[bin]),
      );
      return betweenSumOfSquares / (sumsOfSquares[k] / documents.length - mean ** 2) || 0;
    }),
  );
  const degreesOfFreedom = (bins.length - 1) * topicCount;
  return (statistic - degreesOfFreedom) / Math.sqrt(2 * degreesOfFreedom) || 0;
}

/** Returns the covariates that can be charted, in descending order of association. Single checkboxes come last. */
export function rankCovariatesByAssociation(study: LoadedStudy): CovariateSummary[] {
  const { definitions, groupedTopics } = study;
  const candidates = rankCovariates(definitions.getCovariateSummaries(), definitions.getModelledDocuments().length);
  const sample = Uint32Array.from(sampleEvenly([...definitions.getModelledDocuments()], ASSOCIATION_SAMPLE_SIZE));
  const scoresByDocuments = memoize(associationCache, groupedTopics.columnByTopic, () => new WeakMap());
  const cachedScores = memoize(scoresByDocuments, definitions.getModelledDocuments(), () => new WeakMap());
  const checkboxNames = findCheckboxColumns(candidates);
  const scores = new Map(
    candidates.map((summary) => {
      const covariate = findCovariate(summary.name, definitions.getCorpus().covariates);
      const score = memoize(cachedScores, covariate, () => computeAssociation(study, covariate, sample));
      if (checkboxNames.has(summary.name)) return [summary, -1];
      if (score < MIN_ASSOCIATION_Z_SCORE) return [summary, 0];
      // A variable with hundreds of levels, such as a town or a day, is associated with everything and makes an
      // unreadable chart. Its score is mapped into (0, 1), below every readable variable that is associated.
      const isReadable =
        summary.distinct <= MAX_READABLE_LEVEL_COUNT || summary.type === 'number' || summary.type === 'date';
      return [summary, isReadable ? score : 1 - 1 / score];
    }),
  );
  return candidates.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
}

/** Lists the fit's covariates, then the user-defined variables, then the others by association, then the rest. */
export function listCovariatesByPriority(study: LoadedStudy): CovariateSummary[] {
  const summaries = study.definitions.getCovariateSummaries();
  const priorityNames = [
    ...getFittedCovariateNames(study.fit),
    ...Object.keys(study.definitions.defined.variables ?? {}),
  ];
  return [
    ...new Set([
      ...priorityNames.flatMap((name) => summaries.filter((summary) => summary.name === name)),
      ...rankCovariatesByAssociation(study),
      ...summaries,
    ]),
  ];
}

export function getVariableDetail(study: LoadedStudy, variableName: string): VariableDetail {
  const { definitions, fit } = study;
  const { covariates } = definitions.getVariables();
  const covariate = findCovariate(variableName, covariates);
  const findEntry = <T>(entries: Record<string, T> = {}): T | undefined =>
    Object.entries(entries).find(([name]) => normalizeName(name) === normalizeName(covariate.name))?.[1];
  const definition = findEntry(definitions.defined.variables) ?? {};
  // The levels that the `rows` setting excludes are counted too, so that the user can include them again.
  const levelCounts = new Map<number, { totalCount: number; answeredCount: number }>();
  fit.corpus.registry.file.forEach((file, document) => {
    if (fit.corpus.files[file].kind === 'skipped') return;
    const values = covariate.type === 'tags' ? getDocumentTags(covariate, document) : [covariate.values[document]];
    for (const value of values) {
      const levelCount = memoize(levelCounts, value, () => ({ totalCount: 0, answeredCount: 0 }));
      levelCount.totalCount++;
      levelCount.answeredCount += Number(isAnswered({ registry: definitions.getUnfilteredRegistry() }, document));
    }
  });
  const levels = Array.from(Float64Array.from(levelCounts.keys()).sort(), (value) => {
    const name = getLevelName(covariate, value);
    const members = Object.hasOwn(definition.merge ?? {}, name) ? definition.merge?.[name].map(String) : undefined;
    return {
      name,
      members: members ?? (name === MISSING_LEVEL ? [] : [name]),
      ...(levelCounts.get(value) ?? { totalCount: 0, answeredCount: 0 }),
    };
  });
  return {
    name: covariate.name,
    definition,
    rowFilter: findEntry(definitions.defined.rows),
    levels,
    reference:
      covariate.type === 'category'
        ? findReferenceLevel(selectCovariateRows(covariate, study.fit.modelledDocuments))
        : undefined,
    isFitCovariate: getFittedCovariateNames(fit).includes(covariate.name),
  };
}

/** Throws a `Refusal` if the variable or a bound of `condition` is invalid. */
export function validateCondition(study: LoadedStudy, condition: Condition): void {
  createConditionsPredicate([condition], study.definitions.getVariables().covariates);
}

export function matchCode(study: LoadedStudy, rule: CodeRule, name: string): CodeMatch {
  const { documentMask, ...match } = study.definitions.evaluateRule(rule, name);
  return match;
}
