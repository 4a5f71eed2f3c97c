/** The contrast along a numeric or date covariate. */
import { range } from '../common/collections';
import type { Covariate } from '../stats/covariate';
import type { ContrastLevel } from './levels';
import type { Predictor } from './predictor';
import type { TrendContrast } from './types';

const GRID_POINT_COUNT = 41;
/** The range check for `isOutOfRange` uses one in this many grid points. */
const RANGE_CHECK_STRIDE = 4;
const MAX_CURVE_COUNT = 8;
/** A group's spline is not drawn where it is more than this many grid steps from the group's nearest document. */
const MAX_GAP_STEPS = 3;
/**
 * A spline is least precise at its boundaries, so the endpoints exclude this fraction of the documents on each side.
 */
const SPLINE_TAIL_FRACTION = 0.1;

export interface TrendAxis {
  covariate: Covariate;
  /** Whether the covariate enters the formula as a spline, and not as a linear term. */
  isSpline: boolean;
}

function createGrid(values: Float64Array): number[] {
  const minValue = values.reduce((a, b) => Math.min(a, b));
  const maxValue = values.reduce((a, b) => Math.max(a, b));
  return range(GRID_POINT_COUNT).map((i) => minValue + ((maxValue - minValue) * i) / (GRID_POINT_COUNT - 1));
}

function chooseEndpoints({ covariate, isSpline }: TrendAxis): [number, number] {
  const sorted = covariate.values.toSorted();
  const getTrimmedRange = (trimCount: number): [number, number] => [
    sorted[trimCount],
    sorted[sorted.length - 1 - trimCount],
  ];
  const [from, to] = getTrimmedRange(isSpline ? Math.floor(SPLINE_TAIL_FRACTION * sorted.length) : 0);
  return from < to ? [from, to] : getTrimmedRange(0);
}

/** Estimates the trend over all documents. */
export function estimateTrend(
  predictor: Predictor,
  axis: TrendAxis,
): Omit<TrendContrast, 'covariate' | 'topics' | 'method' | 'controls'> {
  const { name, type, values } = axis.covariate;
  const computeRow = (x: number): Float64Array => predictor.computeMarginalRow([name, () => x]);
  const grid = createGrid(values);
  const endpoints = chooseEndpoints(axis);
  return {
    kind: 'trend',
    isDate: type === 'date',
    isSpline: axis.isSpline,
    grid,
    endpoints,
    differences: predictor.estimateProportionDifference(computeRow(endpoints[1]), computeRow(endpoints[0])),
    overall: grid.map((x) => predictor.predictProportions(computeRow(x))),
    isOutOfRange: predictor.findOutOfRangeTopics(grid.filter((_, i) => i % RANGE_CHECK_STRIDE === 0).map(computeRow)),
  };
}

/**
 * Estimates a curve for each of the largest `levels`, over the range where it has documents. If there are exactly two
 * and both cover the endpoints, also tests the difference between their changes.
 */
export function estimateGroupTrends(
  predictor: Predictor,
  { covariate, isSpline }: TrendAxis,
  groupCovariateName: string,
  levels: ContrastLevel[],
  { grid, endpoints }: TrendContrast,
): Pick<TrendContrast, 'by' | 'curves' | 'interaction'> {
  const step = grid[1] - grid[0];
  const largestLevels = levels.toSorted((a, b) => b.documentCount - a.documentCount).slice(0, MAX_CURVE_COUNT);
  const groups = levels
    .filter((level) => largestLevels.includes(level))
    .map((level) => {
      const values = Float64Array.from(level.rows, (row) => covariate.values[row]).sort();
      const isWithinRange = (x: number): boolean =>
        x > values[0] - step / 2 && x < values[values.length - 1] + step / 2;
      const isNearData = (x: number): boolean =>
        isWithinRange(x) && (!isSpline || values.some((value) => Math.abs(value - x) <= MAX_GAP_STEPS * step));
      const computeRow = (x: number): Float64Array =>
        predictor.computeMarginalRow([covariate.name, () => x], [groupCovariateName, level.getCode]);
      return { name: level.name, isNearData, computeRow };
    });
  const curves = groups.map(({ name, isNearData, computeRow }) => ({
    group: name,
    points: grid.map((x) => (isNearData(x) ? predictor.predictProportions(computeRow(x)) : [])),
  }));
  if (groups.length !== 2 || !groups.every(({ isNearData }) => endpoints.every(isNearData)))
    return { by: groupCovariateName, curves };
  const [firstChange, secondChange] = groups.map(({ computeRow }) => {
    const [from, to] = endpoints.map(computeRow);
    return to.map((value, column) => value - from[column]);
  });
  return {
    by: groupCovariateName,
    curves,
    interaction: {
      pair: [groups[1].name, groups[0].name],
      differences: predictor.testDifference(secondChange, firstChange),
    },
  };
}
