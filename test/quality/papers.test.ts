/** End-to-end workflows for a paper's results and a client's report. The validation answers are arbitrary key presses. */
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createLazyGetter } from '../../src/common/collections';
import {
  copyToWorkspace,
  createPanelLocators,
  findAccessibilityViolations,
  getTexts,
  pollValue,
  useEditor,
} from '../helpers/editor-helpers';
import { getSharedPath } from '../helpers/shared-data';
import { runProcess } from '../helpers/timeouts';
import { runCli, readCsv, readJson, createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const { getLink, getButton } = createPanelLocators(editor);
const settings = {
  topics: 3,
  prevalence: 'treatment * pid_rep',
  variables: { pid_rep: { label: 'Republican identification' } },
};
const directory = createWorkspace({
  'gadarian.csv': readFileSync(getSharedPath('corpora/gadarian.csv')),
  'topic-lens.json': JSON.stringify(settings),
});
const outputDirectory = createWorkspace();
const copyToTestOutput = (name) => cpSync(join(outputDirectory, name), join('test-output', name), { recursive: true });

async function addToReport(title) {
  await editor.panel
    .getByRole('button', { name: new RegExp(`^Add to Report: .*${title}`) })
    .first()
    .click();
  await editor.panel
    .getByRole('button', { name: new RegExp(`${title}.*is in the report`) })
    .first()
    .waitFor();
}

async function saveFile(name, ...answers) {
  for (const [prompt, answer] of answers) await editor.answerQuickInput(prompt, answer);
  await editor.answerFileDialog(join(outputDirectory, name));
  await pollValue(`${name} to be written`, () => existsSync(join(outputDirectory, name))).toBe(true);
  // Only a single chart or table is saved with no notification.
  if (!/\.(?:png|tex)$/.test(name)) await editor.getNotification(/(?:Saved|Wrote|Exported) the/).waitFor();
  await editor.executeCommand('notifications.clearAll');
  copyToTestOutput(name);
}

async function exportHtmlAndDocx(name) {
  await editor.openView('Report');
  await editor.saveScreenshot(`${name}-report`);
  for (const [format, extension] of [
    ['Web', 'html'],
    ['Word', 'docx'],
  ]) {
    await getButton('Export Report').click();
    await saveFile(`${name}.${extension}`, ['Export a report'], ['Save it as what', format]);
  }
  return readFileSync(join(outputDirectory, `${name}.html`), 'utf8');
}

async function pressKeys(...keys) {
  for (const key of keys) {
    await editor.page.keyboard.press(key);
    await editor.waitForPanelIdle();
  }
}

test('an interaction figure and a table, with labels that need no refit', async () => {
  await editor.openWorkspace(directory);
  await editor.runFit();
  await editor.openView('Variables');
  await editor.selectOption('Variable', 'treatment');
  for (const [level, label] of ['Control', 'Made anxious'].entries()) {
    await editor.panel.getByRole('checkbox', { name: String(level) }).check();
    await editor.panel.getByRole('textbox', { name: 'New name' }).fill(label);
    await getButton('Label').click();
    await editor.panel.getByText(label).waitFor();
  }
  await editor.openView('Contrasts');
  await editor.selectOption('Covariate', 'pid_rep');
  await editor.selectOption('A line for each', 'treatment');
  await editor.panel.getByText('treatment = Made anxious').waitFor();
  await addToReport('by Republican identification');
  await editor.panel.getByRole('button', { name: /^Save “.*by Republican/ }).click();
  await editor.answerQuickInput('Save it as what', 'PNG, in grey');
  await pollValue('the suggested file name', () => editor.quickInputField.inputValue()).toMatch(
    /\/\d · .*by Republican identification\.chart\.png$/,
  );
  await saveFile('interaction.png');
  await getLink('Show the Regression Table').click();
  await addToReport('Regression table');
  await editor.saveScreenshot('paper-contrast');
  await editor.panel.getByRole('button', { name: 'Save “Regression table”' }).click();
  await saveFile('table.tex', ['Save it as what', 'LaTeX']);
  expect(await editor.panel.getByText('Out of date').count()).toBe(0);
});

test('a topic count comparison and a stability check persist across a reload', async () => {
  await editor.runPaletteCommand('Compare Topic Counts');
  await editor.answerQuickInput('should be compared', '2, 3, 5');
  await editor.panel.getByText('Suggested:').waitFor();
  await editor.openView('Diagnostics');
  await getButton('Check Stability').click();
  await editor.panel.getByText('Came back', { exact: true }).waitFor();
  await editor.reloadWindow();
  await editor.executeCommand('topicLens.showPanel');
  await editor.openView('Topic Counts');
  await editor.panel.getByText('Suggested:').waitFor();
});

test('tasks are answered by keyboard, and in a task file that is exported and imported', async () => {
  await editor.runPaletteCommand('Validate Topics');
  await getButton('Draw the Tasks').click();
  const startTasks = async (name, kind) => {
    await editor.panel.getByRole('textbox', { name: 'Your name' }).fill(name);
    await pressKeys('Enter');
    await getButton(kind).click();
    await editor.panel.locator('.task').waitFor();
  };
  await startTasks('keys A', 'Word intrusion');
  await editor.saveScreenshot('paper-intrusion');
  await pressKeys('1', '2', 'u', '3', '4');
  await getButton('Word intrusion (3/3)').waitFor();
  await getButton('Blind coding').click();
  await editor.saveScreenshot('paper-coding');
  expect(await findAccessibilityViolations(editor.panel)).toEqual([]);
  await pressKeys(...'123120', 'Escape');
  await getLink('Save a File').click();
  await saveFile('tasks.topic-tasks');
  await editor.evaluateInHost(
    (vscode, _, path) => void vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)),
    join(outputDirectory, 'tasks.topic-tasks'),
  );
  await editor.panel.getByText('send it back').waitFor();
  await startTasks('keys B', 'Blind coding');
  await pressKeys(...'123123');
  await pollValue('the answers in the task file', () =>
    readJson(outputDirectory, 'tasks.topic-tasks').coders[0]?.answers.filter((answer) => answer !== null),
  ).toEqual([0, 1, 2, 0, 1, 2]);
  await editor.executeCommand('workbench.action.closeActiveEditor');
  await getLink('Add Coders').click();
  await editor.answerFileDialog(join(outputDirectory, 'tasks.topic-tasks'));
  await editor.panel.getByText('keys A (9), keys B (6)').waitFor();
  await addToReport('Validation by people');
  await editor.saveScreenshot('paper-validation');
});

