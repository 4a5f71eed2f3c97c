/** Infers a covariate's type (number, date, category or tags) from all of its values, and parses them. */
import { compareCodeUnits, createLazyGetter, range } from '../../common/collections';
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import { normalizeName } from '../../common/name-matching';
import type { Options } from '../../config/options-schema';
import type { Covariate, CovariateIssue } from '../../stats/covariate';
import { incrementCount } from '../increment-count';
import { DATE_ORDERS, parseDate, parseDateNumber } from '../parsers/dates';
import { parseNumber } from '../parsers/numbers';
import { MISSING_VALUE_PATTERN } from '../parsers/values';
import type { DictionaryColumn } from './dictionary-column';

const TAGS_HEADER = /^(?:tags?|keywords|categories|タグ)$/i;
const DATE_HEADER = /date|日付|年月日|日時/i;
/**
 * A column is numeric or a date if this fraction of its levels parse. The other levels are reported as stray values.
 */
const MIN_PARSED_FRACTION = 0.8;
/**
 * Up to this many integer levels that include a text level, as in 1, 2, 3, 4, "5 or more", form a categorical scale.
 */
const MAX_SCALE_LEVEL_COUNT = 8;
const MAX_CHOICE_NUMBER = 30;

export interface RawColumn {
  name: string;
  label?: string;
  /** One row per document. */
  cells: DictionaryColumn;
  /** The source table is semicolon-delimited, so "1,200" may mean 1.2. */
  isSemicolonDelimited?: boolean;
  /** The values are ids, which are stored verbatim. */
  isIdColumn?: boolean;
}

/** The distinct normalized values of a column, each with its first spelling. */
class LevelDictionary {
  readonly normalizedValues: string[] = [];
  readonly spellings: string[] = [];
  private readonly ids = new Map<string, number>();

  /** @param isVerbatim disables case folding, because ids that differ only in case are distinct */
  constructor(
    private readonly isVerbatim = false,
    private readonly isMissing = (normalized: string): boolean => MISSING_VALUE_PATTERN.test(normalized),
  ) {}

