/** Charts of a contrast: the differences of all topics, and one topic's proportion by level or along a trend. */
import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../../common/captions';
import { formatInteger } from '../../../common/formatting';
import type { TopicId, TopicListIndex } from '../../../common/topics';
import type { Condition } from '../../../config/options-schema';
import type { Contrast, LevelsContrast, TrendContrast } from '../../../effects/types';
import type { Chart, SelectHandler } from '../../../rendering/charts/chart';
import { drawLines } from '../../../rendering/charts/lines';
import { drawIntervals } from '../../../rendering/charts/rows';
import {
  convertDaysToDate,
  createRangeCondition,
  FDR_THRESHOLD,
  formatAxisValue,
  formatPercent,
  formatPercentagePoints,
  formatPercentTick,
  getLevelLabel,
  getTopicColour,
  getTopicSummary,
  getVariableLabel,
} from '../../../rendering/format';
import type { Overview } from '../../../study/overview';
import { describeFinding } from './descriptions';

/** Receives a selected topic, and the condition on the covariate that the selected mark represents. */
export type TopicDocumentsHandler = SelectHandler<[topic: TopicId, where: Condition]>;

/** Number of ranges of a trend's x axis that can be selected in the panel. */
const SELECTABLE_RANGE_COUNT = 8;

export function createDifferencesChart(
  overview: Overview,
  contrast: Contrast,
  onSelect?: SelectHandler<[topic: TopicId]>,
): Chart {
  const sortedDifferences = contrast.differences
    .map((difference, topicIndex) => ({
      ...difference,
      topicIndex,
      topic: getTopicSummary(overview, contrast.topics[topicIndex]),
    }))
    .sort((a, b) => b.estimate - a.estimate);
  const rows = sortedDifferences.map(({ topic, topicIndex, ...difference }) => ({
    ...difference,
    label: formatTopicLabel(topic),
    colour: getTopicColour(topic.id),
    valueLabel: formatPercentagePoints(difference.estimate, true),
    isMuted: difference.q >= FDR_THRESHOLD,
    description: describeFinding(overview, contrast, topicIndex),
    onSelect: onSelect && (() => onSelect(topic.id)),
  }));
  const [firstLabel, secondLabel] =
    contrast.kind === 'levels'
      ? contrast.pair.map((level) => getLevelLabel(level, overview, contrast.covariate))
      : contrast.endpoints.toReversed().map((value) => formatAxisValue(value, contrast.isDate));
  const caption = t('More where {0} is {1} →', getVariableLabel(overview, contrast.covariate), firstLabel);
  return {
    title: t('{0}: {1} minus {2}', getVariableLabel(overview, contrast.covariate), firstLabel, secondLabel),
    note: t(
      'Differences in percentage points, with 95% intervals. Hollow ones do not survive the correction for testing every topic (q ≥ 0.05).',
    ),
    draw: (width) =>
      drawIntervals(rows, width, {
        caption,
        formatTick: (value) => String(Number((100 * value).toPrecision(3))).replace('-', '−'),
      }),
    data: [
      ['topic', 'name', 'estimate', 'standardError', 'lower', 'upper', 'p', 'q'],
      sortedDifferences.map(({ topic, estimate, standardError, lower, upper, p, q }) => [
        topic.id + 1,
        topic.name,
        estimate,
        standardError,
        lower,
        upper,
        p,
        q,
      ]),
    ],
  };
}

