/** Scans the files of a source in parallel, and merges the surface forms of all threads into one table. */
import { getAssetUrl } from '../../common/asset-url';
import { range, sum } from '../../common/collections';
import type { JobControl } from '../../common/progress';
import type { Options, WordRules } from '../../config/options-schema';
import type { GivenDocument } from '../../io/roots';
import { runJobs } from '../../parallel/job-pool';
import { DEFAULT_LANGUAGES } from '../../tokenization/language';
import { SurfaceFormTable, TokenRole } from '../../tokenization/surface-forms';
import type { Corpus } from '../corpus';
import type { DiscoveredFile } from '../discovery/discovered-file';
import { SkipFileError } from '../exclusion-reasons';
import type { FormatOptions } from '../formats/types';
import type { RowTexts } from '../source-text-reader';
import { openScanCache, type ScanCache } from './scan-cache';
import { scanInMemoryTable, scanTableFile } from './scan-table';
import {
  createScanner,
  createSkippedScan,
  type CorpusScans,
  type FileScan,
  type ScanJob,
  type ScanResult,
} from './scanner';
import { areShortFiles } from './short-text-detection';
import { remapFormIds, type TokenStream } from './token-stream';

/** Execution resources for reading. None of them affects the result. */
export interface ReadContext extends JobControl {
  cachePath?: string;
}

/** Smaller jobs cost more in message passing, and larger ones leave threads idle at the end. */
const TARGET_JOB_BYTES = 50_000;
/** The cost of opening a file, as an equivalent amount of text. */
const FILE_OVERHEAD_BYTES = 1500;
/** The amount of text that amortizes the start-up cost of one thread. */
const MIN_BYTES_PER_THREAD = 700_000;
/** Up to this total file size, row texts stay in memory for the fit's excerpts, which avoids parsing tables twice. */
const MAX_RETAINED_TABLE_BYTES = 50_000_000;
const MAX_THREAD_COUNT = 12;

interface ScanTask {
  job: ScanJob;
  size: number;
  storeResult: (result: ScanResult) => void;
}

function createBatches<T>(items: T[], getSize: (item: T) => number): { items: T[]; size: number }[] {
  const batches: { items: T[]; size: number }[] = [];
  for (const item of items) {
    if ((batches.at(-1)?.size ?? Infinity) >= TARGET_JOB_BYTES) batches.push({ items: [], size: 0 });
    batches[batches.length - 1].items.push(item);
    batches[batches.length - 1].size += getSize(item);
  }
  return batches;
}

function createRowTasks({ file, streams }: FileScan, texts: string[], isShortText = false): ScanTask[] {
  const defaultLanguages = file.languages ?? DEFAULT_LANGUAGES;
  return createBatches(texts, (text) => text.length + 50).map(({ items: rows, size }, batch) => ({
    job: { rows, defaultLanguages, isShortText },
    size,
    storeResult: (result) => (streams[batch] = result.rowStream as TokenStream),
  }));
}

/**
 * Creates the tasks that fill `scans` for uncached files. Tables are parsed here; only their tokenization is deferred.
 */
