/** Fitting and its failure modes, in Restricted Mode. */
import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { copyToWorkspace, getTexts, pollTexts, pollValue, useEditor } from '../helpers/editor-helpers';
import { COOKING_WORDS, createNoteFiles, TABLE_ROWS, generateSentence, toCsv } from '../helpers/synthetic-texts';
import { runCli, createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor({
  settings: {
    'security.workspace.trust.enabled': true,
    'security.workspace.trust.startupPrompt': 'never',
    'topicLens.threads': 2,
  },
});
const directory = copyToWorkspace('dist/samples/state-of-the-union');
const pollTreeLabels = () => pollTexts(editor.getTreeItems());
const showSidebar = () => editor.executeCommand('topicLens.topics.focus');
const listWorkers = () => editor.evaluateInHost((_, probe) => probe.listWorkers());
const listStoredFiles = (extension) =>
  readdirSync(join(editor.endpoint.userDirectory, 'globalStorage'), { recursive: true, withFileTypes: true })
    .filter(({ name }) => name.endsWith(extension))
    .map((entry) => join(entry.parentPath, entry.name));
const smallDirectory = createWorkspace(createNoteFiles());
let expectedTreeLabels;

async function expectModelIntact() {
  await pollTreeLabels().toEqual(expect.arrayContaining(expectedTreeLabels));
  await editor.executeCommand('notifications.clearAll');
}

test('with no model no worker starts, and the sidebar shows its welcome view', async () => {
  await editor.openWorkspace(directory);
  await editor.openFile(join(directory, '2010-obama.md'));
  await showSidebar();
  await editor.page.locator('.welcome-view').getByRole('button', { name: 'Fit Topics' }).waitFor();
  expect([await editor.evaluateInHost((vscode) => vscode.workspace.isTrusted), await listWorkers()]).toEqual([
    false,
    [],
  ]);
});

test('Fit Topics fills the tree, the panel and a code lens, and writes nothing into the workspace', async () => {
  await editor.runFit();
  await pollTreeLabels().toHaveLength(12);
  await editor.getTreeItems().filter({ hasText: 'school' }).click();
  await pollTreeLabels().toEqual(
    expect.arrayContaining([
      'Words',
      'Top documents',
      expect.stringMatching(/^college/),
      expect.stringMatching(/^… \d{4}/),
    ]),
  );
  await editor.executeCommand('workbench.actions.treeView.topicLens.topics.collapseAll');

  const codeLens = editor.codeLenses.first().locator('a').first();
  const [name] = /^.+(?= \d+%$)/.exec((await codeLens.textContent()).replace(/\u00a0/g, ' '));
  await codeLens.click();
  await pollTexts(editor.panel.locator('h1')).toEqual([name]);
  expect(readdirSync(directory)).toHaveLength(29);
});

test('the editor and the command line save the same bytes', async () => {
  const [savedPath, fittedPath] = ['saved.topics', 'fitted.topics'].map((name) => join(createWorkspace(), name));
  await editor.runPaletteCommand('Save Model As');
  await editor.answerFileDialog(savedPath);
  await editor.getNotification('Saved the model').waitFor();
  runCli('fit', directory, '--out', fittedPath, '--threads', 1);
  expect(readFileSync(savedPath).equals(readFileSync(fittedPath))).toBe(true);
});

test('the model and the user’s names are restored when the window reopens', async () => {
  await editor.runPaletteCommand('Rename Topic');
  await editor.answerQuickInput('Rename which topic', 'school');
  await editor.answerQuickInput(/Rename topic \d/, 'Education');
  await pollTreeLabels().toContainEqual(expect.stringContaining('Education'));
  expectedTreeLabels = await getTexts(editor.getTreeItems());
  await editor.openWorkspace(directory);
  await showSidebar();
  await expectModelIntact();
});

test.each([
  ['Finding files|Reading', {}],
  ['Finding clusters', { starts: 20, topics: 100 }],
  ['Fitting · about \\d+ (s|min) left', { iterations: 100_000 }],
])('a fit cancelled at “%s” is reported, terminates its workers and changes nothing', async (phase, config) => {
  const isReadingPhase = phase.includes('Reading');
  writeFiles(directory, {
    'topic-lens.json': JSON.stringify(config),
    ...(isReadingPhase &&
      Object.fromEntries(range(8).map((i) => [`big/${i}.txt`, '猫と犬が税金の話をした。\n'.repeat(200_000)]))),
  });
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification(new RegExp(phase)).getByRole('button', { name: 'Cancel' }).click();
  await editor.getNotification('Cancelled. Nothing was changed.').waitFor();
  await pollValue('the running workers', listWorkers).toEqual(['query-worker.js']);
  rmSync(join(directory, 'big'), { recursive: true, force: true });
  await expectModelIntact();
});

test('a second fit is rejected while one runs, and a worker that exits is reported', async () => {
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification('Fitting').waitFor();
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification('already working').waitFor();
  await editor.evaluateInHost((_, probe) => probe.workerReferences.at(-1).deref().terminate());
  await editor.getNotification('worker stopped before it completed the request').waitFor();
  await expectModelIntact();
});

test('a window closed during a fit reopens with the last model', async () => {
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification('Fitting').waitFor();
  await editor.openWorkspace(directory);
  await showSidebar();
  await expectModelIntact();
});

test.each([
  ['an empty directory', { 'junk/.gitignore': '' }, 'junk', 'There are no documents here'],
  ['a single file', { 'junk/a.md': generateSentence(COOKING_WORDS, 1) }, 'junk', 'only one short document'],
  ['a binary file', { 'junk/a.txt': readFileSync('media/icon.png') }, 'junk', 'binary file'],
  ['an unknown setting', { 'topic-lens.json': '{\n"topcs": 3}' }, '', 'line 2: There is no setting `topcs`'],
])('%s is rejected with a specific error message', async (_, files, target, message) => {
  writeFiles(directory, { 'topic-lens.json': '{}', ...files });
  await editor.executeFileCommand('topicLens.fit', join(directory, target));
  // VS Code shows no more than three toasts in 800 ms, and these follow each other faster.
  await editor.executeCommand('notifications.showList');
  await editor.getNotification(message).waitFor();
  for (const name of ['junk', 'topic-lens.json']) rmSync(join(directory, name), { recursive: true, force: true });
  await expectModelIntact();
});

test('a truncated model file is reported, and a refit restores its names', async () => {
  truncateSync(listStoredFiles('.topics')[0], 5000);
  await editor.openWorkspace(directory);
  await showSidebar();
  await editor.page.locator('.sidebar .message', { hasText: 'corrupt or truncated' }).waitFor();
  await editor.getTreeItems().filter({ hasText: 'Refit' }).click();
  await pollTreeLabels().toContainEqual(expect.stringContaining('Education'));
});

test('fifty consecutive fits leave one worker and five models, and leak no memory', async () => {
  await editor.openWorkspace(smallDirectory);
  const initialModelCount = listStoredFiles('.topics').length;
  const fitAndMeasureMemory = async (seeds) => {
    for (const seed of seeds) {
      writeFiles(smallDirectory, { 'topic-lens.json': JSON.stringify({ seed, iterations: 20 }) });
      await editor.executeCommand('topicLens.fit');
    }
    await pollValue('the running workers', listWorkers).toEqual(['query-worker.js']);
    return editor.evaluateInHost((_, { require }) => {
      require('node:v8').setFlagsFromString('--expose-gc');
      require('node:vm').runInNewContext('gc')();
      return process.memoryUsage();
    });
  };
  const [baselineMemory, finalMemory] = [
    await fitAndMeasureMemory(range(10)),
    await fitAndMeasureMemory(range(50).map((i) => i + 10)),
  ];
  expect(finalMemory.heapUsed - baselineMemory.heapUsed).toBeLessThan(5e6);
  expect(finalMemory.rss - baselineMemory.rss).toBeLessThan(100e6);
  expect(listStoredFiles('.topics').length - initialModelCount).toBe(5);
});

test('a table among text files is offered for fitting, with a prompt for its text column', async () => {
  writeFiles(smallDirectory, {
    'topic-lens.json': '{}',
    'survey.csv': toCsv(TABLE_ROWS.map(({ text }, i) => ({ likes: text, dislikes: TABLE_ROWS[11 - i].text }))),
  });
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification('a table that can be fitted').getByRole('button', { name: 'See Why' }).click();
  await editor.panel.getByText('Fit this table').click();
  await editor.answerQuickInput('Which column holds the text', 'dislikes');
  await editor.panel.getByText(/in 12 documents/).waitFor();
});
