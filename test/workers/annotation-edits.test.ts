import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fit, open } from '../../src/index';
import { deserializeSection, serializeSection } from '../../src/rendering/section-serialization';
import { fitSubtopics } from '../../src/study/fitting/subtopics';
import { createOverview } from '../../src/study/overview';
import { addWordRule } from '../../src/workers/word-rules';
import { createStoreSession, createThemeFiles, openWindow } from '../helpers/model-store-session';
import { createJobControl, createWorkspace } from '../helpers/workspace';

const directory = createWorkspace(createThemeFiles());
const createRename = (topic: number, name: string, part?: number) => ({ kind: 'rename' as const, topic, name, part });

async function createFittedSession() {
  const session = createStoreSession(directory, createWorkspace());
  await session.fitModel();
  return { ...session, window: await session.openCurrentModel() };
}

test('concurrent renames in two windows both take effect', async () => {
  const { window, openCurrentModel } = await createFittedSession();
  const otherWindow = await openCurrentModel();
  await Promise.all([
    window.updateAnnotations(createRename(0, 'A')),
    otherWindow.updateAnnotations(createRename(1, 'B')),
  ]);
  expect((await openCurrentModel()).getNames()).toEqual(['A', 'B', undefined, undefined]);
});

test('a refit inherits a rename that is stored after it has read the annotations, and refuses a later one', async () => {
  const { window, store, fitModel, getCurrentId, openCurrentModel } = await createFittedSession();
  const annotationsPath = store.getFilePath(await getCurrentId(), 'labels.json');
  const unnamedAnnotations = readFileSync(annotationsPath);
  await window.updateAnnotations(createRename(0, 'Late'));
  const namedAnnotations = readFileSync(annotationsPath);
  writeFileSync(annotationsPath, unnamedAnnotations);
  const progress = (phase: string) => phase === 'saving' && writeFileSync(annotationsPath, namedAnnotations);
  await fitModel({ seed: 2 }, { progress });
  expect((await openCurrentModel()).getNames()[0]).toBe('Late');
  await expect(window.updateAnnotations(createRename(1, 'Stale'))).rejects.toThrow('has just been replaced');
});

test('a refit from an earlier model retains the names of the later model that it reproduces', async () => {
  const { store, fitModel, getCurrentId, openCurrentModel } = await createFittedSession();
  const firstId = await getCurrentId();
  await fitModel({ seed: 2 });
  await (await openCurrentModel()).updateAnnotations(createRename(0, 'Later'));
  await store.setCurrentModel(firstId);
  await fitModel({ seed: 2 });
  expect((await openCurrentModel()).getNames()[0]).toBe('Later');
});

test('a refit that reproduces an earlier model neither restores nor overwrites a name that was removed since', async () => {
  const { store, fitModel, getCurrentId, openCurrentModel } = await createFittedSession();
  await fitModel();
  await fitModel();
  const earlierId = await getCurrentId();
  for (const name of ['Removed', '']) {
    await (await openCurrentModel()).updateAnnotations(createRename(0, name));
    await fitModel();
  }
  expect((await openCurrentModel()).getNames()[0]).toBeUndefined();
  await store.setCurrentModel(earlierId);
  expect((await openCurrentModel()).getNames()[0]).toBe('Removed');
});

test('a refit says where the validated model is, and that model is never evicted', async () => {
  const { window, store, fitModel, getCurrentId } = await createFittedSession();
  const validatedId = await getCurrentId();
  await window.updateAnnotations({ kind: 'validation', isStarted: true });
  expect((await fitModel({ seed: 2 })).warnings.join()).toContain('Switch to an Earlier Model');
  for (const seed of [3, 4, 5, 6, 7]) expect((await fitModel({ seed })).warnings).toEqual([]);
  expect((await store.listStoredModels()).map(({ id }) => id)).toContain(validatedId);
});

