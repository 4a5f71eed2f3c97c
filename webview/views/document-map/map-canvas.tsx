/** The interactive map, which can be panned, zoomed and lassoed with the mouse or keyboard. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { layOutTopicLabels } from '../../../src/analyses/document-map/figure';
import type { DocumentMap, MapColours } from '../../../src/analyses/document-map/schema';
import { formatDocumentLocation } from '../../../src/common/captions';
import { range } from '../../../src/common/collections';
import {
  decodeBase64Array,
  DEFAULT_CAMERA,
  findLowestCostPoint,
  isInsidePolygon,
  Projection,
  type Pixel,
} from '../../../src/rendering/charts/projection';
import { AssignedCategories } from '../../components/answer-list';
import { handleMoveShortcut, openSourceDocument } from '../../components/common';
import { Link } from '../../controls';
import { queryModel } from '../../host';
import { useNavigation, usePanel, useQuery } from '../../panel-context';
import { drawPoints, resolvePalettePixels } from './draw-points';

/** Maximum distance from the pointer to the point that it selects. */
const HIT_RADIUS_PX = 10;
/** Minimum pointer travel of a drag. A shorter movement is a click. */
const DRAG_THRESHOLD_PX = 4;
const ZOOM_STEP = 1.6;
/** The wheel delta that zooms by a factor of e. */
const WHEEL_ZOOM_DELTA = 400;
const ARROW_DIRECTIONS: Record<string, Pixel> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function DocumentCard({ document, isAtBottom }: { document: number; isAtBottom: boolean }): JSX.Element | null {
  const row = useQuery('getDocumentRow', document).value;
  if (!row) return null;
  return (
    <div class={isAtBottom ? 'card bottom' : 'card'} role="status">
      <div class="text">{row.text || row.title}</div>
      <div class="list note">
        <AssignedCategories row={row} />
        <span>{formatDocumentLocation(row)}</span>
      </div>
    </div>
  );
}

function useElementSize(frameRef: { current: HTMLElement | null }): Pixel {
  const [size, setSize] = useState<Pixel>([0, 0]);
  useLayoutEffect(() => {
    const element = frameRef.current as HTMLElement;
    const updateSize = (): void => setSize([element.clientWidth, element.clientHeight]);
    const resizeObserver = new ResizeObserver(updateSize);
    resizeObserver.observe(element);
    // A theme change sets the class of `body`. It produces a new size array, which triggers a redraw in the new
    // colours.
    const themeObserver = new MutationObserver(updateSize);
    themeObserver.observe(document.body, { attributes: true });
    return () => {
      resizeObserver.disconnect();
      themeObserver.disconnect();
    };
  }, []);
  return size;
}

