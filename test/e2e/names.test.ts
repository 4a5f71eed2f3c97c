/** Topic names and fit options persist across refits, renamed directories and saved files. */
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { createLdacFiles, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { createPanelLocators, getTexts, pollTexts, pollValue, renameTopic, useEditor } from '../helpers/editor-helpers';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { runCli, runCliJson, createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const { getChartMark, getLink, getButton } = createPanelLocators(editor);
const surveyRows = range(40).map((i) => ({
  Email: `p${i}@mail.example`,
  group: 'ab'[(i >> 1) % 2],
  likes: generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, 12),
  other: i % 4 ? '' : generateSentence('tulip hedge mulch compost orchard trowel'.split(' '), i),
}));
const parentDirectory = createWorkspace({
  'project/data/survey.csv': toCsv(surveyRows),
  'project/topic-lens.json': '{"topics": 2}',
});
let directory = join(parentDirectory, 'project');
const getTreeLabels = () => getTexts(editor.getTreeItems());
const expectFoodTopic = () => pollTexts(editor.getTreeItems()).toContainEqual(expect.stringContaining('Food'));
const waitForSidebarMessage = (text) => editor.page.locator('.sidebar .message', { hasText: text }).waitFor();

async function fitFromContextMenu(path) {
  await editor.executeFileCommand('topicLens.fit', join(directory, path));
  await editor.waitForFit();
}

async function renameAndWait(query, newName) {
  await renameTopic(editor, query, newName);
  await pollTexts(editor.getTreeItems()).toContainEqual(expect.stringContaining(newName));
}

async function typeSettings(text) {
  await editor.openFile(join(directory, 'topic-lens.json'));
  await editor.evaluateInHost(
    ({ window: { activeTextEditor: textEditor }, Range }, _, newText) =>
      textEditor.edit((edit) => edit.replace(new Range(0, 0, 99, 0), newText)),
    text,
  );
}

test('a fit reports its text column and excluded columns, and another column can be chosen', async () => {
  await editor.openWorkspace(directory);
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification(/read from “likes”.*Kept out.*“Email”, “other”/).waitFor();
  await editor.waitForFit();
  await renameAndWait('onion', 'Food');
  await editor.panel.getByText(/read from “likes”/).waitFor();
  await editor.saveScreenshot('excluded-columns');
  await getLink('Choose Text Column').click();
  await pollTexts(editor.quickPickRows).toEqual([
    expect.stringMatching(/^likes40 answersThe \w+ and/),
    expect.stringMatching(/^other10 answersThe \w+ and/),
    expect.stringMatching(/^All of them, joined/),
  ]);
  await editor.answerQuickInput('Which column holds the text', 'other');
  await editor.panel.getByText(/read from “other”/).waitFor();
  expect(await editor.panel.getByText('what you named').count()).toBe(0);
  await editor.waitForFit();
});

test('names are restored by a fit from the context menu, in a renamed directory, and after their model is evicted', async () => {
  await fitFromContextMenu('data/survey.csv');
  await expectFoodTopic();
  renameSync(join(directory, 'data'), join(directory, 'answers'));
  for (const i of range(5)) {
    writeFiles(directory, {
      [`other-${i}/a.csv`]: toCsv(range(12).map((row) => ({ text: generateSentence(TRAIN_WORDS, 100 * i + row) }))),
    });
    await fitFromContextMenu(`other-${i}`);
  }
  await pollTexts(editor.getTreeItems()).not.toContainEqual(expect.stringContaining('Food'));
  await fitFromContextMenu('answers');
  await expectFoodTopic();
});

test('names are restored after the workspace directory is renamed', async () => {
  await editor.closeWindow();

  renameSync(directory, (directory = join(parentDirectory, 'renamed')));
  await editor.openWorkspace(directory);
  await fitFromContextMenu('answers');
  await expectFoodTopic();
});

test('a saved file shows the names that it holds, and a name given there is saved into it', async () => {
  const path = join(directory, 'm.topics');
  await editor.runPaletteCommand('Save Model As');
  await editor.answerFileDialog(path);
  await editor.getNotification('Saved the model').waitFor();
  await renameAndWait('Food', 'Cookery');
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.executeFileCommand('vscode.open', path);
  await getChartMark(/Food/).click();
  await getLink('Rename').click();
  await editor.panel.getByRole('textbox').fill('Meals');
  await getButton('Save').click();
  await editor.page.locator('.tab.dirty').waitFor();
  const otherTopic = runCliJson('topics', path).find(({ name }) => name !== 'Food').topic;
  expect(runCli('label', path, '--rename', `${otherTopic}=Travel`).status).toBe(0);
  await editor.executeCommand('workbench.action.files.save');
  await pollValue('the topic names in the saved file', () =>
    runCliJson('topics', path).map(({ name }) => name),
  ).toEqual(expect.arrayContaining(['Meals', 'Travel']));
  await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  expect((await getTreeLabels()).join()).toContain('Cookery');
  await editor.executeCommand('workbench.action.closeAllEditors');
});

test('a refit of a validated model asks first, and then says where that model is', async () => {
  await editor.executeCommand('topicLens.validate');
  await getButton('Draw the Tasks').click();
  await getButton('Draw the Tasks').waitFor({ state: 'detached' });
  await editor.startCommand('topicLens.refit');
  const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'The current model has a validation' });
  await dialog.waitFor();
  await editor.saveScreenshot('validation-refit-prompt');
  await dialog.getByRole('button', { name: 'Refit' }).click();
  await editor.getNotification('The new fit has no validation').waitFor();
  await editor.saveScreenshot('validation-refit-warning');
  await editor.waitForFit();
  await editor.runPaletteCommand('Switch to an Earlier Model');
  await editor.page.locator('.quick-input-list', { hasText: 'has validation' }).waitFor();
  await editor.page.keyboard.press('Escape');
});