test('named subtopics and report sections survive grouping, a refit and ungrouping', async () => {
  const { window, fitModel, openCurrentModel } = await createFittedSession();
  for (const topic of [1, 3]) {
    const subtopics = await fitSubtopics(window.study, topic, 2, createJobControl());
    await window.updateAnnotations({ kind: 'subtopics', topic, subtopics });
    await window.updateAnnotations(createRename(topic, `Part of ${topic}`, 1));
  }
  const ungrouped = createOverview(window.study);
  const section = serializeSection({ show: 'counts', topic: 3, part: 1 }, ungrouped);
  await window.updateAnnotations({ kind: 'group', topics: [0, 1, 3] });
  const grouped = createOverview(window.study);
  expect(grouped.topics[0].subtopics).toEqual([...ungrouped.topics[1].subtopics!, ...ungrouped.topics[3].subtopics!]);
  expect(deserializeSection(section, grouped)).toMatchObject({ topic: 0, part: 3 });
  const groupSections = [undefined, 3].map((part) => serializeSection({ show: 'counts', topic: 0, part }, grouped));

  await fitModel();
  const refitted = await openCurrentModel();
  await refitted.updateAnnotations({ kind: 'ungroup', topic: 0 });
  const overview = createOverview(refitted.study);
  expect(overview.topics.map(({ subtopics }) => subtopics?.[1].name)).toEqual([
    undefined,
    'Part of 1',
    undefined,
    'Part of 3',
  ]);
  expect(groupSections.map((stored) => deserializeSection(stored, overview))).toMatchObject([
    { topic: 0 },
    { topic: 3, part: 1 },
  ]);
});

test('the subtopics of a group are listed under its members after ungrouping', async () => {
  const { window } = await createFittedSession();
  await window.updateAnnotations({ kind: 'group', topics: [0, 1] });
  const subtopics = await fitSubtopics(window.study, 0, 2, createJobControl());
  await window.updateAnnotations({ kind: 'subtopics', topic: 0, subtopics });
  await window.updateAnnotations(createRename(0, 'Shared', 0));
  await window.updateAnnotations({ kind: 'ungroup', topic: 0 });
  const names = createOverview(window.study).topics.map((topic) => topic.subtopics?.[0].name);
  expect(names).toEqual(['Shared', 'Shared', undefined, undefined]);
});

async function createOpenedFile() {
  const storageDirectory = createWorkspace();
  const path = join(storageDirectory, 'm.topics');
  const fitFile = (seed: number) => fit(directory, { topics: 4, seed }, { out: path, threads: 1 });
  await fitFile(1);
  const annotationsPath = join(storageDirectory, 'unsaved.labels.json');
  const handle = { path, annotationsPath, storageDirectory, workspaceRoots: [], threads: 1 };
  const window = await openWindow(handle);
  await window.updateAnnotations(createRename(0, 'Editor'));
  const renameInFile = async () => {
    const study = await open(path);
    await study.label(createRename(2, 'Library'));
    await study.save(path);
  };
  return { path, handle, window, fitFile, renameInFile };
}

test('Save of an opened file retains the edits that were saved to it meanwhile, and the validation’s id', async () => {
  const { path, handle, window, renameInFile } = await createOpenedFile();
  await window.updateAnnotations({ kind: 'validation', isStarted: true });
  const { validation } = window.study.annotations;
  await renameInFile();
  await window.saveOpenedModel(path, false);
  const saved = await openWindow({ ...handle, annotationsPath: `${path}.none` });
  for (const { getNames } of [window, saved]) expect(getNames().slice(0, 2)).toEqual(['Editor', 'Library']);
  expect(saved.study.annotations.validation?.id).toBe(validation?.id);
});

test('unsaved edits are never applied to another fit, and can be saved elsewhere', async () => {
  const { path, handle, window, fitFile } = await createOpenedFile();
  await fitFile(2);
  await expect(window.saveOpenedModel(path, false)).rejects.toThrow('another fit');
  await expect(window.revertAnnotations()).rejects.toThrow('another fit');
  await expect(openWindow(handle)).rejects.toThrow('another fit');
  await window.saveOpenedModel(`${path}.copy`, true);
  expect((await (await open(`${path}.copy`)).topicWords())[0].name).toBe('Editor');
});

test('edits that are restored from a backup are saved only if the file is unchanged', async () => {
  const unchanged = await createOpenedFile();
  await (await openWindow(unchanged.handle)).saveOpenedModel(unchanged.path, false);
  expect((await (await open(unchanged.path)).topicWords())[0].name).toBe('Editor');
  const { path, handle, renameInFile } = await createOpenedFile();
  await renameInFile();
  await expect((await openWindow(handle)).saveOpenedModel(path, false)).rejects.toThrow('has changed since');
});

test('concurrent edits of topic-lens.json all take effect', async () => {
  const path = join(createWorkspace({ 'topic-lens.json': '{}' }), 'topic-lens.json');
  const words = ['apple', 'pear', 'plum'];
  await Promise.all(words.map((word) => addWordRule(path, ['stopWords'], word)));
  expect(JSON.parse(readFileSync(path, 'utf8')).stopWords.sort()).toEqual(words);
});