export function MapCanvas({ map, colours }: { map: DocumentMap; colours: MapColours }): JSX.Element {
  const { overview, state, navigate } = usePanel();
  const { showTopic } = useNavigation();
  const frameRef = useRef<HTMLDivElement>(null);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const [points, documents] = useMemo(
    () => [new Uint16Array(decodeBase64Array(map.points)), new Uint32Array(decodeBase64Array(map.documents))] as const,
    [map],
  );
  const legendIndices = useMemo(() => new Uint16Array(decodeBase64Array(colours.legendIndices)), [colours]);
  const size = useElementSize(frameRef);
  const [camera, setCamera] = useState(DEFAULT_CAMERA);
  const [activePoint, setActivePoint] = useState<number>();
  const [lassoPath, setLassoPath] = useState<Pixel[]>();
  const [isLassoMode, setLassoMode] = useState(false);
  const dragRef = useRef<{ lastPixel: Pixel; travel: number } | undefined>(undefined);
  const projection = new Projection(camera, ...size);
  const palette = useMemo(() => canvasRef.current && resolvePalettePixels(colours, canvasRef.current), [colours, size]);
  useLayoutEffect(() => {
    if (canvasRef.current && palette && size[0] > 0)
      drawPoints(canvasRef.current, points, legendIndices, palette, projection);
  }, [points, legendIndices, palette, camera]);
  const editorPoints = useMemo(() => {
    const activeDocuments = new Set(state.activeDocuments);
    return activeDocuments.size > 0
      ? range(documents.length).filter((point) => activeDocuments.has(documents[point]))
      : [];
  }, [documents, String(state.activeDocuments)]);

  const getPointPixel = (point: number): Pixel => projection.toPixel(points[2 * point], points[2 * point + 1]);
  const isVisible = (point: number): boolean => legendIndices[point] <= colours.legend.length;
  const getDistance = (point: number, [x, y]: Pixel): number =>
    isVisible(point) ? Math.hypot(getPointPixel(point)[0] - x, getPointPixel(point)[1] - y) : Infinity;
  const findNearestPoint = (pixel: Pixel): number | undefined =>
    findLowestCostPoint(legendIndices.length, (point) =>
      getDistance(point, pixel) <= HIT_RADIUS_PX ? getDistance(point, pixel) : Infinity,
    );
  const showDocumentsWhere = (predicate: (pixel: Pixel) => boolean): void => {
    const selectedDocuments = [...documents.filter((_, point) => isVisible(point) && predicate(getPointPixel(point)))];
    if (selectedDocuments.length > 0)
      navigate({ view: 'documents', filter: { among: selectedDocuments }, sortBy: undefined });
  };
  const withDocumentRow = async (point: number | undefined, action: typeof openSourceDocument): Promise<void> =>
    point === undefined ? undefined : action(await queryModel('getDocumentRow', documents[point]));
  const getEventPixel = ({ offsetX, offsetY }: MouseEvent): Pixel => [offsetX, offsetY];

  const onPointerMove = (event: PointerEvent): void => {
    const pixel = getEventPixel(event);
    if (!dragRef.current) return setActivePoint(findNearestPoint(pixel));
    const dx = pixel[0] - dragRef.current.lastPixel[0];
    const dy = pixel[1] - dragRef.current.lastPixel[1];
    dragRef.current = { lastPixel: pixel, travel: dragRef.current.travel + Math.hypot(dx, dy) };
    if (lassoPath) setLassoPath((previous = []) => [...previous, pixel]);
    else setCamera((previous) => new Projection(previous, ...size).getPannedCamera(dx, dy));
  };
  const onPointerDown = (event: PointerEvent): void => {
    canvasRef.current?.setPointerCapture(event.pointerId);
    dragRef.current = { lastPixel: getEventPixel(event), travel: 0 };
    setActivePoint(undefined);
    if (isLassoMode || event.shiftKey) setLassoPath([getEventPixel(event)]);
  };
  const onPointerUp = (event: PointerEvent): void => {
    const isClick = dragRef.current !== undefined && dragRef.current.travel < DRAG_THRESHOLD_PX;
    if (isClick) void withDocumentRow(findNearestPoint(getEventPixel(event)), openSourceDocument);
    else if (lassoPath) showDocumentsWhere((pixel) => isInsidePolygon(pixel, lassoPath));
    dragRef.current = undefined;
    setLassoPath(undefined);
  };
  const onWheel = (event: WheelEvent): void => {
    // Unless the map has the focus or Ctrl is held, the wheel scrolls the page.
    if (!event.ctrlKey && document.activeElement !== canvasRef.current) return;
    event.preventDefault();
    setCamera(projection.getZoomedCamera(Math.exp(-event.deltaY / WHEEL_ZOOM_DELTA), getEventPixel(event)));
  };
  /** Activates the nearest point in the direction (`dx`, `dy`). The cost penalizes distance off that axis. */
  const moveActivePoint = ([dx, dy]: Pixel): void => {
    const origin: Pixel = activePoint === undefined ? [size[0] / 2, size[1] / 2] : getPointPixel(activePoint);
    const getAdvance = (point: number): number =>
      dx * (getPointPixel(point)[0] - origin[0]) + dy * (getPointPixel(point)[1] - origin[1]);
    const nextPoint = findLowestCostPoint(legendIndices.length, (point) =>
      activePoint === undefined || getAdvance(point) >= DRAG_THRESHOLD_PX
        ? 2 * getDistance(point, origin) - getAdvance(point)
        : Infinity,
    );
    if (nextPoint === undefined) return;
    setActivePoint(nextPoint);
    if (!projection.containsPixel(getPointPixel(nextPoint)))
      setCamera(
        projection.getPannedCamera(
          size[0] / 2 - getPointPixel(nextPoint)[0],
          size[1] / 2 - getPointPixel(nextPoint)[1],
        ),
      );
  };
  const zoomBy = (factor: number): void =>
    setCamera(projection.getZoomedCamera(factor, activePoint === undefined ? undefined : getPointPixel(activePoint)));
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = ARROW_DIRECTIONS[event.key] as Pixel | undefined;
    const keyActions: Record<string, () => unknown> = {
      '+': () => zoomBy(ZOOM_STEP),
      '=': () => zoomBy(ZOOM_STEP),
      '-': () => zoomBy(1 / ZOOM_STEP),
      0: () => setCamera(DEFAULT_CAMERA),
      Enter: () => withDocumentRow(activePoint, openSourceDocument),
      l: () => showDocumentsWhere((pixel) => projection.containsPixel(pixel)),
      m: () => withDocumentRow(activePoint, async (row) => void handleMoveShortcut(event, row)),
    };
    if (event.ctrlKey || event.metaKey || !(direction ?? keyActions[event.key])) return;
    event.preventDefault();
    if (!direction) keyActions[event.key]();
    else if (event.shiftKey)
      setCamera(projection.getPannedCamera((-direction[0] * size[0]) / 5, (-direction[1] * size[1]) / 5));
    else moveActivePoint(direction);
  };

  const renderRing = (point: number, className: string): JSX.Element => (
    <circle
      key={`${className} ${point}`}
      class={className}
      cx={getPointPixel(point)[0]}
      cy={getPointPixel(point)[1]}
      r={className === 'opened' ? 8 : 6}
    />
  );
  return (
    <>
      <div class="map" ref={frameRef}>
        <canvas
          ref={canvasRef}
          class={isLassoMode ? 'lassoing' : ''}
          tabIndex={0}
          role="application"
          aria-label={t('Map of documents')}
          aria-describedby="map-keys"
          onPointerLeave={() => setActivePoint(undefined)}
          {...{ onPointerDown, onPointerMove, onPointerUp, onWheel, onKeyDown }}
        />
        <svg aria-hidden="true">
          {editorPoints.map((point) => renderRing(point, 'opened'))}
          {activePoint !== undefined && renderRing(activePoint, 'current')}
          {lassoPath && <polygon points={lassoPath.join(' ')} />}
        </svg>
        {layOutTopicLabels(overview, colours, projection).map(({ topic, text, x, y }) => (
          <button
            key={topic}
            type="button"
            class="name"
            tabIndex={-1}
            style={{ left: `${x}px`, top: `${y}px` }}
            onClick={() => showTopic(topic)}
          >
            {text}
          </button>
        ))}
        {activePoint !== undefined && (
          <DocumentCard document={documents[activePoint]} isAtBottom={getPointPixel(activePoint)[1] < size[1] / 2} />
        )}
      </div>
      <p class="list">
        <Link onClick={() => zoomBy(ZOOM_STEP)}>{t('Zoom In')}</Link>
        <Link onClick={() => setCamera(DEFAULT_CAMERA)}>{t('Show All')}</Link>
        <Link onClick={() => setLassoMode(!isLassoMode)}>{isLassoMode ? t('Stop the Lasso') : t('Lasso')}</Link>
        <span id="map-keys" class="note">
          {t(
            'Click a point to open it, and Shift-drag to list some. Keys: arrows, Enter, + and −, and L to list those in view.',
          )}{' '}
          {editorPoints.length > 0 && t('The open file is ringed.')}
        </span>
      </p>
    </>
  );
}
