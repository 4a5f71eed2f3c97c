/** The export and save commands, Fit with Options and Compare Topic Counts. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  captureOpenedCursor,
  copyToWorkspace,
  createPanelLocators,
  findAccessibilityViolations,
  findLabelDefects,
  pollTexts,
  pollValue,
  useEditor,
} from '../helpers/editor-helpers';
import { readCsv, readJson, createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const directory = writeFiles(copyToWorkspace('dist/samples/state-of-the-union'), {
  'topic-lens.json': '{ "topics": 8 }',
});
const outputDirectory = createWorkspace();
const { getChartMark, getButton } = createPanelLocators(editor);

test('the extension host runs the Node version that VS Code embeds', async () => {
  await editor.openWorkspace(directory);
  expect(parseInt(await editor.evaluateInHost(() => process.versions.node))).toBe(24);
});

test('a topic is renamed from the palette', async () => {
  await editor.runFit();
  await editor.runPaletteCommand('Rename Topic');
  await editor.answerQuickInput('Rename which topic', '2 ·');
  await editor.answerQuickInput('Rename topic', 'Second');
  await pollTexts(editor.getTreeItems()).toContainEqual(expect.stringContaining('2 · Second'));
});

test('tables and a report are exported to the chosen paths', async () => {
  await editor.runPaletteCommand('Export Tables');
  await editor.answerFileDialog(join(outputDirectory, 'tables'));
  await editor.getNotification('Exported the tables').waitFor();
  expect([
    readCsv(outputDirectory, 'tables/topics.csv').map(({ name }) => name),
    readJson(outputDirectory, 'tables/topic-lens.json').topics,
  ]).toEqual([expect.arrayContaining(['Second']), 8]);
  await editor.runPaletteCommand('Export Report');
  await editor.answerQuickInput('Export a report', 'Without');
  await editor.answerQuickInput('Save it as what');
  await editor.answerFileDialog(join(outputDirectory, 'report.html'));
  await editor.getNotification('Wrote the report').waitFor();
  expect(readFileSync(join(outputDirectory, 'report.html'), 'utf8')).not.toMatch(/\d{4}-(clinton|bush|obama)/);
});

test('a native dialog may be cancelled, or return a name with no extension, an upper-case extension, or the stem of an existing file', async () => {
  const dialogDirectory = createWorkspace({ 'mine.docx': 'mine' });
  const exportReportAs = async (...names) => {
    // Each extension has its own copy of the API, so the stub is installed in Topic Lens's.
    await editor.evaluateInHost(
      (vscode, probe, paths) => {
        const { extensionPath } = vscode.extensions.getExtension('topic-lens.topic-lens');
        const { window } = probe.require('node:module').createRequire(`${extensionPath}/dist/extension.cjs`)('vscode');
        const { showSaveDialog } = window;
        probe.pendingDialogPaths = paths;
        window.showSaveDialog = async () => {
          const path = paths.shift();
          if (paths.length === 0) window.showSaveDialog = showSaveDialog;
          return path ? vscode.Uri.file(path) : undefined;
        };
      },
      names.map((name) => name && join(dialogDirectory, name)),
    );
    await editor.runPaletteCommand('Export Report');
    await editor.answerQuickInput('Export a report', 'Without');
    await editor.answerQuickInput('Save it as what', 'Word');
    await pollValue('the stubbed dialog’s remaining paths', () =>
      editor.evaluateInHost((_, probe) => probe.pendingDialogPaths),
    ).toEqual([]);
  };
  await exportReportAs('mine', '');
  await editor.executeCommand('notifications.clearAll');
  await exportReportAs('報告 v1.2');
  await editor.getNotification('Wrote the report').waitFor();
  await exportReportAs('CAPITALS.DOCX');
  const readSignatures = () =>
    readdirSync(dialogDirectory)
      .sort()
      .map((name) => [name, readFileSync(join(dialogDirectory, name), 'latin1').slice(0, 2)]);
  await pollValue('the exported files', readSignatures).toEqual([
    ['CAPITALS.DOCX', 'PK'],
    ['mine.docx', 'mi'],
    ['報告 v1.2.docx', 'PK'],
  ]);
});

test('a saved model opens in the panel with a click, and finds its documents', async () => {
  await editor.runPaletteCommand('Save Model As');
  await editor.answerFileDialog(join(directory, '00.topics'));
  await editor.getNotification('Saved the model').waitFor();
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.executeCommand('workbench.view.explorer');
  await editor.page.getByRole('treeitem', { name: '00.topics' }).dblclick();
  await getChartMark(/Second/).click();
  expect(
    (await captureOpenedCursor(editor, () => editor.panel.locator('blockquote .link').first().click())).path,
  ).toContain(directory);
  await editor.executeCommand('workbench.action.closeAllEditors');
});

test('Fit with Options…, then topic counts are compared and one is adopted with a click', async () => {
  await editor.runPaletteCommand('Fit with Options');
  await editor.answerQuickInput('What kind of model', 'LDA');
  await editor.answerQuickInput('What counts as one document', 'paragraph');
  await editor.answerQuickInput('How many topics', '6');
  await editor.waitForFit();
  await editor.runPaletteCommand('Compare Topic Counts');
  await editor.answerQuickInput('should be compared', '3, 9');
  await editor.panel.getByText(/^Suggested: 9 topics\./).waitFor();
  await editor.waitForPanelIdle();
  expect([
    await editor.panel.locator('figure').count(),
    await findLabelDefects(editor.panel),
    await findAccessibilityViolations(editor.panel),
  ]).toEqual([3, [], []]);
  await getButton('Use 9 Topics').click();
  await editor.panel.getByText(/^9 topics \(LDA\) in [\d,]{5} passages/).waitFor();
});
