/** Computes the minimal text edit that replaces the generated tags in a file's YAML or TOML front matter. */
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import {
  findEntryKey,
  formatTagRecord,
  GENERATED_TAGS_KEY,
  readTagRecords,
  TAG_LIST_KEYS,
  type TagListKey,
} from '../../corpus/formats/generated-tags';
import { createUnsafeEditError, FrontMatterEditor } from './front-matter-editor';
import { TOML_DIALECT, YAML_DIALECT } from './front-matter-syntax';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

export type TagLists = Partial<Record<TagListKey, string[]>>;

const FRONT_MATTER = /^(\s{0,10}(---|\+\+\+)[ \t]*\r?\n)((?:.*\r?\n)*?)(?:\2|\.\.\.)[ \t]*(?:\r?\n|$)/;
/** An unclosed fence, a fence that names a language, or JSON or Org front matter. */
const OTHER_FRONT_MATTER = /^\s{0,10}(?:(?:---\w*|\+\+\+|;;;|\{)[ \t]*\r?\n|\{\s*"|#\+\w+:)/;
const PANDOC_TITLE_BLOCK = /^%(?!%)/;
const METADATA_LINE = /^ {0,3}[A-Za-z][\w -]{0,30}:(?!\/\/)/;

/**
 * Whether `text` starts with a header that is valid only on the first line: a Pandoc title block, or the `Key: value`
 * lines of Pelican, MultiMarkdown, Logseq or an e-mail. One such line is prose, unless it is a title or a property.
 */
function hasUnfencedHeader(text: string): boolean {
  const [firstLine, secondLine = ''] = text.split('\n', 2);
  if (PANDOC_TITLE_BLOCK.test(firstLine)) return true;
  return (
    METADATA_LINE.test(firstLine) &&
    (METADATA_LINE.test(secondLine) || /^ {4}\s*\S/.test(secondLine) || /^\s*(?:title:|[\w-]+::)/i.test(firstLine))
  );
}

/** Makes `values` the generated values of one list, and returns those that the user did not already have there. */
function replaceGeneratedValues(
  editor: FrontMatterEditor,
  entryKey: string,
  values: string[],
  isGenerated: (value: string) => boolean,
): string[] {
  // A delimited string has no quoting, so its values can contain neither a separator nor YAML syntax.
  const separator = editor.findSeparator(entryKey);
  const formatValue = (value: string): string =>
    separator
      ? value
          .replace(/[\s,:#]+/g, ' ')
          .trim()
          .replaceAll(' ', separator === ' ' ? '-' : ' ')
      : value;
  const currentValues = editor.listValues(entryKey);
  const newValues = [...new Set(values.map(formatValue))].filter(
    (value) => value && (isGenerated(value) || !currentValues.includes(value)),
  );
  // Values are appended first, so that a list keeps its position and style when all of its values are replaced.
  for (const value of newValues) if (!currentValues.includes(value)) editor.appendValue(entryKey, value);
  for (const value of new Set(currentValues))
    if (isGenerated(value) && !newValues.includes(value)) editor.removeValue(entryKey, value);
  return newValues;
}

function updateTags(editor: FrontMatterEditor, lists: TagLists, legacyRecords: string[]): void {
  const storedRecords = readTagRecords(editor.entries);
  if (!storedRecords) throw createUnsafeEditError();
  const previousRecords = storedRecords.length > 0 ? storedRecords : legacyRecords;
  const records = TAG_LIST_KEYS.flatMap((key) => {
    const entryKey = findEntryKey(editor.entries, key);
    const isGenerated = (value: string): boolean => previousRecords.includes(formatTagRecord(key, value));
    const values = lists[key];
    if (!values && !previousRecords.some((record) => record.startsWith(formatTagRecord(key, '')))) return [];
    const generatedValues = values
      ? replaceGeneratedValues(editor, entryKey, values, isGenerated)
      : editor.listValues(entryKey).filter(isGenerated);
    return generatedValues.map((value) => formatTagRecord(key, value));
  });
  for (const record of new Set(records))
    if (!storedRecords.includes(record)) editor.appendValue(GENERATED_TAGS_KEY, record);
  for (const record of storedRecords) if (!records.includes(record)) editor.removeValue(GENERATED_TAGS_KEY, record);
}

/** The splice covers whole lines, without those that are common to the start or the end of both texts. */
function computeLineSplice(oldText: string, newText: string, offset: number): Splice {
  const [oldLines, newLines] = [oldText, newText].map((text) => text.split(/(?<=\n)/));
  let start = offset;
  while (oldLines.length > 0 && oldLines[0] === newLines[0]) {
    start += oldLines[0].length;
    oldLines.shift();
    newLines.shift();
  }
  while (oldLines.length > 0 && oldLines.at(-1) === newLines.at(-1)) {
    oldLines.pop();
    newLines.pop();
  }
  return { start, end: start + oldLines.join('').length, text: newLines.join('') };
}

/**
 * Replaces the generated values of each of `lists`. Throws a `Refusal`, whose message is the reason, if the file has a
 * header that cannot be edited without changing the meaning of the user's values.
 *
 * @param text the file's text, without a byte order mark
 * @param legacyRecords what version 0.2 wrote to this file, which has no record of it, in the form of `formatTagRecord`
 */
export function spliceGeneratedTags(text: string, lists: TagLists, legacyRecords: string[] = []): Splice {
  const eol = /\r\n|\n/.exec(text)?.[0] ?? '\n';
  const match = FRONT_MATTER.exec(text);
  if (!match && OTHER_FRONT_MATTER.test(text)) throw createUnsafeEditError();
  if (!match && hasUnfencedHeader(text)) throw new Refusal(t('its header is not YAML or TOML front matter'));
  const [, openingFence = '', fence, body = ''] = match ?? [];
  const editor = new FrontMatterEditor(body, fence === '+++' ? TOML_DIALECT : YAML_DIALECT, eol);
  updateTags(editor, lists, legacyRecords);
  return match
    ? computeLineSplice(body, editor.body, openingFence.length)
    : { start: 0, end: 0, text: editor.body && `---${eol}${editor.body}---${eol}` };
}
