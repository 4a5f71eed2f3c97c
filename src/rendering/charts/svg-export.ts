/** Exports a chart as SVG: dark on white and at a fixed width, independent of the theme and of the panel's size. */
import { memoize } from '../../common/collections';
import { replaceControlCharacters } from '../../common/escape';
import { THEME_COLOURS } from '../format';
import { FONT_SIZE_PX, getDrawingSurface, getPrintedNote, measureTextWidth, type Chart } from './chart';

/** `page` is in colour at page width. `column` is in greyscale at a journal's column width, with 7-point text. */
export type FigureStyle = 'page' | 'column';

const FIGURE_WIDTHS_PX = { page: 760, column: 400 };
const COLUMN_WIDTH_MM = 85;
/** Browsers fail to allocate a canvas with a longer side. */
const MAX_CANVAS_SIDE_PX = 16_000;
const MARGIN_PX = 8;
const LINE_HEIGHT_PX = 18;
const GREY_PALETTE = ['#111111', '#a8a8a8', '#5a5a5a', '#d0d0d0', '#383838', '#848484'];

/** Returns the scale factor for 300 dpi at the SVG's printed size, limited by `MAX_CANVAS_SIDE_PX`. */
export function getPngScale(width: number, height: number): number {
  return Math.min(300 / 96, MAX_CANVAS_SIDE_PX / Math.max(width, height));
}

function createSvgElement(
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const svgElement = getDrawingSurface().document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) svgElement.setAttribute(key, String(value));
  svgElement.append(...children);
  return svgElement;
}

/** Breaks `text` into lines of at most `width` pixels, after a space or between Japanese characters. */
function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const segment of text.match(/[^\s、-鿿]+\s*|[^][、。]?/gu) ?? []) {
    if (lines.length === 0 || measureTextWidth(lines[lines.length - 1] + segment) > width) lines.push('');
    lines[lines.length - 1] += segment;
  }
  return lines;
}

/** Maps each colour to a different grey if the chart is colour-coded, and otherwise all colours to one grey. */
function convertToGreyscale(plot: SVGElement, { isColourCoded }: Chart): void {
  const greyByColour = new Map<string, string>();
  for (const node of plot.querySelectorAll('[fill], [stroke]')) {
    for (const attribute of ['fill', 'stroke']) {
      const colour = node.getAttribute(attribute) ?? '';
      if (/topicLens|^rgb/.test(colour))
        node.setAttribute(
          attribute,
          isColourCoded
            ? memoize(greyByColour, colour, () => GREY_PALETTE[greyByColour.size % GREY_PALETTE.length])
            : '#333333',
        );
    }
  }
}

function drawStaticChart(
  chart: Chart,
  width: number,
  isGreyscale?: boolean,
): [plot: SVGElement, width: number, height: number] {
  const plot = chart.draw(width);
  for (const hitArea of plot.querySelectorAll('[fill="transparent"]')) hitArea.remove();
  if (isGreyscale) convertToGreyscale(plot, chart);
  return [plot, Number(plot.getAttribute('width')), Number(plot.getAttribute('height'))];
}

function serializeSvg(title: string, width: number, height: number, children: SVGElement[], widthMm?: number): string {
  const formatLength = (length: number): string | number =>
    widthMm ? `${((widthMm * length) / width).toFixed(1)}mm` : length;
  const svg = createSvgElement(
    'svg',
    {},
    createSvgElement('title', {}, title),
    createSvgElement('rect', { width: '100%', height: '100%', fill: '#ffffff' }),
    ...children,
  );
  const openingTag = `<svg xmlns="http://www.w3.org/2000/svg" width="${formatLength(width)}" height="${formatLength(height)}" viewBox="0 0 ${width} ${height}" role="img" color="#222222" font-size="${FONT_SIZE_PX}" font-family='${getDrawingSurface().fontFamily}'>`;
  return replaceControlCharacters(`${openingTag}${svg.innerHTML}</svg>`)
    .replace(/="var\(--[\w-]+, (#\w+)\)"/g, '="$1"')
    .replaceAll('&nbsp;', '&#160;');
}

/** Exports only the plot, for a document that prints the title and the note itself. */
export function toUncaptionedSvg(chart: Chart, requestedWidth: number, isGreyscale?: boolean): string {
  const [plot, width, height] = drawStaticChart(chart, requestedWidth, isGreyscale);
  return serializeSvg(chart.title, width, height, [plot]);
}

/** Exports a standalone figure, with the title above the plot and the note below it. */
export function toSvg(chart: Chart, style: FigureStyle): string {
  const [plot, plotWidth, plotHeight] = drawStaticChart(chart, FIGURE_WIDTHS_PX[style], style === 'column');
  const titleLines = wrapText(chart.title, 0.85 * FIGURE_WIDTHS_PX[style]);
  const noteLines = wrapText(getPrintedNote(chart), FIGURE_WIDTHS_PX[style] - 4);
  const plotTop = MARGIN_PX + (titleLines.length + 0.5) * LINE_HEIGHT_PX;
  const createTextLines = (lines: string[], top: number, attributes: Record<string, string>): SVGElement[] =>
    lines.map((line, i) =>
      createSvgElement('text', { x: MARGIN_PX + 4, y: top + (i + 0.8) * LINE_HEIGHT_PX, ...attributes }, line),
    );
  const children = [
    ...createTextLines(titleLines, MARGIN_PX, { fill: THEME_COLOURS.text, 'font-weight': 'bold' }),
    createSvgElement('g', { transform: `translate(${MARGIN_PX} ${plotTop})` }, plot),
    ...createTextLines(noteLines, plotTop + plotHeight, { fill: THEME_COLOURS.muted }),
  ];
  const width = Math.max(plotWidth, FIGURE_WIDTHS_PX[style]) + 2 * MARGIN_PX;
  const height = plotTop + plotHeight + noteLines.length * LINE_HEIGHT_PX + MARGIN_PX;
  return serializeSvg(chart.title, width, height, children, style === 'column' ? COLUMN_WIDTH_MM : undefined);
}
