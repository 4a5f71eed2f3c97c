/** The document map: the coordinates of its points, and their colours. */
import { readFile } from 'node:fs/promises';
import { argmax, memoize, range } from '../../common/collections';
import { MISSING_LEVEL, NO_TOPIC } from '../../common/topics';
import { sampleEvenly } from '../../corpus/covariates/column-kind';
import { saveFile } from '../../io/save-file';
import { computeDocumentMap } from '../../metrics/document-map';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { MAX_MAP_COORDINATE } from '../../rendering/charts/projection';
import { findCovariate } from '../../stats/design-matrix';
import { createSideInformation } from '../../study/fitting/embed-corpus';
import type { LoadedStudy } from '../../study/loaded-study';
import { createBins } from '../../study/sample/bins';
import { applyDocumentFilter, type DocumentFilter } from '../../study/sample/filter';
import type { Base64Array, DocumentMap, MapColours } from './schema';

/** More points would only be drawn over each other. */
const MAX_POINT_COUNT = 200_000;
const MAX_LEGEND_LEVELS = 12;
const DENSITY_GRID_SIZE = 24;

interface MapLayout {
  documents: Uint32Array;
  /** Interleaved x and y, from 0 to `MAX_MAP_COORDINATE`. */
  points: Uint16Array;
}
const layoutCache = new WeakMap<LoadedStudy, Promise<MapLayout>>();

const encodeBase64Array = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Base64Array =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** Scales each axis of the interleaved `points` to the range from 0 to `MAX_MAP_COORDINATE`. */
function quantizeCoordinates(points: Float32Array): Uint16Array {
  const extents = [0, 1].map((axis) => {
    const sorted = points.filter((_, i) => i % 2 === axis).sort();
    return { min: sorted[0], max: sorted[sorted.length - 1] };
  });
  return Uint16Array.from(points, (value, i) => {
    const { min, max } = extents[i % 2];
    return (MAX_MAP_COORDINATE * (value - min)) / (max - min);
  });
}

function getLayout(study: LoadedStudy, threads: number): Promise<MapLayout> {
  return memoize(layoutCache, study, async () => {
    const { fit, environment } = study;
    const { modelledDocuments } = fit;
    const rows = sampleEvenly(range(modelledDocuments.length), MAX_POINT_COUNT);
    const documents = Uint32Array.from(rows, (row) => modelledDocuments[row]);
    // `ID.map` holds the layout of version 0.2.0, which depended on the topics.
    const cachePath = environment.cacheDirectory && `${environment.cacheDirectory}/${study.id}.text.map`;
    const cachedBytes = cachePath ? await readFile(cachePath).catch(() => undefined) : undefined;
    if (cachedBytes?.length === 4 * rows.length)
      return { documents, points: new Uint16Array(new Uint8Array(cachedBytes).buffer) };
    const points = quantizeCoordinates(
      await withKernelRuntime(threads, (runtime) =>
        computeDocumentMap(
          runtime,
          study.fit.getTopics().counts,
          createSideInformation(fit, modelledDocuments.length),
          rows,
          fit.options.seed,
        ),
      ),
    );
    // A failed cache write is ignored, since the layout can be recomputed.
    if (cachePath) await saveFile(cachePath, [new Uint8Array(points.buffer)]).catch(() => {});
    return { documents, points };
  });
}

export async function getDocumentMap(study: LoadedStudy, threads = 1): Promise<DocumentMap> {
  const { documents, points } = await getLayout(study, threads);
  return {
    documents: encodeBase64Array(documents),
    points: encodeBase64Array(points),
    totalDocumentCount:
      documents.length < study.fit.modelledDocuments.length ? study.fit.modelledDocuments.length : undefined,
  };
}

