// This import must come first, because it patches `fs.rename` before the source captures it.
import { renameErrors } from '../helpers/rename-errors';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { beforeEach, expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { encodeCsvChunks } from '../../src/common/csv';
import { readProse } from '../../src/corpus/formats/format-registry';
import { computeFileFingerprints, computeTextFingerprint } from '../../src/io/fingerprint';
import { saveFiles } from '../../src/io/save-file';
import { createWorkspace } from '../helpers/workspace';

beforeEach(() => renameErrors.clear());

const readDirectoryContents = (directory) =>
  readdirSync(directory).map((name) => readFileSync(join(directory, name), 'utf8'));

test('a rename is retried while another program locks the file', async () => {
  const directory = createWorkspace({ a: 'old' });
  renameErrors.set(join(directory, 'a'), ['EPERM', 'EBUSY', 'EACCES']);
  await saveFiles(directory, [[join(directory, 'a'), 'new']]);
  expect([readDirectoryContents(directory), renameErrors.get(join(directory, 'a'))]).toEqual([['new'], []]);
});

test('if the last of several files cannot be replaced, the others are rolled back', async () => {
  const directory = createWorkspace({ a: 'old a', b: 'old b', d: 'old d' });
  renameErrors.set(join(directory, 'd'), ['EIO']);
  const changes = Object.entries({ a: 'new', b: undefined, c: 'new', d: 'new' }).map(([name, data]) => [
    join(directory, name),
    data,
  ]);
  await expect(saveFiles(directory, changes)).rejects.toThrow('Any earlier file is unchanged');
  expect(readDirectoryContents(directory)).toEqual(['old a', 'old b', 'old d']);
});

test('a table of many chunks is written completely, and a failure midway leaves the old file', async () => {
  const directory = createWorkspace({ a: 'old' });
  const path = join(directory, 'a');
  const rows = range(60_000).map((i) => [`答え${i}😀`, { values: Float32Array.of(0.25, 0.75), digits: 7 }, i]);
  function* generateRowsThenThrow() {
    yield* rows;
    throw new Error('no more');
  }
  await expect(saveFiles(directory, [[path, encodeCsvChunks(['id'], generateRowsThenThrow())]])).rejects.toThrow(
    'no more',
  );
  expect(readDirectoryContents(directory)).toEqual(['old']);
  await saveFiles(directory, [[path, encodeCsvChunks(['id', 'a', 'b', 'n'], rows)]]);
  const lines = range(60_000).map((i) => `答え${i}😀,0.2500000,0.7500000,${i}\r\n`);
  expect(readDirectoryContents(directory)[0] === `\ufeffid,a,b,n\r\n${lines.join('')}`).toBe(true);
});

test.each([
  ['in UTF-8', Buffer.from('一行目\nsecond\n')],
  ['with a byte order mark', Buffer.from('\ufeff一行目\nsecond\n')],
  ['with CRLF line endings', Buffer.from('一行目\r\nsecond\r\n')],
  ['in UTF-16', iconv.encode('一行目\nsecond\n', 'utf16le', { addBOM: true })],
])('a file %s has the fingerprint of the text that an editor shows', async (_, bytes) => {
  const { textHash } = computeFileFingerprints(bytes, await readProse('a.txt', bytes));
  expect(textHash).toBe(computeTextFingerprint('一行目\nsecond\n'));
});
