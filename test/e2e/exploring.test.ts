/** The document map, subtopics, the word views, tags and the topic index, each followed to the source files. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { captureOpenedCursor, createPanelLocators, getTexts, pollValue, useEditor } from '../helpers/editor-helpers';
import { COOKING_WORDS, createSubtopicNoteFiles, generateSentence } from '../helpers/synthetic-texts';
import { readJson, createWorkspace } from '../helpers/workspace';

const editor = useEditor();
const EDGE_CASE_FILES = {
  'bom.md': `\ufeff${generateSentence(COOKING_WORDS, 1, 20)}\r\nsoup\r\n`,
  'toml.md': `+++\ntitle = 'x'\n+++\n${generateSentence(COOKING_WORDS, 2, 20)}`,
};
const files = { ...createSubtopicNoteFiles(), ...EDGE_CASE_FILES };
const directory = createWorkspace({ ...files, 'topic-lens.json': '{"topics": 2}' });
const { getChartMark, getLink, getButton, getGridRows } = createPanelLocators(editor);
const getMapCanvas = () => editor.panel.locator('.map canvas');
const pressKeys = async (...keys) => {
  for (const key of keys) await editor.page.keyboard.press(key);
};
const readFiles = () => Object.keys(files).map((path) => readFileSync(join(directory, path), 'utf8'));

test('a point of the map is read and opened by keyboard and by mouse, and a lasso lists its points', async () => {
  await editor.openWorkspace(directory);
  await editor.runFit();
  await getMapCanvas().scrollIntoViewIfNeeded();
  await getMapCanvas().focus();
  await pressKeys('ArrowLeft', '+', '0');
  const [fileName] = /\w+(?:-\d+)?\.md/.exec(await editor.panel.locator('.card .note span').last().textContent());
  const position = await editor.panel
    .locator('.map .current')
    .evaluate(({ cx, cy }) => ({ x: cx.baseVal.value, y: cy.baseVal.value }));
  // The marker of the open document is debounced, so the file stays open until it appears.
  const openAndWaitForMarker = () => pressKeys('Enter').then(() => editor.panel.locator('.map .opened').waitFor());
  expect((await captureOpenedCursor(editor, openAndWaitForMarker)).path).toBe(join(directory, fileName));
  await editor.panel.locator('.map .opened').waitFor();
  await getMapCanvas().scrollIntoViewIfNeeded();
  await getMapCanvas().hover({ position });
  await editor.panel.locator('.card', { hasText: fileName }).waitFor();
  expect((await captureOpenedCursor(editor, () => getMapCanvas().click({ position }))).path).toBe(
    join(directory, fileName),
  );

  await getLink('Lasso').click();
  await getMapCanvas().scrollIntoViewIfNeeded();
  const { x, y, width, height } = await getMapCanvas().boundingBox();
  await editor.page.mouse.move(x + 3, y + 3);
  await editor.page.mouse.down();
  for (const [xFraction, yFraction] of [
    [1, 0],
    [1, 1],
    [0, 1],
  ])
    await editor.page.mouse.move(x + 3 + xFraction * (width - 6), y + 3 + yFraction * (height - 6), { steps: 3 });
  await editor.page.mouse.up();
  await editor.panel.getByText('122 rows').waitFor();
  await getLink('×').click();
});

test('a word in each view links to its source line', async () => {
  for (const view of ['Distinctive', 'Network', 'Correspondence']) {
    await editor.openView(view);
    if (view === 'Distinctive') await editor.selectOption('Groups', 'part');
    await (view === 'Network' ? getChartMark(/^kettle/).click() : getChartMark(/^kettle/).press('Enter'));
    await editor.selectOption('Sort by', 'The words after');
    const rightContexts = await getTexts(editor.panel.locator('.use .after'));
    expect(rightContexts).toEqual(rightContexts.toSorted((a, b) => a.localeCompare(b)));
    const concordanceLine = editor.panel.locator('.use').first();
    expect(
      (
        await captureOpenedCursor(editor, () =>
          view === 'Network' ? concordanceLine.click() : concordanceLine.press('Enter'),
        )
      ).text,
    ).toContain('kettle');
  }
  await editor.saveScreenshot('concordance');
  await getButton('Close').click();
});

test('subtopics appear in the tree, the code lens and the counts', async () => {
  await editor.openView('Topic');
  await getLink('Open into Subtopics').click();
  await editor.answerQuickInput('How many subtopics', '2');
  await editor.panel.getByText('Remove the Subtopics').waitFor();
  await editor.saveScreenshot('subtopics');
  await editor.openView('Counts');
  await editor.panel.getByText(/›/).first().waitFor({ state: 'attached' });
  await editor.getTreeItems().first().click();
  await editor.openFile(join(directory, 'tea-1.md'), 2);
  await pollValue('the first code lens', async () => (await getTexts(editor.codeLenses))[0]).toMatch(
    /^1 · .+ › .*(kettle|teapot|oolong|jasmine|saucer)/,
  );
  await editor.saveScreenshot('subtopics-lens');
});

test('a file is excluded from its code lens', async () => {
  await editor.codeLenses.first().locator('a').last().click();
  await editor.quickPickRows.filter({ hasText: 'Leave Out' }).click();
  await pollValue('`exclude` in topic-lens.json', () => readJson(directory, 'topic-lens.json').exclude).toEqual([
    expect.stringContaining('tea-1.md'),
  ]);
  await editor.executeCommand('workbench.action.closeActiveEditor');
  await editor.runFit('Refit');
});

test('tags are previewed, change no other byte, are idempotent, and are undone in one step', async () => {
  await editor.runPaletteCommand('Tag Files with Topics');
  await editor.answerQuickInput('Under which key');
  const applyButton = editor.page.locator('.bulk-edit-panel').getByRole('button', { name: 'Apply' });
  await applyButton.waitFor();
  await editor.saveScreenshot('tags-preview');
  expect(readFiles()).toEqual(Object.values(files));
  await applyButton.click();
  await pollValue(
    'the count of tagged files',
    () => readFiles().filter((text) => /topics(:| =) \["/.test(text)).length,
  ).toBe(121);
  const stripTags = (text) => text.replace(/(topics|topic-lens)(:| =) \[".*\r?\n/g, '').replace('---\r\n---\r\n', '');
  expect(readFiles().map(stripTags)).toEqual(Object.values(files));
  await editor.runPaletteCommand('Tag Files with Topics');
  await editor.answerQuickInput('Under which key');
  await editor.getNotification('No file needs a change').waitFor();
  await editor.openFile(join(directory, 'toml.md'));
  const pollDirtyCount = () =>
    pollValue('the count of unsaved documents', () =>
      editor.evaluateInHost(
        ({ workspace: { textDocuments } }) => textDocuments.filter(({ isDirty }) => isDirty).length,
      ),
    );
  await pollDirtyCount().toBe(0);
  await editor.startCommand('undo');
  await pollDirtyCount().toBe(121);
  // Save All would skip the documents that have no tab yet.
  await editor.evaluateInHost(({ workspace: { textDocuments } }) =>
    Promise.all(textDocuments.filter(({ isDirty }) => isDirty).map((document) => document.save())),
  );
  expect(readFiles()).toEqual(Object.values(files));
  await editor.executeCommand('workbench.action.closeAllEditors');
});

test('the index is written, and a branch of the dendrogram groups its topics', async () => {
  await editor.runPaletteCommand('Write Topic Index');
  await editor.answerFileDialog(join(directory, 'index.md'));
  await editor.getNotification('Wrote the index').waitFor();
  expect(readFileSync(join(directory, 'index.md'), 'utf8').match(/^###? /gm)).toHaveLength(4);
  await editor.executeCommand('notifications.clearAll');
  await editor.executeCommand('topicLens.showPanel');
  await editor.openView('Tree');
  await getChartMark(/^Branch of/).press('Enter');
  await getButton('Group These 2 Topics').click();
  await editor.openView('List');
  await getGridRows().first().getByText(/^1\+2/).waitFor();
});
