/** A scatter plot with labelled points and optional links. A label that does not fit appears only in the tooltip. */
import * as Plot from '@observablehq/plot';
import { THEME_COLOURS } from '../format';
import {
  createAccessibleRenderer,
  createPlot,
  FONT_SIZE_PX,
  measureTextWidth,
  truncateToWidth,
  type AccessibleMark,
} from './chart';

export interface ScatterPoint extends AccessibleMark {
  x: number;
  y: number;
  radius: number;
  label: string;
  colour: string;
  /** Whether the point is drawn as a square with a bold label. */
  isEmphasized?: boolean;
}

export type BoundingBox = [left: number, top: number, right: number, bottom: number];

const LINE_HEIGHT_PX = FONT_SIZE_PX + 4;
const MAX_LABEL_WIDTH_PX = 150;
/** Candidate positions of a label relative to its point, in order of preference. */
const LABEL_OFFSETS = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [-1, 1],
  [1, 1],
  [-1, -1],
  [0, -2],
  [0, 2],
  [1, -2],
  [-1, 2],
  [1, 2],
  [-1, -2],
];

interface ScatterOptions {
  axisLabels?: [x: string, y: string];
  links?: { from: ScatterPoint; to: ScatterPoint; weight: number }[];
  height: number;
}

export function isOverlapping(a: BoundingBox, b: BoundingBox): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** Both axes have the same scale, so that distances are comparable. Labels are positioned in the order of `points`. */
export function drawScatter(
  points: ScatterPoint[],
  width: number,
  { axisLabels, links = [], height }: ScatterOptions,
): SVGSVGElement {
  // The right margin holds half of a tick label that is centred on the end of the x axis.
  const [marginLeft, marginRight, marginBottom, marginTop] = axisLabels ? [40, 16, 40, 22] : [1, 8, 1, 1];
  const innerSize = [width - marginLeft - marginRight, height - marginBottom - marginTop];
  const extents = (['x', 'y'] as const).map((axis) => [
    Math.min(...points.map((point) => point[axis])),
    Math.max(...points.map((point) => point[axis])),
  ]);
  const unitsPerPixel = Math.max(
    ...extents.map(([min, max], axis) => (max - min || 1) / (innerSize[axis] - (axis === 0 ? 90 : 40))),
  );
  const [xDomain, yDomain] = extents.map(([min, max], axis) => [
    (min + max - unitsPerPixel * innerSize[axis]) / 2,
    (min + max + unitsPerPixel * innerSize[axis]) / 2,
  ]);
  // In pixels: the boxes of all the points, followed by those of the labels positioned so far.
  const occupiedBoxes = points.map(({ x, y, radius }): BoundingBox => {
    const pixelX = (x - xDomain[0]) / unitsPerPixel;
    const pixelY = (yDomain[1] - y) / unitsPerPixel;
    return [pixelX - 0.7 * radius, pixelY - 0.7 * radius, pixelX + 0.7 * radius, pixelY + 0.7 * radius];
  });
  const labels = points.flatMap((point) => {
    const text = truncateToWidth(point.label, MAX_LABEL_WIDTH_PX);
    const halfWidth = ((point.isEmphasized ? 1.15 : 1) * measureTextWidth(text)) / 2 + 1;
    const centres = LABEL_OFFSETS.map(([dx, dy]) => [
      (point.x - xDomain[0]) / unitsPerPixel + dx * (halfWidth + point.radius),
      (yDomain[1] - point.y) / unitsPerPixel + dy * (LINE_HEIGHT_PX / 2 + (dx ? 0 : point.radius)),
    ]);
    const boxes = centres.map(([x, y]): BoundingBox => [
      x - halfWidth,
      y - LINE_HEIGHT_PX / 2,
      x + halfWidth,
      y + LINE_HEIGHT_PX / 2,
    ]);
    const isInFrame = (box: BoundingBox): boolean =>
      box[0] >= 0 && box[1] >= 0 && box[2] <= innerSize[0] && box[3] <= innerSize[1];
    const isFree = (box: BoundingBox, startIndex: number): boolean =>
      isInFrame(box) && !occupiedBoxes.slice(startIndex).some((other) => isOverlapping(box, other));
    let index = boxes.findIndex((box) => isFree(box, 0));
    // An emphasized label may overlap points, but not other labels, rather than be omitted.
    if (index < 0 && point.isEmphasized) index = boxes.findIndex((box) => isFree(box, points.length));
    if (index < 0) return [];
    occupiedBoxes.push(boxes[index]);
    const [centreX, centreY] = centres[index];
    return [{ ...point, text, x: xDomain[0] + centreX * unitsPerPixel, y: yDomain[1] - centreY * unitsPerPixel }];
  });
  const createAxisOptions = (label?: string): Plot.ScaleOptions =>
    label ? { label, ticks: 4, labelArrow: false } : { axis: null };
  const labelOptions = {
    x: 'x',
    y: 'y',
    text: 'text',
    fill: THEME_COLOURS.text,
    stroke: THEME_COLOURS.background,
    strokeWidth: 3,
    pointerEvents: 'none',
    ariaHidden: 'true',
  };
  return createPlot({
    width,
    height,
    marginLeft,
    marginRight,
    marginBottom,
    marginTop,
    x: { domain: xDomain, ...createAxisOptions(axisLabels?.[0]), labelOffset: 36 },
    y: { domain: yDomain, ...createAxisOptions(axisLabels?.[1]) },
    r: { type: 'identity' },
    color: { type: 'identity' },
    symbol: { type: 'identity' },
    marks: [
      Plot.frame({ stroke: THEME_COLOURS.text, strokeOpacity: 0.15 }),
      axisLabels &&
        [Plot.ruleX, Plot.ruleY].map((rule) =>
          rule([0], { stroke: THEME_COLOURS.text, strokeOpacity: 0.25, strokeDasharray: '3 3' }),
        ),
      Plot.link(links, {
        x1: ({ from }) => from.x,
        y1: ({ from }) => from.y,
        x2: ({ to }) => to.x,
        y2: ({ to }) => to.y,
        stroke: THEME_COLOURS.muted,
        strokeOpacity: 0.45,
        strokeWidth: 'weight',
        ariaHidden: 'true',
      }),
      Plot.dot(points, {
        x: 'x',
        y: 'y',
        r: 'radius',
        fill: 'colour',
        fillOpacity: 0.75,
        symbol: ({ isEmphasized }: ScatterPoint) => (isEmphasized ? 'square' : 'circle'),
        sort: null,
        render: createAccessibleRenderer(points),
      }),
      Plot.text(
        labels.filter(({ isEmphasized }) => !isEmphasized),
        labelOptions,
      ),
      Plot.text(
        labels.filter(({ isEmphasized }) => isEmphasized),
        { ...labelOptions, fontWeight: 'bold' },
      ),
    ],
  });
}
