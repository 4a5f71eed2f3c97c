import { t } from '@vscode/l10n';
import { closest } from 'fastest-levenshtein';
import { Refusal } from './refusal';

/** Normalizes a name or level so that comparisons ignore character width, case and repeated white space. */
export function normalizeName(name: string): string {
  return name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/** Returns a pattern that matches `text` literally, except that each run of spaces matches any white space. */
export function createLiteralPattern(text: string, flags: string): RegExp {
  const words = text.trim().split(/ +/);
  return new RegExp(words.map((word) => RegExp.escape(word)).join('\\s+'), flags);
}

/**
 * Returns the index of `name` in `names`, preferring an exact match to a normalized one. Throws a `Refusal` if there
 * is no match.
 *
 * @param formatMessage builds the refusal's message from a hint that suggests the closest name
 */
export function resolveNameIndex(name: string, names: string[], formatMessage: (hint: string) => string): number {
  const exactIndex = names.indexOf(name);
  const index = exactIndex >= 0 ? exactIndex : names.map(normalizeName).indexOf(normalizeName(name));
  if (index >= 0) return index;
  const hint =
    names.length === 0
      ? t('There are none to choose from.')
      : t('Did you mean `{0}`? The choices are: {1}.', closest(name, names), names.slice(0, 30).join(', '));
  throw new Refusal(formatMessage(hint));
}
