/** Encodes one variable of a formula as numeric columns. */
import { t } from '@vscode/l10n';
import { findTopIndices, range } from '../common/collections';
import { LIMITS } from '../common/limits';
import { normalizeName } from '../common/name-matching';
import { Refusal } from '../common/refusal';
import { getCovariateValue, getDocumentTags, getLevelName, type Covariate } from './covariate';
import { formatVariableLabel, type FormulaVariable } from './formula';
import { evaluateSpline, getSplineColumnCount, planSpline, type Spline } from './spline';

export type Basis = { name: string; label: string } & (
  | { kind: 'levels' | 'tags'; levels: string[] }
  | { kind: 'line'; origin: number; unit: number }
  | { kind: 'log' }
  | { kind: 'spline'; spline: Spline }
);

/** A value as input to a basis: a level's index, a number, or tag indices. NaN if it is missing or an unseen level. */
export type BasisCode = number | number[];

const DAYS_PER_YEAR = 365.25;
const MAX_TAG_COUNT = 20;
/** A tag is usable if at least this many documents have it, and at least this many do not. */
const MIN_TAG_GROUP_SIZE = 3;

/** Throws a `Refusal` if the covariate has an `issue`. */
export function assertCovariateValid({ name, type, issue }: Covariate): void {
  if (!issue) return;
  if (issue.kind === 'definition') throw new Refusal(issue.value);
  if (issue.kind === 'code') {
    const setting = `"variables": {${JSON.stringify(name)}: {"missing": [${issue.value}]}}`;
    throw new Refusal(
      t(
        '`{0}` contains {1}, an outlier that looks like a missing-value code. Declare it as missing under Variables, or in topic-lens.json: {2}. If it is a valid value, set "missing" to an empty array.',
        name,
        issue.value,
        setting,
      ),
    );
  }
  if (issue.kind === 'stray') {
    throw new Refusal(
      type === 'date'
        ? t('`{0}` holds dates, but “{1}” is not one. Correct it or leave it blank.', name, issue.value)
        : t('`{0}` holds numbers, but “{1}” is not one. Correct it or leave it blank.', name, issue.value),
    );
  }
  throw new Refusal(
    type === 'date'
      ? t(
          'The dates in `{0}` are ambiguous: “{1}” could be day first or month first. Write them as YYYY-MM-DD.',
          name,
          issue.value,
        )
      : t(
          'The numbers in `{0}` are ambiguous: the separator in “{1}” could be a decimal point or a thousands separator. Write them with no thousands separator.',
          name,
          issue.value,
        ),
  );
}

/** Returns the levels that occur, in order, with `MISSING_LEVEL` last. */
export function listObservedLevels(covariate: Covariate): string[] {
  return Array.from(Float64Array.from(new Set(covariate.values)).sort(), (value) => getLevelName(covariate, value));
}

/** Returns `covariate.reference` if any document has that level, and otherwise the most frequent level. */
export function findReferenceLevel(covariate: Covariate): string {
  const documentCounts = new Map<number, number>();
  for (const value of covariate.values)
    documentCounts.set(value, Number.isNaN(value) ? 0 : (documentCounts.get(value) ?? 0) + 1);
  const levels = [...documentCounts]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([value]) => getLevelName(covariate, value));
  return levels.find((level) => level === covariate.reference) ?? levels[0];
}

/** Returns the most frequent tags, except those on almost all or almost no documents, and duplicates of another tag. */
function selectUsableTags(covariate: Covariate): string[] {
  const documentCount = (covariate.tagOffsets?.length ?? 1) - 1;
  const documentsByTag: number[][] = covariate.levels.map(() => []);
  for (let d = 0; d < documentCount; d++) for (const tag of getDocumentTags(covariate, d)) documentsByTag[tag].push(d);
  const frequentTags = findTopIndices(documentsByTag.length, MAX_TAG_COUNT, (tag) =>
    Math.min(documentsByTag[tag].length, documentCount - documentsByTag[tag].length) >= MIN_TAG_GROUP_SIZE
      ? documentsByTag[tag].length
      : -Infinity,
  );
  const distinctTags = frequentTags.filter(
    (tag, i) => !frequentTags.slice(0, i).some((other) => documentsByTag[other].join() === documentsByTag[tag].join()),
  );
  // Tags that partition the documents are collinear with the intercept, so the rarest is dropped.
  const taggedDocuments = distinctTags.flatMap((tag) => documentsByTag[tag]);
  if (taggedDocuments.length === documentCount && new Set(taggedDocuments).size === documentCount) distinctTags.pop();
  return distinctTags.map((tag) => covariate.levels[tag]);
}

function planLevels(covariate: Covariate): string[] {
  const { name, values } = covariate;
  const levels = listObservedLevels(covariate);
  if (levels.length === values.length && values.length > 2) {
    throw new Refusal(
      t(
        '`{0}` has a different value in every document, so it is an identifier and defines no groups. Drop it from the formula.',
        name,
      ),
    );
  }
  if (levels.length > LIMITS.levelCount)
    throw new Refusal(
      t(
        '`{0}` has {1} levels; at most {2} can be compared. Merge the rare ones.',
        name,
        levels.length,
        LIMITS.levelCount,
      ),
    );
  return [...new Set([findReferenceLevel(covariate), ...levels])];
}

