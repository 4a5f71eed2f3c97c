/** Charts with one labelled row per item: bar charts, and estimates with confidence intervals. */
import * as Plot from '@observablehq/plot';
import type { Estimate } from '../../stats/intervals';
import { THEME_COLOURS } from '../format';
import {
  createAccessibleRenderer,
  createPlot,
  measureMaxTextWidth,
  truncateToWidth,
  type AccessibleMark,
} from './chart';

const ROW_HEIGHT_PX = 22;
const GAP_PX = 8;

interface ChartRow extends AccessibleMark {
  label: string;
  colour: string;
  /** The formatted value, printed at the right of the row. */
  valueLabel: string;
  isMuted?: boolean;
}

export interface BarRow extends ChartRow {
  value: number;
  /** Drawn as a pale bar behind that of `value`. */
  referenceValue?: number;
  /** Printed to the right of `valueLabel`, if the chart is wide enough. */
  sideText?: string;
}

export type IntervalRow = ChartRow & Estimate;

export interface IntervalAxis {
  caption: string;
  formatTick: (value: number) => string;
}

/** The layout of every row chart: labels on the left, values on the right, and one accessible mark per row. */
function createRowLayout(
  rows: ChartRow[],
  width: number,
  sideTextWidth: number,
  marginBottom: number,
): Plot.PlotOptions & { marks: Plot.Markish[] } {
  const valueLabelWidth = measureMaxTextWidth(rows.map(({ valueLabel }) => valueLabel)) + 2 * GAP_PX;
  const labelWidth = Math.min(
    measureMaxTextWidth(rows.map(({ label }) => label)) + 1,
    0.52 * (width - sideTextWidth - valueLabelWidth),
  );
  const marginLeft = labelWidth + 2 * GAP_PX;
  const marginRight = valueLabelWidth + sideTextWidth;
  const textOptions = {
    y: (_: ChartRow, i: number) => i,
    fill: ({ isMuted }: ChartRow) => (isMuted ? THEME_COLOURS.muted : THEME_COLOURS.text),
    ariaHidden: 'true',
  };
  return {
    width,
    height: rows.length * ROW_HEIGHT_PX + marginBottom + 2,
    marginTop: 2,
    marginBottom,
    marginLeft,
    marginRight,
    y: { type: 'band', domain: rows.keys(), axis: null, padding: 0, round: false },
    color: { type: 'identity' },
    marks: [
      Plot.text(rows, {
        ...textOptions,
        frameAnchor: 'left',
        dx: 4 - marginLeft,
        text: ({ label }: ChartRow) => truncateToWidth(label, labelWidth),
      }),
      Plot.text(rows, {
        ...textOptions,
        frameAnchor: 'right',
        dx: valueLabelWidth - GAP_PX / 2,
        text: 'valueLabel',
        fontVariant: 'tabular-nums',
      }),
      Plot.cellY(rows, {
        y: textOptions.y,
        fill: 'transparent',
        insetLeft: 1 - marginLeft,
        insetRight: 1 - marginRight,
        render: createAccessibleRenderer(rows),
      }),
    ],
  };
}

export function drawBars(rows: BarRow[], width: number): SVGSVGElement {
  const sideTextWidth = width > 700 && rows.some(({ sideText }) => sideText) ? 0.36 * width : 0;
  const layout = createRowLayout(rows, width, sideTextWidth, 2);
  const valueLabelWidth = (layout.marginRight ?? 0) - sideTextWidth;
  const barOptions = { y: (_: BarRow, i: number) => i, insetTop: 4, insetBottom: 4, rx: 2, ariaHidden: 'true' };
  const values = rows.flatMap(({ value, referenceValue = 0 }) => [value, referenceValue]);
  return createPlot({
    ...layout,
    x: { axis: null, domain: [Math.min(0, ...values), Math.max(...values, Number.MIN_VALUE)] },
    marks: [
      Plot.barX(rows, { ...barOptions, x1: 0, x2: 'referenceValue', fill: THEME_COLOURS.text, fillOpacity: 0.16 }),
      Plot.barX(rows, { ...barOptions, x1: 0, x2: 'value', fill: 'colour' }),
      Plot.ruleX(values.some((value) => value < 0) ? [0] : [], { stroke: THEME_COLOURS.muted }),
      Plot.text(sideTextWidth > 0 ? rows : [], {
        y: barOptions.y,
        frameAnchor: 'right',
        textAnchor: 'start',
        dx: valueLabelWidth + GAP_PX,
        fill: THEME_COLOURS.muted,
        text: ({ sideText = '' }: BarRow) => truncateToWidth(sideText, sideTextWidth - 2 * GAP_PX),
        ariaHidden: 'true',
      }),
      ...layout.marks,
    ],
  });
}

/** Returns zero and ± the largest round number within the domain, so that even a narrow axis has a scale. */
function computeSparseTicks(min: number, max: number): number[] {
  const maxMagnitude = Math.max(-min, max);
  const powerOfTen = 10 ** Math.floor(Math.log10(maxMagnitude));
  const step = powerOfTen * Math.floor(maxMagnitude / powerOfTen);
  return [-step, 0, step].filter((tick) => tick >= min && tick <= max);
}

/** A muted estimate is drawn hollow and thin as well as grey, so that it does not differ by colour alone. */
export function drawIntervals(rows: IntervalRow[], width: number, axis: IntervalAxis): SVGSVGElement {
  const layout = createRowLayout(rows, width, 0, 44);
  const getRowIndex = (_: IntervalRow, i: number): number => i;
  const getStroke = ({ isMuted, colour }: IntervalRow): string => (isMuted ? THEME_COLOURS.muted : colour);
  const min = Math.min(0, ...rows.map(({ lower }) => lower));
  const max = Math.max(1e-3, ...rows.map(({ upper }) => upper));
  const innerWidth = width - (layout.marginLeft ?? 0) - (layout.marginRight ?? 0);
  return createPlot({
    ...layout,
    x: {
      domain: [min, max],
      inset: 6,
      grid: true,
      label: null,
      ticks: innerWidth >= 320 ? innerWidth / 80 : computeSparseTicks(min, max),
      tickFormat: axis.formatTick,
    },
    marks: [
      Plot.ruleX([0], { stroke: THEME_COLOURS.muted }),
      Plot.ruleY(rows, {
        y: getRowIndex,
        x1: 'lower',
        x2: 'upper',
        stroke: getStroke,
        strokeWidth: ({ isMuted }: IntervalRow) => (isMuted ? 1 : 2.5),
        ariaHidden: 'true',
      }),
      Plot.dot(rows, {
        y: getRowIndex,
        x: 'estimate',
        r: 4,
        stroke: getStroke,
        fill: ({ isMuted, colour }: IntervalRow) => (isMuted ? THEME_COLOURS.background : colour),
        ariaHidden: 'true',
      }),
      Plot.text([truncateToWidth(axis.caption, width - GAP_PX)], {
        frameAnchor: 'bottom-right',
        dx: (layout.marginRight ?? 0) - GAP_PX / 2,
        dy: 40,
        fill: THEME_COLOURS.muted,
      }),
      ...layout.marks,
    ],
  });
}
