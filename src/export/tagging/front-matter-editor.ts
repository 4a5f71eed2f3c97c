/** Adds and removes the items of lists in front matter, without rewriting the source of any other item or comment. */
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import {
  findListSeparator,
  removeDelimitedValues,
  splitDelimitedList,
  type TagListKey,
} from '../../corpus/formats/generated-tags';
import { findLineEnd, findLineStart, type Dialect, type EntrySyntax, type Range } from './front-matter-syntax';

/** A JSON string is also a valid YAML and TOML string. */
const quoteValue = (value: string): string => JSON.stringify(value);

export function createUnsafeEditError(): Refusal {
  return new Refusal(t('its front matter cannot be edited safely'));
}

/** Every edit is verified by parsing its result, and throws a `Refusal` if anything else has changed. */
export class FrontMatterEditor {
  entries: Record<string, unknown>;

  constructor(
    public body: string,
    private readonly dialect: Dialect,
    private readonly eol: string,
  ) {
    this.entries = this.parseEntries(body);
  }

  /** The separator of the entry `key`, if its value is one string that holds several values. */
  findSeparator(key: string): ', ' | ' ' | undefined {
    const value = this.entries[key];
    const separator = typeof value === 'string' ? findListSeparator(key.toLowerCase() as TagListKey, value) : undefined;
    // Jekyll splits such a string and Hugo does not, and quotes suggest that the user meant one value.
    if (separator && this.dialect.findEntry(this.body, key)?.kind !== 'plainScalar')
      throw new Refusal(t('its “{0}” could be one value or several; write it as a list', key));
    return separator;
  }

  listValues(key: string): string[] {
    if (this.listItems(key).some((item) => typeof item === 'object' && item !== null)) throw createUnsafeEditError();
    const separator = this.findSeparator(key);
    return separator ? splitDelimitedList(String(this.entries[key]), separator) : this.listItems(key).map(String);
  }

  appendValue(key: string, value: string): void {
    const { body, dialect, eol } = this;
    const entry = dialect.findEntry(body, key);
    const separator = this.findSeparator(key);
    const expectedItems = [...this.listItems(key), value];
    const item = quoteValue(value);
    if (!entry) {
      const { offset, indentation } = dialect.findInsertionPoint(body);
      const line = `${indentation}${key}${dialect.assignmentOperator}[${item}]${eol}`;
      return this.replaceRange([offset, offset], line, key, expectedItems);
    }
    const [start, end] = entry.range;
    const lastItemRange = entry.itemRanges.at(-1);
    const insertText = (offset: number, text: string, expected: unknown = expectedItems): void =>
      this.replaceRange([offset, offset], text, key, expected);
    if (separator) return insertText(end, separator + value, String(this.entries[key]) + separator + value);
    switch (entry.kind) {
      case 'flowList':
        return lastItemRange ? insertText(lastItemRange[1], `, ${item}`) : insertText(start + 1, item);
      case 'blockList': {
        const indentation = body.slice(findLineStart(body, start), start);
        return insertText(findLineEnd(body, lastItemRange?.[1] ?? start), `${indentation}- ${item}${eol}`);
      }
      case 'null': {
        const text = `${body[start - 1] === ':' ? ' ' : ''}[${item}]${body[end] === '#' ? ' ' : ''}`;
        return this.replaceRange(entry.range, text, key, expectedItems);
      }
      case 'plainScalar':
      case 'quotedScalar': {
        // These characters are literal in a plain scalar only outside a flow list.
        const source = body.slice(start, end);
        const needsQuotes = entry.kind === 'plainScalar' && /[[\]{}\n]/.test(source);
        const firstItem = needsQuotes ? quoteValue(String(this.entries[key])) : source;
        return this.replaceRange(entry.range, `[${firstItem}, ${item}]`, key, expectedItems);
      }
      case 'unsupported':
        throw createUnsafeEditError();
    }
  }

  /** Removes the last occurrence of `value`, and the entry itself if neither an item nor a comment remains in it. */
  removeValue(key: string, value: string): void {
    const { body } = this;
    const entry = this.dialect.findEntry(body, key);
    if (!entry || entry.kind === 'unsupported') throw createUnsafeEditError();
    const separator = this.findSeparator(key);
    if (separator) {
      const text = removeDelimitedValues(String(this.entries[key]), separator, (item) => item === value);
      return this.replaceRange(entry.range, text, key, text || null);
    }
    const items = this.listItems(key);
    const index = items.map(String).lastIndexOf(value);
    const expectedItems = items.toSpliced(index, 1);
    const itemRange = entry.itemRanges.at(index) ?? entry.range;
    const entryRange: Range = [findLineStart(body, entry.keyOffset), findLineEnd(body, entry.range[1] - 1)];
    const hasComment = (body.slice(entryRange[0], itemRange[0]) + body.slice(itemRange[1], entryRange[1])).includes(
      '#',
    );
    if (items.length === 1 && !hasComment) return this.replaceRange(entryRange, '', key, undefined);
    if (entry.kind === 'flowList')
      return this.replaceRange(this.findFlowItemRange(entry, index), '', key, expectedItems);
    if (entry.kind !== 'blockList') return this.replaceRange(entry.range, '[]', key, []);
    const lineRange: Range = [findLineStart(body, itemRange[0]), findLineEnd(body, itemRange[1])];
    const commentLine = /^ */.exec(body.slice(...lineRange)) + body.slice(itemRange[1], lineRange[1]).trimStart();
    this.replaceRange(lineRange, commentLine.trim() && commentLine, key, items.length > 1 ? expectedItems : null);
  }

  /** The range of the item at `index`, with one adjacent comma but no comment. */
  private findFlowItemRange({ itemRanges }: EntrySyntax, index: number): Range {
    const [start, end] = itemRanges[index];
    const previousEnd = itemRanges[index - 1]?.[1];
    if (index > 0 && /^\s*,\s*$/.test(this.body.slice(previousEnd, start))) return [previousEnd, end];
    return [start, end + (/^\s*,(?: +(?=[^ #]))?/.exec(this.body.slice(end))?.[0].length ?? 0)];
  }

  private listItems(key: string): unknown[] {
    const value = this.entries[key];
    return value === '' ? [] : [value ?? []].flat();
  }

  private parseEntries(body: string): Record<string, unknown> {
    try {
      return this.dialect.parseEntries(body);
    } catch {
      throw createUnsafeEditError();
    }
  }

  /** @param expectedValue the value of `key` after the edit, or undefined if the edit removes the entry */
  private replaceRange([start, end]: Range, text: string, key: string, expectedValue: unknown): void {
    const body = this.body.slice(0, start) + text + this.body.slice(end);
    const entries = this.parseEntries(body);
    if (!isDeepStrictEqual({ [key]: undefined, ...entries }, { ...this.entries, [key]: expectedValue }))
      throw createUnsafeEditError();
    this.body = body;
    this.entries = entries;
  }
}
