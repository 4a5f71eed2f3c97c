/** Divides a range of dates, in days since 1970, into calendar periods. */
import { formatDate } from '../../stats/covariate';

const DAY_MS = 86_400_000;
/** 1970-01-01 was a Thursday, 3 days after the start of its ISO week. */
const EPOCH_WEEKDAY = 3;
/** Months, quarters, years, and multiples of years. */
const PERIOD_MONTH_COUNTS = [1, 3, 12, 24, 60, 120, 240, 600, 1200, 12_000];

/** `from` and `to` are the first and the last day. */
export interface CalendarPeriod {
  name: string;
  from: number;
  to: number;
}

function getWeek(day: number): CalendarPeriod {
  const from = 7 * Math.floor((day + EPOCH_WEEKDAY) / 7) - EPOCH_WEEKDAY;
  return { name: `${formatDate(from)} – ${formatDate(from + 6)}`, from, to: from + 6 };
}

function getMonthPeriod(day: number, monthCount: number): CalendarPeriod {
  const date = new Date(day * DAY_MS);
  const firstMonth = monthCount * Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / monthCount);
  const [year, month] = [Math.floor(firstMonth / 12), firstMonth % 12];
  const [from, end] = [month, month + monthCount].map((start) => new Date(0).setUTCFullYear(year, start, 1) / DAY_MS);
  const names: Partial<Record<number, string>> = {
    1: formatDate(from).slice(0, 7),
    3: `${year} Q${month / 3 + 1}`,
    12: String(year),
  };
  return { name: names[monthCount] ?? `${year} – ${year + monthCount / 12 - 1}`, from, to: end - 1 };
}

/** Returns the periods that contain `sortedDays`, of the shortest length that gives at most `maxCount` of them. */
export function listCalendarPeriods(sortedDays: number[], maxCount: number): CalendarPeriod[] {
  let periods: CalendarPeriod[] = [];
  for (const monthCount of [0, ...PERIOD_MONTH_COUNTS]) {
    periods = [];
    for (const day of sortedDays)
      if (day > (periods.at(-1)?.to ?? -Infinity))
        periods.push(monthCount === 0 ? getWeek(day) : getMonthPeriod(day, monthCount));
    if (periods.length <= maxCount) break;
  }
  return periods;
}
