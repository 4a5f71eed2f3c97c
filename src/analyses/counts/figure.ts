/** Charts, tables and sentences for the number of documents in each category. */
import { t } from '@vscode/l10n';
import { describeIntervalScope } from '../../common/captions';
import { formatInteger, joinSentences } from '../../common/formatting';
import type { Category } from '../../common/topics';
import type { Condition } from '../../config/options-schema';
import type { Table } from '../../rendering/blocks';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawIntervals, type IntervalAxis } from '../../rendering/charts/rows';
import {
  FDR_THRESHOLD,
  formatPercent,
  formatPercentagePoints,
  formatPercentTick,
  formatPValue,
  getCategoryDisplay,
  getLevelLabel,
  getVariableLabel,
  isCategoryVisible,
} from '../../rendering/format';
import type { Overview } from '../../study/overview';
import { describeCountDesign } from './design-note';
import type { CategoryCounts, CountCell } from './schema';

export type CategoryDocumentsHandler = SelectHandler<[category: Category, where?: Condition]>;
type CountsRow = CategoryCounts['rows'][number];
type CountsLevel = CategoryCounts['levels'][number];

export function getCountDenominator({ outOf }: CategoryCounts, level: CountsLevel): number {
  return outOf === 'everyone' ? level.totalCount : level.answeredCount;
}

/** Returns the visible topics in descending order of share, each followed by its subtopics, and then the codes. */
export function selectVisibleRows<CategoryRow extends Category & { documents: number; shareOfAnswered: number }>(
  overview: Overview,
  rows: CategoryRow[],
): CategoryRow[] {
  const getKindOrder = (row: Category): number => Number(row.code !== undefined);
  const topLevelRows = rows
    .filter((row) => isCategoryVisible(overview, row) && row.part === undefined)
    .sort((a, b) => getKindOrder(a) - getKindOrder(b) || b.shareOfAnswered - a.shareOfAnswered);
  return topLevelRows.flatMap((parent) => [
    parent,
    ...rows.filter(({ topic, part }) => part !== undefined && topic === parent.topic),
  ]);
}

/** Returns the significant row with the smallest p or, if there is none, the first visible row. */
export function findMostSignificantRow(overview: Overview, { rows }: CategoryCounts): CountsRow | undefined {
  const visibleRows = selectVisibleRows(overview, rows);
  return (
    visibleRows.filter(({ q = 1 }) => q < FDR_THRESHOLD).sort((a, b) => (a.p ?? 1) - (b.p ?? 1))[0] ?? visibleRows[0]
  );
}

/** Without blank answers, as in a corpus of files, both denominators are equal. */
const hasBlanks = ({ answeredCount, totalCount }: CategoryCounts): boolean => answeredCount < totalCount;

export function describeCount(overview: Overview, counts: CategoryCounts, row: CountsRow): string {
  const { answeredCount, totalCount, by, levels } = counts;
  const messageArguments = [
    formatInteger(row.documents),
    getCategoryDisplay(overview, row).name,
    formatPercent(row.shareOfAnswered),
    formatInteger(answeredCount),
    formatPercent(row.shareOfEveryone),
    formatInteger(totalCount),
  ];
  const totalSentence = joinSentences(
    hasBlanks(counts)
      ? t('{0} answers are about “{1}”: {2} of the {3} who answered, and {4} of all {5}.', ...messageArguments)
      : t('{0} documents are about “{1}”: {2} of all {3}.', ...messageArguments),
    counts.weights && t('Percentages are weighted by {0}.', getVariableLabel(overview, counts.weights)),
  );
  if (by === undefined) return totalSentence;
  const variableLabel = getVariableLabel(overview, by);
  if (row.q === undefined)
    return joinSentences(totalSentence, t('They are too few to test whether that differs by {0}.', variableLabel));
  if (row.slope !== undefined)
    return joinSentences(
      totalSentence,
      t(
        'Its trend over {0} is {1} percentage points a year (q {2}).',
        variableLabel,
        formatPercentagePoints(row.slope, true),
        formatPValue(row.q, true),
      ),
      row.q >= FDR_THRESHOLD && t('This could be chance.'),
    );
  if (row.q >= FDR_THRESHOLD)
    return joinSentences(
      totalSentence,
      t('Its differences by {0} could be chance (q {1}).', variableLabel, formatPValue(row.q, true)),
    );
  // The proportion of a small level is noisy, so the extreme levels are chosen by their confidence bounds.
  const formatLevelPercent = (i: number): string => formatPercent(row.cells[i].share);
  const [highestLevel] = [...levels.keys()].sort((a, b) => row.cells[b].lower - row.cells[a].lower);
  const [lowestLevel] = [...levels.keys()]
    .filter((i) => i !== highestLevel)
    .sort((a, b) => row.cells[a].upper - row.cells[b].upper);
  return joinSentences(
    totalSentence,
    t(
      'It differs by {0} (q {1}): {2} in {3}, against {4} in {5}.',
      variableLabel,
      formatPValue(row.q, true),
      formatLevelPercent(highestLevel),
      getLevelLabel(levels[highestLevel].name, overview, by),
      formatLevelPercent(lowestLevel),
      getLevelLabel(levels[lowestLevel].name, overview, by),
    ),
  );
}

function getProportionCaption(counts: CategoryCounts): string {
  if (!hasBlanks(counts)) return t('Share of documents');
  return counts.outOf === 'everyone' ? t('Share of everyone') : t('Share of those who answered');
}

