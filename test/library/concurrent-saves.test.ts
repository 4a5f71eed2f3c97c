import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { fit, open } from '../../src/index';
import { loadStudy } from '../../src/library/load-study';
import { saveStudy } from '../../src/library/save-study';
import { MODEL_SIGNATURE } from '../../src/storage/model-file';
import { annotateStudy } from '../../src/study/annotations/apply-change';
import { createThemeFiles, THEME_WORDS } from '../helpers/model-store-session';
import { CLI_PATH, createWorkspace, runCli } from '../helpers/workspace';

const source = createWorkspace(createThemeFiles());
const fitFile = (out: string, seed = 1, run = {}) => fit(source, { topics: 4, seed }, { out, threads: 1, ...run });
const readNames = async (path: string) => (await (await open(path)).topicWords()).map(({ name }) => name);

async function createModelFile() {
  const path = join(createWorkspace(), 'm.topics');
  await fitFile(path);
  return path;
}

async function renameInFile(path: string, topic: number, name: string) {
  const study = await open(path);
  await study.label({ kind: 'rename', topic, name });
  await study.save(path);
}

test('concurrent label commands all take effect, and leave no lock', async () => {
  const path = await createModelFile();
  const runLabel = (rename: string) =>
    promisify(execFile)(process.execPath, [CLI_PATH, 'label', path, '--rename', rename]);
  await Promise.all(['1=A', '2=B', '3=C'].map(runLabel));
  expect((await readNames(path)).slice(0, 3)).toEqual(['A', 'B', 'C']);
  expect(readdirSync(dirname(path))).toEqual(['m.topics']);
});

test('a save applies only its new edits to the latest state of the file', async () => {
  const path = await createModelFile();
  const study = await open(path);
  await study.label({ kind: 'rename', topic: 1, name: 'First' });
  await study.stability({ runs: 1 }, { threads: 1 });
  await study.define({ codes: { Food: { any: ['soup'] } } });
  await renameInFile(path, 2, 'Other');
  await study.save(path);
  await renameInFile(path, 1, 'Second');
  await study.save(path);
  const { annotations, definitions } = await loadStudy(path);
  expect((await readNames(path)).slice(0, 2)).toEqual(['Second', 'Other']);
  expect(annotations.stability?.runCount).toBe(1);
  expect(Object.keys(definitions.defined.codes ?? {})).toEqual(['Food']);
});

test('a save refuses a file that has become another fit, unless it is forced', async () => {
  const path = await createModelFile();
  const study = await open(path);
  await study.label({ kind: 'rename', topic: 1, name: 'Stale' });
  await fitFile(path, 2);
  const bytes = readFileSync(path);
  await expect(study.save(path)).rejects.toThrow('replaced by another fit');
  expect(readFileSync(path).equals(bytes)).toBe(true);
  await study.save(path, { force: true });
  expect((await readNames(path))[0]).toBe('Stale');
});

test('a save takes over the lock of a killed process', async () => {
  const path = await createModelFile();
  mkdirSync(`${path}.lock`);
  const lastUpdate = new Date(Date.now() - 11_000);
  utimesSync(`${path}.lock`, lastUpdate, lastUpdate);
  await renameInFile(path, 1, 'A');
  expect(existsSync(`${path}.lock`)).toBe(false);
});

test('fit with `out` inherits a rename that is saved just before it writes', async () => {
  const [path, renamedPath] = [await createModelFile(), await createModelFile()];
  await renameInFile(renamedPath, 1, 'Late');
  await fitFile(path, 2, { progress: (phase) => phase === 'saving' && writeFileSync(path, readFileSync(renamedPath)) });
  expect((await readNames(path))[0]).toBe('Late');
});

test('fit with `out` retains a copy of a validated model, and names it', async () => {
  const path = await createModelFile();
  const study = await loadStudy(path);
  annotateStudy(study, { kind: 'validation', isStarted: true });
  await saveStudy(study, path);
  const [, copyPath] = /kept at (.*)\.$/.exec((await fitFile(path, 2)).summary.warnings.join()) ?? [];
  expect((await loadStudy(copyPath)).annotations.validation?.id).toBe(study.annotations.validation?.id);
});

test.each([
  ['newer Topic Lens', (bytes: Buffer) => bytes.fill(99, MODEL_SIGNATURE.length, MODEL_SIGNATURE.length + 1)],
  ['corrupt', (bytes: Buffer) => bytes.subarray(0, -10)],
])('a model that cannot be read (%s) is replaced only with `force`', async (cause, transform) => {
  const path = await createModelFile();
  const study = await fit(source, { topics: 4 }, { threads: 1 });
  const bytes = transform(readFileSync(path));
  writeFileSync(path, bytes);
  await expect(fitFile(path)).rejects.toThrow(new RegExp(`${cause}.*--force`));
  await expect(study.save(path)).rejects.toThrow('--force');
  expect(readFileSync(path).equals(bytes)).toBe(true);
  await fitFile(path, 1, { force: true });
  expect(await readNames(path)).toHaveLength(4);
});

test.each([
  ['answers', 'a.csv', ''],
  ['answers', 'a.xlsx', ''],
  ['index', 'index.md', ''],
  ['export', 'tables', 'topics.csv'],
  ['report', 'r.html', ''],
])('%s replaces its own %s, but not after it was edited', async (method, name, childName) => {
  const files = Array.from({ length: 24 }, (_, i) => [`${i}.md`, `${THEME_WORDS[i % 4].join(' ')} `.repeat(i + 3)]);
  const study = await fit(createWorkspace(Object.fromEntries(files)), { topics: 4 }, { threads: 1 });
  await study.define({ report: [{ show: 'counts' }] });
  const path = join(createWorkspace(), name);
  const write = (force = false) =>
    method === 'index' ? study.index(path, { force }) : study[method](path, {}, { force, threads: 1 });
  await write();
  await write();
  appendFileSync(join(path, childName), 'My note');
  await expect(write()).rejects.toThrow('edited since');
  expect(readFileSync(join(path, childName), 'utf8')).toContain('My note');
  await write(true);
  expect(readFileSync(join(path, childName), 'utf8')).not.toContain('My note');
});

test('a topic number must be a whole number, and --open takes at most one count', async () => {
  const path = await createModelFile();
  const study = await open(path, { source });
  for (const call of [
    () => study.label({ kind: 'rename', topic: 1.5, name: 'A' }),
    () => study.label({ kind: 'group', topics: [1, NaN] }),
    () => study.label({ kind: 'correct', id: 'answers.csv#1', topic: 1.5 }),
    () => study.subtopics(1.5),
    () => study.subtopics(1, { count: 2.5 }),
    () => study.answers(`${path}.csv`, { topic: 1.5 }),
  ])
    await expect(call()).rejects.toThrow('must be a whole number');
  expect(runCli('label', path, '--open', '3=2=4').status).toBe(2);
});
