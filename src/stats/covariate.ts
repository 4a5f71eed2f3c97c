import { memoize } from '../common/collections';
import { MISSING_LEVEL } from '../common/topics';

export type CovariateType = 'category' | 'number' | 'date' | 'tags';

/** A problem that prevents a column from being used. `value` is the offending cell, or the message for `definition`. */
export interface CovariateIssue {
  kind: 'ambiguous' | 'stray' | 'code' | 'definition';
  value: string;
}

/** A variable with a value for every document. */
export interface Covariate {
  name: string;
  /** The display name, such as the text of a survey question. */
  label?: string;
  /** The display names of some levels. */
  levelLabels?: Record<string, string>;
  type: CovariateType;
  /** The categories or tags, in order. */
  levels: string[];
  /** Per document: a level's index, a number or days since 1970, and NaN if missing. Tag indices are concatenated. */
  values: Float64Array;
  /** For tags, the offset of each document's entries in `values`. Its length is the document count plus 1. */
  tagOffsets?: Uint32Array;
  issue?: CovariateIssue;
  /** For a derived variable, the name of the column that it is derived from. */
  sourceColumn?: string;
  /** The reference level from the settings. */
  reference?: string;
  /** Whether the levels form an ordinal scale. */
  isScale?: boolean;
}

export { MISSING_LEVEL };

export function getLevelName({ type, levels }: Covariate, value: number): string {
  if (Number.isNaN(value)) return MISSING_LEVEL;
  if (type === 'date') return formatDate(value);
  return type === 'number' ? String(value) : levels[value];
}

/** Even a million rows have few distinct dates, so each is formatted once. */
const dateStringCache = new Map<number, string>();

/** Formats days since 1970 as YYYY-MM-DD. */
export function formatDate(days: number): string {
  const day = Math.round(days);
  return memoize(dateStringCache, day, () => new Date(day * 86_400_000).toISOString().slice(0, 10));
}

export function getDocumentTags({ values, tagOffsets }: Covariate, document: number): Float64Array {
  return values.subarray(tagOffsets?.[document], tagOffsets?.[document + 1]);
}

/** Returns a document's value for display and export, or null if it is missing. */
export function getCovariateValue(covariate: Covariate, document: number): string | number | string[] | null {
  const { type, levels, values } = covariate;
  if (type === 'tags') {
    const tags = getDocumentTags(covariate, document);
    return tags.length > 0 ? Array.from(tags, (tag) => levels[tag]) : null;
  }
  const value = values[document];
  if (Number.isNaN(value)) return null;
  if (type === 'category') return levels[value];
  return type === 'date' ? formatDate(value) : value;
}

export function selectCovariateRows(covariate: Covariate, documents: ArrayLike<number>): Covariate {
  if (covariate.type !== 'tags')
    return { ...covariate, values: Float64Array.from(documents, (document) => covariate.values[document]) };
  const tagLists = Array.from(documents, (document) => [...getDocumentTags(covariate, document)]);
  const tagOffsets = new Uint32Array(tagLists.length + 1);
  for (let row = 0; row < tagLists.length; row++) tagOffsets[row + 1] = tagOffsets[row] + tagLists[row].length;
  return { ...covariate, values: Float64Array.from(tagLists.flat()), tagOffsets };
}
