/** A study tracks changes to its source files and rows. */
import { copyFileSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { expect, test, vi } from 'vitest';
import { reduceAnnotations } from '../../src/study/annotations/changes';
import { fitStudy } from '../../src/study/fitting/fit';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { getInputPath } from '../helpers/input-fixtures';
import { createNoteFiles, TABLE_ROWS, createTableFiles, toCsv } from '../helpers/synthetic-texts';
import { createJobControl, fitTestStudy, createFitRequest, createWorkspace, writeFiles } from '../helpers/workspace';

async function fitAndTrack(files, target = '') {
  const directory = createWorkspace(files);
  const study = await fitTestStudy(directory, { topics: 2, minDocuments: 1 }, { target });
  const editor = createEditorQueries(study, Date.now());
  const moveFile = (from, to) => renameSync(join(directory, from), join(directory, to));
  const openFile = (path) =>
    editor.setText('key', {
      absolutePath: join(directory, path),
      name: path,
      text: readFileSync(join(directory, path), 'utf8'),
      isDirty: false,
    });
  return { directory, study, editor, moveFile, openFile };
}
const NO_CHANGES = { addedCount: 0, changedCount: 0, removedCount: 0, renamedCount: 0 };

test('a file added next to a fitted table is not a change, and a refit still reads the table', async () => {
  const { directory, study, editor } = await fitAndTrack(createTableFiles());
  writeFiles(directory, { 'notes.md': 'To do' });
  expect(await editor.detectChanges()).toMatchObject(NO_CHANGES);
  const { source } = createFitRequest(directory);
  const [, summary] = await fitStudy(
    { source: { ...source, isTableSource: study.fit.isTabular() }, overrides: {} },
    createJobControl(),
  );
  expect(summary.documents).toBe(12);
});

test.each([
  [{ ...createTableFiles(), 'other.md': 'soup' }, 'b.csv', 'answers.csv', 1],
  [{ ...createNoteFiles(), 'other.md': 'soup' }, 'cooking', 'food', 12],
])('the fit’s target is tracked through a rename (%#)', async (files, target, newTarget, renamedCount) => {
  const { editor, moveFile } = await fitAndTrack(files, target);
  moveFile(target, newTarget);
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, renamedCount, target: newTarget });
  expect(editor.locateDocument(0)).toContain(newTarget);
});

test('after a row is deleted, the other rows keep their documents', async () => {
  const { directory, study, editor, openFile } = await fitAndTrack(createTableFiles());
  writeFiles(directory, { 'b.csv': toCsv(TABLE_ROWS.filter((_, row) => row !== 2)) });
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, changedCount: 1, hasDiffChanged: true });
  expect([
    study.sources.hasDocument(2),
    study.sources.getDocumentLink(1).line,
    study.sources.getDocumentLink(3).line,
  ]).toEqual([false, 3, 4]);
  const lines = readFileSync(join(directory, 'b.csv'), 'utf8').split('\n');
  for (const { line, title } of await editor.searchDocuments('soup', 12)) expect(lines[line - 1]).toContain(title);
  await openFile('b.csv');
  expect(new Set((await editor.getLenses('key', 1, 99)).map(({ evidence }) => evidence))).toEqual(new Set(['stored']));
  expect((await editor.findRelatedDocuments('key', 4, 12)).map(({ line }) => line)).not.toContain(4);
  expect((await editor.detectChanges()).hasDiffChanged).toBe(false);
});

test('renamed duplicates, a second rename, and an edit after a rename are counted correctly', async () => {
  const { directory, editor, moveFile } = await fitAndTrack({
    ...createNoteFiles(),
    'twins/a.md': 'soup onion',
    'twins/b.md': 'soup onion',
  });
  moveFile('twins', 'pair');
  moveFile('cooking/note-0.md', 'first.md');
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, renamedCount: 3 });
  moveFile('first.md', 'second.md');
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, renamedCount: 3, hasDiffChanged: true });
  writeFiles(directory, { 'second.md': 'ticket and train' });
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, renamedCount: 3, changedCount: 1 });
  writeFiles(directory, { 'new.md': 'tunnel and engine' });
  await editor.detectChanges();
  const fileTopics = ['second.md', 'new.md', 'trains/note-1.md'].map((path) =>
    editor.getFileTopic(join(directory, path)),
  );
  expect(new Set((await Promise.all(fileTopics)).map(({ topic }) => topic)).size).toBe(1);
});

