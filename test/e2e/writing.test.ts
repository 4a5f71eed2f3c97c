/** Code lenses, word highlights, the sidebar and the Explorer, in a workspace whose files change. */
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getTexts, pollCount, pollTexts, pollValue, renameTopic, useEditor } from '../helpers/editor-helpers';
import {
  COOKING_WORDS,
  createNoteFiles,
  generateSentence,
  createTableFiles,
  TRAIN_WORDS,
} from '../helpers/synthetic-texts';
import { createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const MIXED_WIDTH_TEXT = '---\r\ntitle: soup\r\n---\r\n😀😀 ｽｰﾌﾟと `soup` onions\r\n👍 **tickets** スープ\r\n';
const HOSTILE = { file: '<img src=x onerror=alert(1)>.md', name: '$(zap) [x](command:workbench.action.quit) <b>' };
const directory = createWorkspace({
  ...createNoteFiles(40),
  'cooking/mixed-width.md': MIXED_WIDTH_TEXT,
  [`cooking/${HOSTILE.file}`]: `---\nmood: "${HOSTILE.name}"\n---\nスープ ${generateSentence(COOKING_WORDS, 70, 40)}`,
  'long.md': `Notes.\n\n# Food\n\n${generateSentence(COOKING_WORDS, 1, 90)}\n\n# Rail\n\n${generateSentence(TRAIN_WORDS, 2, 90)}\n`,
  'topic-lens.json': '{"topics": 2, "keepColumns": ["mood"]}',
});
/** Drops the last item of a file's code lens, which is a menu icon. */
const getLensTexts = async () => (await getTexts(editor.codeLenses)).map((text) => text.replace(/\s*\|$/, ''));
const getTreeLabels = (paneIndex = 0) => getTexts(editor.getTreeItems(paneIndex));
const getHighlights = () => editor.page.locator('.view-overlays [class*="TextEditorDecorationType"]');

/** Returns the characters under each highlight's bounding box, in reading order. */
const getHighlightedTexts = () =>
  getHighlights().evaluateAll((elements) => {
    const characters = [];
    const walker = document.createTreeWalker(
      document.querySelector('.editor-instance .view-lines'),
      NodeFilter.SHOW_TEXT,
    );
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (const { index, segment } of new Intl.Segmenter().segment(node.data)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + segment.length);
        const { x, y, width, height } = range.getBoundingClientRect();
        characters.push({ segment, x: x + width / 2, y: y + height / 2 });
      }
    }
    const boxes = elements
      .map((element) => element.getBoundingClientRect())
      .sort((a, b) => a.top - b.top || a.left - b.left);
    return boxes.map((box) =>
      characters
        .filter(({ x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom)
        .map(({ segment }) => segment)
        .join(''),
    );
  });
const pollLensTexts = () => pollValue('the code lenses', getLensTexts);
const pollHighlightedTexts = () => pollValue('the highlighted words', getHighlightedTexts);
const showSidebar = () => editor.executeCommand('topicLens.topics.focus');

async function openOnlyFile(path) {
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.openFile(join(directory, path));
}

test('a code lens shows the stored mixture, an estimate while the text is edited, and the stored one again on undo', async () => {
  await editor.openWorkspace(directory);
  await editor.runFit();
  await renameTopic(editor, 'onion', 'Food');
  await renameTopic(editor, 'ticket', 'Rail');
  await openOnlyFile('cooking/note-0.md');
  await pollLensTexts().toEqual([expect.stringMatching(/^\d · Food (9\d|100)%$/)]);
  const storedLensTexts = await getLensTexts();
  await editor.page.locator('.editor-instance .monaco-editor').first().click();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.insertText(`${generateSentence(TRAIN_WORDS, 5, 40).replaceAll(' ', ',')},`);
  await pollLensTexts().toEqual([expect.stringMatching(/^\d · Rail ≈\d+%\s*\|\s*\d · Food ≈\d+%\s*\|\s*estimate$/)]);
  const isDirty = () => editor.evaluateInHost((vscode) => vscode.window.activeTextEditor.document.isDirty);
  await editor.page.keyboard.press('ControlOrMeta+z');
  await pollValue('`isDirty` of the document', isDirty).toBe(false);
  await pollLensTexts().toEqual(storedLensTexts);
});

test('a long file has section code lenses, and unsaved text is inferred as it is typed', async () => {
  await openOnlyFile('long.md');
  await pollValue('the section code lenses', async () => (await getLensTexts()).slice(1).sort()).toEqual([
    expect.stringMatching(/^1 · (Food|Rail) ≈/),
    expect.stringMatching(/^2 · (Food|Rail) ≈/),
  ]);
  await editor.executeCommand('workbench.action.files.newUntitledFile');
  await editor.page.keyboard.type('zzzz');
  await pollLensTexts().toEqual(['No known words']);
  await editor.page.keyboard.type(' soup');
  await pollLensTexts().toEqual([expect.stringMatching(/Food ≈.*thin evidence$/)]);
  await editor.executeCommand('workbench.action.revertAndCloseActiveEditor');
});

test('highlights cover exactly their words, for all topics or one, and a hover explains and offers Ignore', async () => {
  await openOnlyFile('cooking/mixed-width.md');
  expect(await getHighlightedTexts()).toEqual([]);
  await editor.runPaletteCommand('Colour Words by Topic');
  await pollHighlightedTexts().toEqual(['ｽｰﾌﾟ', 'onions', 'tickets', 'スープ']);
  await editor.runPaletteCommand('Colour One Topic');
  await editor.answerQuickInput('Colour the words of which', 'Rail');
  await pollHighlightedTexts().toEqual(['tickets']);
  await getHighlights().first().hover({ force: true });
  const hover = editor.page.locator('.monaco-hover:visible');
  await pollTexts(hover).toEqual([expect.stringMatching(/Topics of “ticket” here:\s*\d+% \d · Rail/)]);
  await hover.getByText('Ignore this word').click();
  await editor.getNotification('“ticket” will be ignored').waitFor();
  await editor.runPaletteCommand('Colour Words by Topic');
  await pollHighlightedTexts().toHaveLength(4);
  await editor.runPaletteCommand('Colour Words by Topic');
  await pollHighlightedTexts().toEqual([]);
});

test('the sidebar says why the model is out of date, and a refit keeps the names', async () => {
  await showSidebar();
  await editor.page.locator('.sidebar .message', { hasText: 'Out of date (topic-lens.json changed)' }).waitFor();
  await editor.executeCommand('notifications.clearAll');
  await editor.getTreeItems().filter({ hasText: 'Refit' }).waitFor();
  const expectedLabels = (await getTreeLabels()).slice(1).map((label) => /^\d · [A-Z][a-z]+/.exec(label)[0]);
  await editor.getTreeItems().filter({ hasText: 'Refit' }).click();
  await editor.waitForFit();
  await pollTexts(editor.getTreeItems()).toEqual(expectedLabels.map((label) => expect.stringContaining(label)));
});

test('related documents, reveal, Go to Topic… and Find Documents About… return results of the matching topic', async () => {
  await openOnlyFile('trains/note-1.md');
  await pollValue('the first related document', async () => (await getTreeLabels(1))[0]).toMatch(/\d · Rail$/);
  await editor.runPaletteCommand('Reveal Active File');
  await pollTexts(editor.getTreeItems().and(editor.page.locator('[aria-selected=true]'))).toEqual([
    expect.stringContaining('Rail'),
  ]);
  await editor.getTreeItems(1).first().click();
  await pollValue('the active editor’s path', async () => (await editor.getCursor())?.path).toMatch(
    /trains\/note-(?!1\.md)/,
  );

  await editor.runPaletteCommand('Find Documents About');
  await editor.waitForQuickInput('Find documents about');
  // A panel can take the focus just after a quick input opens, which must stay open under the default setting.
  await editor.updateSetting('workbench.quickOpen.closeOnFocusLost', true);
  await editor.executeCommand('workbench.action.focusActiveEditorGroup');
  await editor.page.locator('.part.editor:focus-within').waitFor();
  await editor.updateSetting('workbench.quickOpen.closeOnFocusLost', false);
  await editor.answerQuickInput('Find documents about', 'Recipes with garlic');
  await pollValue('the active editor’s path', async () => (await editor.getCursor())?.path).toMatch(/cooking\//);
  await editor.runPaletteCommand('Go to Topic');
  await editor.answerQuickInput('Go to topic', 'Food');
  await pollTexts(editor.panel.locator('h1')).toEqual([expect.stringContaining('Food')]);
});

test('the sidebar paginates long lists, sorts, and has context menus', async () => {
  await editor.executeCommand('workbench.actions.treeView.topicLens.topics.collapseAll');
  await editor.runPaletteCommand('Sort Topics');
  await editor.answerQuickInput('Sort topics', 'name');
  await pollTexts(editor.getTreeItems()).toEqual([expect.stringContaining('Food'), expect.stringContaining('Rail')]);
  await editor.getTreeItems().first().click();
  const pollWordRows = () =>
    pollValue('the rows under “Words”', async () => {
      const labels = await getTreeLabels();
      return labels.slice(labels.indexOf('Words') + 1, labels.indexOf('Top documents'));
    });
  // The topic uses eleven words: the ten of the cooking notes, and one in Japanese.
  const firstPage = Array.from({ length: 10 }, () => expect.stringMatching(/^[a-z]+\d+$/));
  await pollWordRows().toEqual([...firstPage, 'Show more']);
  await editor.getTreeItems().filter({ hasText: 'Show more' }).first().click();
  await pollWordRows().toEqual([...firstPage, 'スープ3']);
  await editor
    .getTreeItems()
    .filter({ hasText: /^garlic/ })
    .click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Show in Context' }).hover();
  await editor.page.keyboard.press('Enter');
  await editor.panel.getByRole('heading', { name: '“garlic” in context' }).waitFor();
  await editor.executeCommand('workbench.actions.treeView.topicLens.topics.collapseAll');
});

test('the Explorer has badges, which can be turned off, and the status bar one item', async () => {
  await openOnlyFile('long.md');
  await editor.executeCommand('workbench.view.explorer');
  const badges = editor.page.locator('.explorer-item[class*="monaco-decoration-itemBadge"]');
  await pollCount(badges).toBeGreaterThan(0);
  await editor.updateSetting('topicLens.badges.enabled', false);
  await pollCount(badges).toBe(0);
  await editor.updateSetting('topicLens.lenses.enabled', false);
  await pollLensTexts().toEqual([]);
  await editor.updateSetting('topicLens.lenses.enabled', true);
  expect(await getTexts(editor.page.locator('.statusbar-item[id*="topicLens"]'))).toEqual(['2 topics']);
});

test('hostile names are escaped in the code lens, the hover, the sidebar and the panel', async () => {
  await renameTopic(editor, 'Food', HOSTILE.name);
  await openOnlyFile(`cooking/${HOSTILE.file}`);
  await pollLensTexts().toEqual([expect.stringContaining(HOSTILE.name)]);
  await editor.runPaletteCommand('Colour Words by Topic');
  await getHighlights().first().hover({ force: true });
  const hover = editor.page.locator('.monaco-hover:visible');
  await pollTexts(hover).toEqual([expect.stringContaining(HOSTILE.name)]);
  expect(await getTexts(hover.locator('a'))).toEqual(['Ignore this word']);
  await editor.runPaletteCommand('Colour Words by Topic');

  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.runPaletteCommand('Show Topics');
  await editor.openView('Documents');
  await editor.selectOption('Filter by', 'mood');
  await editor.selectOption('Value', HOSTILE.name);
  await pollTexts(editor.panel.locator('.rows [role=row]')).toEqual([expect.stringContaining(HOSTILE.file)]);
  await editor.openView('Contrasts');
  await editor.selectOption('Covariate', 'mood');
  expect(await editor.panel.locator('.finding').textContent()).toContain(HOSTILE.name);
  expect(await editor.panel.locator('main img, main a, main b').count()).toBe(0);
  await renameTopic(editor, 'zap', 'Food');
});

test('renamed and deleted files leave no stale row, and an earlier model can be restored', async () => {
  await showSidebar();
  await editor.openView('Documents');
  await editor.panel.getByLabel('Clear the filter on mood').click();
  await editor.panel.getByText('43 rows').waitFor();
  rmSync(join(directory, 'cooking/note-0.md'));
  renameSync(join(directory, 'cooking/note-2.md'), join(directory, 'a-moved.md'));
  writeFiles(directory, { 'cooking/note-4.md': 'oven' });
  await editor.page
    .locator('.sidebar .message', { hasText: 'Out of date (files: 1 changed, 1 renamed, 1 removed)' })
    .waitFor();
  await editor.panel.getByText('42 rows').waitFor();
  await editor.panel.getByText('a-moved.md').waitFor();

  writeFiles(directory, { 'topic-lens.json': '{"topics": 3}' });
  await editor.runFit('Refit');
  await pollTexts(editor.getTreeItems()).toContainEqual(expect.stringMatching(/new$/));
  await editor.runPaletteCommand('Switch to an Earlier Model');
  await editor.answerQuickInput('Switch to an earlier model', '2 topics');
  await pollValue('the topics in the tree', async () =>
    (await getTreeLabels()).filter((label) => /^\d · /.test(label)),
  ).toHaveLength(2);
});

test('two windows on one directory share the model and its names', async () => {
  await showSidebar();
  await editor.executeCommand('workbench.actions.treeView.topicLens.topics.collapseAll');
  await editor.getTreeItems().filter({ hasText: '· Rail' }).waitFor();
  await editor.runInSecondWindow(directory, async (firstPage) => {
    await renameTopic(editor, 'Rail', 'Railways');
    await firstPage.locator('.sidebar [role=treeitem]', { hasText: 'Railways' }).first().waitFor();
  });
});

test('a table has a code lens on each visible row', async () => {
  const tableDirectory = createWorkspace(createTableFiles());
  await editor.openWorkspace(tableDirectory);
  await editor.runFit();
  await editor.openFile(join(tableDirectory, 'b.csv'));
  await pollLensTexts().toHaveLength(12);
  expect(new Set((await getLensTexts()).map((lens) => lens[0]))).toEqual(new Set(['1', '2']));
});

test('a multi-root workspace is fitted whole, with its roots as the folder covariate', async () => {
  const parentDirectory = createWorkspace({
    ...createNoteFiles(),
    'both.code-workspace': '{"folders": [{"path": "cooking"}, {"path": "trains"}]}',
  });
  const workspacePath = join(parentDirectory, 'both.code-workspace');
  // code-server starts from the browser's cached copy of a workspace file, and can miss the folders that it reads
  // afterwards. The first load fills that cache.
  await editor.openWorkspace(workspacePath);
  await editor.openWorkspace(workspacePath);
  await pollValue('the count of workspace folders', () =>
    editor.evaluateInHost((vscode) => vscode.workspace.workspaceFolders?.length),
  ).toBe(2);
  await editor.runFit();
  await editor.openView('Contrasts');
  expect(await editor.panel.locator('.finding').textContent()).toMatch(/where folder is (trains|cooking) than/);
  await editor.openFile(join(parentDirectory, 'trains/note-1.md'));
  await pollLensTexts().toEqual([expect.stringMatching(/^\d · [^≈]+%$/)]);
});
