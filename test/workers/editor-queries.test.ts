import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { range } from '../../src/common/collections';
import { fitStudy } from '../../src/study/fitting/fit';
import { findRoots } from '../../src/study/sources/find-roots';
import { createEditorQueries } from '../../src/workers/editor-queries';
import {
  COOKING_WORDS,
  createNoteFiles,
  generateSentence,
  createTableFiles,
  TRAIN_WORDS,
} from '../helpers/synthetic-texts';
import { createJobControl, fitTestStudy, createFitRequest, createWorkspace, writeFiles } from '../helpers/workspace';

const LONG_NOTE = `---\nkind: long\n---\n\n# Food\n\n${generateSentence(COOKING_WORDS, 1, 90)}\n\n# Rail\n\n${generateSentence(TRAIN_WORDS, 2, 90)}\n`;

async function createTestSession(files, options = {}) {
  const directory = createWorkspace(files);
  const study = await fitTestStudy(directory, { topics: 2, ...options });
  const editor = createEditorQueries(study);
  const findTopicByWord = (word) => study.groupedTopics.getSummaries().find(({ words }) => words.includes(word)).id;
  const openFile = (path, text = readFileSync(join(directory, path), 'utf8'), isDirty = false) =>
    editor.setText('key', { absolutePath: join(directory, path), name: path, text, isDirty });
  const listLenses = async () =>
    (await editor.getLenses('key', 1, 1000)).map(({ line, evidence, mixture }) => [line, evidence, mixture[0]?.topic]);
  return {
    directory,
    editor,
    panel: bindQueries(study),
    openFile,
    listLenses,
    foodTopic: findTopicByWord('soup'),
    railTopic: findTopicByWord('train'),
  };
}

test.each([{}, { prevalence: 'folder' }])(
  'unchanged text shows its stored mixture, and edited text an estimate (%j)',
  async (options) => {
    const { openFile, listLenses, foodTopic, railTopic } = await createTestSession(createNoteFiles(), options);
    const original = createNoteFiles()['cooking/note-0.md'];
    for (const [text, expected] of [
      [original, ['stored', foodTopic]],
      [`${original} ${generateSentence(TRAIN_WORDS, 1, 150)}`, ['estimate', railTopic]],
      [original.replace('\n', '\r\n'), ['stored', foodTopic]],
      ['soup', ['thin', foodTopic]],
      ['zzzz', ['none', undefined]],
    ]) {
      await openFile('cooking/note-0.md', text, true);
      expect(await listLenses()).toEqual([[1, ...expected]]);
    }
  },
);

test('a long file has a lens on each section, and a table on each row', async () => {
  const proseSession = await createTestSession({ ...createNoteFiles(), 'long.md': LONG_NOTE });
  await proseSession.openFile('long.md');
  expect((await proseSession.listLenses()).slice(1)).toEqual([
    [5, 'estimate', proseSession.foodTopic],
    [9, 'estimate', proseSession.railTopic],
  ]);

  const { openFile, listLenses, foodTopic, railTopic } = await createTestSession(createTableFiles());
  await openFile('b.csv');
  expect(await listLenses()).toEqual(range(12).map((row) => [row + 2, 'stored', row < 6 ? foodTopic : railTopic]));
  await openFile(
    'b.csv',
    createTableFiles((_, i) => (i === 0 ? { text: generateSentence(TRAIN_WORDS, 77, 12) } : {}))['b.csv'],
    true,
  );
  expect((await listLenses()).slice(0, 2)).toEqual([
    [2, 'estimate', railTopic],
    [3, 'stored', foodTopic],
  ]);
});

test('marks and hovers have correct offsets after front matter, CRLF, emoji and half-width kana', async () => {
  const files = Object.fromEntries(
    Object.entries(createNoteFiles()).map(([path, text]) => [
      path,
      text + (path.startsWith('cooking') ? `スープと${text.length}` : ''),
    ]),
  );
  const { openFile, editor, foodTopic, railTopic } = await createTestSession(files, { keepRepeatedLines: true });
  const text = '---\r\ntitle: soup\r\n---\r\n😀😀 ｽｰﾌﾟを `soup` Onions\r\n👨‍👩‍👧 **tickets**';
  await openFile('new.md', text, true);
  expect(
    (await editor.getWordMarks('key', 1, 9)).map(({ start, end, topic }) => [text.slice(start, end), topic]),
  ).toEqual([
    ['ｽｰﾌﾟ', foodTopic],
    ['Onions', foodTopic],
    ['tickets', railTopic],
  ]);
  const { word, proportions } = await editor.getHover('key', 5, text.indexOf('ickets'));
  expect([word, proportions[0].topic]).toEqual(['ticket', railTopic]);
});

test('related documents and search results have the query’s topic', async () => {
  const { openFile, editor, foodTopic } = await createTestSession(createNoteFiles());
  await openFile('cooking/note-0.md');
  const related = await editor.findRelatedDocuments('key', 1, 11);
  const expectedPaths = Object.keys(createNoteFiles()).filter(
    (path) => path.startsWith('cooking/') && path !== 'cooking/note-0.md',
  );
  expect(related.map(({ path, topics }) => [path, topics[0]]).sort()).toEqual(
    expectedPaths.map((path) => [path, foodTopic]).sort(),
  );
  expect((await editor.searchDocuments('Railways tickets', 12)).map(({ path }) => path.split('/')[0])).toEqual(
    range(12).map(() => 'trains'),
  );
});

