import * as Plot from '@observablehq/plot';
import { createLazyGetter } from '../../common/collections';
import type { CsvCell } from '../../common/csv';
import { joinSentences } from '../../common/formatting';

export const FONT_SIZE_PX = 12;

/** A chart that can be drawn at any width, with its source data. */
export interface Chart {
  title: string;
  note?: string;
  /** The full labels of marks that show only a number. It is printed in reports, which have no tooltips. */
  legend?: string[];
  /** Whether some marks are distinguished by colour alone. */
  isColourCoded?: boolean;
  draw(width: number): SVGSVGElement;
  data: [header: string[], rows: CsvCell[][]];
}

/** A mark with a description for tooltips and screen readers. It is interactive if `onSelect` is set. */
export interface AccessibleMark {
  description: string;
  onSelect?: () => void;
}

/** Called when the user selects a mark. It is undefined in a report, whose charts are static. */
export type SelectHandler<Args extends unknown[]> = ((...args: Args) => void) | undefined;

/** The DOM and font metrics that charts are drawn with. */
interface DrawingSurface {
  document: Document;
  fontFamily: string;
  measureTextWidth(text: string): number;
}

const getBrowserSurface = createLazyGetter((): DrawingSurface => {
  const fontFamily = 'system-ui, "Segoe UI", "Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", sans-serif';
  const context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  context.font = `${FONT_SIZE_PX}px ${fontFamily}`;
  return { document, fontFamily, measureTextWidth: (text) => context.measureText(text).width };
});
let customSurface: DrawingSurface | undefined;

export function setDrawingSurface(surface: DrawingSurface): void {
  customSurface = surface;
}

export function getDrawingSurface(): DrawingSurface {
  return customSurface ?? getBrowserSurface();
}

export function getPrintedNote({ note, legend }: Chart): string {
  return joinSentences(note, legend?.join('; '));
}

export function measureTextWidth(text: string): number {
  return getDrawingSurface().measureTextWidth(text);
}

export function measureMaxTextWidth(texts: string[]): number {
  return Math.ceil(Math.max(0, ...texts.map(measureTextWidth)));
}

/** Truncates `text` with an ellipsis if it is wider than `width` pixels. */
export function truncateToWidth(text: string, width: number): string {
  const fullWidth = measureTextWidth(text);
  if (fullWidth <= width) return text;
  const characters = [...text].slice(0, Math.ceil((1.3 * text.length * width) / fullWidth));
  while (characters.length > 0 && measureTextWidth(`${characters.join('')}…`) > width) characters.pop();
  return `${characters.join('').trimEnd()}…`;
}

/** Gives each element of a Plot mark a title and a role. They share one tab stop, and the arrow keys move the focus. */
export function createAccessibleRenderer(marks: AccessibleMark[]): Plot.RenderFunction {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    const elements = [...(group?.children ?? [])] as SVGElement[];
    elements.forEach((element, elementIndex) => {
      const { description, onSelect } = marks[index[elementIndex]];
      const title = context.document.createElementNS('http://www.w3.org/2000/svg', 'title');
      title.textContent = description;
      element.append(title);
      element.setAttribute('role', onSelect ? 'button' : 'img');
      if (!onSelect) return;
      element.classList.add('target');
      element.tabIndex = elementIndex === 0 ? 0 : -1;
      element.addEventListener('click', onSelect);
      element.addEventListener('keydown', (event) => {
        const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
        if (step) elements[elementIndex + step]?.focus();
        else if (event.key === 'Enter' || event.key === ' ') onSelect();
        else return;
        event.preventDefault();
      });
    });
    return group;
  };
}

/** Creates a plot with attributes instead of a style sheet, so that it is independent of the page and can be saved. */
export function createPlot(options: Plot.PlotOptions): SVGSVGElement {
  const svg = Plot.plot({ ...options, document: getDrawingSurface().document }) as SVGSVGElement;
  svg.querySelector('style')?.remove();
  svg.setAttribute('font-size', String(FONT_SIZE_PX));
  svg.setAttribute('font-family', getDrawingSurface().fontFamily);
  svg.setAttribute('role', 'group');
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  return svg;
}
