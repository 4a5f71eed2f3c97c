import { normalizeName } from '../../common/name-matching';
import { isDate } from './dates';
import { parseNumber } from './numbers';

/** Matches the notations for a missing value, after `normalizeName`. */
export const MISSING_VALUE_PATTERN = /^(?:|na|n\/a|n\.a\.|#n\/a|nan|null|~|[-–—.?]|#(?:div\/0!|value!|ref!|null!))$/;

/** Whether `cell` parses as a number or date under any supported convention. */
export function isNumberOrDate(cell: string): boolean {
  if (cell.length > 100) return false;
  const normalized = normalizeName(cell);
  return isDate(normalized) || [parseNumber(normalized, '.'), parseNumber(normalized, ',')].some(Number.isFinite);
}
