/** End-to-end analysis of two free-text columns of a raw tourism survey, entirely in the editor. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  copyToWorkspace,
  createPanelLocators,
  findAccessibilityViolations,
  findLabelDefects,
  getTexts,
  pollValue,
  useEditor,
} from '../helpers/editor-helpers';
import { getSharedPath } from '../helpers/shared-data';
import { runCliJson, readCsv, readJson, createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const [directory, outputDirectory] = [copyToWorkspace(getSharedPath('corpora/fukui-survey')), createWorkspace()];
const { getLink, getButton, getGridRows } = createPanelLocators(editor);
const getFindingText = () => editor.panel.locator('.finding').textContent();
const getTextField = (name) => editor.panel.getByRole('textbox', { name, exact: true });

async function submitTextField(name, text) {
  await getTextField(name).fill(text);
  await getTextField(name).press('Enter');
  await editor.waitForPanelIdle();
}

async function checkLayoutAndAccessibility(name) {
  await editor.waitForPanelIdle();
  await editor.saveScreenshot(`survey-${name}`);
  expect
    .soft([...(await findLabelDefects(editor.panel)), ...(await findAccessibilityViolations(editor.panel))], name)
    .toEqual([]);
}

test('complaints are counted by topic, and a code is created from a topic', async () => {
  await editor.openWorkspace(directory);
  await editor.runPaletteCommand('Fit Topics');
  await editor.answerQuickInput('Which column', '不便さの内容');
  await editor.waitForFit();
  await editor.openView('Counts');
  expect(await getFindingText()).toMatch(
    /^\d+ answers are about .* of the 1,119 who answered, and .* of all 12,058\.$/,
  );
  await checkLayoutAndAccessibility('counts');
  await editor.openView('Topic');
  await editor.selectOption('Topic', '駐車場');
  await getLink('Make a Code').click();
  await getTextField('Name').fill('parking');
  await getTextField('Any of these words').fill('駐車、パーキング');
  await editor.panel.getByText(/駐車 \(\d+\): 駐車場/).waitFor();
  await checkLayoutAndAccessibility('code');
  await getButton('Save').click();
  await getLink('parking').waitFor();
});

test('variables are derived without editing JSON, and need no refit', async () => {
  await editor.openView('Variables');
  await editor.selectOption('Variable', '都道府県');
  await submitTextField('Make a new variable from it, named', 'region');
  await editor.panel.getByText('Made from 都道府県.').waitFor();
  for (const name of ['東京都', '神奈川県', '千葉県', '埼玉県'])
    await editor.panel.getByRole('checkbox', { name }).check();
  await getTextField('New name').fill('首都圏');
  await checkLayoutAndAccessibility('merging');
  await getButton('Merge 4 Levels').click();
  await editor.panel.getByRole('checkbox', { name: '首都圏' }).waitFor();
  await getButton('Rare Levels').click();
  await editor.panel.getByRole('checkbox', { name: 'Other' }).waitFor();
  await editor.selectOption('Variable', '回答日時');
  await submitTextField('Make a new variable from it, named', 'period');
  await editor.panel.getByText('Made from 回答日時.').waitFor();
  await submitTextField('Cut into bands at', '2025-04-01');
  await submitTextField('Names of the 2 bands', 'before, after');
  await editor.panel.getByRole('checkbox', { name: 'after' }).waitFor();
  await checkLayoutAndAccessibility('period');
  expect(readJson(directory, 'topic-lens.json').variables.period).toEqual({
    from: '回答日時',
    cut: ['2025-04-01'],
    levels: ['before', 'after'],
  });
  // The check for changes is debounced. An edit on disk reaches the panel through it, so two such edits span a whole check.
  const config = readJson(directory, 'topic-lens.json');
  for (const [labels, state] of [
    [{ before: 'sentinel' }, 'visible'],
    [undefined, 'hidden'],
  ]) {
    config.variables.period.labels = labels;
    writeFiles(directory, { 'topic-lens.json': JSON.stringify(config) });
    await editor.panel.getByText('sentinel').first().waitFor({ state });
  }
  await editor.waitForPanelIdle();
  expect(await editor.panel.getByText('Out of date').count()).toBe(0);
});

async function checkCountsAndOutcomes(question) {
  await editor.openView('Counts');
  await editor.selectOption('Count by', 'region');
  await checkLayoutAndAccessibility(`${question}-by-region`);
  await editor.selectOption('Count by', 'period');
  await checkLayoutAndAccessibility(`${question}-by-period`);
  const cell = editor.panel.getByLabel(/^# parking, after: \d+ answers/);
  const documentCount = Number(await cell.textContent());
  await cell.click();
  await editor.panel.getByText(`${documentCount} rows`).waitFor();
  expect(
    (await getTexts(editor.panel.locator('.answer .text'))).filter((text) => !/駐車|パーキング/.test(text)),
  ).toEqual([]);
  await checkLayoutAndAccessibility(`${question}-answers`);
  await getButton('Export These').click();
  await editor.answerFileDialog(join(outputDirectory, `${question}.csv`));
  await editor.getNotification(`Saved ${documentCount} whole texts`).waitFor();
  expect(readCsv(outputDirectory, `${question}.csv`).map(({ period, codes }) => period + codes)).toEqual(
    Array(documentCount).fill('afterparking'),
  );
  await editor.executeCommand('notifications.clearAll');

  await editor.openView('Outcomes');
  await editor.selectOption('Outcome', 'NPS');
  await checkLayoutAndAccessibility(`${question}-outcome`);
  const [, estimate] = /^# parking \(\d+\): ([−+][\d.]+)/.exec(
    (await getTexts(editor.panel.locator('.target title'))).find((text) => text.startsWith('# parking')),
  );
  const modelPath = join(outputDirectory, `${question}.topics`);
  await editor.runPaletteCommand('Save Model As');
  await editor.answerFileDialog(modelPath);
  await pollValue('the saved model', () => existsSync(modelPath)).toBe(true);
  await editor.executeCommand('notifications.clearAll');
  expect([
    runCliJson('counts', modelPath, '--by', 'period').find(({ code, level }) => code && level === 'after').documents,
    runCliJson('outcome', modelPath, '--of', 'NPS').at(-1).estimate.toFixed(2),
  ]).toEqual([documentCount, Number(estimate.replace('−', '-')).toFixed(2)]);
}

test('counts by region and period, exported answers and outcome estimates match the CLI’s', () =>
  checkCountsAndOutcomes('complaints'));

test('an answer is moved by keyboard, and a review keeps its estimate', async () => {
  await editor.openView('Documents');
  await editor.panel.getByRole('grid').focus();
  await editor.page.keyboard.press('m');
  await editor.answerQuickInput('Move it to which topic', 'No topic');
  await getGridRows().first().getByText('your choice').waitFor();
  await editor.openView('Review Answers');
  for (const [index, key] of ['Enter', '0', ...Array(9).fill('Enter'), '1'].entries()) {
    await editor.page.keyboard.press(key);
    await editor.panel.getByText(`You have checked ${index + 2},`).waitFor();
    await editor.waitForPanelIdle();
  }
  await editor.panel.getByText('3 of the last 4 drawn at random').waitFor();
  await checkLayoutAndAccessibility('review');
});

test('each text column has a separate study, and switching back restores the first', async () => {
  await editor.getTreeItems().filter({ hasText: 'other questions' }).click();
  await editor.getTreeItems().filter({ hasText: '施設に求めるもの' }).click();
  await editor.waitForFit();
  await checkCountsAndOutcomes('wishes');
  await editor.runPaletteCommand('Switch Question');
  await editor.answerQuickInput('Which question', '不便さの内容');
  await editor
    .getTreeItems()
    .filter({ hasText: /^不便さの内容.*other questions/ })
    .waitFor();
  await editor.openView('Review Answers');
  await editor.panel.getByText('You have checked 13,').waitFor();
});
