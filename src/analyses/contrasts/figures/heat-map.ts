/** A heat map of every topic's proportion at every level of a covariate, or along a trend. */
import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../../common/captions';
import type { Condition } from '../../../config/options-schema';
import type { Contrast } from '../../../effects/types';
import type { Chart } from '../../../rendering/charts/chart';
import { drawHeatMap } from '../../../rendering/charts/heat-map';
import {
  createRangeCondition,
  formatAxisValue,
  formatPercent,
  getLevelLabel,
  getTopicColour,
  getTopicSummary,
  getVariableLabel,
} from '../../../rendering/format';
import type { Estimate } from '../../../stats/intervals';
import type { Overview } from '../../../study/overview';
import type { TopicDocumentsHandler } from './charts';

/** Up to this number of levels, as for a linear trend, the differences chart already shows the whole pattern. */
const MAX_LEVELS_WITHOUT_HEAT_MAP = 3;
/** A trend is divided into this number of ranges, and evaluated at the midpoint of each. */
const TREND_RANGE_COUNT = 10;

interface HeatMapColumn {
  name: string;
  proportions: Estimate[];
  where: Condition;
}

function createColumns(overview: Overview, contrast: Contrast): HeatMapColumn[] {
  const covariate = contrast.covariate;
  if (contrast.kind === 'levels')
    return contrast.levels.map((level) => ({ ...level, name: getLevelLabel(level.name, overview, covariate) }));
  const { grid, overall, isDate } = contrast;
  const getGridIndex = (rangePosition: number): number =>
    Math.round((rangePosition * (grid.length - 1)) / TREND_RANGE_COUNT);
  return Array.from({ length: TREND_RANGE_COUNT }, (_, i) => ({
    name: formatAxisValue(grid[getGridIndex(i + 0.5)], isDate),
    proportions: overall[getGridIndex(i + 0.5)],
    where: createRangeCondition(covariate, grid[getGridIndex(i)], grid[getGridIndex(i + 1)], isDate),
  }));
}

/** Returns undefined for a linear trend, or for a covariate with few levels. */
export function createAllTopicsChart(
  overview: Overview,
  contrast: Contrast,
  onSelect?: TopicDocumentsHandler,
): Chart | undefined {
  const columns = createColumns(overview, contrast);
  if (contrast.kind === 'trend' ? !contrast.isSpline : columns.length <= MAX_LEVELS_WITHOUT_HEAT_MAP) return undefined;
  const columnLabels = columns.map(({ name }) => name);
  const topics = contrast.topics.map((id) => getTopicSummary(overview, id));
  const maxProportion = Math.max(
    ...columns.map(({ proportions }) => Math.max(...proportions.map(({ estimate }) => estimate))),
  );
  const cells = topics.flatMap((topic, row) =>
    columns.map(({ name, proportions, where }, column) => {
      const proportion = Math.max(proportions[row].estimate, 0);
      return {
        row,
        column,
        colour: getTopicColour(0),
        intensity: proportion / maxProportion,
        valueLabel: (100 * proportion).toFixed(0),
        compactLabel: proportion > maxProportion / 2 ? '•' : '',
        description: `${formatTopicLabel(topic)}, ${name}: ${formatPercent(proportion)}`,
        onSelect: onSelect && (() => onSelect(topic.id, where)),
      };
    }),
  );
  return {
    title: t('All topics, by {0}', getVariableLabel(overview, contrast.covariate)),
    note:
      contrast.method.response === 'assignment'
        ? t('Expected share of answers, in percent.')
        : t('Expected share of words, in percent.'),
    draw: (width) => drawHeatMap(topics.map(formatTopicLabel), columnLabels, cells, width),
    data: [
      ['topic', 'name', ...columnLabels],
      topics.map(({ id, name }, row) => [id + 1, name, ...columns.map(({ proportions }) => proportions[row].estimate)]),
    ],
  };
}