  /** Returns the level id of `cell`, or −1 for a missing value. */
  add(cell: string): number {
    let id = this.ids.get(cell);
    if (id !== undefined) return id;
    // Spreadsheets escape a leading formula character with an apostrophe.
    const text = cell.replace(/^'(?=[=+@-])/, '');
    const normalized = this.isVerbatim ? text.trim() : normalizeName(text);
    id = this.isMissing(this.isVerbatim ? normalized.toLowerCase() : normalized) ? -1 : this.ids.get(normalized);
    if (id === undefined) {
      id = this.normalizedValues.push(normalized) - 1;
      this.spellings.push(this.isVerbatim ? normalized : text.normalize('NFKC').trim().replace(/\s+/g, ' '));
      this.ids.set(normalized, id);
    }
    this.ids.set(cell, id);
    return id;
  }

  /** Returns the spellings in natural order (embedded numbers compare by value), and each level id's rank in it. */
  sortLevels(): [string[], Uint32Array] {
    const keys = this.normalizedValues.map((text) => text.replace(/\d+/g, (digits) => digits.padStart(12, '0')));
    const order = [...keys.keys()].sort((a, b) => compareCodeUnits(keys[a], keys[b]) || a - b);
    const ranks = new Uint32Array(order.length);
    order.forEach((id, rank) => (ranks[id] = rank));
    return [order.map((id) => this.spellings[id]), ranks];
  }
}

interface ParsedLevels {
  type: 'number' | 'date';
  /** Per level id; NaN if it does not parse. */
  values: number[];
  issue?: CovariateIssue;
}

/**
 * Parses the levels with the parser that fails on the fewest of `levelIds`. If a second parser also accepts them all
 * but yields different values, the result has an `ambiguous` issue.
 *
 * @param prefersFirstParser accept the first applicable parser, without an ambiguity check, if it parses every level
 */
function parseWithBestParser(
  type: ParsedLevels['type'],
  { normalizedValues, spellings }: LevelDictionary,
  levelIds: number[],
  parsers: ((normalized: string) => number)[],
  prefersFirstParser: boolean,
): ParsedLevels | undefined {
  const probeIds = levelIds.slice(0, 50);
  const applicableParsers = parsers.filter((parse) =>
    probeIds.some((id) => Number.isFinite(parse(normalizedValues[id]))),
  );
  const results: { values: number[]; failedIds: number[] }[] = [];
  for (const parse of applicableParsers) {
    const values = normalizedValues.map(parse);
    results.push({ values, failedIds: levelIds.filter((id) => Number.isNaN(values[id])) });
    if (prefersFirstParser && results[0].failedIds.length === 0) break;
  }
  const [best, secondBest] = results.sort((a, b) => a.failedIds.length - b.failedIds.length);
  if (!best || best.failedIds.length > (1 - MIN_PARSED_FRACTION) * levelIds.length) return undefined;
  if (best.failedIds.length > 0)
    return { type, values: best.values, issue: { kind: 'stray', value: spellings[best.failedIds[0]] } };
  const ambiguousId =
    secondBest?.failedIds.length === 0 ? levelIds.find((id) => secondBest.values[id] !== best.values[id]) : undefined;
  if (ambiguousId === undefined) return { type, values: best.values };
  return {
    type,
    values: best.values.map((value, id) => (value === secondBest.values[id] ? value : NaN)),
    issue: { kind: 'ambiguous', value: spellings[ambiguousId] },
  };
}

/**
 * Whether numeric parsing would lose data: a postcode's leading zero, a long id's last digits, the month of 2024.10.
 */
function areNonNumericCodes(values: string[]): boolean {
  const dotTenValues = new Set(values.filter((value) => /^\d+\.10$/.test(value)));
  return (
    values.some((value) => /^0\d+$|^\d{16,}$/.test(value)) ||
    (dotTenValues.size > 0 &&
      (values.every((value) => /^(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])$/.test(value)) ||
        (values.some((value) => dotTenValues.has(`${value}0`)) && !values.some((value) => /\.[02-9]0$/.test(value)))))
  );
}

/** Finds outliers such as −99 and 999 that are conventional codes for a missing answer. */
function findMissingValueCodes(values: number[]): number[] {
  const isCode = (value: number): boolean => /^(?:-9|-?(?:9{1,5}[789]|7{2,6}|8{2,6}))$/.test(String(value));
  const regularValues = values.filter((value) => Number.isFinite(value) && !isCode(value));
  const min = regularValues.reduce((a, b) => Math.min(a, b), Infinity);
  const max = regularValues.reduce((a, b) => Math.max(a, b), -Infinity);
  const isOutlier = (value: number): boolean => (value < 0 ? min >= 0 : value > max + 2 * (max - min));
  return regularValues.length < 2 ? [] : values.filter((value) => isCode(value) && isOutlier(value));
}

/** Whether values such as 1, 2 and "1,10" are ascending choice numbers of a multi-select question, not decimals. */
function areChoiceNumberLists(values: string[]): boolean {
  const lists = values.map((text) => text.split(',').map(Number));
  const isChoiceList = (text: string, i: number): boolean =>
    /^[1-9]\d?(?:,[1-9]\d?)*$/.test(text) &&
    lists[i].every(
      (choice, index, choices) => choice <= MAX_CHOICE_NUMBER && (index === 0 || choice > choices[index - 1]),
    );
  return values.every(isChoiceList) && lists.some((list) => list.length > 1) && lists.some((list) => list.length !== 2);
}

const CHOICE_DELIMITERS = [/\n/, /;/, /,/, /、/];

