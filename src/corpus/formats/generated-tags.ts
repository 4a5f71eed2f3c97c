/**
 * The record that Tag Files keeps in a file's front matter of the values that it wrote there. It is a key rather than a
 * comment, because editors such as Obsidian drop comments when they rewrite front matter.
 */

/** Its value is a flat list of `key: value` strings. Users' files store it, so it must never change. */
export const GENERATED_TAGS_KEY = 'topic-lens';
export const TAG_LIST_KEYS = ['topics', 'tags', 'keywords'] as const;
export type TagListKey = (typeof TAG_LIST_KEYS)[number];

const RECORD_PATTERN = /^(?:topics|tags|keywords): /;

export function formatTagRecord(key: TagListKey, value: string): string {
  return `${key}: ${value}`;
}

/** Returns undefined if the user has put anything else under `GENERATED_TAGS_KEY`. */
export function readTagRecords(entries: Record<string, unknown>): string[] | undefined {
  const records = [entries[GENERATED_TAGS_KEY] || []].flat();
  return records.every((record): record is string => typeof record === 'string' && RECORD_PATTERN.test(record))
    ? records
    : undefined;
}

/** Keys are case-insensitive in Hugo and Obsidian. An exact match takes precedence. */
export function findEntryKey(entries: Record<string, unknown>, key: string): string {
  return key in entries ? key : (Object.keys(entries).find((name) => name.toLowerCase() === key) ?? key);
}

/** The separator of a string that holds several values: a comma or, as Jekyll reads `tags`, white space. */
export function findListSeparator(key: TagListKey, text: string): ', ' | ' ' | undefined {
  if (text.includes(',')) return ', ';
  return key === 'tags' && /\S\s+\S/.test(text) ? ' ' : undefined;
}

export function splitDelimitedList(text: string, separator: ', ' | ' '): string[] {
  return text.split(separator === ' ' ? /\s+/ : ',').map((value) => value.trim());
}

/** Removes each value for which `isRemoved` is true, with its separator, and leaves the rest of `text` as it is. */
export function removeDelimitedValues(
  text: string,
  separator: ', ' | ' ',
  isRemoved: (value: string) => boolean,
): string {
  const parts = text.split(separator === ' ' ? /(?<=\S)(?=\s)/ : /(?=,)/);
  const stripSeparator = (part: string): string => part.replace(/^,?\s*/, '');
  return stripSeparator(parts.filter((part) => !isRemoved(stripSeparator(part).trim())).join(''));
}

/** Returns the parsed front matter `entries` without the values that Tag Files wrote, and without their record. */
export function omitGeneratedTags(entries: Record<string, unknown>): Record<string, unknown> {
  const records = GENERATED_TAGS_KEY in entries && readTagRecords(entries);
  if (!records) return entries;
  const { [GENERATED_TAGS_KEY]: _, ...userEntries } = entries;
  for (const key of TAG_LIST_KEYS) {
    const entryKey = findEntryKey(entries, key);
    const value = entries[entryKey];
    const isGenerated = (item: unknown): boolean =>
      typeof item === 'string' && records.includes(formatTagRecord(key, item));
    let userValue: unknown[] | string;
    if (Array.isArray(value)) userValue = value.filter((item) => !isGenerated(item));
    else if (typeof value !== 'string') continue;
    else if (isGenerated(value)) userValue = '';
    else userValue = removeDelimitedValues(value, findListSeparator(key, value) ?? ', ', isGenerated);
    if (userValue.length > 0) userEntries[entryKey] = userValue;
    else delete userEntries[entryKey];
  }
  return userEntries;
}
