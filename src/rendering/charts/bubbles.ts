import * as Plot from '@observablehq/plot';
import { THEME_COLOURS } from '../format';
import { createAccessibleRenderer, createPlot, measureTextWidth, type AccessibleMark } from './chart';

export interface Bubble extends AccessibleMark {
  x: number;
  y: number;
  label: string;
  colour: string;
}

interface PositionedBubble extends Bubble {
  radius: number;
  /** The position in pixels from the frame's bottom left corner. */
  left: number;
  bottom: number;
}

const COLLISION_ITERATION_COUNT = 120;

/** Moves overlapping bubbles apart, and keeps them within the frame. */
function resolveCollisions(bubbles: PositionedBubble[], width: number, height: number): void {
  for (let iteration = 0; iteration < COLLISION_ITERATION_COUNT; iteration++) {
    bubbles.forEach((a, i) => {
      bubbles.slice(0, i).forEach((b, j) => {
        const dx = a.left - b.left || Math.cos(i + j);
        const dy = a.bottom - b.bottom || Math.sin(i + j);
        const distance = Math.hypot(dx, dy);
        const displacement = Math.max(a.radius + b.radius + 2 - distance, 0) / distance / 2;
        a.left += dx * displacement;
        a.bottom += dy * displacement;
        b.left -= dx * displacement;
        b.bottom -= dy * displacement;
      });
      a.left = Math.min(Math.max(a.left, a.radius + 1), width - a.radius - 1);
      a.bottom = Math.min(Math.max(a.bottom, a.radius + 1), height - a.radius - 1);
    });
  }
}

function computePaddedDomain(values: number[]): [number, number] {
  const min = Math.min(...values);
  const max = Math.max(...values);
  const margin = 0.12 * (max - min) || 0.5;
  return [min - margin, max + margin];
}

/** Draws labelled bubbles. A leader line connects a displaced bubble to its data position. */
export function drawBubbles(
  bubbles: Bubble[],
  outerWidth: number,
  { xLabel, yLabel, includesZero = false }: { xLabel: string; yLabel: string; includesZero?: boolean },
): SVGSVGElement {
  const margins = { marginLeft: 44, marginBottom: 42, marginTop: 26, marginRight: 10 };
  const width = outerWidth - margins.marginLeft - margins.marginRight;
  const height = Math.min(Math.max(0.6 * width, 200 + 4 * bubbles.length), bubbles.length > 8 ? 520 : 280);
  const zeroValues = includesZero ? [0] : [];
  const [xDomain, yDomain] = (['x', 'y'] as const).map((axis) =>
    computePaddedDomain([...zeroValues, ...bubbles.map((bubble) => bubble[axis])]),
  );

  const positioned = bubbles.map((bubble): PositionedBubble => ({
    ...bubble,
    radius: Math.max(measureTextWidth(bubble.label) / 2 + 4, 11),
    left: (width * (bubble.x - xDomain[0])) / (xDomain[1] - xDomain[0]),
    bottom: (height * (bubble.y - yDomain[0])) / (yDomain[1] - yDomain[0]),
  }));
  resolveCollisions(positioned, width, height);
  const position = {
    x: ({ left }: PositionedBubble) => xDomain[0] + (left / width) * (xDomain[1] - xDomain[0]),
    y: ({ bottom }: PositionedBubble) => yDomain[0] + (bottom / height) * (yDomain[1] - yDomain[0]),
  };

  return createPlot({
    width: outerWidth,
    height: height + margins.marginTop + margins.marginBottom,
    ...margins,
    x: { domain: xDomain, label: xLabel, grid: true, ticks: width / 90, labelOffset: 38 },
    y: { domain: yDomain, label: yLabel, grid: true, ticks: 5 },
    r: { type: 'identity' },
    color: { type: 'identity' },
    marks: [
      Plot.frame({ stroke: THEME_COLOURS.text, strokeOpacity: 0.15 }),
      Plot.ruleY(zeroValues, { stroke: THEME_COLOURS.muted }),
      Plot.link(positioned, { x1: 'x', y1: 'y', x2: position.x, y2: position.y, stroke: 'colour', ariaHidden: 'true' }),
      Plot.dot(positioned, {
        ...position,
        r: 'radius',
        fill: THEME_COLOURS.background,
        sort: null,
        ariaHidden: 'true',
      }),
      Plot.dot(positioned, {
        ...position,
        r: 'radius',
        fill: 'colour',
        fillOpacity: 0.25,
        stroke: 'colour',
        sort: null,
        render: createAccessibleRenderer(positioned),
      }),
      Plot.text(positioned, {
        ...position,
        text: 'label',
        fill: THEME_COLOURS.text,
        pointerEvents: 'none',
        ariaHidden: 'true',
      }),
    ],
  });
}
