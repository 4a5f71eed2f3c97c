/**
 * Caches the scan of each file between fits, so that a refit reads only modified files. To limit writes, while most
 * files are unchanged only the modified ones are written, to a second, small layer. A deleted file leaves both layers.
 */
import { readFile, rm, stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { getAssetUrl } from '../../common/asset-url';
import { range, sum } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import { deserializeBinary, serializeBinary } from '../../common/serialization';
import type { Options, WordRules } from '../../config/options-schema';
import { computeFingerprint } from '../../io/fingerprint';
import { writeAtomically } from '../../io/write-atomically';
import type { SurfaceFormTable } from '../../tokenization/surface-forms';
import type { Corpus } from '../corpus';
import { encodeColumn } from '../covariates/dictionary-column';
import { createRedactedCell, createRequestedColumnPredicate, maskCell, maskColumn } from '../covariates/pii-filter';
import type { DiscoveredFile } from '../discovery/discovered-file';
import { bundleScans, unbundleScans, type ScanBundle } from './scan-bundle';
import type { CorpusScans, FileScan } from './scanner';
import { areShortFiles } from './short-text-detection';

/** The main layer is rewritten when the added and removed scans exceed this fraction of the tokens. */
const MAX_CHANGED_TOKEN_FRACTION = 0.25;

interface CacheLayer extends ScanBundle {
  /** The result of `computeCacheKey` for the build and options that produced the layer. */
  key: string;
  /** Per scan, the signature of its file. Empty for a skipped file, so that it is retried. */
  fileSignatures: string[];
  detailsHash: string;
  /** Names of the private columns, whose cells are replaced with placeholders. */
  redactedColumns: string[];
  /** Names of the other columns in which a secret or contact detail is masked. */
  maskedColumns: string[];
}

export interface ScanCache {
  has(file: number): boolean;
  /** Adds the cached forms to `forms`, and returns the cached scan of each file, if any. */
  load(forms: SurfaceFormTable): (FileScan | undefined)[];
  /** @param hasNewScans whether any file was scanned. If not, it writes only to remove what must not stay cached. */
  save(corpusScans: CorpusScans, privateColumns: Corpus['privateColumns'], hasNewScans: boolean): Promise<void>;
}

function computeFileSignature({ absolutePath, path, size, modifiedMs }: DiscoveredFile): string {
  return `${size} ${modifiedMs} ${path} ${absolutePath}`;
}

/** Another build may tokenize differently, so the key includes the path and mtime of the worker bundle. */
async function computeCacheKey(options: Options, isShortText: boolean): Promise<string> {
  const { language, stopWords, keepWords, phrases, synonyms, partsOfSpeech, negation, mergeSpellings, keepLists } =
    options;
  const rules: Record<keyof WordRules, unknown> = {
    language,
    stopWords,
    keepWords,
    phrases,
    synonyms,
    partsOfSpeech,
    negation,
    mergeSpellings,
    keepLists,
  };
  const { mtimeMs } = await stat(getAssetUrl('read-worker.js'));
  return JSON.stringify([
    getAssetUrl('read-worker.js'),
    mtimeMs,
    rules,
    options.text,
    options.id,
    options.sheet,
    options.encoding,
    isShortText,
  ]);
}

/** Returns `undefined` if the layer is missing or corrupt, has another `key`, or redacts a column now requested. */
async function readLayer(path: string, key: string, options: Options): Promise<CacheLayer | undefined> {
  const layer = (await readFile(path)
    .then(deserializeBinary)
    .catch(() => undefined)) as CacheLayer | undefined;
  const isValid = layer?.key === key && layer.detailsHash === computeFingerprint(layer.details);
  return isValid && ![...layer.redactedColumns, ...layer.maskedColumns].some(createRequestedColumnPredicate(options))
    ? layer
    : undefined;
}

/** @param maskedColumns receives the name of each column that is not private, but in which a cell was masked */
function createScanRedactor(
  privateColumns: Corpus['privateColumns'],
  options: Options,
  maskedColumns: Set<string>,
): (scan: FileScan) => FileScan {
  const isRequested = createRequestedColumnPredicate(options);
  const applyMask = <T>(name: string, cells: T, mask: (name: string, cells: T) => T): T => {
    const masked = isRequested(name) ? cells : mask(name, cells);
    if (!isDeepStrictEqual(masked, cells)) maskedColumns.add(name);
    return masked;
  };
  const redactedCells = new Map(
    privateColumns.map(({ name, kind }) => [normalizeName(name), createRedactedCell(kind)]),
  );
  return ({ fields, table, ...scan }) => ({
    ...scan,
    fields: fields?.map(([name, value]) => [
      name,
      redactedCells.get(normalizeName(name)) ?? applyMask(name, value, maskCell),
    ]),
    table: table && {
      ...table,
      columns: table.columns.map(([name, column]) => {
        const redactedCell = redactedCells.get(normalizeName(name));
        return [name, redactedCell ? encodeColumn(1, () => redactedCell) : applyMask(name, column, maskColumn)];
      }),
    },
  });
}

/** Returns the total token count, plus 1 per scan so that empty files count. */
function computeScanSize(scans: FileScan[]): number {
  return sum(scans.map(({ streams }) => 1 + sum(streams.map(({ tokens }) => tokens.length))));
}

export async function openScanCache(path: string, files: DiscoveredFile[], options: Options): Promise<ScanCache> {
  const key = await computeCacheKey(options, areShortFiles(files));
  const recentPath = `${path}.recent`;
  const layers = await Promise.all([path, recentPath].map((layerPath) => readLayer(layerPath, key, options)));
  const indexBySignature = new Map(
    layers.flatMap((layer) => layer?.fileSignatures ?? []).map((signature, index) => [signature, index]),
  );
  const signatures = files.map(computeFileSignature);
  let scansByLayer: FileScan[][] = [[], []];

  function load(forms: SurfaceFormTable): (FileScan | undefined)[] {
    scansByLayer = layers.map((layer) => (layer ? unbundleScans(layer, forms) : []));
    const cachedScans = scansByLayer.flat();
    return signatures.map((signature) => cachedScans[indexBySignature.get(signature) ?? -1]);
  }

  async function save(
    { forms, scans }: CorpusScans,
    privateColumns: Corpus['privateColumns'],
    hasNewScans: boolean,
  ): Promise<void> {
    const writeLayer = (layerPath: string, fileIndices: number[]): Promise<void> => {
      const maskedColumns = new Set<string>();
      const bundle = bundleScans({
        forms,
        scans: fileIndices.map((file) => scans[file]).map(createScanRedactor(privateColumns, options, maskedColumns)),
      });
      const fileSignatures = fileIndices.map((file) => (scans[file].reason ? '' : signatures[file]));
      const layer: CacheLayer = {
        key,
        fileSignatures,
        redactedColumns: privateColumns.map(({ name }) => name),
        maskedColumns: [...maskedColumns],
        detailsHash: computeFingerprint(bundle.details),
        ...bundle,
      };
      return writeAtomically(layerPath, serializeBinary(layer));
    };
    const kindByPath = new Map(scans.map(({ file }) => [file.path, file.kind]));
    // A layer is stale if it has a file that is now deleted or skipped, or the cells of a column that is now private.
    const [isMainStale, isRecentStale] = layers.map(
      (layer, index) =>
        scansByLayer[index].some(({ file }) => kindByPath.get(file.path) !== file.kind) ||
        privateColumns.some(({ name }) => layer?.redactedColumns.includes(name) === false),
    );
    if (!hasNewScans && !isMainStale && !isRecentStale) return;
    const [mainScans] = scansByLayer;
    const previousScans = new Set(mainScans);
    const currentScans = new Set(scans);
    const addedFiles = range(scans.length).filter((file) => !previousScans.has(scans[file]));
    const changedScans = [
      ...addedFiles.map((file) => scans[file]),
      ...mainScans.filter((scan) => !currentScans.has(scan)),
    ];
    if (
      layers[0] &&
      !isMainStale &&
      computeScanSize(changedScans) <= MAX_CHANGED_TOKEN_FRACTION * computeScanSize(scans)
    )
      return writeLayer(recentPath, addedFiles);
    await writeLayer(path, range(scans.length));
    await rm(recentPath, { force: true });
  }
  return { has: (file) => indexBySignature.has(signatures[file]), load, save };
}