async function planTasks(
  files: DiscoveredFile[],
  options: Options,
  scans: (FileScan | undefined)[],
  rowTexts: RowTexts,
  cache?: ScanCache,
): Promise<ScanTask[]> {
  const tasks: ScanTask[] = [];
  const proseFileIndices: number[] = [];
  const tableCount = files.filter(({ isTable, reason }) => !reason && isTable).length;
  const retainsRowTexts = sum(files.map(({ size }) => size)) <= MAX_RETAINED_TABLE_BYTES;
  let mainTableScan: FileScan | undefined;
  for (const index of range(files.length).sort((a, b) => files[b].size - files[a].size)) {
    const file = files[index];
    if (file.reason) scans[index] = createSkippedScan(file.path, new SkipFileError(file.reason));
    // Whether a table is skipped depends on the other tables, so the cache is used only for a single table.
    if (file.reason || (tableCount <= 1 && cache?.has(index))) continue;
    if (!file.isTable) {
      proseFileIndices.push(index);
      continue;
    }
    const [scan, texts] = await scanTableFile(file, options, tableCount > 1, mainTableScan?.file);
    scans[index] = scan;
    if (scan.table) mainTableScan ??= scan;
    if (retainsRowTexts) rowTexts.set(index, texts);
    for (const task of createRowTasks(scan, texts, mainTableScan?.table?.isShortText)) tasks.push(task);
  }
  const isShortText = areShortFiles(files);
  for (const { items, size } of createBatches(proseFileIndices, (index) => files[index].size + FILE_OVERHEAD_BYTES)) {
    const job = { files: items.map((index) => files[index]), isShortText };
    tasks.push({ job, size, storeResult: (result) => result.scans.forEach((scan, i) => (scans[items[i]] = scan)) });
  }
  return tasks;
}

/** Each thread assigns form ids independently. Its results are remapped to the ids of `forms` as they arrive. */
function runTasks(
  tasks: ScanTask[],
  rules: WordRules & FormatOptions,
  forms: SurfaceFormTable,
  context: ReadContext,
): Promise<void> {
  const usefulThreadCount = 1 + Math.floor(sum(tasks.map(({ size }) => size)) / MIN_BYTES_PER_THREAD);
  const threadCount = Math.max(1, Math.min(context.threads, MAX_THREAD_COUNT, tasks.length, usefulThreadCount));
  const formIdsByThread = range(threadCount).map((): number[] => []);
  const pool = { entry: getAssetUrl('read-worker.js'), setup: rules, localHandler: createScanner(rules), threadCount };

  let completedCount = 0;
  return runJobs(
    pool,
    tasks.map(({ job }) => job),
    (result, task, thread) => {
      const formIds = formIdsByThread[thread];
      for (const form of result.newForms) formIds.push(form.role === TokenRole.stop ? -1 : forms.add(form));
      for (const { tokens } of result.rowStream ? [result.rowStream] : result.scans.flatMap(({ streams }) => streams))
        remapFormIds(tokens, formIds);
      tasks[task].storeResult(result);
      context.progress('reading', ++completedCount / tasks.length);
    },
  );
}

/** Call `saveToCache` once the private columns are known, so that their cells are redacted. */
export type CacheableScans = CorpusScans & {
  rowTexts?: RowTexts;
  saveToCache?(privateColumns: Corpus['privateColumns']): Promise<void>;
};

export async function scanDocuments(
  documents: GivenDocument[],
  options: Options,
  context: ReadContext,
): Promise<CorpusScans> {
  const [scan, texts] = scanInMemoryTable(documents, options);
  const forms = new SurfaceFormTable();
  await runTasks(createRowTasks(scan, texts, scan.table?.isShortText), options, forms, context);
  return { forms, scans: [scan] };
}

export async function scanFiles(
  files: DiscoveredFile[],
  options: Options,
  context: ReadContext,
): Promise<CacheableScans> {
  const cache = context.cachePath ? await openScanCache(context.cachePath, files, options) : undefined;
  const newScans = new Array<FileScan | undefined>(files.length).fill(undefined);
  const forms = new SurfaceFormTable();
  const rowTexts: RowTexts = new Map();
  const tasks = await planTasks(files, options, newScans, rowTexts, cache);
  const scanning = runTasks(tasks, options, forms, context);
  // The cache is deserialized while the worker threads start.
  const cachedScans = cache?.load(forms);
  await scanning;

  const corpusScans = { forms, scans: newScans.map((scan, file) => (scan ?? cachedScans?.[file]) as FileScan) };
  return {
    ...corpusScans,
    rowTexts,
    saveToCache: async (privateColumns) => cache?.save(corpusScans, privateColumns, tasks.length > 0),
  };
}