test('edits, renames, deletions and changed settings are detected, and no stale row is listed', async () => {
  const { directory, editor, panel, railTopic } = await createTestSession(createNoteFiles());
  expect(await editor.detectChanges()).toMatchObject({
    addedCount: 0,
    changedCount: 0,
    removedCount: 0,
    renamedCount: 0,
    haveSettingsChanged: false,
  });
  rmSync(join(directory, 'cooking/note-0.md'));
  renameSync(join(directory, 'trains/note-1.md'), join(directory, 'moved.md'));
  writeFiles(directory, {
    'cooking/note-2.md': 'oven',
    'new.md': 'soup',
    'topic-lens.json': '{"stopWords": ["soup"]}',
  });
  expect(await editor.detectChanges()).toMatchObject({
    addedCount: 1,
    changedCount: 1,
    removedCount: 1,
    renamedCount: 1,
    haveSettingsChanged: true,
  });
  const paths = (await panel.getDocumentPage({ offset: 0, limit: 99 })).rows.map(({ path }) => path);
  expect([
    paths.length,
    ...['moved.md', 'cooking/note-0.md', 'trains/note-1.md'].map((path) => paths.includes(path)),
  ]).toEqual([23, true, false, false]);
  expect((await editor.getFileTopic(join(directory, 'moved.md'))).topic).toBe(railTopic);
});

test('files that change or are deleted during a fit are still modelled, but give no excerpts', async () => {
  const directory = createWorkspace(createNoteFiles());
  const modifySources = (phase) => {
    if (phase !== 'fitting') return;
    rmSync(join(directory, 'trains'), { recursive: true, force: true });
    writeFiles(directory, { 'cooking/note-0.md': 'zeppelin' });
  };
  const [studyData, summary] = await fitStudy(createFitRequest(directory, { topics: 2 }), {
    ...createJobControl(),
    progress: modifySources,
  });
  expect(summary.documents).toBe(24);
  expect(studyData.excerpts.length).toBeGreaterThan(0);
  expect(studyData.excerpts.filter(({ text }) => /zeppelin|train/.test(text))).toEqual([]);
});

test('documents can be sorted, filtered and expanded, and concordance lines have source line numbers', async () => {
  const { panel, foodTopic, railTopic } = await createTestSession(
    { ...createNoteFiles(), 'long.md': LONG_NOTE },
    { split: 'section' },
  );
  const getPage = (query) => panel.getDocumentPage({ offset: 0, limit: 99, ...query });
  const proportions = (await getPage({ sortBy: railTopic })).rows.map(
    ({ mixture }) => mixture.find(({ topic }) => topic === railTopic).proportion,
  );
  expect(proportions).toEqual(proportions.toSorted((a, b) => b - a));
  expect([
    (await getPage({ topic: foodTopic, where: [{ name: 'folder', levels: ['cooking'] }] })).totalCount,
    (await getPage({ text: 'NOTE-1' })).totalCount,
    (await getPage({ where: [{ name: 'kind', levels: ['(missing)'] }] })).totalCount,
  ]).toEqual([12, 11, 24]);
  const [fileRow] = (await getPage({ text: 'long' })).rows;
  expect(
    (await getPage({ text: 'long', expanded: [fileRow.document] })).rows.map(({ line, isNested }) => [line, isNested]),
  ).toEqual([
    [1, false],
    [5, true],
    [9, true],
  ]);
  const { lines } = await panel.buildConcordance('Tunnels');
  expect(new Set(lines.filter(({ path }) => path === 'long.md').map(({ line, match }) => `${line} ${match}`))).toEqual(
    new Set(['11 tunnel']),
  );
});

test('an imported model resolves its files inside the workspace, and never outside it', async () => {
  const study = await fitTestStudy(createNoteFiles());
  const root = createWorkspace(
    Object.fromEntries(Object.entries(createNoteFiles()).map(([path, text]) => [`data/${path}`, text])),
  );
  expect(findRoots(study.fit.corpus, join(root, 'm.topics'), [{ name: '', path: root }])).toEqual([
    { name: '', path: join(root, 'data') },
  ]);

  const outsideDirectory = createWorkspace({ 'secret.md': 'soup' });
  for (const path of [`../${outsideDirectory.split('/').at(-1)}/secret.md`, join(outsideDirectory, 'secret.md')]) {
    study.fit.corpus.files[0].path = path;
    expect([createEditorQueries(study).locateDocument(0), await study.sources.texts.readEnclosingText(0)]).toEqual([
      undefined,
      undefined,
    ]);
  }
});

test('among documents of one topic, those that share the text’s rarer words are the most related', async () => {
  const rareWordFiles = {
    'trains/a.md': `${generateSentence(TRAIN_WORDS, 1, 20)} zeppelin hangar`,
    'trains/b.md': `${generateSentence(TRAIN_WORDS, 7, 20)} zeppelin hangar`,
  };
  const editor = createEditorQueries(await fitTestStudy({ ...createNoteFiles(), ...rareWordFiles }, { topics: 2 }));
  await editor.setText('key', {
    name: 'new.md',
    text: `${generateSentence(TRAIN_WORDS, 3, 20)} zeppelin hangar`,
    isDirty: true,
  });
  expect((await editor.findRelatedDocuments('key', 1, 2)).map(({ path }) => path).sort()).toEqual(
    Object.keys(rareWordFiles),
  );
});
