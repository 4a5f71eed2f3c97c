/** Keyboard navigation and status text for lists that load their rows one page at a time. */
import { t } from '@vscode/l10n';
import { formatInteger } from '../../src/common/formatting';
import type { Page } from '../../src/common/topics';
import type { QueryResult } from '../panel-context';

/** Returns the number of rows by which `key` moves the active row, or undefined if `key` is not a navigation key. */
export function getRowStep(key: string, pageSize: number): number | undefined {
  return { ArrowDown: 1, ArrowUp: -1, PageDown: pageSize, PageUp: -pageSize, Home: -Infinity, End: Infinity }[key];
}

/** Clamps `index` to a list of `length` items. Returns 0 if the list is empty. */
export function clampIndex(index: number, length: number): number {
  return Math.max(Math.min(index, length - 1), 0);
}

/** Returns the list's error, its loading or empty state, or its row count followed by `hint`. */
export function describeListStatus({ value: page, error }: QueryResult<Page<unknown>>, hint?: string): string {
  if (error !== undefined) return error;
  if (!page) return t('Loading…');
  if (page.totalCount === 0) return t('Nothing matches. Clear a filter to see more.');
  const rowCount = t('{0} rows', formatInteger(page.totalCount));
  return hint ? `${rowCount} · ${hint}` : rowCount;
}