test('after a guided fit, the sidebar lists the options that a refit keeps, and unsaved settings override them', async () => {
  await editor.runPaletteCommand('Fit Structural Topic Model');
  await editor.answerQuickInput('how much each topic is discussed');
  await editor.answerQuickInput('how each topic is worded');
  await editor.answerQuickInput('How many topics', '3');
  await editor.waitForFit();
  await waitForSidebarMessage('model: stm, prevalence: group, topics: 3');
  await editor.saveScreenshot('retained-options');

  await typeSettings('{"topics": 4}');
  await editor.runFit('Refit');
  await editor.panel.getByText(/^4 topics \(STM\)/).waitFor();

  await typeSettings('{"topics": }');
  await editor.executeCommand('workbench.action.files.saveAll');
  await typeSettings('{"topics": 2}');
  await editor.runFit('Refit');
  await editor.panel.getByText(/^2 topics \(STM\)/).waitFor();

  await typeSettings('{"topics": 2, "model": "lda"}');
  await editor.runFit('Refit');
  await editor.panel.getByText(/^2 topics \(LDA\)/).waitFor();
});

test('an export that is cancelled while it writes has changed nothing', async () => {
  const largeDirectory = createWorkspace({
    ...createLdacFiles(
      generateSyntheticCorpus({ documentCount: 3000, topicCount: 4, termCount: 40_000, documentLength: 30 }),
    ),
    'topic-lens.json': '{"topics": 200, "iterations": 1}',
  });
  const outputDirectory = createWorkspace();
  await editor.openWorkspace(largeDirectory);
  await editor.runFit();
  await editor.runPaletteCommand('Export Tables');
  await editor.answerFileDialog(join(outputDirectory, 'new'));
  await editor
    .getNotification(/Exporting tables: Saving/)
    .getByRole('button', { name: 'Cancel' })
    .click();
  await editor.getNotification('Nothing was changed').waitFor();
  expect(readdirSync(join(outputDirectory, 'new'))).toEqual([]);
});
