/** A JSON file in the editor's storage that fails its schema is reported, and copied before it is overwritten. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ModelStore } from '../../src/storage/model-store';
import { createNoteFiles } from '../helpers/synthetic-texts';
import { getCurrentHandle, startTestJobWorker, startTestQueryWorker } from '../helpers/workers';
import { createFitRequest, createWorkspace } from '../helpers/workspace';

const workspaceRoot = createWorkspace(createNoteFiles());

/** Per file suffix, a function that changes the type of one value in its record. */
const SCHEMA_VIOLATIONS = {
  'labels.json': (record) => ({ ...record, groups: 'none' }),
  'card.json': (record) => ({ ...record, topics: 'two' }),
  'profiles.json': (record) => record.with(0, [['soup', 'high']]),
};

/** Fits the workspace into a new store. A fit is deterministic, so `runFit` writes the same model id again. */
async function createFittedStore() {
  // The store's listener fails the test, so a read through `store` also asserts that the file is valid.
  const store = ModelStore.forWorkspace(createWorkspace(), workspaceRoot, expect.unreachable);
  await store.createDirectory(workspaceRoot);
  const callJob = startTestJobWorker();
  const request = createFitRequest(workspaceRoot, { topics: 2 });
  const runFit = () => callJob('fitModel', request, { storageDirectory: store.directory, threads: 1 });
  expect((await runFit()).warnings).toEqual([]);
  const { id } = await store.readCurrentMetadata();
  return { store, id, runFit };
}

const listInvalidCopies = ({ directory }) =>
  readdirSync(directory)
    .filter((name) => name.endsWith('.invalid'))
    .map((name) => join(directory, name));

describe.each([
  ['is truncated', (text) => text.slice(0, text.length >> 1)],
  ['fails its schema', (text, suffix) => JSON.stringify(SCHEMA_VIOLATIONS[suffix](JSON.parse(text)))],
])('a stored file that %s', (_, corruptText) => {
  function corruptFile(store, id, suffix) {
    const path = store.getFilePath(id, suffix);
    const invalidText = corruptText(readFileSync(path, 'utf8'), suffix);
    writeFileSync(path, invalidText);
    return { path, invalidText };
  }

  test('ID.labels.json is listed in the overview’s problems, and its copy outlasts a rename', async () => {
    const { store, id } = await createFittedStore();
    const { path, invalidText } = corruptFile(store, id, 'labels.json');
    const callQuery = startTestQueryWorker(await getCurrentHandle(store, workspaceRoot));
    const { problems } = await callQuery('getOverview');

    await callQuery('updateAnnotations', { kind: 'rename', topic: 0, name: 'Renamed' });
    expect((await store.readAnnotations(id)).topics[0].customName).toBe('Renamed');
    const copyPaths = listInvalidCopies(store);
    expect(copyPaths).toEqual([expect.stringContaining(path)]);
    expect(readFileSync(copyPaths[0], 'utf8')).toBe(invalidText);
    expect(problems).toEqual([expect.stringContaining(copyPaths[0])]);
  });

  test.each(Object.keys(SCHEMA_VIOLATIONS))(
    'ID.%s is listed in a refit’s warnings, and its copy outlasts that refit and the next',
    async (suffix) => {
      const { store, id, runFit } = await createFittedStore();
      const { path, invalidText } = corruptFile(store, id, suffix);
      const { warnings } = await runFit();

      expect(readFileSync(path, 'utf8')).not.toBe(invalidText);
      expect((await runFit()).warnings).toEqual([]);
      const copyPaths = listInvalidCopies(store);
      expect(copyPaths).toEqual([expect.stringContaining(path)]);
      expect(readFileSync(copyPaths[0], 'utf8')).toBe(invalidText);
      expect(warnings).toEqual([expect.stringContaining(copyPaths[0])]);
    },
  );
});
