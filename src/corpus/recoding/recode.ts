/** The recoding steps of a variable: missing-value codes, binning, and merging and ordering of levels. */
import { t } from '@vscode/l10n';
import { accumulateOffsets, memoize, range } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import type { VariableOptions } from '../../config/options-schema';
import { formatDate, getDocumentTags, getLevelName, type Covariate } from '../../stats/covariate';
import { parseDate } from '../parsers/dates';
import { parseNumber } from '../parsers/numbers';
import { findNaturalOrder } from './natural-order';

const toLevelKey = (level: string | number): string => normalizeName(String(level));

/** Parses a range bound or cut point as a number or a date, according to the covariate's type. */
export function parseBound({ name, type }: Covariate, bound: string | number): number {
  if (type !== 'number' && type !== 'date')
    throw new Refusal(
      t('`{0}` is categorical, so the range bound “{1}” does not apply. List its levels instead.', name, bound),
    );
  const value = type === 'date' ? parseDate(toLevelKey(bound), 'yearFirst') : parseNumber(toLevelKey(bound), '.');
  if (Number.isFinite(value)) return value;
  throw new Refusal(
    type === 'date'
      ? t('“{0}” is not a date, but `{1}` is a date variable. Write it as YYYY-MM-DD.', bound, name)
      : t('“{0}” is not a number, but `{1}` is a numeric variable. Write it as a number, such as 2.5.', bound, name),
  );
}

/** @param newIndices per old level, its index in `levels`, or NaN to make it missing */
function remapLevels(covariate: Covariate, levels: string[], newIndices: number[]): Covariate {
  const { tagOffsets, values } = covariate;
  if (!tagOffsets) return { ...covariate, levels, values: values.map((level) => newIndices[level] ?? NaN) };
  const lists = range(tagOffsets.length - 1).map((document) =>
    [...new Set(Array.from(getDocumentTags(covariate, document), (tag) => newIndices[tag]))].filter(Number.isFinite),
  );
  const offsets = accumulateOffsets(Uint32Array.from([0, ...lists.map(({ length }) => length)]));
  return { ...covariate, levels, values: Float64Array.from(lists.flat()), tagOffsets: offsets };
}

/** @param getNewName returns a level's new name, or `undefined` to make it missing. Levels with equal names merge. */
function renameLevels(covariate: Covariate, getNewName: (level: string) => string | undefined): Covariate {
  const indices = new Map<string, number>();
  const newIndices = covariate.levels
    .map(getNewName)
    .map((name) => (name === undefined ? NaN : memoize(indices, name, () => indices.size)));
  return remapLevels(covariate, [...indices.keys()], newIndices);
}

function toCategorical(covariate: Covariate): Covariate {
  if (covariate.type === 'category' || covariate.type === 'tags') return covariate;
  const distinctValues = [...Float64Array.from(new Set(covariate.values)).filter(Number.isFinite).sort()];
  const indicesByValue = new Map(distinctValues.map((value, index) => [value, index]));
  const levels = distinctValues.map((value) => getLevelName(covariate, value));
  return {
    ...covariate,
    type: 'category',
    levels,
    values: covariate.values.map((value) => indicesByValue.get(value) ?? NaN),
  };
}

export function applyMissingCodes(covariate: Covariate, { missing }: VariableOptions): Covariate {
  if (!missing) return covariate;
  const codes = new Set(missing.map(toLevelKey));
  const { type, values, issue } = covariate;
  if (type === 'category' || type === 'tags')
    return renameLevels(covariate, (level) => (codes.has(toLevelKey(level)) ? undefined : level));
  const missingValues = new Set(
    [...codes].map((code) => (type === 'date' ? parseDate(code, 'yearFirst') : parseNumber(code, '.'))),
  );
  const isIssueResolved = issue?.kind === 'code' || (issue?.kind === 'stray' && codes.has(toLevelKey(issue.value)));
  return {
    ...covariate,
    values: values.map((value) => (missingValues.has(value) ? NaN : value)),
    issue: isIssueResolved ? undefined : issue,
  };
}

function createBinLabels({ type, values }: Covariate, cutPoints: number[]): string[] {
  const isInteger = cutPoints.every(Number.isInteger) && values.every((value) => !(value % 1));
  const formatBound = (value: number): string => (type === 'date' ? formatDate(value) : String(value));
  const formatBin = (from: number, to: number): string => {
    if (!isInteger) return `${from} – <${to}`;
    return to - from === 1 ? formatBound(from) : `${formatBound(from)} – ${formatBound(to - 1)}`;
  };
  return [
    `< ${formatBound(cutPoints[0])}`,
    ...cutPoints.slice(1).map((to, i) => formatBin(cutPoints[i], to)),
    `≥ ${formatBound(cutPoints[cutPoints.length - 1])}`,
  ];
}

