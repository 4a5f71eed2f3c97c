import * as Plot from '@observablehq/plot';
import { THEME_COLOURS } from '../format';
import {
  createAccessibleRenderer,
  createPlot,
  measureMaxTextWidth,
  truncateToWidth,
  type AccessibleMark,
} from './chart';

export interface LinePoint {
  x: number | Date;
  /** NaN breaks the line. */
  y: number;
  lower?: number;
  upper?: number;
  /** If set, the point is drawn as a dot, which is larger if it is highlighted. */
  marker?: AccessibleMark & { isHighlighted?: boolean };
}

export interface Line {
  /** Shown in a legend above the chart, if there are several lines. */
  label?: string;
  colour: string;
  points: LinePoint[];
}

export interface LineChartOptions {
  xLabel: string;
  yLabel: string;
  height: number;
  xTicks?: number[];
  /** Whether y is a proportion. The axis then starts at zero and shows percentages. */
  isProportion?: boolean;
  /** Selectable ranges of the x axis. */
  xRanges?: (AccessibleMark & { from: number | Date; to: number | Date })[];
}

/** Lines differ in dash pattern as well as in colour. */
const DASH_PATTERNS = [undefined, '7 3', '2 3', '9 3 2 3', '12 4', '1 5', '4 4', '9 3 2 3 2 3'];
const LEGEND_ROW_HEIGHT_PX = 18;

function createLegendMarks(lines: Line[], width: number, marginLeft: number, marginTop: number): Plot.Markish[] {
  return lines.map(({ label = '', colour }, i) => {
    const position = { frameAnchor: 'top-left', dy: 8 + i * LEGEND_ROW_HEIGHT_PX - marginTop } as const;
    return [
      Plot.vector([0], {
        ...position,
        dx: 4 - marginLeft,
        anchor: 'start',
        length: 1,
        shape: {
          draw(path) {
            path.moveTo(0, 0);
            path.lineTo(28, 0);
          },
        },
        stroke: colour,
        strokeWidth: 2,
        strokeDasharray: DASH_PATTERNS[i],
        strokeLinecap: 'butt',
      }),
      Plot.text([truncateToWidth(label, width - 44)], {
        ...position,
        dx: 38 - marginLeft,
        lineAnchor: 'middle',
        fill: THEME_COLOURS.text,
      }),
    ];
  });
}

function computeYDomain(min: number, max: number, isProportion?: boolean): [number, number] {
  if (isProportion) return [0, Math.min(Math.max(max, 0.01), 1)];
  return min === max ? [min - 1, max + 1] : [min, max];
}

/** Approximates the label of a y tick, to size the left margin. */
function formatWidestTick(value: number): string {
  const digits = Math.abs(value) < 1000 ? 3 : 0;
  return value.toLocaleString('en', { maximumFractionDigits: digits, minimumFractionDigits: digits });
}

export function drawLines(
  lines: Line[],
  width: number,
  { xLabel, yLabel, height, xTicks, isProportion, xRanges = [] }: LineChartOptions,
): SVGSVGElement {
  const allPoints = lines.flatMap(({ points }) => points);
  const values = allPoints
    .flatMap((point) => [point.y, point.lower ?? point.y, point.upper ?? point.y])
    .filter(Number.isFinite);
  const min = Math.min(...values);
  const max = Math.max(...values);
  const yDomain = computeYDomain(min, max, isProportion);
  const marginLeft = isProportion ? 44 : measureMaxTextWidth([min, max].map(formatWidestTick)) + 16;
  const legendLines = lines.length > 1 ? lines : [];
  const marginTop = 28 + legendLines.length * LEGEND_ROW_HEIGHT_PX;
  const markedPoints = allPoints.filter(({ marker }) => marker);
  const isDate = allPoints.at(0)?.x instanceof Date;
  const clampToDomain = (value: number | undefined): number | undefined =>
    value === undefined ? value : Math.min(Math.max(value, yDomain[0]), yDomain[1]);
  return createPlot({
    width,
    height: height + marginTop,
    marginLeft,
    marginTop,
    marginRight: 20,
    marginBottom: isDate ? 52 : 42,
    x: {
      label: truncateToWidth(xLabel, width - marginLeft - 40),
      labelOffset: isDate ? 48 : 38,
      labelArrow: false,
      inset: markedPoints.length > 0 ? 12 : 0,
      ticks: xTicks ?? Math.max(2, width / 110),
      tickFormat: isDate ? undefined : (value: number) => String(Number(value.toPrecision(6))),
    },
    y: { domain: yDomain, nice: true, grid: true, ticks: 5, label: null, tickFormat: isProportion ? '~%' : undefined },
    r: { type: 'identity' },
    marks: [
      Plot.text([truncateToWidth(yLabel, width)], {
        frameAnchor: 'top-left',
        dx: 4 - marginLeft,
        dy: -24,
        fill: THEME_COLOURS.muted,
      }),
      createLegendMarks(legendLines, width, marginLeft, marginTop),
      lines.map(({ points, colour }) =>
        Plot.areaY(points, {
          x: 'x',
          y1: ({ lower }) => clampToDomain(lower),
          y2: ({ upper }) => clampToDomain(upper),
          fill: colour,
          fillOpacity: 0.16,
          ariaHidden: 'true',
        }),
      ),
      lines.map(({ points, colour }, i) =>
        Plot.lineY(points, {
          x: 'x',
          y: (point: LinePoint) => clampToDomain(point.y),
          stroke: colour,
          strokeWidth: 2,
          strokeDasharray: DASH_PATTERNS[i],
          strokeLinecap: 'butt',
          ariaHidden: 'true',
        }),
      ),
      Plot.rectX(xRanges, { x1: 'from', x2: 'to', fill: 'transparent', render: createAccessibleRenderer(xRanges) }),
      Plot.dot(markedPoints, {
        x: 'x',
        y: 'y',
        r: ({ marker }: LinePoint) => (marker?.isHighlighted ? 7 : 4),
        fill: lines[0].colour,
        sort: null,
        render: createAccessibleRenderer(markedPoints.flatMap(({ marker }) => marker ?? [])),
      }),
    ],
  });
}
