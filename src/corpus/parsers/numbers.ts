export type DecimalMark = '.' | ',';

const NUMBER_PATTERNS = {
  '.': /^[-+]?(?:[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)?(?:\.\d*)?(?:e[-+]?\d+)?$/,
  ',': /^[-+]?(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)?(?:,\d+)?(?:e[-+]?\d+)?$/,
};

/**
 * Parses a number that may have thousands separators, a currency or percent sign, or an accounting-style negative.
 *
 * @param normalized the value after `normalizeName`
 * @returns NaN if `normalized` is not a number
 */
export function parseNumber(normalized: string, decimalMark: DecimalMark): number {
  if (normalized.length > 40) return NaN;
  const text = normalized
    .replace(/ ?[$€£¥%円] ?|^'/g, '')
    .replace(/^[−–▲△]/, '-')
    .replace(/^\((.+)\)$|^(.+)-$/, '-$1$2')
    .replaceAll('’', "'");
  if (!/\d/.test(text) || !NUMBER_PATTERNS[decimalMark].test(text)) return NaN;
  const value = Number(decimalMark === '.' ? text.replace(/[, ']/g, '') : text.replace(/[. ']/g, '').replace(',', '.'));
  return Number.isFinite(value) ? value : NaN;
}