function describeCountMethod(overview: Overview, counts: CategoryCounts): string {
  const { by, cluster, weights, suppressedLevelCount } = counts;
  return joinSentences(
    t('{0}, with 95% Wilson intervals.', getProportionCaption(counts)),
    t('A text can count for two topics, or for none.'),
    counts.isTrend && t('q is from a test of a linear trend over the dates, and allows for testing every row.'),
    by !== undefined &&
      !counts.isTrend &&
      (cluster || weights
        ? t('q is from a Rao–Scott test, with small levels pooled, and allows for testing every row.')
        : t('q is from a chi-squared test, with small levels pooled, and allows for testing every row.')),
    describeCountDesign(overview, counts),
    !!suppressedLevelCount && t('{0} levels with fewer than five documents are not shown.', suppressedLevelCount),
    describeIntervalScope(),
  );
}

function createIntervalRow(
  cell: CountCell,
  label: string,
): { estimate: number; lower: number; upper: number; label: string; valueLabel: string; description: string } {
  const estimate = cell.share;
  const valueLabel = `${formatInteger(cell.documents)} · ${formatPercent(estimate)}`;
  return {
    ...cell,
    estimate,
    label,
    valueLabel,
    description: t(
      '{0}: {1}; 95% interval {2} to {3}',
      label,
      valueLabel,
      formatPercent(cell.lower),
      formatPercent(cell.upper),
    ),
  };
}

function createProportionAxis(counts: CategoryCounts): IntervalAxis {
  return { caption: getProportionCaption(counts), formatTick: formatPercentTick };
}

function createCountsData(overview: Overview, counts: CategoryCounts, rows: CountsRow[]): Chart['data'] {
  return [
    ['name', 'level', 'documents', 'answered', 'everyone', 'lower', 'upper', 'p', 'q', 'share', 'effectiveBase'],
    rows.flatMap((row) =>
      counts.levels.map(({ name, answeredCount, totalCount, effectiveBase }, i) => {
        const { documents, share, lower, upper } = row.cells[i];
        return [
          getCategoryDisplay(overview, row).name,
          name,
          documents,
          answeredCount,
          totalCount,
          lower,
          upper,
          row.p,
          row.q,
          share,
          effectiveBase,
        ];
      }),
    ),
  ];
}

export function createCountsChart(
  overview: Overview,
  counts: CategoryCounts,
  onSelect?: CategoryDocumentsHandler,
): Chart {
  const visibleRows = selectVisibleRows(overview, counts.rows);
  const rows = visibleRows.map((row) => {
    const { label, colour } = getCategoryDisplay(overview, row);
    return {
      ...createIntervalRow(row.cells[0], label),
      colour,
      onSelect: onSelect && (() => onSelect(row)),
    };
  });
  return {
    title: t('Answers about each topic'),
    note: describeCountMethod(overview, counts),
    draw: (width) => drawIntervals(rows, width, createProportionAxis(counts)),
    data: createCountsData(overview, counts, visibleRows),
  };
}

export function createCountsByLevelChart(
  overview: Overview,
  counts: CategoryCounts,
  row: CountsRow,
  onSelect?: CategoryDocumentsHandler,
): Chart {
  const { label, colour } = getCategoryDisplay(overview, row);
  const rows = counts.levels.flatMap((level, i) => {
    const denominator = getCountDenominator(counts, level);
    const intervalRow = createIntervalRow(
      row.cells[i],
      `${getLevelLabel(level.name, overview, counts.by)} (${formatInteger(denominator)})`,
    );
    return level.effectiveBase > 0
      ? [{ ...intervalRow, colour, onSelect: onSelect && (() => onSelect(row, level.where)) }]
      : [];
  });
  return {
    title: t('{0}, by {1}', label, getVariableLabel(overview, counts.by ?? '')),
    note: describeCountMethod(overview, counts),
    draw: (width) => drawIntervals(rows, width, createProportionAxis(counts)),
    data: createCountsData(overview, counts, [row]),
  };
}

export function createCountsTable(overview: Overview, counts: CategoryCounts): Table {
  const { by } = counts;
  const rows = selectVisibleRows(overview, counts.rows);
  const levels = counts.levels
    .map((level, levelIndex) => ({ ...level, levelIndex }))
    .filter((level) => getCountDenominator(counts, level) > 0);
  const createTableRow = (
    name: string,
    q: string,
    formatCell: (level: (typeof levels)[number]) => string,
  ): string[] => [name, ...(by === undefined ? [] : [q]), ...levels.map(formatCell)];
  const formatCountCell = ({ documents, share }: Pick<CountCell, 'documents' | 'share'>): string =>
    `${formatInteger(documents)} (${formatPercent(share, 0)})`;
  return {
    title: by === undefined ? t('Counts') : t('Counts by {0}', getVariableLabel(overview, by)),
    header: createTableRow(t('Topic'), 'q', ({ name }) =>
      by === undefined ? t('Answers') : getLevelLabel(name, overview, by),
    ),
    rows: [
      ...rows.map((categoryRow) =>
        createTableRow(
          getCategoryDisplay(overview, categoryRow).label,
          categoryRow.q === undefined ? '–' : formatPValue(categoryRow.q),
          ({ levelIndex }) => formatCountCell(categoryRow.cells[levelIndex]),
        ),
      ),
      createTableRow(t('No topic'), '', ({ unassignedCount, unassignedShare }) =>
        formatCountCell({ documents: unassignedCount, share: unassignedShare }),
      ),
      createTableRow(t('Answered'), '', ({ answeredCount }) => formatInteger(answeredCount)),
      createTableRow(t('Everyone'), '', ({ totalCount }) => formatInteger(totalCount)),
      ...(counts.weights
        ? [createTableRow(t('Effective base'), '', ({ effectiveBase }) => formatInteger(Math.round(effectiveBase)))]
        : []),
    ],
    note: describeCountMethod(overview, counts),
    data: createCountsData(overview, counts, rows),
  };
}