test('a file that is repaired, or no longer ignored, is detected as added', async () => {
  const { directory, editor } = await fitAndTrack({
    ...createNoteFiles(),
    'bad.docx': 'no zip',
    'draft.md': 'soup',
    '.gitignore': 'draft.md',
  });
  const fittedAt = Date.now();
  expect(await editor.detectChanges()).toMatchObject(NO_CHANGES);
  // File timestamps come from a coarser clock than `Date.now()`, and the repair must be dated after the fit.
  await vi.waitFor(
    () => {
      const { mtimeMs } = statSync(createWorkspace());
      expect(mtimeMs, 'the file system’s clock to pass the time of the fit').toBeGreaterThan(fittedAt);
    },
    { timeout: 5000, interval: 5 },
  );
  rmSync(join(directory, '.gitignore'));
  copyFileSync(getInputPath('docx-ruby-lost/fld.docx'), join(directory, 'bad.docx'));
  expect(await editor.detectChanges()).toMatchObject({ ...NO_CHANGES, addedCount: 2 });
});

test('a file whose topic is hidden has a flagged lens and no badge, and keeps its related documents', async () => {
  const { directory, study, editor, openFile } = await fitAndTrack(createNoteFiles());
  const path = join(directory, 'cooking/note-0.md');
  study.setAnnotations(
    reduceAnnotations(study.annotations, {
      kind: 'hide',
      topic: (await editor.getFileTopic(path)).topic,
      hidden: true,
    }),
  );
  await openFile('cooking/note-0.md');
  expect([await editor.getLenses('key', 1, 9), await editor.getFileTopic(path)]).toEqual([
    [expect.objectContaining({ isDominantTopicHidden: true, mixture: [] })],
    undefined,
  ]);
  for (const related of await editor.findRelatedDocuments('key', 1, 5)) expect(related.path).toMatch(/^cooking/);
});

test.each([
  ['a.csv', (rows) => toCsv(rows)],
  ['a.jsonl', (rows) => rows.map((row) => JSON.stringify(row).replace(/o(?=[un])/g, '\\u006f')).join('\n')],
  ['a.json', (rows) => JSON.stringify(rows)],
])('in %s, word marks cover only the text field, and allow for escapes', async (name, serializeRows) => {
  const source = serializeRows(TABLE_ROWS.map(({ text }, i) => ({ kind: ['soup', 'train'][i % 2], text })));
  const { editor, openFile } = await fitAndTrack({ [name]: source });
  await openFile(name);
  const markedWords = (await editor.getWordMarks('key', 1, 99)).map(({ start, end }) =>
    JSON.parse(`"${source.slice(start, end).replace(/\\$/, '\\u006f')}"`),
  );
  expect(markedWords).toEqual(TABLE_ROWS.flatMap(({ text }) => text.slice(4, -1).split(' and ')));
});

test('identical titles are dropped, and a prefix common to all titles is elided', async () => {
  const createTitledNotes = (getTitle) =>
    Object.fromEntries(Object.entries(createNoteFiles()).map(([path, text], i) => [path, `# ${getTitle(i)}\n${text}`]));
  expect((await fitAndTrack(createTitledNotes(() => 'Minutes'))).study.sources.getDocumentLink(0).title).toBe('');
  expect(
    (await fitAndTrack(createTitledNotes((i) => `Minutes of the board, ${2000 + i}`))).study.sources.getDocumentLink(0)
      .title,
  ).toBe('… 2000');
});