test('the editor’s and the CLI’s reports contain the panel’s numbers, with the configured order and note', async () => {
  await editor.openView('Contrasts');
  await editor.panel.locator('.figures').waitFor();
  const panelTexts = await getTexts(editor.panel.locator('.finding, .figures td'));
  await editor.openView('Report');
  await editor.panel.getByRole('textbox', { name: 'Note on “Regression table”' }).fill('A note of the author’s.');
  await pressKeys('Tab');
  await pollValue(
    'the note in topic-lens.json',
    () => readJson(directory, 'topic-lens.json').report[1].note,
  ).toBeTruthy();
  await editor.waitForPanelIdle();
  await editor.panel.getByRole('button', { name: 'Move “Regression table” up' }).click();
  await pollValue(
    'the first section of the report',
    async () => (await getTexts(editor.panel.locator('.sections .strong')))[0],
  ).toBe('Regression table');
  const report = await exportHtmlAndDocx('paper');
  expect(report).toMatch(
    /Regression table[^]*A note of the author[^]*Made anxious[^]*Validation by people[^]*Models of 2, 3, 5 topics[^]*Chang, J\./,
  );
  runCli('fit', directory, '--out', join(outputDirectory, 'cli.topics'));
  runCli('report', join(outputDirectory, 'cli.topics'), '--to', join(outputDirectory, 'cli.html'));
  for (const html of [report, readFileSync(join(outputDirectory, 'cli.html'), 'utf8')])
    expect(panelTexts.filter((cell) => !html.includes(cell))).toEqual([]);
  await getButton('Export Tables').click();
  await saveFile('replication');
});

test('the LaTeX compiles', (context) => {
  if (runProcess('pdflatex', ['-v']).status !== 0) context.skip('pdflatex is not installed');
  expect(runProcess('pdflatex', ['-halt-on-error', 'table.tex'], { cwd: outputDirectory }).status).toBe(0);
});

const hasRPackage = (name) =>
  runProcess('Rscript', ['-e', `stopifnot(nzchar(system.file(package = "${name}")))`]).status === 0;
const runRScript = createLazyGetter(() => runProcess('Rscript', [join(outputDirectory, 'replication/replicate.R')]));

test('the R script exits with status 0', (context) => {
  if (!hasRPackage('stm')) context.skip('Rscript or the R package stm is not installed');
  expect(runRScript()).toMatchObject({ status: 0 });
});

// The script checks the effects before it loads stm.
test('R reproduces the effects and standard errors', (context) => {
  if (!hasRPackage('clubSandwich')) context.skip('Rscript or the R package clubSandwich is not installed');
  const { stdout } = runRScript();
  const areWithinTolerance = [...stdout.matchAll(/effects\.csv: (\S+)/g)].map(
    ([, difference]) => Number(difference) < 1e-6,
  );
  const exportedEffect = readCsv(outputDirectory, 'replication/effects.csv').find(({ term }) => term === 'treatment');
  expect(areWithinTolerance).toEqual([true, true, true]);
  expect(Number(/treatment\.1 +\S+ +(\S+)/.exec(stdout)[1])).toBeCloseTo(
    exportedEffect.standardError / exportedEffect.calibration,
    3,
  );
});

test('a client’s report covers age, sex and date by default, and can be customized', async () => {
  await editor.openWorkspace(
    writeFiles(copyToWorkspace(getSharedPath('corpora/fukui-survey')), {
      'topic-lens.json': '{"text": "不便さの内容"}',
    }),
  );
  await editor.runFit();
  const defaultReport = await exportHtmlAndDocx('client-default');
  for (const name of [/Counts by (年代|回答時の年齢)/, /Counts by 性別/, /Counts by 回答日時/, /these were picked as/])
    expect(defaultReport).toMatch(name);
  await editor.openView('Counts');
  await addToReport('Answers about each topic');
  await editor.selectOption('Count by', '年代');
  await addToReport('Counts by 年代');
  await editor.openView('Outcomes');
  await editor.selectOption('Outcome', 'NPS');
  await addToReport('How often');
  await editor.openView('Topic');
  await addToReport('Representative passages');
  await editor.openView('Correspondence');
  await addToReport('Correspondence');
  expect((await exportHtmlAndDocx('client')).match(/<figure>/g).length).toBeGreaterThanOrEqual(4);
});
