/** A survey: the encoder download, spelling variants, and a contrast's control variables and weights. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { startMockHub } from '../helpers/mock-encoder';
import { getInputPath } from '../helpers/input-fixtures';
import {
  copyToWorkspace,
  createPanelLocators,
  findAccessibilityViolations,
  getTexts,
  pollCount,
  pollTexts,
  pollValue,
  useEditor,
} from '../helpers/editor-helpers';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createWorkspace, writeFiles } from '../helpers/workspace';

const [hub, cacheDirectory] = [await startMockHub(), createWorkspace()];

afterAll(() => void hub.close());

const editor = useEditor({ environment: { HF_ENDPOINT: hub.url, TOPIC_LENS_CACHE: cacheDirectory } });
const surveyRows = range(140).map((i) => ({
  arm: 'ab'[Number(i % 8 < 3) ^ (i % 2)],
  age: 20 + (i % 9),
  weight: 1 + (i % 3),
  text:
    i >= 130
      ? ''
      : `${generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, 4)} ${['カニ', '', '蟹', '', '蟹'][i % 10] ?? ''}`,
}));
const directory = createWorkspace({ 'a.csv': toCsv(surveyRows) });
const pollNotes = () => pollValue('the panel’s notes', () => getTexts(editor.panel.locator('p.note')).then(String));

test('short answers trigger one offer of the encoder, with its size, source, licence and gain, and no request', async () => {
  await editor.openWorkspace(directory);
  await editor.runPaletteCommand('Fit Topics');
  await editor.getNotification(/a fifth more.*223 MB from Hugging Face.*Apache 2\.0/).waitFor();
  await editor.saveScreenshot('encoder-offer');
  await editor.waitForFit();
  await editor.runPaletteCommand('Refit');
  await editor.getNotification('Found').waitFor();
  await editor.waitForPanelIdle();
  expect([await editor.page.getByText('223 MB').count(), hub.requests]).toEqual([0, []]);
  await editor.waitForFit();
});

test('a spelling is merged in one click', async () => {
  await editor.openView('Suggested terms');
  await editor.panel.getByLabel('Count “カニ” as “蟹”').click();
  await editor.getNotification('will count as').waitFor();
  await editor.saveScreenshot('spellings');
  expect(readFileSync(join(directory, 'topic-lens.json'), 'utf8')).toContain('"蟹": ["カニ"]');
  await editor.executeCommand('notifications.clearAll');
});

test('a contrast states its N, takes a control without changing topic, and keeps its weights', async () => {
  await editor.openView('Contrasts');
  await editor.selectOption('Covariate', 'arm');
  await pollNotes().toContain('among 130 of 140 documents. 10 were blank or non-responses.');
  const getFindingTopic = () =>
    editor.panel
      .locator('.finding')
      .textContent()
      .then((text) => /“.*?”/.exec(text)[0]);
  const expectedTopic = await getFindingTopic();
  await editor.selectOption('Hold fixed', 'age');
  await editor.selectOption('Survey weights', 'weight');
  await pollNotes().toMatch(/holds age fixed.*weighted by weight/);
  expect([await getFindingTopic(), await findAccessibilityViolations(editor.panel)]).toEqual([expectedTopic, []]);
  await editor.saveScreenshot('controls');
  await editor.panel.getByLabel('Stop holding “age” fixed').click();
  await pollNotes().not.toContain('holds age fixed');
  await editor.runFit('Refit');
  await editor.openView('Contrasts');
  await pollNotes().toContain('weighted by weight');
});

const { getButton, getLink } = createPanelLocators(editor);
const readSettings = () => JSON.parse(readFileSync(join(directory, 'topic-lens.json'), 'utf8'));
const pollSetting = (key) => pollValue(`the setting ${key}`, () => readSettings()[key]);
const getField = (name) => editor.panel.getByRole('textbox', { name, exact: true });

async function reopenPanel(viewTitle) {
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.executeCommand('topicLens.showPanel');
  await editor.openView(viewTitle);
}

test('typed notes and codes survive moving a section and closing the tab', async () => {
  const report = [{ show: 'topics' }, { show: 'counts' }];
  writeFiles(directory, { 'topic-lens.json': JSON.stringify({ report }) });
  await editor.openView('Report');
  const sections = editor.panel.locator('.sections li');
  await sections.nth(1).locator('textarea').fill('Moved.');
  await sections.nth(1).getByRole('button', { name: /up$/ }).click();
  await pollSetting('report').toEqual([{ ...report[1], note: 'Moved.' }, report[0]]);
  await pollValue('the first note', () => sections.first().locator('textarea').inputValue()).toBe('Moved.');
  await sections.nth(1).locator('textarea').fill('Closed.');
  await editor.saveScreenshot('report-notes');
  await reopenPanel('Codes');
  await pollSetting('report').toMatchObject([{ note: 'Moved.' }, { note: 'Closed.' }]);

  await getButton('New Code').click();
  await getField('Name').fill('Food');
  await getField('Any of these words').fill('soup');
  await reopenPanel('Codes');
  await getButton('Save').click();
  await pollSetting('codes').toEqual({ Food: { any: ['soup'] } });
});

test('an invalid entry is refused beside its field, and an invalid file leaves the panel usable', async () => {
  writeFiles(directory, { 'topic-lens.json': '{"rows": {"arm": ["a"], "age": {"from": 99}}}' });
  await editor.openView('Variables');
  await editor.panel.getByText('Rows are not filtered by `age`').waitFor();
  await editor.saveScreenshot('invalid-filter');
  await getButton('Remove the Filter').click();
  await pollSetting('rows').toEqual({ arm: ['a'] });
  await getLink(/^arm$/).click();
  await editor.panel.getByRole('checkbox', { name: 'a', exact: true }).check();
  await getButton('Declare Missing').click();
  await editor.panel.locator('.pinned .entry-error').waitFor();
  await editor.saveScreenshot('refused-level-edit');
  await editor.selectOption('Variable', 'age');
  await getField('Keep only rows from').fill('3/16');
  await editor.page.keyboard.press('Enter');
  await pollTexts(editor.panel.locator('.entry-error')).toEqual([expect.stringContaining('“3/16” is not a number')]);
  await editor.saveScreenshot('refused-entry');
  expect(await findAccessibilityViolations(editor.panel)).toEqual([]);
  await getField('Keep only rows from').fill('25');
  await getField('Cut into bands at').fill('25');
  await editor.page.keyboard.press('Enter');
  await pollSetting('rows').toEqual({ arm: ['a'], age: ['≥ 25'] });
  writeFiles(directory, { 'topic-lens.json': '{"rows": ' });
  await pollTexts(editor.panel.locator('.banner > span')).toEqual([expect.stringContaining('not valid JSON')]);
});

test('a coder’s file reopens with its answers, ignores a mistyped number, and undoes its last answer', async () => {
  const taskFile = {
    id: 'a',
    codebook: [[1, 3], [2], [12]].map((numbers) => ({ name: `Topic ${numbers[0]}`, words: ['word'], numbers })),
    tasks: range(3).map((i) => ({ kind: 'coding', text: `Text ${i}` })),
    coders: [{ name: 'Aiko', answers: [0, null, null] }],
  };
  const path = join(createWorkspace({ 'a.topic-tasks': JSON.stringify(taskFile) }), 'a.topic-tasks');
  const pollAnswers = () =>
    pollValue('the answers', () => JSON.parse(readFileSync(path, 'utf8') || '{}').coders?.[0].answers);
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.executeFileCommand('vscode.open', path);
  await getButton('Blind coding (1/3)').click();
  await editor.page.keyboard.type('20');
  await editor.panel.getByText('There is no choice 20.').waitFor();
  await editor.saveScreenshot('coding-keys');
  await editor.page.keyboard.type('12');
  await editor.panel.getByText('Text 2').waitFor();
  await editor.page.keyboard.type('3\n');
  await pollAnswers().toEqual([0, 2, 0]);
  await editor.saveScreenshot('coding-complete');
  await editor.page.keyboard.press('u');
  await pollAnswers().toEqual([0, 2, null]);
  await editor.executeCommand('workbench.action.closeAllEditors');
});

test('a workspace’s encoder is downloaded only after consent, supports semantic search, and can be removed', async () => {
  writeFiles(directory, { 'topic-lens.json': '{"meaning": "tiny/encoder", "topics": 2}' });
  await editor.runPaletteCommand('Fit by Meaning');
  await editor.getNotification('This workspace asks for the encoder “tiny/encoder”').waitFor();
  expect(hub.requests).toEqual([]);
  await editor.getNotification('This workspace asks').getByRole('button', { name: 'Download', exact: true }).click();
  await editor.waitForFit();
  await editor.runPaletteCommand('Find Documents About');
  await editor.waitForQuickInput('Find documents about');
  await editor.quickInputField.fill('viaduct');
  await pollValue('the first search result', async () => (await getTexts(editor.quickPickRows)).at(0)).toMatch(
    new RegExp(`^The (${TRAIN_WORDS.join('|')})`),
  );
  await editor.page.keyboard.press('Escape');
  await editor.runPaletteCommand('Remove Downloaded Encoders');
  await editor.getNotification('were removed').waitFor();
  expect(existsSync(join(cacheDirectory, 'encoders'))).toBe(false);
});

test('a row of a workbook opens as a record, selected at its text, with a code lens', async () => {
  await editor.openWorkspace(copyToWorkspace(getInputPath('xlsx-chart-sheet')));
  await editor.runFit();
  await editor.executeCommand('topicLens.openDocument', { document: 3, line: 5 });
  const actual = await editor.evaluateInHost(({ window: { activeTextEditor: textEditor } }) => [
    textEditor.document.uri.scheme,
    textEditor.document.getText(textEditor.selection),
  ]);
  expect(actual).toEqual(['topic-lens', expect.stringMatching(/^[a-z ]{20,}$/)]);
  await pollTexts(editor.codeLenses).toEqual([expect.stringMatching(/^\d · /)]);
  await editor.saveScreenshot('reader');
});

test('a renamed and edited table keeps its lenses, and a correction of a changed row is listed and placed', async () => {
  const tableDirectory = copyToWorkspace(getInputPath('correction-moves'));
  await editor.openWorkspace(tableDirectory);
  await editor.runFit();
  await editor.executeCommand('topicLens.reviewAnswers');
  await editor.panel.getByRole('button', { name: 'No topic' }).click();
  await editor.panel.getByText('You have checked 1').waitFor();
  const reviewedTable = readFileSync(join(tableDirectory, 'tickets.csv'), 'utf8');
  rmSync(join(tableDirectory, 'tickets.csv'));
  writeFiles(tableDirectory, { 'renamed.csv': reviewedTable.replace(/^T001,.*\n/m, '') });
  await editor.openFile(join(tableDirectory, 'renamed.csv'));
  await pollTexts(editor.codeLenses).toContainEqual(expect.stringMatching(/^\d · /));
  await editor.saveScreenshot('renamed-table');
  await editor.runFit('Refit');

  // Every id changes, so no row is certainly the corrected one.
  writeFiles(tableDirectory, { 'renamed.csv': reviewedTable.replace(/^T/gm, 'U') });
  await editor.runFit('Refit');
  const placeButtons = editor.panel.getByRole('button', { name: 'Place Here' });
  await editor.openView('Summary');
  await placeButtons.first().waitFor();
  await editor.saveScreenshot('unplaced-corrections');
  expect(await findAccessibilityViolations(editor.panel)).toEqual([]);
  await placeButtons.first().click();
  await pollCount(editor.panel.getByText('could not be placed')).toBe(0);
});
