/** Classifies a column as a covariate, free text, personal data, credentials or ids. */
import { mean, range, sum } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import { maskContacts } from '../../tokenization/contact-masking';
import type { PrivateColumnKind } from '../corpus';
import { maskNonProse } from '../formats/non-prose-masking';
import { incrementCount } from '../increment-count';
import { isNumberOrDate } from '../parsers/values';
import { isSensitiveColumn } from './sensitive-columns';

export type ColumnKind = PrivateColumnKind | 'id' | 'covariate';

export interface ColumnProfile {
  kind: ColumnKind;
  /** Estimated word count. Each repeated answer or multi-select choice is counted once. */
  wordCount: number;
}

const SPEAKER_HEADER =
  /^by$|^sender$|speaker|author|president|minister|senator|writer|interviewer|話者|発言者|著者|筆者|作者|首相|大臣|議員/;
const PERSON_HEADER =
  /^(?:(?:what is |what's )?(?:your|respondent|participant|interviewee|recipient|customer|client|contact|employee|student|patient|member|guest)(?:'s)? ?)?(?:(?:full|first|last|middle|given|family|sur|fore|nick) ?)?name\b(?! of| (?:a|an|the|one|two|three) )|氏名|^お?名前|^(?:姓|名|姓名|ふりがな|フリガナ|ニックネーム)$|(?:回答者|顧客|会員|担当者)名/;
const CONTACT_HEADER =
  /e ?mail|phone|mobile|\b(?:tel|fax|ip)\b|address|latitude|longitude|メール|電話|携帯|住所|連絡先/;
const ID_HEADER = /(?:^| )(?:id|uuid|guid|no\.?|login|handle|user ?name|screen name)$|[^ -~]id$|番号$|^column1$/;

const NETWORK_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[\da-f]{0,4}:){3,7}[\da-f]{0,4})$/i;
const STREET_ADDRESS =
  /^\d+\w?,? .{2,40}\b(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|close|court)\b|^〒|^.{2,20}\d ?(?:丁目|番地)|^.{2,3}[都道府県].{1,12}[市区町村].{0,12}\d-\d/i;
const PERSON_NAME =
  /^\p{Lu}[\p{L}\d.'’-]*(?:,? (?:\p{Lu}[\p{L}\d.'’-]*|van|von|de|da|der|la)){1,3}$|^[\p{sc=Han}ァ-ー]{1,5} ?[\p{sc=Han}ァ-ー]{2,5}$/u;
/** Letters mixed with digits, a path, or more digits than a double represents exactly. */
const OPAQUE_ID = /^(?=.*[a-z])(?=.*[\d/])[!-~]{3,}$|^\d{16,}$/i;

const MAX_SAMPLED_CELL_COUNT = 50_000;
/** Number of distinct values that are tested against the patterns above. */
const VALUE_SAMPLE_SIZE = 200;
/** A column with at most this many distinct values is categorical, even if its header suggests ids or contacts. */
const MAX_CATEGORICAL_LEVEL_COUNT = 12;
/**
 * Minimum fraction of a free-text column's characters that are in rare parts. It is low because repeated answers, such
 * as "none", can make up most of an open-ended question.
 */
const MIN_RARE_TEXT_FRACTION = 0.2;
/** A column is mostly unique if this fraction of its cells have a value that occurs at most twice. */
const MOSTLY_UNIQUE_FRACTION = 0.8;

/** Returns at most `maxCount` evenly spaced elements of `items`. */
export function sampleEvenly<T>(items: T[], maxCount: number): T[] {
  if (items.length <= maxCount) return items;
  return range(maxCount).map((i) => items[Math.floor((i * items.length) / maxCount)]);
}

/** Counts the occurrences of each text in an evenly spaced sample of the non-empty rows. */
function sampleValueCounts(
  texts: string[],
  ids: Uint32Array,
): { valueCounts: Map<string, number>; sampleSize: number; nonEmptyCount: number } {
  const nonEmptyIds = new Uint32Array(ids.length);
  let nonEmptyCount = 0;
  for (let row = 0; row < ids.length; row++) if (texts[ids[row]] !== '') nonEmptyIds[nonEmptyCount++] = ids[row];
  const sampleSize = Math.min(nonEmptyCount, MAX_SAMPLED_CELL_COUNT);
  const countsById = new Uint32Array(texts.length);
  for (let i = 0; i < sampleSize; i++) countsById[nonEmptyIds[Math.floor((i * nonEmptyCount) / sampleSize)]]++;
  const valueCounts = new Map<string, number>();
  texts.forEach((text, id) => {
    if (countsById[id] > 0) incrementCount(valueCounts, text, countsById[id]);
  });
  return { valueCounts, sampleSize, nonEmptyCount };
}

/** Estimates the word count of the first 2,000 characters. Two characters of an unspaced script count as one word. */
function countWords(text: string): number {
  return maskNonProse(text.slice(0, 2000)).match(/[ぁ-鿿ｦ-ﾟ]{1,2}|\p{L}{2,}/gu)?.length ?? 0;
}

/**
 * Ten unseparated digits could also be an id or a timestamp, so they count as a phone number only after a leading 0.
 */
