/** The document map as a static SVG chart of a sample of its points. */
import * as Plot from '@observablehq/plot';
import { t } from '@vscode/l10n';
import { interpolateRgb, piecewise } from 'd3-interpolate';
import { formatTopicLabel } from '../../common/captions';
import { range } from '../../common/collections';
import type { TopicId } from '../../common/topics';
import { createPlot, measureTextWidth, truncateToWidth, type Chart } from '../../rendering/charts/chart';
import { decodeBase64Array, DEFAULT_CAMERA, MAX_MAP_COORDINATE, Projection } from '../../rendering/charts/projection';
import { isOverlapping, type BoundingBox } from '../../rendering/charts/scatter';
import { getLevelLabel, getTopicColour, getTopicSummary, THEME_COLOURS } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { DocumentMap, MapColours } from './schema';

const MAX_DRAWN_POINTS = 4000;
const LABEL_HEIGHT_PX = 18;
/** Maps [0, 1] to a sequential palette that has enough contrast on both light and dark themes. */
const interpolateOrdinalColour = piecewise(interpolateRgb, [
  '#4553c9',
  '#2a8fc4',
  '#2fa77a',
  '#c2a318',
  '#e0662b',
  '#d1335b',
]);

export function getLegendColours({ legend, isOrdered }: MapColours): string[] {
  return legend.map(({ topic }, index) =>
    isOrdered ? interpolateOrdinalColour(index / (legend.length - 1)) : getTopicColour(topic ?? index),
  );
}

/** Positions the topic labels without overlaps. One that does not fit becomes the topic number, or is omitted. */
export function layOutTopicLabels(
  overview: Overview,
  { topicLabels }: MapColours,
  projection: Projection,
): { topic: TopicId; text: string; x: number; y: number }[] {
  const occupiedBoxes: BoundingBox[] = [];
  return topicLabels.flatMap((label) => {
    const topic = getTopicSummary(overview, label.topic);
    const anchor = projection.toPixel(label.x, label.y);
    if (!projection.containsPixel(anchor)) return [];
    const fullLabel = truncateToWidth(formatTopicLabel(topic), Math.min(170, projection.width / 3.5));
    const halfHeight = LABEL_HEIGHT_PX / 2;
    for (const text of [fullLabel, topic.number]) {
      const halfWidth = 0.56 * measureTextWidth(text) + 5;
      const x = Math.min(Math.max(anchor[0], halfWidth), projection.width - halfWidth);
      for (const lineOffset of [0, -1, 1]) {
        const y = anchor[1] + lineOffset * LABEL_HEIGHT_PX;
        const box: BoundingBox = [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
        const isInFrame = y > halfHeight && y < projection.height - halfHeight;
        if (!isInFrame || occupiedBoxes.some((other) => isOverlapping(other, box))) continue;
        occupiedBoxes.push(box);
        return [{ topic: label.topic, text, x, y }];
      }
    }
    return [];
  });
}

export function createMapChart(overview: Overview, map: Pick<DocumentMap, 'points'>, colours: MapColours): Chart {
  const points = new Uint16Array(decodeBase64Array(map.points));
  const legendIndices = new Uint16Array(decodeBase64Array(colours.legendIndices));
  const legendColours = getLegendColours(colours);
  const visiblePoints = range(legendIndices.length).filter((point) => legendIndices[point] <= legendColours.length);
  const drawnPoints = visiblePoints.filter((_, i) => i % Math.ceil(visiblePoints.length / MAX_DRAWN_POINTS) === 0);
  const legendLabels = colours.legend.map(({ topic, where, level = '' }) =>
    topic === undefined
      ? getLevelLabel(level, overview, where?.name)
      : formatTopicLabel(getTopicSummary(overview, topic)),
  );
  // Topics are labelled on the map itself, so only a variable's levels get legend rows.
  const legendRows = colours.legend[0]?.topic === undefined ? legendLabels : [];
  const draw = (width: number): SVGSVGElement => {
    const projection = new Projection(DEFAULT_CAMERA, width, Math.max(0.62 * width, 260));
    const getPixel = (point: number): number[] => projection.toPixel(points[2 * point], points[2 * point + 1]);
    const legendPosition = { x: 10, y: (_: string, i: number) => projection.height + LABEL_HEIGHT_PX * (i + 0.5) };
    return createPlot({
      width,
      height: projection.height + LABEL_HEIGHT_PX * legendRows.length,
      margin: 0,
      x: { type: 'identity', axis: null },
      y: { type: 'identity', axis: null },
      color: { type: 'identity' },
      marks: [
        Plot.dot(drawnPoints, {
          x: (point) => getPixel(point)[0],
          y: (point) => getPixel(point)[1],
          r: drawnPoints.length > 1000 ? 1.6 : 2.5,
          fill: (point) => legendColours[legendIndices[point]] ?? THEME_COLOURS.muted,
          fillOpacity: 0.7,
          ariaHidden: 'true',
        }),
        Plot.text(layOutTopicLabels(overview, colours, projection), {
          x: 'x',
          y: 'y',
          text: 'text',
          fill: THEME_COLOURS.text,
          stroke: THEME_COLOURS.background,
          strokeWidth: 4,
          fontWeight: 600,
        }),
        Plot.dot(legendRows, { ...legendPosition, r: 4, fill: (_, i) => legendColours[i] }),
        Plot.text(legendRows, {
          ...legendPosition,
          text: (name: string) => truncateToWidth(name, width - 30),
          dx: 10,
          textAnchor: 'start',
          fill: THEME_COLOURS.text,
        }),
      ],
    });
  };
  return {
    title: t('Map of documents'),
    note: t('Each point is a document, near those like it. Distances between far groups mean little.'),
    draw,
    isColourCoded: true,
    data: [
      ['x', 'y', 'colour'],
      visiblePoints.map((point) => [
        points[2 * point] / MAX_MAP_COORDINATE,
        points[2 * point + 1] / MAX_MAP_COORDINATE,
        legendLabels[legendIndices[point]],
      ]),
    ],
  };
}