/** Returns the centroid of `topicPoints` within the densest block of 3 × 3 grid cells. */
function findDensestPosition(points: Uint16Array, topicPoints: number[]): { x: number; y: number } {
  const toCellIndex = (value: number): number => Math.floor((value * DENSITY_GRID_SIZE) / (MAX_MAP_COORDINATE + 1)) + 1;
  // The grid has a border of one cell, so that every point has nine cells in its neighbourhood.
  const [pointCounts, xSums, ySums] = range(3).map(() => new Float64Array((DENSITY_GRID_SIZE + 2) ** 2));
  for (const point of topicPoints) {
    const x = points[2 * point];
    const y = points[2 * point + 1];
    for (let neighbour = 0; neighbour < 9; neighbour++) {
      const cell =
        (toCellIndex(y) + Math.floor(neighbour / 3) - 1) * (DENSITY_GRID_SIZE + 2) +
        toCellIndex(x) +
        (neighbour % 3) -
        1;
      pointCounts[cell]++;
      xSums[cell] += x;
      ySums[cell] += y;
    }
  }
  const densestCell = argmax(pointCounts);
  return { x: xSums[densestCell] / pointCounts[densestCell], y: ySums[densestCell] / pointCounts[densestCell] };
}

/** The legend has the variable's largest levels. `findLegendIndex` returns −1 for a document in none of them. */
function createVariableLegend(
  { definitions }: LoadedStudy,
  name: string,
  documents: Uint32Array,
): Omit<MapColours, 'legendIndices' | 'topicLabels'> & { findLegendIndex(document: number): number } {
  const covariate = findCovariate(name, definitions.getCorpus().covariates);
  const { list, forEachBin } = createBins(covariate, documents);
  const binSizes = list.map(() => 0);
  for (const document of documents) forEachBin(document, (bin) => binSizes[bin]++);
  const bins = range(list.length)
    .filter((bin) => binSizes[bin] > 0 && list[bin].name !== MISSING_LEVEL)
    .sort((a, b) => binSizes[b] - binSizes[a])
    .slice(0, MAX_LEGEND_LEVELS)
    .sort((a, b) => a - b);
  return {
    legend: bins.map((bin) => ({ level: list[bin].name, where: list[bin].where })),
    isOrdered: bins.length > 2 && (covariate.type === 'number' || covariate.type === 'date' || !!covariate.isScale),
    findLegendIndex(document) {
      let legendIndex = -1;
      forEachBin(document, (bin) => {
        if (legendIndex < 0) legendIndex = bins.indexOf(bin);
      });
      return legendIndex;
    },
  };
}

/**
 * @param by the variable to colour by. By default a point has the colour of its primary topic.
 * @param filter points that do not match it are hidden
 */
export async function computeMapColours(
  study: LoadedStudy,
  by?: string,
  filter: DocumentFilter = {},
): Promise<MapColours> {
  const { groupedTopics } = study;
  const { documents, points } = await getLayout(study, 1);
  const { primary } = groupedTopics.getAssignment();
  const columns = groupedTopics.getVisibleColumns();
  const pointsByColumn = new Map<number, number[]>();
  documents.forEach((document, point) => {
    if (study.sample.includes(document)) memoize(pointsByColumn, primary[document], () => []).push(point);
  });
  const { legend, isOrdered, findLegendIndex } =
    by === undefined
      ? {
          legend: columns.map((column) => ({ topic: groupedTopics.getTopicId(column) })),
          isOrdered: false,
          findLegendIndex: (document: number) => columns.indexOf(primary[document]),
        }
      : createVariableLegend(
          study,
          by,
          documents.filter((document) => study.sample.includes(document)),
        );
  const filterMask = new Uint8Array(primary.length);
  for (const document of await applyDocumentFilter(study, filter)) filterMask[document] = 1;
  const legendIndices = Uint16Array.from(documents, (document) => {
    if (!filterMask[document]) return legend.length + 1;
    const legendIndex = findLegendIndex(document);
    return legendIndex < 0 ? legend.length : legendIndex;
  });
  const topicLabels = [...pointsByColumn]
    .filter(([column]) => column !== NO_TOPIC && groupedTopics.isVisible(column))
    .sort((a, b) => b[1].length - a[1].length)
    .map(([column, topicPoints]) => ({
      topic: groupedTopics.getTopicId(column),
      ...findDensestPosition(points, topicPoints),
    }));
  return { legendIndices: encodeBase64Array(legendIndices), legend, isOrdered, topicLabels };
}
