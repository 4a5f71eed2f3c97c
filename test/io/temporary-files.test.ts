import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { createTemporaryPath } from '../../src/io/temporary-files';
import { writeAtomically } from '../../src/io/write-atomically';
import { createWorkspace } from '../helpers/workspace';

test('a write cleans up the temporary files of killed runs, and no other file', async () => {
  const directory = createWorkspace({ 'replaced.csv': 'new' });
  const exitedProcessId = spawnSync(process.execPath, ['--version']).pid;
  const createFile = (path: string, isExpired = false): string => {
    writeFileSync(path, 'old');
    if (isExpired) utimesSync(path, 0, 0);
    return basename(path);
  };
  const getLivePath = (name: string, role: 'new' | 'old' = 'new'): string =>
    createTemporaryPath(join(directory, name), role);
  const getAbandonedPath = (name: string, role: 'new' | 'old'): string =>
    getLivePath(name, role).replace(/-\d+(?=-\w+\.tmp$)/, `-${exitedProcessId}`);
  createFile(getAbandonedPath('report.html', 'new'));
  createFile(getAbandonedPath('replaced.csv', 'old'));
  createFile(getAbandonedPath('moved.csv', 'old'));
  createFile(getLivePath('expired.csv'), true);
  createFile(join(directory, `m.topics.${randomUUID()}.tmp`), true);
  const retainedNames = [
    createFile(getLivePath('m.topics')),
    createFile(getLivePath('replaced.csv', 'old'), true),
    createFile(join(directory, `other.docx.${randomUUID()}.tmp`), true),
    createFile(join(directory, 'notes.tmp'), true),
  ];

  await writeAtomically(join(directory, 'm.topics'), 'model');
  expect(readdirSync(directory).sort()).toEqual([...retainedNames, 'm.topics', 'moved.csv', 'replaced.csv'].sort());
  expect(['moved.csv', 'replaced.csv'].map((name) => readFileSync(join(directory, name), 'utf8'))).toEqual([
    'old',
    'new',
  ]);
});