/** Bins are left-closed: a value equal to a cut point falls in the higher bin. */
export function cutIntoBins(covariate: Covariate, { cut, levels }: VariableOptions): Covariate {
  if (!cut?.length) return covariate;
  const cutPoints = cut.map((bound) => parseBound(covariate, bound));
  if (cutPoints.some((value, i) => value <= cutPoints[i - 1]))
    throw new Refusal(t('`variables.{0}.cut` must be strictly increasing; got {1}.', covariate.name, cut.join(', ')));
  const expectedLevelCount = cutPoints.length + 1;
  const levelCount = levels ? new Set(levels.map(toLevelKey)).size : expectedLevelCount;
  if (levelCount !== expectedLevelCount)
    throw new Refusal(
      t(
        '`variables.{0}.levels` must have {1} distinct entries, one more than `cut`; got {2}.',
        covariate.name,
        expectedLevelCount,
        levelCount,
      ),
    );
  const values = covariate.values.map((value) =>
    Number.isNaN(value) ? NaN : cutPoints.findLastIndex((cutPoint) => cutPoint <= value) + 1,
  );
  return { ...covariate, type: 'category', levels: levels ?? createBinLabels(covariate, cutPoints), values };
}

export function mergeLevels(covariate: Covariate, { merge, rest }: VariableOptions): Covariate {
  if (!merge && rest === undefined) return covariate;
  const mergedNames = new Map<string, string>();
  for (const [name, members] of Object.entries(merge ?? {}))
    for (const member of members)
      if (memoize(mergedNames, toLevelKey(member), () => name) !== name)
        throw new Refusal(
          t('`variables.{0}.merge` merges “{1}” into two levels. Remove it from one of them.', covariate.name, member),
        );
  const merged = renameLevels(toCategorical(covariate), (level) => mergedNames.get(toLevelKey(level)) ?? rest ?? level);
  if (covariate.type !== 'category' || findNaturalOrder(covariate.levels)) return merged;
  // If the levels have no natural order, the merged groups come last, in definition order.
  const groups = [...Object.entries(merge ?? {}).flatMap(([name, members]) => (members.length > 1 ? name : [])), rest];
  const getGroupIndex = (level: number): number => groups.indexOf(merged.levels[level]);
  return reorderLevels(
    merged,
    range(merged.levels.length).sort((a, b) => getGroupIndex(a) - getGroupIndex(b)),
    false,
  );
}

function reorderLevels(covariate: Covariate, order: number[], isScale: boolean): Covariate {
  const { levels } = covariate;
  if (order.every((level, index) => level === index)) return { ...covariate, isScale };
  const newIndices: number[] = [];
  order.forEach((level, index) => (newIndices[level] = index));
  return {
    ...remapLevels(
      covariate,
      order.map((level) => levels[level]),
      newIndices,
    ),
    isScale,
  };
}

export function sortLevelsNaturally(covariate: Covariate): Covariate {
  const naturalOrder = covariate.type === 'category' ? findNaturalOrder(covariate.levels) : undefined;
  return naturalOrder ? reorderLevels(covariate, naturalOrder.order, naturalOrder.isScale) : covariate;
}

/** Applies `order` and `reference`. Levels that `order` omits follow the listed ones. */
export function orderLevels(input: Covariate, { order, reference }: VariableOptions): Covariate {
  if (!order && reference === undefined) return input;
  const covariate = toCategorical(input);
  const indices = new Map(covariate.levels.map((level, index) => [toLevelKey(level), index]));
  const listedIndices = (order ?? []).flatMap((level) => indices.get(toLevelKey(level)) ?? []);
  const isScale = order ? listedIndices.length === indices.size : !!covariate.isScale;
  const referenceLevel =
    reference === undefined ? undefined : covariate.levels[indices.get(toLevelKey(reference)) ?? -1];
  if (reference !== undefined && referenceLevel === undefined)
    throw new Refusal(
      t(
        '`variables.{0}.reference`: the variable has no level “{1}”. Use one of its levels.',
        covariate.name,
        reference,
      ),
    );
  return {
    ...reorderLevels(covariate, [...new Set([...listedIndices, ...indices.values()])], isScale),
    reference: referenceLevel,
  };
}

/** Returns the levels in `merge` that `source` lacks, and those in `order` that `recoded` lacks. */
export function findUnknownLevels(
  source: Covariate,
  recoded: Covariate,
  { merge = {}, order = [], cut }: VariableOptions,
): string[] {
  const findAbsentLevels = (covariate: Covariate, levels: (string | number)[]): string[] => {
    const levelKeys = new Set(levels.length > 0 ? toCategorical(covariate).levels.map(toLevelKey) : []);
    return levels.filter((level) => !levelKeys.has(toLevelKey(level))).map(String);
  };
  return [...(cut ? [] : findAbsentLevels(source, Object.values(merge).flat())), ...findAbsentLevels(recoded, order)];
}
