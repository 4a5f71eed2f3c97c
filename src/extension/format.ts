/** Formats text for VS Code's labels, tree views and notifications. */
import { t } from '@vscode/l10n';
import type { Options } from '../config/options-schema';
import type { WorkspaceChanges } from '../study/sources/change-detection';

/** Inserts a zero-width space so that VS Code shows `$(icon)` and `[text](command:…)` in `text` literally. */
export function escapeMarkup(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u200b(');
}

export function formatRoundedPercent(proportion: number): string {
  return proportion > 0 && proportion < 0.005 ? '<1%' : `${Math.round(100 * proportion)}%`;
}

/** Describes why the model is out of date. Returns undefined if it is up to date. */
export function describeStaleReason({
  addedCount,
  changedCount,
  removedCount,
  renamedCount,
  haveSettingsChanged,
}: WorkspaceChanges): string | undefined {
  const fileChanges = [
    addedCount > 0 && t('{0} added', addedCount),
    changedCount > 0 && t('{0} changed', changedCount),
    renamedCount > 0 && t('{0} renamed', renamedCount),
    removedCount > 0 && t('{0} removed', removedCount),
  ].filter(Boolean);
  const reasons = [
    fileChanges.length > 0 && t('files: {0}', fileChanges.join(', ')),
    haveSettingsChanged && t('topic-lens.json changed'),
  ].filter(Boolean);
  return reasons.length > 0 ? t('Out of date ({0})', reasons.join('; ')) : undefined;
}

/** Formats the non-empty `options` as `key: value` pairs, with the keys of `topic-lens.json`. */
export function formatOptions(options: Options): string {
  const entries = Object.entries(options).filter(([, value]) => String(value) !== '');
  return entries.map(([key, value]) => `${key}: ${[value].flat().join(' + ')}`).join(', ');
}

/**
 * Describes the overrides that a refit retains. `text` is omitted, because the topic tree has a row for the question.
 */
export function describeRetainedOverrides({
  retainedOverrides: { text, ...overrides },
}: WorkspaceChanges): string | undefined {
  const formatted = formatOptions(overrides);
  return formatted ? t('Refit keeps your choices ({0}) until topic-lens.json changes them.', formatted) : undefined;
}
