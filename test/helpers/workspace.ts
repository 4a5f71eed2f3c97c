/**
 * Creates temporary workspaces, and runs the engine or the command line on them.
 *
 * With `isolate: false`, list this module in `setupFiles`, so that its `afterAll` is registered for each test file.
 */
import './rename-errors';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import Papa from 'papaparse';
import { afterAll } from 'vitest';
import { readCorpus } from '../../src/corpus/read-corpus';
import { computeEffectRows } from '../../src/effects/coefficients';
import { computeContrast } from '../../src/effects/contrast';
import { inspect } from '../../src/index';
import { fitStudy } from '../../src/study/fitting/fit';
import { LoadedStudy } from '../../src/study/loaded-study';
import { createEstimationContext } from '../../src/study/sample/estimation-context';
import { runProcess } from './timeouts';

export const CLI_PATH = resolve('dist/cli.js');
const temporaryRoot = realpathSync(mkdtempSync(join(tmpdir(), 'topic-lens-test-')));
afterAll(() => rmSync(temporaryRoot, { recursive: true, force: true }));

export function writeFiles(directory, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

export const createWorkspace = (files = {}) => writeFiles(mkdtempSync(join(temporaryRoot, 'w-')), files);
export const createJobControl = (threads = 1) => ({ threads, progress() {} });
export const createFitRequest = (directory, overrides = {}, target = '') => ({
  source: { roots: [{ name: '', path: resolve(directory) }], target },
  overrides,
});

/** @param files a path, or the contents of a new workspace by file name */
export async function inspectFiles(files, overrides = {}) {
  const inspection = await inspect(typeof files === 'string' ? files : createWorkspace(files), overrides, {
    threads: 1,
  });
  return { ...inspection, documents: [...inspection.documents] };
}

export const readTestCorpus = async (directory, options = {}) =>
  (await readCorpus(createFitRequest(directory).source, options, createJobControl())).corpus;

/**
 * Fits a study in this process, and returns it with the fit's `summary`.
 *
 * @param files a directory, or the contents of a new workspace by file name
 */
export async function fitTestStudy(
  files,
  overrides = {},
  { target = '', threads = 1, lineage = undefined, cachePath = undefined } = {},
) {
  const request = createFitRequest(typeof files === 'string' ? files : createWorkspace(files), overrides, target);
  const [data, summary] = await fitStudy(
    request,
    { ...createJobControl(threads), cachePath },
    lineage && (async () => [lineage].flat()),
  );
  return Object.assign(new LoadedStudy(data, request.source), { summary });
}

export const computeTestEffects = (study, request = {}, threads = 1) =>
  computeEffectRows(createEstimationContext(study), request, createJobControl(threads));
export const computeTestContrast = (study, request) =>
  computeContrast(createEstimationContext(study), request, createJobControl());

/**
 * Creates a function for the models of a null simulation, which differ only in a random covariate. The first `size`
 * models calibrate themselves, and each later one reuses one of those calibrations in turn.
 *
 * A calibration permutes the covariate, so it is independent of the model's own t statistics, and has the same
 * distribution for every model. Reuse therefore keeps the expected false positive rate, and saves up to 20 refits.
 */
export function createCalibrationPool(size) {
  const pool = [];
  let modelCount = 0;
  return (study) => {
    const { calibrations } = study;
    if (modelCount < size) pool.push(calibrations);
    else for (const entry of pool[modelCount % size]) calibrations.set(...entry);
    modelCount++;
    return study;
  };
}

export function runCli(...args) {
  const env = {
    ...process.env,
    XDG_CACHE_HOME: join(temporaryRoot, 'cache'),
  };
  return runProcess(process.execPath, [CLI_PATH, ...args.map(String)], { env });
}

export function runCliJson(...args) {
  const { status, stdout, stderr } = runCli(...args, '--json');
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const readCsv = (...path) =>
  Papa.parse(readFileSync(join(...path), 'utf8'), { header: true, skipEmptyLines: true }).data;
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
