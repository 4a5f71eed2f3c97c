/** Parses dates in common notations into days since 1970-01-01. A time of day and its zone are ignored. */

/** The possible field orders of an ambiguous date such as 03/04/2024 or 24/03/04. */
export const DATE_ORDERS = ['dayFirst', 'monthFirst', 'yearFirst'] as const;
type DateOrder = (typeof DATE_ORDERS)[number];

const DAY_MS = 86_400_000;
/** Excel's serial number for 1970-01-01. */
const EXCEL_EPOCH_SERIAL = 25_569;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
/** Per Japanese era, the Gregorian year before its first year. */
const ERA_YEAR_OFFSETS = new Map(
  Object.entries({ 明治: 1867, 大正: 1911, 昭和: 1925, 平成: 1988, 令和: 2018, s: 1925, h: 1988, r: 2018 }),
);

const TIME_SUFFIX = /(?:t|,? (?:at )?)(?:午[前後] ?)?\d{1,2}[:時]\d{2}.*$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\([月火水木金土日]\)| ?[月火水木金土日]曜日?/;
const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d{1,2})(?: ?[-/.月] ?(\d{1,2}) ?日?|月)$|^(\d{4})[-/](\d{2})$/;
const ERA_DATE = /^(明治|大正|昭和|平成|令和|[shr]) ?(\d{1,2}|元)[年./](\d{1,2})[月./](?:(\d{1,2})日?)?$/;
const NAMED_MONTH =
  /^(?:(\d{1,2})(?:st|nd|rd|th)?\.?[ -])?([a-z]{3,9})\.?,?[ -](?:(\d{1,2})(?:st|nd|rd|th)?,? )?(\d{4}|\d{2})$/;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})$/;

function toEpochDays(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / DAY_MS : NaN;
}

function expandYear(digits: string): number {
  // Two-digit years pivot at 50, as in Excel, so that both read the file in the same way.
  return digits.length === 4 ? +digits : +digits + (+digits < 50 ? 2000 : 1900);
}

/**
 * @param normalized the value after `normalizeName`
 * @param order the field order of an all-numeric date; a dot-separated date is always day-first
 * @returns days since 1970-01-01, or NaN if `normalized` is not a date
 */
export function parseDate(normalized: string, order: DateOrder): number {
  if (normalized.length > 60) return NaN;
  const text = normalized.replace(TIME_SUFFIX, '').replace(WEEKDAY, '').trim();
  let match = YEAR_FIRST.exec(text);
  if (match) return toEpochDays(+(match[1] ?? match[4]), +(match[2] ?? match[5]), +(match[3] ?? 1));
  match = ERA_DATE.exec(text);
  if (match)
    return toEpochDays(
      (ERA_YEAR_OFFSETS.get(match[1]) ?? NaN) + (match[2] === '元' ? 1 : +match[2]),
      +match[3],
      +(match[4] ?? 1),
    );
  match = NAMED_MONTH.exec(text);
  if (match && (match[1] || match[3] || match[4].length === 4)) {
    const monthName = match[2];
    const month = /^(?:.{3}|sept|(?:jan|febr)uary|march|april|june|july|august|.*ber)$/.test(monthName)
      ? MONTHS.indexOf(monthName.slice(0, 3)) + 1
      : 0;
    return toEpochDays(expandYear(match[4]), month, +(match[1] ?? match[3] ?? 1));
  }
  match = YEAR_LAST.exec(text);
  if (!match) return NaN;
  if (order === 'yearFirst')
    return match[1].length === 2 && match[4].length === 2 && match[2] !== '.'
      ? toEpochDays(expandYear(match[1]), +match[3], +match[4])
      : NaN;
  const [day, month] = order === 'dayFirst' || match[2] === '.' ? [match[1], match[3]] : [match[3], match[1]];
  return toEpochDays(expandYear(match[4]), +month, +day);
}

export function isDate(normalized: string): boolean {
  return DATE_ORDERS.some((order) => Number.isFinite(parseDate(normalized, order)));
}

/** Parses YYYYMMDD or an Excel serial number such as 45296. Use it only for a column whose name indicates a date. */
export function parseDateNumber(normalized: string): number {
  if (/^[2-6]\d{4}(?:\.\d+)?$/.test(normalized)) return Math.floor(+normalized) - EXCEL_EPOCH_SERIAL;
  return /^\d{8}$/.test(normalized)
    ? toEpochDays(+normalized.slice(0, 4), +normalized.slice(4, 6), +normalized.slice(6))
    : NaN;
}

/** Extracts a date from a file name, path or URL, as YYYY-MM-DD. */
export function findDateInName(name: string): string | undefined {
  const match = /(?<!\d)((?:1[6-9]|20)\d\d)(?:([-_./]?)(\d\d)\2(\d\d)(?!\d)|年(\d\d?)月(\d\d?)日)/.exec(
    name.normalize('NFKC'),
  );
  const days = match ? toEpochDays(+match[1], +(match[3] ?? match[5]), +(match[4] ?? match[6])) : NaN;
  return Number.isNaN(days) ? undefined : new Date(days * DAY_MS).toISOString().slice(0, 10);
}