/** Finds the delimiter with which a survey tool joined multi-select answers: few choices, in many combinations. */
function findChoiceDelimiter(values: Set<string>): RegExp | undefined {
  if (values.size <= 3) return undefined;
  return CHOICE_DELIMITERS.find((delimiter) => {
    const choiceCounts = new Map<string, number>();
    let multiChoiceCount = 0;
    for (const value of values) {
      const choices = value
        .split(delimiter)
        .map((choice) => choice.trim())
        .filter(Boolean);
      for (const choice of choices) incrementCount(choiceCounts, choice);
      multiChoiceCount += Number(choices.length > 1);
    }
    // "Paris, France" also has two parts, but neither occurs as a complete value.
    const singleChoiceCount = [...values].filter(
      (value) => (choiceCounts.get(value.replace(/;$/, '').trim()) ?? 0) > 1,
    ).length;
    return singleChoiceCount >= 2 && multiChoiceCount >= 2 && choiceCounts.size < values.size;
  });
}

/** Parses the levels as dates, or else as numbers. Returns `undefined` for a categorical column. */
function parseLevels(
  { name, isSemicolonDelimited }: RawColumn,
  levels: LevelDictionary,
  levelIds: number[],
): ParsedLevels | undefined {
  const dateParsers = DATE_ORDERS.map((order) => (text: string) => parseDate(text, order));
  if (DATE_HEADER.test(name)) dateParsers.push(parseDateNumber);
  const dates = parseWithBestParser('date', levels, levelIds, dateParsers, false);
  if (dates || areNonNumericCodes(levelIds.map((id) => levels.normalizedValues[id]))) return dates;
  // If every value is parenthesized, the values are scale points, not negative amounts in accounting notation.
  const isParenthesized = levelIds.every((id) => /^\(\d\d?\)$/.test(levels.normalizedValues[id]));
  const numberParsers = (['.', ','] as const).map(
    (decimalMark) => (text: string) => parseNumber(isParenthesized ? text.replace(/[()]/g, '') : text, decimalMark),
  );
  const numbers = parseWithBestParser('number', levels, levelIds, numberParsers, !isSemicolonDelimited);
  const isScale =
    numbers?.issue?.kind === 'stray' &&
    levelIds.length <= MAX_SCALE_LEVEL_COUNT &&
    numbers.values.every((value) => !(value % 1));
  return isScale ? undefined : numbers;
}

/** Among other upper-case codes, "NA" is a level (North America, Namibia) and not a missing value. */
function createMissingValuePredicate({ cells }: RawColumn): (normalized: string) => boolean {
  const isNaALevel = createLazyGetter(() => {
    const nonMissingValues = cells.values.filter(
      (cell) => typeof cell === 'string' && !MISSING_VALUE_PATTERN.test(normalizeName(cell)),
    );
    return (
      nonMissingValues.length > 0 &&
      nonMissingValues.every((cell) => /^[A-Z]{2,5}$/.test(String(cell).trim())) &&
      !nonMissingValues.some((cell) => /^(?:YES|NO|TRUE|FALSE)$/.test(String(cell)))
    );
  });
  return (normalized) => MISSING_VALUE_PATTERN.test(normalized) && !(normalized === 'na' && isNaALevel());
}

