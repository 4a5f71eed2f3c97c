import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawHeatMap } from '../../rendering/charts/heat-map';
import { formatDecimal, getTopicColour, getTopicSummary } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { Correlations } from './schema';

export const DEFAULT_CORRELATION_THRESHOLD = 0.1;

/** A larger matrix would be mostly empty, so it is reduced to the topics with a pair above `threshold`. */
const MAX_FULL_MATRIX_SIZE = 20;

export function createCorrelationsChart(
  overview: Overview,
  { order, values }: Correlations,
  threshold: number,
  onSelect?: SelectHandler<[first: number, second: number]>,
): Chart {
  const topics = order.map((id) => getTopicSummary(overview, id));
  const maxMagnitude = Math.max(
    0.2,
    ...values.map((row, i) => Math.max(...row.map((value, j) => (i === j ? 0 : Math.abs(value))))),
  );
  const pairs = values
    .flatMap((rowValues, row) => rowValues.map((value, column) => ({ row, column, value })))
    .filter(({ row, column }) => row !== column);
  const strongPairs = pairs.filter(({ value }) => Math.abs(value) >= threshold);
  const isReduced = topics.length > MAX_FULL_MATRIX_SIZE && strongPairs.length > 0;
  const visibleRows = isReduced ? [...new Set(strongPairs.map(({ row }) => row))] : [...topics.keys()];
  const omittedCount = topics.length - visibleRows.length;
  const methodNote = t(
    'The correlation of two topics’ shares over documents, where it is at least {0} in size. Shares sum to one, so slightly negative values are normal.',
    threshold.toFixed(2),
  );
  const cells = strongPairs.map(({ row, column, value }) => ({
    row: visibleRows.indexOf(row),
    column: visibleRows.indexOf(column),
    colour: getTopicColour(value > 0 ? 0 : 1),
    intensity: Math.abs(value) / maxMagnitude,
    valueLabel: formatDecimal(value, 2),
    compactLabel: value > 0 ? '+' : '−',
    description: `${formatTopicLabel(topics[row])} × ${formatTopicLabel(topics[column])}: ${value.toFixed(2)}`,
    onSelect: onSelect && (() => onSelect(order[row], order[column])),
  }));
  return {
    title: t('Which topics go together'),
    note:
      omittedCount > 0 ? `${methodNote} ${t('Topics with no such pair are left out: {0}.', omittedCount)}` : methodNote,
    draw: (width) =>
      drawHeatMap(
        visibleRows.map((row) => formatTopicLabel(topics[row])),
        visibleRows.map((row) => topics[row].number),
        cells,
        width,
      ),
    data: [
      ['topic', 'other', 'correlation'],
      pairs.map(({ row, column, value }) => [order[row] + 1, order[column] + 1, value]),
    ],
  };
}
