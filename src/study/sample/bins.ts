/** Bins a covariate: by level, by tag, by calendar period, or by quantile ranges of a number. */
import { range } from '../../common/collections';
import { formatCovariateNumber } from '../../common/formatting';
import type { Condition } from '../../config/options-schema';
import { formatDate, getDocumentTags, getLevelName, MISSING_LEVEL, type Covariate } from '../../stats/covariate';
import { listCalendarPeriods } from './calendar-periods';

/** A numeric covariate with at most this many distinct values, such as a 0–10 score, has one bin for each. */
const MAX_DISCRETE_VALUE_COUNT = 12;
const QUANTILE_BIN_COUNT = 5;

export interface Bins {
  /** The bins in order. The last is that of missing values. */
  list: { name: string; where: Condition }[];
  /** Calls `visit` with each bin that a document is in. */
  forEachBin(document: number, visit: (bin: number) => void): void;
}

/** @param documents the documents whose values determine the quantiles */
export function createBins(covariate: Covariate, documents: Uint32Array): Bins {
  const { name, type, values, levels } = covariate;
  const createLevelBin = (level: string): Bins['list'][number] => ({ name: level, where: { name, levels: [level] } });
  if (type === 'tags' || type === 'category') {
    return {
      list: [...levels, MISSING_LEVEL].map(createLevelBin),
      forEachBin(document, visit) {
        if (type === 'category') return visit(Number.isNaN(values[document]) ? levels.length : values[document]);
        const tags = getDocumentTags(covariate, document);
        return tags.length > 0 ? tags.forEach((tag) => visit(tag)) : visit(levels.length);
      },
    };
  }
  const sortedValues = Float64Array.from(documents)
    .map((document) => values[document])
    .filter(Number.isFinite)
    .sort();
  const distinctValues = [...sortedValues.filter((value, i) => value !== sortedValues[i - 1])];
  const isDiscrete = distinctValues.length <= MAX_DISCRETE_VALUE_COUNT;
  const periods =
    type === 'date' && !isDiscrete ? listCalendarPeriods(distinctValues, MAX_DISCRETE_VALUE_COUNT) : undefined;
  const binStarts = isDiscrete
    ? distinctValues
    : (periods?.map(({ from }) => from) ?? [
        ...new Set(
          range(QUANTILE_BIN_COUNT).map(
            (i) => sortedValues[Math.floor((i * sortedValues.length) / QUANTILE_BIN_COUNT)],
          ),
        ),
      ]);
  const createRangeBin = (from: number, bin: number): Bins['list'][number] => {
    if (periods)
      return { name: periods[bin].name, where: { name, from: formatDate(from), to: formatDate(periods[bin].to) } };
    const to = distinctValues.findLast((value) => value < (binStarts.at(bin + 1) ?? Infinity)) ?? from;
    return from === to
      ? createLevelBin(getLevelName(covariate, from))
      : { name: `${formatCovariateNumber(from)} – ${formatCovariateNumber(to)}`, where: { name, from, to } };
  };
  return {
    list: [...binStarts.map(createRangeBin), createLevelBin(MISSING_LEVEL)],
    forEachBin: (document, visit) =>
      visit(
        Number.isNaN(values[document])
          ? binStarts.length
          : binStarts.findLastIndex((start) => start <= values[document]),
      ),
  };
}
