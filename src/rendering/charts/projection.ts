/** The document map's transform from map coordinates to pixels, and hit testing. */
import type { Base64Array } from '../../analyses/document-map/schema';

/** The map is scaled by `zoom` and centred on (`x`, `y`), each from 0 to 1. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

export type Pixel = [x: number, y: number];

/** Map coordinates are integers from 0 to this value. */
export const MAX_MAP_COORDINATE = 65_535;
export const DEFAULT_CAMERA: Camera = { x: 0.5, y: 0.5, zoom: 1 };
/** The fraction of the frame's width and height that the map covers at zoom 1. */
const FRAME_FILL_FRACTION = 0.92;
const MAX_ZOOM = 200;

export function decodeBase64Array(encoded: Base64Array): ArrayBuffer {
  const text = atob(encoded);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)).buffer;
}

export class Projection {
  readonly scaleX: number;
  readonly scaleY: number;
  readonly left: number;
  readonly top: number;

  constructor(
    readonly camera: Camera,
    readonly width: number,
    readonly height: number,
  ) {
    this.scaleX = (FRAME_FILL_FRACTION * camera.zoom * width) / MAX_MAP_COORDINATE;
    this.scaleY = (FRAME_FILL_FRACTION * camera.zoom * height) / MAX_MAP_COORDINATE;
    this.left = width / 2 - camera.x * MAX_MAP_COORDINATE * this.scaleX;
    this.top = height / 2 - camera.y * MAX_MAP_COORDINATE * this.scaleY;
  }

  toPixel(x: number, y: number): Pixel {
    return [this.left + x * this.scaleX, this.top + y * this.scaleY];
  }

  containsPixel([x, y]: Pixel): boolean {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** Returns the camera after a drag of (`dx`, `dy`) pixels. */
  getPannedCamera(dx: number, dy: number): Camera {
    const clampToUnit = (value: number): number => Math.min(Math.max(value, 0), 1);
    return {
      ...this.camera,
      x: clampToUnit(this.camera.x - dx / this.scaleX / MAX_MAP_COORDINATE),
      y: clampToUnit(this.camera.y - dy / this.scaleY / MAX_MAP_COORDINATE),
    };
  }

  /** Returns the camera after zooming by `factor` about a fixed pixel, by default the centre. */
  getZoomedCamera(factor: number, [x, y]: Pixel = [this.width / 2, this.height / 2]): Camera {
    const zoom = Math.min(this.camera.zoom * factor, MAX_ZOOM);
    const shift = this.camera.zoom / zoom - 1;
    return zoom <= 1
      ? DEFAULT_CAMERA
      : { ...this.getPannedCamera(shift * (x - this.width / 2), shift * (y - this.height / 2)), zoom };
  }
}

/** Returns the index of the point with the lowest cost, or undefined if no cost is finite. */
export function findLowestCostPoint(pointCount: number, getCost: (point: number) => number): number | undefined {
  let bestPoint: number | undefined;
  let minCost = Infinity;
  for (let point = 0; point < pointCount; point++) {
    const cost = getCost(point);
    if (cost < minCost) {
      bestPoint = point;
      minCost = cost;
    }
  }
  return bestPoint;
}

/** Point-in-polygon test by ray casting (the even-odd rule). */
export function isInsidePolygon([x, y]: Pixel, polygon: Pixel[]): boolean {
  let isInside = false;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const a = polygon[i];
    const b = polygon[j];
    if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) isInside = !isInside;
  }
  return isInside;
}