export function createLevelsChart(
  overview: Overview,
  { covariate, levels, topics, method }: LevelsContrast,
  topicIndex: TopicListIndex,
  onSelect?: TopicDocumentsHandler,
): Chart {
  const topic = getTopicSummary(overview, topics[topicIndex]);
  const rows = levels.map(({ name, where, documentCount, proportions }) => {
    const { estimate, lower, upper } = proportions[topicIndex];
    const levelLabel = getLevelLabel(name, overview, covariate);
    return {
      estimate,
      lower,
      upper,
      label: `${levelLabel} (${formatInteger(documentCount)})`,
      colour: getTopicColour(topic.id),
      valueLabel: formatPercent(estimate),
      description: t(
        '{0}: {1}; 95% interval {2} to {3}',
        levelLabel,
        formatPercent(estimate),
        formatPercent(lower),
        formatPercent(upper),
      ),
      onSelect: onSelect && (() => onSelect(topic.id, where)),
    };
  });
  return {
    title: t('{0}, by {1}', formatTopicLabel(topic), getVariableLabel(overview, covariate)),
    draw: (width) =>
      drawIntervals(rows, width, {
        caption:
          method.response === 'assignment'
            ? t('Share of answers (answers in brackets)')
            : t('Mean share of words (documents in brackets)'),
        formatTick: formatPercentTick,
      }),
    data: [
      [covariate, 'documents', 'estimate', 'lower', 'upper'],
      levels.map(({ name, documentCount, proportions }) => [
        name,
        documentCount,
        proportions[topicIndex].estimate,
        proportions[topicIndex].lower,
        proportions[topicIndex].upper,
      ]),
    ],
  };
}

export function createTrendChart(
  overview: Overview,
  { covariate, topics, grid, overall, curves: groupCurves, isDate, by, method }: TrendContrast,
  topicIndex: TopicListIndex,
  onSelect?: TopicDocumentsHandler,
): Chart {
  const topic = getTopicSummary(overview, topics[topicIndex]);
  const toAxisValue = (value: number): number | Date => (isDate ? convertDaysToDate(value) : value);
  const curves = groupCurves ?? [{ group: undefined, points: overall }];
  const lines = curves.map(({ group, points }, curveIndex) => ({
    label: group && `${getVariableLabel(overview, by ?? '')} = ${getLevelLabel(group, overview, by)}`,
    colour: getTopicColour(group ? curveIndex : topic.id),
    points: points.map((estimates, gridIndex) => ({
      x: toAxisValue(grid[gridIndex]),
      y: estimates.at(topicIndex)?.estimate ?? NaN,
      lower: estimates.at(topicIndex)?.lower,
      upper: estimates.at(topicIndex)?.upper,
    })),
  }));
  const dataRows = curves.flatMap(({ group, points }) =>
    grid.flatMap((value, gridIndex) => {
      if (points[gridIndex].length === 0) return [];
      const { estimate, lower, upper } = points[gridIndex][topicIndex];
      return [[group, isDate ? formatAxisValue(value, true) : value, estimate, lower, upper]];
    }),
  );
  const getRangeBoundary = (i: number): number => grid[Math.round((i * (grid.length - 1)) / SELECTABLE_RANGE_COUNT)];
  const xRanges = Array.from({ length: onSelect ? SELECTABLE_RANGE_COUNT : 0 }, (_, i) => ({
    from: toAxisValue(getRangeBoundary(i)),
    to: toAxisValue(getRangeBoundary(i + 1)),
    description: t(
      'Documents from {0} to {1}',
      formatAxisValue(getRangeBoundary(i), isDate),
      formatAxisValue(getRangeBoundary(i + 1), isDate),
    ),
    onSelect: () =>
      onSelect?.(topic.id, createRangeCondition(covariate, getRangeBoundary(i), getRangeBoundary(i + 1), isDate)),
  }));
  return {
    title: t('{0}, by {1}', formatTopicLabel(topic), getVariableLabel(overview, covariate)),
    draw: (width) =>
      drawLines(lines, width, {
        xLabel: getVariableLabel(overview, covariate),
        yLabel:
          method.response === 'assignment'
            ? t('Expected share of answers, with its 95% band')
            : t('Expected share of words, with its 95% band'),
        height: 260,
        isProportion: true,
        xRanges,
      }),
    data: [['group', covariate, 'estimate', 'lower', 'upper'], dataRows],
  };
}