function createTagsCovariate(
  { name, label, cells }: RawColumn,
  levels: LevelDictionary,
  delimiter = /[,;、]|\s(?=#)/,
): Covariate {
  const lists = cells.values.map((cell) => {
    const tags = Array.isArray(cell) ? cell : cell.split(delimiter);
    return [...new Set(tags.map((tag) => levels.add(tag.trim().replace(/^#/, ''))))].filter((id) => id >= 0);
  });
  const [levelNames, ranks] = levels.sortLevels();
  const tagOffsets = new Uint32Array(cells.ids.length + 1);
  const values = new DynamicTypedArray(Float64Array);
  cells.ids.forEach((id, document) => {
    for (const tag of lists[id]) values.push(ranks[tag]);
    tagOffsets[document + 1] = values.length;
  });
  return { name, label, type: 'tags', levels: levelNames, values: values.getView().slice(), tagOffsets };
}

function gatherValues(ids: Uint32Array, values: Float64Array): Float64Array {
  const result = new Float64Array(ids.length);
  for (let i = 0; i < ids.length; i++) result[i] = values[ids[i]];
  return result;
}

/** Returns the ascending ids of the levels that occur in `documents`. */
function listUsedLevels(documents: number[], ids: Uint32Array, levelIdsByValue: number[]): number[] {
  const isUsed = new Uint8Array(levelIdsByValue.length);
  for (const document of documents) if (levelIdsByValue[ids[document]] >= 0) isUsed[levelIdsByValue[ids[document]]] = 1;
  return range(isUsed.length).filter((level) => isUsed[level]);
}

/** Returns the type that `covariateTypes` declares for a column, or that its name implies. */
function getDeclaredType(name: string, { covariateTypes = {} }: Options): Covariate['type'] | undefined {
  if (Object.hasOwn(covariateTypes, name)) return covariateTypes[name];
  if (/^folder\d*$/.test(name)) return 'category';
  return TAGS_HEADER.test(name) ? 'tags' : undefined;
}

/** @param documentsWithText the documents that determine the type. It omits rows without text, such as a totals row. */
export function inferCovariate(column: RawColumn, documentsWithText: number[], options: Options): Covariate {
  const { name, label, cells, isIdColumn } = column;
  const isMissing = createMissingValuePredicate(column);
  const toTags = (delimiter?: RegExp): Covariate =>
    createTagsCovariate(column, new LevelDictionary(false, isMissing), delimiter);
  const declaredType = getDeclaredType(name, options);
  if (declaredType === 'tags' || cells.values.some(Array.isArray)) return toTags();

  const levels = new LevelDictionary(isIdColumn, isMissing);
  const texts = cells.values as string[];
  const levelIdsByValue = texts.map((text) => levels.add(text));
  const { normalizedValues } = levels;
  // Non-numeric `missing` codes do not affect the type. `applyMissingCodes` removes them later, with the numeric ones.
  const { variables = {} } = options;
  const { missing = [] } = Object.hasOwn(variables, name) ? variables[name] : {};
  const missingWords = missing.map((code) => normalizeName(String(code))).filter((code) => Number.isNaN(Number(code)));
  const levelIds = listUsedLevels(documentsWithText, cells.ids, levelIdsByValue).filter(
    (id) => !missingWords.includes(normalizedValues[id]),
  );
  if (!declaredType && !column.isSemicolonDelimited && areChoiceNumberLists(levelIds.map((id) => normalizedValues[id])))
    return toTags();

  const isPlainNumber = (id: number): boolean =>
    String(Number(normalizedValues[id])) === normalizedValues[id].replace(/\.0$/, '');
  const isCategorical = declaredType || (isIdColumn && !levelIds.every(isPlainNumber));
  const parsed = isCategorical ? undefined : parseLevels(column, levels, levelIds);
  const delimiter =
    declaredType || parsed || isIdColumn ? undefined : findChoiceDelimiter(new Set(texts.filter(Boolean)));
  if (delimiter) return toTags(delimiter);

  const [levelNames, values] = parsed ? [[], parsed.values] : levels.sortLevels();
  const missingCodes =
    parsed?.type === 'number' && !isIdColumn ? findMissingValueCodes(levelIds.map((id) => parsed.values[id])) : [];
  return {
    name,
    label,
    type: parsed?.type ?? 'category',
    levels: levelNames,
    values: gatherValues(
      cells.ids,
      Float64Array.from(levelIdsByValue, (level) => (level < 0 ? NaN : values[level])),
    ),
    issue: parsed?.issue ?? (missingCodes.length > 0 ? { kind: 'code', value: missingCodes.join(', ') } : undefined),
  };
}
