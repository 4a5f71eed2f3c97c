import * as Plot from '@observablehq/plot';
import { THEME_COLOURS } from '../format';
import {
  createAccessibleRenderer,
  createPlot,
  FONT_SIZE_PX,
  measureMaxTextWidth,
  truncateToWidth,
  type AccessibleMark,
} from './chart';

export interface HeatMapCell extends AccessibleMark {
  row: number;
  column: number;
  colour: string;
  /** From 0 to 1. */
  intensity: number;
  valueLabel: string;
  /** Replaces `valueLabel` if the cells are too narrow. */
  compactLabel: string;
}

const MIN_CELL_WIDTH_PX = 14;
const MAX_CELL_WIDTH_PX = 56;

/** Cells are at least `MIN_CELL_WIDTH_PX` wide, so a large matrix is wider than `width`, and scrolls. */
export function drawHeatMap(
  rowLabels: string[],
  columnLabels: string[],
  cells: HeatMapCell[],
  width: number,
): SVGSVGElement {
  const labelWidth = Math.min(measureMaxTextWidth(rowLabels), 0.3 * width);
  const marginLeft = labelWidth + 12;
  const cellWidth = Math.max(
    MIN_CELL_WIDTH_PX,
    Math.min(MAX_CELL_WIDTH_PX, (width - marginLeft - 4) / columnLabels.length),
  );
  const cellHeight = Math.min(Math.max(cellWidth, FONT_SIZE_PX + 4), 26);
  const isHeaderRotated = measureMaxTextWidth(columnLabels) > cellWidth - 3;
  const headerWidth = Math.min(measureMaxTextWidth(columnLabels), 130);
  const marginTop = isHeaderRotated ? headerWidth + 10 : 22;
  const fitsValueLabels = measureMaxTextWidth(cells.slice(0, 400).map(({ valueLabel }) => valueLabel)) + 6 <= cellWidth;
  const position = { x: 'column', y: 'row' };
  return createPlot({
    width: marginLeft + columnLabels.length * cellWidth + 4,
    height: marginTop + rowLabels.length * cellHeight + 2,
    marginLeft,
    marginTop,
    marginRight: 4,
    marginBottom: 2,
    x: { type: 'band', domain: columnLabels.keys(), axis: null, padding: 0, round: false },
    y: { type: 'band', domain: rowLabels.keys(), axis: null, padding: 0, round: false },
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    marks: [
      Plot.frame({ stroke: THEME_COLOURS.text, strokeOpacity: 0.15 }),
      Plot.text(rowLabels, {
        y: (_, i) => i,
        frameAnchor: 'left',
        dx: 4 - marginLeft,
        text: (label: string) => truncateToWidth(label, labelWidth),
        ariaHidden: 'true',
      }),
      Plot.text(columnLabels, {
        x: (_, i) => i,
        frameAnchor: 'top',
        text: (label: string) => truncateToWidth(label, headerWidth),
        ariaHidden: 'true',
        ...(isHeaderRotated ? { rotate: -90, textAnchor: 'start', lineAnchor: 'middle', dy: -5 } : { dy: -17 }),
      }),
      // The opacity is capped, so that the theme's text colour remains legible on a cell.
      Plot.cell(cells, {
        ...position,
        inset: 0.5,
        fill: 'colour',
        fillOpacity: ({ intensity }: HeatMapCell) => 0.04 + 0.6 * Math.min(intensity, 1),
        render: createAccessibleRenderer(cells),
      }),
      Plot.text(
        cells.filter(({ compactLabel }) => fitsValueLabels || compactLabel),
        {
          ...position,
          text: fitsValueLabels ? 'valueLabel' : 'compactLabel',
          fill: THEME_COLOURS.text,
          pointerEvents: 'none',
          ariaHidden: 'true',
        },
      ),
    ],
  });
}