function isContact(value: string): boolean {
  const text = value.normalize('NFKC');
  if (text.length > 150 || /^[1-9][\d_-]{15,}$|^[1-9]\d*$|^0\d{0,8}$/.test(text)) return false;
  if (NETWORK_ADDRESS.test(text) || STREET_ADDRESS.test(text)) return true;
  const masked = maskContacts(text);
  const remainder = masked.replaceAll('•', '');
  return masked !== text && (text.includes('@') ? countWords(remainder) <= 3 : !/[\p{L}\d]/u.test(remainder));
}

/** Splits camelCase and snake_case headers, such as `RecipientFirstName` and `first_name`, into lower-case words. */
function normalizeHeader(name: string): string {
  return normalizeName(name.replace(/(?<=[a-z])(?=[A-Z])|(?<=IP)(?=A)|[_-]|\.(?=\w)/g, ' '));
}

/**
 * Classifies a column by its header and a sample of its values, and estimates its word count.
 *
 * @param texts the column's distinct values, with `''` for a missing value
 * @param ids per row or file, an index into `texts`
 */
export function profileColumn(name: string, texts: string[], ids: Uint32Array): ColumnProfile {
  const header = normalizeHeader(name);
  const { valueCounts, sampleSize, nonEmptyCount } = sampleValueCounts(texts, ids);
  const sampledValues = sampleEvenly([...valueCounts.keys()], VALUE_SAMPLE_SIZE);
  const matchesMajority = (predicate: (value: string) => boolean): boolean =>
    2 * sampledValues.filter(predicate).length > sampledValues.length;
  const isHighCardinality = valueCounts.size > Math.min(MAX_CATEGORICAL_LEVEL_COUNT, sampleSize / 2);
  const mayBeContact = isHighCardinality && CONTACT_HEADER.test(header);
  const mayBeId = isHighCardinality && ID_HEADER.test(header);

  // A word count of 0 also excludes the column from the candidates for the text column.
  if (isSensitiveColumn({ header, values: sampledValues, isHighCardinality, hasIdHeader: ID_HEADER.test(header) }))
    return { kind: 'sensitive', wordCount: 0 };
  if (matchesMajority(isNumberOrDate)) {
    const isPhoneOrCoordinate = (value: string): boolean => /^\d{7,}$|^-?\d+\.\d{3,}$/.test(value);
    if ((mayBeContact && matchesMajority(isPhoneOrCoordinate)) || matchesMajority(isContact))
      return { kind: 'contact', wordCount: 0 };
    const isId = mayBeId || matchesMajority((value) => /^\d{16,}$/.test(value));
    return { kind: isId ? 'id' : 'covariate', wordCount: 0 };
  }

  // Values are split at delimiters: a multi-select question has many distinct combinations, but each choice repeats.
  const partCounts = new Map<string, number>();
  for (const [value, count] of valueCounts)
    for (const part of value.split(/\s*[,;|、\n]\s*/)) incrementCount(partCounts, part, count);
  const parts = [...partCounts.keys()];
  const rareCountLimit = Math.min(Math.max(2, sampleSize / 20), 5);
  const rareParts = parts.filter((part) => (partCounts.get(part) ?? 0) < rareCountLimit);
  const countCharacters = (subset: string[]): number =>
    sum(subset.map((part) => part.length * (partCounts.get(part) ?? 0)));
  const rareTextFraction = countCharacters(rareParts) / countCharacters(parts);
  const uniqueFraction = sum([...valueCounts.values()].filter((count) => count <= 2)) / sampleSize;
  const isMostlyUnique = uniqueFraction >= MOSTLY_UNIQUE_FRACTION;
  const meanWordCount = mean(sampledValues.map(countWords)) || 0;

  const classifyColumn = (): ColumnKind => {
    if (matchesMajority(isContact)) return 'contact';
    if (SPEAKER_HEADER.test(header) && meanWordCount < 5) return 'covariate';
    if (PERSON_HEADER.test(header) && meanWordCount < 5) return 'name';
    if (mayBeContact && header.length < 30 && matchesMajority((value) => /[\d@]/.test(value))) return 'contact';
    if (mayBeId && matchesMajority((value) => !value.includes(' '))) return 'id';
    if (isHighCardinality && uniqueFraction > 0.2 && matchesMajority((value) => OPAQUE_ID.test(value))) return 'id';
    if (isMostlyUnique && meanWordCount < 4 && matchesMajority((value) => PERSON_NAME.test(value.normalize('NFKC'))))
      return 'name';
    const minMeanWordCount = isMostlyUnique ? 1.5 : 3;
    return rareTextFraction >= MIN_RARE_TEXT_FRACTION && meanWordCount >= minMeanWordCount ? 'text' : 'covariate';
  };
  const sampleWordCount = parts.length * (mean(sampleEvenly(parts, VALUE_SAMPLE_SIZE).map(countWords)) || 0);
  return { kind: classifyColumn(), wordCount: (sampleWordCount * nonEmptyCount) / (sampleSize || 1) };
}

export function isPrivateKind(kind: ColumnKind): kind is PrivateColumnKind {
  return kind !== 'id' && kind !== 'covariate';
}
