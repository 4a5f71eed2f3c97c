import { t } from '@vscode/l10n';
import { describeIntervalScope } from '../../common/captions';
import { formatInteger, joinSentences } from '../../common/formatting';
import type { Category } from '../../common/topics';
import type { Condition } from '../../config/options-schema';
import { drawBubbles } from '../../rendering/charts/bubbles';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawIntervals, type IntervalRow } from '../../rendering/charts/rows';
import {
  FDR_THRESHOLD,
  formatSigned,
  getCategoryDisplay,
  getFormulaLabel,
  getVariableLabel,
  THEME_COLOURS,
} from '../../rendering/format';
import type { Overview } from '../../study/overview';
import { selectVisibleRows } from '../counts/figure';
import type { OutcomeDifference, OutcomeTable } from './schema';

type CategoryDisplay = ReturnType<typeof getCategoryDisplay>;

/** A category's contribution to the mean outcome if the association were causal: mention rate × difference. */
function computeImpact({ shareOfAnswered, estimate }: OutcomeTable['rows'][number]): number {
  return shareOfAnswered * estimate;
}

function formatInterval({ estimate, lower, upper }: OutcomeDifference): string[] {
  return [estimate, lower, upper].map((value) => formatSigned(value));
}

export function describeOutcome(overview: Overview, table: OutcomeTable): string {
  const { answering, answeredCount, sampleSize } = table;
  const outcomeLabel = getVariableLabel(overview, table.outcomeName);
  const row = selectVisibleRows(overview, table.rows)
    .filter(({ q }) => q < FDR_THRESHOLD)
    .sort((a, b) => Math.abs(computeImpact(b)) - Math.abs(computeImpact(a)))
    .at(0);
  return joinSentences(
    row
      ? t(
          'Among the {0} who answered, “{1}” weighs most: for the {2} who raised it, {3} differs by {4} from the rest; 95% interval {5} to {6}.',
          formatInteger(answeredCount),
          getCategoryDisplay(overview, row).name,
          formatInteger(row.documents),
          outcomeLabel,
          ...formatInterval(row),
        )
      : t(
          'Among the {0} who answered, no topic or code is significantly associated with {1}.',
          formatInteger(answeredCount),
          outcomeLabel,
        ),
    answering &&
      t(
        'Among all {0}, {1} differs by {2} for those who answered at all; 95% interval {3} to {4}.',
        formatInteger(sampleSize),
        outcomeLabel,
        ...formatInterval(answering),
      ),
  );
}

export function describeOutcomeMethod(
  overview: Overview,
  { outcomeName, sampleSize, answeredCount, totalCount, mean, scale, formula, clusters, weights }: OutcomeTable,
): string {
  return joinSentences(
    t('This is association, not cause.'),
    t(
      'Those who raised a topic are compared with the others of the {0} who answered, whose mean {1} is {2}.',
      formatInteger(answeredCount),
      getVariableLabel(overview, outcomeName),
      mean.toFixed(2),
    ),
    sampleSize < totalCount &&
      t(
        '{0} of {1} people are left out for a missing value or a zero weight.',
        formatInteger(totalCount - sampleSize),
        formatInteger(totalCount),
      ),
    scale && t('It is scored from 1 ({0}) to {1} ({2}).', scale.firstLevel, scale.levelCount, scale.lastLevel),
    formula && t('{0} is held fixed.', getFormulaLabel(overview, formula)),
    clusters
      ? t('Errors are clustered by {0} ({1} clusters).', clusters.name, formatInteger(clusters.count))
      : t('Errors are robust to unequal variance.'),
    weights && t('Documents are weighted by {0}.', weights),
    describeIntervalScope(),
  );
}

/** @param onSelect receives a row's category, which is empty for having answered, and the conditions of the base */
export function createOutcomeCharts(
  overview: Overview,
  table: OutcomeTable,
  onSelect?: SelectHandler<[category: Partial<Category>, where: Condition[]]>,
): Chart[] {
  const outcomeLabel = getVariableLabel(overview, table.outcomeName);
  const createRow = <Row extends OutcomeDifference>(
    row: Row,
    display: CategoryDisplay,
    category: Partial<Category>,
  ): Row & CategoryDisplay & IntervalRow => {
    const label = `${display.label} (${formatInteger(row.documents)})`;
    return {
      ...row,
      ...display,
      label,
      description: t('{0}: {1}; 95% interval {2} to {3}', label, ...formatInterval(row)),
      valueLabel: formatSigned(row.estimate),
      isMuted: row.q >= FDR_THRESHOLD,
      onSelect: onSelect && (() => onSelect(category, table.where)),
    };
  };
  const categoryRows = selectVisibleRows(overview, table.rows)
    .sort((a, b) => a.estimate - b.estimate)
    .map((row) => createRow(row, getCategoryDisplay(overview, row), row));
  const name = t('Answered at all');
  const answeringDisplay = { name, label: name, shortLabel: name, colour: THEME_COLOURS.muted };
  const rows = [...(table.answering ? [createRow(table.answering, answeringDisplay, {})] : []), ...categoryRows];
  const createData = (dataRows: typeof rows): Chart['data'] => [
    ['name', 'documents', 'estimate', 'standardError', 'lower', 'upper', 'p', 'q'],
    dataRows.map((row) => [
      row.name,
      row.documents,
      row.estimate,
      row.standardError,
      row.lower,
      row.upper,
      row.p,
      row.q,
    ]),
  ];
  const bubbles = categoryRows.map((row) => ({
    ...row,
    x: 100 * row.shareOfAnswered,
    y: row.estimate,
    label: row.shortLabel,
  }));
  return [
    {
      title: t('Difference in {0}, by what was raised', outcomeLabel),
      note: joinSentences(
        table.answering && t('The first row compares those who answered with those who did not.'),
        t('With 95% intervals. Hollow ones do not survive the correction for testing every topic (q ≥ 0.05).'),
      ),
      draw: (width) =>
        drawIntervals(rows, width, {
          caption: t('Against the others who answered'),
          formatTick: (value) => String(value).replace('-', '−'),
        }),
      data: createData(rows),
    },
    {
      title: t('How often, against how much {0} differs', outcomeLabel),
      note: t('What lies to the right and far from zero weighs most. This is association, not cause.'),
      legend: selectVisibleRows(overview, table.rows).map((row) => getCategoryDisplay(overview, row).label),
      draw: (width) =>
        drawBubbles(bubbles, width, {
          xLabel: t('Raised by, in percent of those who answered'),
          yLabel: t('Difference'),
          includesZero: true,
        }),
      data: createData(categoryRows),
    },
  ];
}
