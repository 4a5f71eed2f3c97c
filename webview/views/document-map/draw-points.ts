/** Draws the points directly into a pixel buffer, because canvas arcs are too slow for 100,000 points per frame. */
import { getLegendColours } from '../../../src/analyses/document-map/figure';
import type { MapColours } from '../../../src/analyses/document-map/schema';
import { createLazyGetter } from '../../../src/common/collections';
import type { Projection } from '../../../src/rendering/charts/projection';

const GREY = '#8c8c8c';
/** Alpha values, from 0 to 255, of points with a legend entry, points without one, and points that are filtered out. */
const COLOURED_ALPHA = 235;
const UNCATEGORIZED_ALPHA = 130;
const FILTERED_ALPHA = 36;
/** A point's radius is this fraction of the mean distance between points, within the limits below, in CSS pixels. */
const RADIUS_PER_SPACING = 0.16;
const MIN_RADIUS_PX = 1;
const MAX_RADIUS_PX = 4.5;

const getScratchContext = createLazyGetter(
  () => document.createElement('canvas').getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D,
);

/**
 * Returns one RGBA pixel for each legend entry, then one for uncategorized points and one for filtered points.
 *
 * @param themedElement an element in the document, through which the theme's CSS variables are resolved
 */
export function resolvePalettePixels(colours: MapColours, themedElement: HTMLElement): Uint32Array {
  return Uint32Array.from([...getLegendColours(colours), GREY, GREY], (colour, legendIndex) => {
    themedElement.style.color = colour;
    getScratchContext().fillStyle = getComputedStyle(themedElement).color;
    getScratchContext().fillRect(0, 0, 1, 1);
    const { data } = getScratchContext().getImageData(0, 0, 1, 1);
    data[3] = [UNCATEGORIZED_ALPHA, FILTERED_ALPHA][legendIndex - colours.legend.length] ?? COLOURED_ALPHA;
    return new Uint32Array(data.buffer)[0];
  });
}

/**
 * @param points interleaved x and y coordinates
 * @param legendIndices for each point, its index in `palette`
 * @param palette the result of `resolvePalettePixels`
 */
export function drawPoints(
  canvas: HTMLCanvasElement,
  points: Uint16Array,
  legendIndices: Uint16Array,
  palette: Uint32Array,
  { left, top, scaleX, scaleY, camera, ...viewport }: Projection,
): void {
  const pixelRatio = devicePixelRatio;
  const width = Math.round(viewport.width * pixelRatio);
  const height = Math.round(viewport.height * pixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const frameBuffer = new Uint32Array(image.data.buffer);
  const spacing = Math.sqrt((viewport.width * viewport.height) / legendIndices.length);
  const radius =
    pixelRatio * Math.min(Math.max(RADIUS_PER_SPACING * camera.zoom * spacing, MIN_RADIUS_PX), MAX_RADIUS_PX);
  const extent = Math.ceil(radius);
  const discOffsets: number[] = [];
  for (let dy = -extent; dy <= extent; dy++)
    for (let dx = -extent; dx <= extent; dx++) if (Math.hypot(dx, dy) <= radius) discOffsets.push(dy * width + dx);
  // Grey points are drawn first, so that coloured points cover them.
  for (const isColoured of [false, true]) {
    for (let point = 0; point < legendIndices.length; point++) {
      if (legendIndices[point] < palette.length - 2 !== isColoured) continue;
      const x = Math.round(pixelRatio * (left + points[2 * point] * scaleX));
      const y = Math.round(pixelRatio * (top + points[2 * point + 1] * scaleY));
      if (x < extent || y < extent || x >= width - extent || y >= height - extent) continue;
      for (let i = 0; i < discOffsets.length; i++)
        frameBuffer[y * width + x + discOffsets[i]] = palette[legendIndices[point]];
    }
  }
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}