/** Whether the column has an identifier's name and no repeated value. Its numbers are then not measurements. */
function isIdentifier({ name, values }: Covariate): boolean {
  const hasIdentifierName = /^(?:id|no\.?|番号|column1)$|[_. ]id$/i.test(name) || /[a-z]I[Dd]$/.test(name);
  return hasIdentifierName && new Set(values).size === values.length;
}

/** Chooses the basis for `variable` from the covariate's values. Throws a `Refusal` if it cannot be estimated. */
export function planBasis(variable: FormulaVariable, covariate: Covariate): Basis {
  const { name, type, values } = covariate;
  const baseFields = { name, label: formatVariableLabel({ ...variable, name }) };
  assertCovariateValid(covariate);
  const isNumeric = type === 'number' || type === 'date';
  if (!isNumeric && (variable.transform === 's' || variable.transform === 'log')) {
    throw new Refusal(
      t('{0} needs numbers or dates, but `{1}` is categorical. Use it with no transform.', baseFields.label, name),
    );
  }
  if (type === 'tags') {
    const levels = selectUsableTags(covariate);
    if (levels.length > 0) return { ...baseFields, kind: 'tags', levels };
    throw new Refusal(
      t(
        'No tag in `{0}` is present in at least {1} documents and absent from at least {1}. Drop it from the formula.',
        name,
        MIN_TAG_GROUP_SIZE,
      ),
    );
  }
  if (values.every((value) => Object.is(value, values[0]))) {
    throw new Refusal(
      t(
        '`{0}` is constant: it is “{1}” in every document, so there is nothing to compare. Drop it from the formula.',
        name,
        getLevelName(covariate, values[0]),
      ),
    );
  }
  if (!isNumeric || variable.transform === 'factor' || isIdentifier(covariate))
    return { ...baseFields, kind: 'levels', levels: planLevels(covariate) };
  if (variable.transform === 's')
    return { ...baseFields, kind: 'spline', spline: planSpline(values, variable.degreesOfFreedom) };
  const minValue = values.reduce((a, b) => Math.min(a, b));
  if (variable.transform !== 'log')
    return type === 'date'
      ? { ...baseFields, kind: 'line', origin: minValue, unit: DAYS_PER_YEAR }
      : { ...baseFields, kind: 'line', origin: 0, unit: 1 };
  if (minValue > 0) return { ...baseFields, kind: 'log' };
  throw new Refusal(
    t(
      '{0} needs positive numbers, but the minimum of `{1}` is {2}. Use it with no transform.',
      baseFields.label,
      name,
      minValue,
    ),
  );
}

/** @param isFullyCoded whether every level has a column. Otherwise the intercept represents the first level. */
export function getBasisColumnNames(basis: Basis, isFullyCoded: boolean): string[] {
  if ('levels' in basis)
    return basis.levels.slice(basis.kind === 'tags' || isFullyCoded ? 0 : 1).map((level) => `${basis.label}=${level}`);
  return basis.kind === 'spline'
    ? range(getSplineColumnCount(basis.spline)).map((i) => `${basis.label}${i + 1}`)
    : [basis.label];
}

/**
 * Returns a function from a document to its code. `covariate` may cover other documents than `basis` was planned on.
 */
export function createBasisCoder(basis: Basis, covariate: Covariate | undefined): (document: number) => BasisCode {
  if (!covariate || covariate.issue) return () => (basis.kind === 'tags' ? [] : NaN);
  if (!('levels' in basis))
    return covariate.type === 'number' || covariate.type === 'date' ? (d) => covariate.values[d] : () => NaN;
  const indexByNormalizedLevel = new Map(basis.levels.map((level, index) => [normalizeName(level), index]));
  if (basis.kind === 'tags')
    return (d) =>
      [getCovariateValue(covariate, d) ?? []]
        .flat()
        .flatMap((tag) => indexByNormalizedLevel.get(normalizeName(String(tag))) ?? []);
  // An exact match has priority, because ids that differ only in case are distinct levels.
  const indexByLevel = new Map(basis.levels.map((level, index) => [level, index]));
  const findLevelIndex = (level: string): number =>
    indexByLevel.get(level) ?? indexByNormalizedLevel.get(normalizeName(level)) ?? NaN;
  const indexByValue = new Map<number, number>();
  return (d) => {
    const value = covariate.values[d];
    if (!indexByValue.has(value))
      indexByValue.set(value, covariate.type === 'tags' ? NaN : findLevelIndex(getLevelName(covariate, value)));
    return indexByValue.get(value) ?? NaN;
  };
}

/** Calls `emit` for each column of `basis` that can be non-zero for `code`. */
export function encodeBasisColumns(
  basis: Basis,
  isFullyCoded: boolean,
  code: BasisCode,
  emit: (column: number, weight: number) => void,
): void {
  if (typeof code !== 'number') code.forEach((tag) => emit(tag, 1));
  else if (basis.kind === 'spline') evaluateSpline(basis.spline, code, emit);
  else if (basis.kind === 'line') emit(0, (code - basis.origin) / basis.unit);
  else if (basis.kind === 'log') emit(0, Math.log(code));
  else if (isFullyCoded || code > 0) emit(isFullyCoded ? code : code - 1, 1);
}
