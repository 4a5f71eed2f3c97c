/** No command loses the user's annotations or overwrites the user's files. */
import { spawn } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createLdacFiles, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { createNoteFiles, createTableFiles } from '../helpers/synthetic-texts';
import { runProcess, waitForExit } from '../helpers/timeouts';
import { CLI_PATH, runCli, runCliJson, createWorkspace } from '../helpers/workspace';

const readDirectoryContents = (directory) =>
  Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), 'utf8')]));

function fitModelFile(files = createTableFiles(), ...flags) {
  const [directory, path] = [createWorkspace(files), join(createWorkspace(), 'm.topics')];
  runCli('fit', directory, '--topics', 2, '--out', path, ...flags);
  return { directory, path };
}

const smallModelPath = fitModelFile().path;
const largeModelPath = fitModelFile(
  createLdacFiles(
    generateSyntheticCorpus({ documentCount: 3000, topicCount: 4, termCount: 20_000, documentLength: 30 }),
  ),
  '--topics',
  40,
  '--init',
  'random',
  '--iterations',
  1,
).path;

function exportSmallModel() {
  const outputDirectory = createWorkspace();
  runCli('export', smallModelPath, '--to', outputDirectory);
  return [outputDirectory, readDirectoryContents(outputDirectory)];
}

test('an export that fills the disk leaves the previous export intact, and no temporary file', () => {
  const [outputDirectory, originalContents] = exportSmallModel();
  const { status, stderr } = runProcess('sh', [
    '-c',
    'ulimit -f 8000; exec "$0" "$@"',
    process.execPath,
    CLI_PATH,
    'export',
    largeModelPath,
    '--to',
    outputDirectory,
    '--force',
  ]);
  expect([status, stderr, readDirectoryContents(outputDirectory)]).toEqual([
    1,
    expect.stringContaining('the disk is full'),
    originalContents,
  ]);
});

test('an interrupted export leaves the previous export intact, and no temporary file', async () => {
  const [outputDirectory, originalContents] = exportSmallModel();
  const child = spawn(process.execPath, [CLI_PATH, 'export', largeModelPath, '--to', outputDirectory, '--force'], {
    stdio: 'ignore',
  });
  // Only one SIGINT is sent: a second could arrive after the cleanup, and would terminate the process.
  const watcher = watch(outputDirectory).once('change', () => child.kill('SIGINT'));
  const status = await waitForExit(child, 'the interrupted export');
  watcher.close();
  expect([status, readDirectoryContents(outputDirectory)]).toEqual([1, originalContents]);
});

test('an export names every user file that it would overwrite, and deletes none', () => {
  const outputDirectory = createWorkspace({
    'gamma.csv': 'user data',
    'topics.csv': 'user data',
    'documents.csv': 'user data',
  });
  expect(runCli('export', smallModelPath, '--to', outputDirectory).stderr).toMatch(
    /documents\.csv, .*topics\.csv, or /,
  );
  for (const flags of [['--force'], []])
    expect(runCli('export', smallModelPath, '--to', outputDirectory, ...flags).status).toBe(0);
  expect(readDirectoryContents(outputDirectory)['gamma.csv']).toBe('user data');
  expect(
    runCli('export', fitModelFile(createTableFiles(), '--model', 'ctm').path, '--to', outputDirectory).stderr,
  ).toContain('gamma.csv');
});

test('a fit over a saved model inherits its topic names, and reports those that have no match', () => {
  const { directory, path } = fitModelFile(createNoteFiles());
  const findCookingTopic = () =>
    runCliJson('topics', path).find(({ words }) =>
      words
        .slice(0, 5)
        .join()
        .match(/soup|onion|oven|flour|sauce|garlic/),
    );
  runCli('label', path, '--rename', `${findCookingTopic().topic}=Food`);
  runCli('fit', directory, '--topics', 2, '--seed', 7, '--out', path);
  expect(findCookingTopic().name).toBe('Food');
  expect(runCli('fit', 'dist/samples/sports-news-ja', '--out', path).stderr).toContain('what you named “Food”');
});

test('saving preserves permissions and symbolic links, and refuses a read-only file', () => {
  const { path } = fitModelFile();
  const linkPath = join(createWorkspace(), 'link.topics');
  symlinkSync(path, linkPath);
  chmodSync(path, 0o600);
  runCli('label', linkPath, '--rename', '1=One');
  expect([
    statSync(path).mode & 0o777,
    lstatSync(linkPath).isSymbolicLink(),
    runCliJson('topics', path)[0].name,
  ]).toEqual([0o600, true, 'One']);
  chmodSync(path, 0o444);
  expect(runCli('label', path, '--rename', '1=Two')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('read-only'),
  });
  expect(runCliJson('topics', path)[0].name).toBe('One');
});
