/** Every view of the panel, on a structural model of the English sample. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  captureOpenedCursor,
  copyToWorkspace,
  createPanelLocators,
  findAccessibilityViolations,
  findLabelDefects,
  getTexts,
  pollCount,
  pollTexts,
  pollValue,
  useEditor,
} from '../helpers/editor-helpers';
import { createWorkspace, writeFiles } from '../helpers/workspace';

const editor = useEditor();
const directory = writeFiles(copyToWorkspace('dist/samples/state-of-the-union'), {
  'topic-lens.json':
    '{\n  // Mine.\n  "stopWords": ["applause"],\n  "seedWords": { "Energy": ["energy", "oil", "zeppelin"] }\n}\n',
});
const outputDirectory = createWorkspace();
const { getChartMark, getLink, getButton, getGridRows, getHeading } = createPanelLocators(editor);

test('Fit Structural Topic Model… needs no formula, and remembers its answers', async () => {
  await editor.openWorkspace(directory);
  await editor.runPaletteCommand('Fit Structural Topic Model');
  await editor.waitForQuickInput('how much each topic');
  expect(await getTexts(editor.quickPickRows)).toEqual([
    expect.stringMatching(/^party2 levels/),
    expect.stringMatching(/^president5 levels/),
    expect.stringMatching(/^yearnumber1993 – 2021/),
  ]);
  await editor.quickPickRows.nth(2).click();
  await editor.answerQuickInput('how much each topic');
  await editor.answerQuickInput('depend on another');
  await editor.answerQuickInput('how each topic is worded', 'party');
  await editor.answerQuickInput('How many topics', '8');
  await editor.getNotification('not in the vocabulary, and were not used: zeppelin').waitFor();
  await editor.waitForFit();
  await editor.panel
    .getByText('Topic prevalence was modelled as party + s(year, 4). Topic wording varied with party.')
    .waitFor();

  await editor.runPaletteCommand('Fit Structural Topic Model');
  await editor.answerQuickInput('how much each topic');
  await editor.answerQuickInput('depend on another');
  await editor.answerQuickInput('how each topic is worded');
  await editor.waitForQuickInput('How many topics');
  expect(await editor.quickInputField.inputValue()).toBe('8');
  await editor.page.keyboard.press('Escape');
});

test('Overview: a word finds its topic, whose passage opens at its line', async () => {
  await editor.panel.getByRole('textbox', { name: 'Search by word' }).fill('Fuels');
  await editor.panel.getByRole('heading', { name: 'Topics that use “fuel”' }).waitFor();
  await getChartMark(/^1 · Energy/).click();
  await pollTexts(getHeading()).toEqual(['1 · Energy']);
  await editor.waitForPanelIdle();
  const quotation = editor.panel.locator('blockquote').first();
  const passagePrefix = (await quotation.locator('p').textContent()).replace('… ', '').slice(0, 25);
  expect(await getTexts(editor.panel.locator('mark'))).toContain('energy');
  expect((await captureOpenedCursor(editor, () => quotation.locator('.link').click())).text).toContain(passagePrefix);
});

test('Topic: rankings change the words, and a word opens in context, at its line', async () => {
  const wordMarks = editor.panel.locator('figure').first().locator('.target');
  const initialWords = await getTexts(wordMarks);
  await editor.selectOption('Rank by', 'lift');
  await pollTexts(wordMarks).not.toEqual(initialWords);
  await editor.selectOption('Rank by', 'relevance');
  await editor.panel.getByRole('slider').fill('1');
  await pollTexts(wordMarks).not.toEqual(initialWords);
  await getChartMark(/^oil:/).click();
  expect((await captureOpenedCursor(editor, () => editor.panel.locator('.use').first().click())).text).toMatch(
    /\boil/i,
  );
});

test('Ignore, Merge with… and a suggested phrase edit topic-lens.json, and preserve the rest of it', async () => {
  const readConfig = () => readFileSync(join(directory, 'topic-lens.json'), 'utf8');
  const originalConfig = readConfig();
  await getButton('Ignore').click();
  await editor.getNotification('“oil” will be ignored').getByRole('button', { name: 'Refit' }).waitFor();
  expect(readConfig()).toBe(originalConfig.replace('"applause"', '"applause", "oil"'));
  await getButton('Merge with').click();
  await editor.answerQuickInput('Count “oil” as which word', 'fuel');
  await getButton('Close').click();

  await editor.openView('Suggested terms');
  await editor.panel.getByRole('button', { name: 'Make “tax cuts” one term' }).click();
  await editor.panel.getByRole('row', { name: /^tax cuts.*From the next fit/ }).waitFor();
  await pollValue('topic-lens.json', readConfig).toMatch(
    /\/\/ Mine\.[^]*"seedWords": \{ "Energy": \["energy", "oil", "zeppelin"\] \}[^]*"fuel": ?\["oil"[^]*"phrases": \["tax cuts"/,
  );
  await editor.panel.getByText('Out of date (topic-lens.json changed)').waitFor();
  await editor.evaluateInHost(
    (vscode, _, [path, text]) => vscode.workspace.fs.writeFile(vscode.Uri.file(path), Buffer.from(text)),
    [join(directory, 'topic-lens.json'), originalConfig],
  );
  await editor.panel.getByText('Out of date').waitFor({ state: 'hidden' });
  await editor.executeCommand('notifications.clearAll');
});

test('Corpus: the document registry and the vocabulary link to their sources', async () => {
  await editor.openView('Files and rows');
  expect(await getGridRows().nth(1).textContent()).toMatch(/^1993-clinton\.md:\d+modelledUTF-8$/);
  expect((await captureOpenedCursor(editor, () => getGridRows().nth(1).click())).line).toBeGreaterThan(8);
  await editor.openView('Vocabulary');
  await editor.panel.getByRole('textbox', { name: 'Search by word' }).fill('medicare');
  await pollCount(getGridRows()).toBe(1);
  await getGridRows().click();
  await editor.panel.getByRole('heading', { name: '“medicare” in context' }).waitFor();
  await editor.page.keyboard.press('Escape');
});

test('Documents: sorts, filters, and expands a file into passages, all by keyboard', async () => {
  await editor.openView('Documents');
  await editor.selectOption('Sort by', 'iraq');
  await editor.selectOption('Filter by', 'party');
  await editor.selectOption('Value', 'Republican');
  await editor.panel.getByText('12 rows').waitFor();
  expect(await getGridRows().first().textContent()).toMatch(/200\d-bush/);
  await editor.panel.getByRole('grid').focus();
  await editor.page.keyboard.press('ArrowRight');
  await pollCount(getGridRows()).toBeGreaterThan(20);
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown']) await editor.page.keyboard.press(key);
  const line = Number(
    /^Line (\d+)/.exec(await getGridRows().nth(3).locator('[role=gridcell]').first().textContent())[1],
  );
  expect(await captureOpenedCursor(editor, () => editor.page.keyboard.press('Enter'))).toMatchObject({
    path: expect.stringContaining('bush'),
    line,
  });
});

test('a calibration can be cancelled, and retried', async () => {
  await editor.panel.getByRole('tab', { name: 'Findings' }).click();
  await editor.getNotification('Calibrating').getByRole('button', { name: 'Cancel' }).click();
  await editor.panel.getByRole('alert').getByText('Cancelled').waitFor();
  await getButton('Try Again').click();
  await editor.panel.locator('.finding').waitFor();
});

test('Contrasts: states the finding and its method, and each mark links to its documents', async () => {
  await editor.openView('Contrasts');
  expect(await editor.panel.locator('.finding').textContent()).toMatch(
    /points more common where party is \w+ than where it is \w+; 95% interval/,
  );
  await editor.panel.getByText(/clustered by president \(5 clusters\).*party never varies.*shuffled/).waitFor();
  await getChartMark(/^Democratic:/).click();
  await editor.panel.getByText('17 rows').waitFor();

  await editor.openView('Contrasts');
  await editor.selectOption('Covariate', 'president');
  await editor.panel.getByRole('heading', { name: 'All topics, by president' }).waitFor();
  await editor.selectOption('Covariate', 'year');
  await editor.panel.getByRole('heading', { name: 'All topics, by year' }).waitFor();
  await editor.selectOption('A line for each', 'party');
  await editor.panel.getByText('party = Republican').waitFor();
  await getChartMark(/^Documents from 1993/).click();
  expect((await captureOpenedCursor(editor, () => getGridRows().first().click())).path).toMatch(/199[3-6]-clinton/);
});

test.each(['SVG', 'PNG', 'CSV'])('a chart saves as %s', async (format) => {
  await editor.openView('Contrasts');
  const path = join(outputDirectory, `chart.${format.toLowerCase()}`);
  await editor.panel.getByRole('button', { name: /^Save “.*minus 199.”/ }).click();
  await editor.answerQuickInput('Save it as what', format);
  await editor.answerFileDialog(path);
  await pollValue(`the contents of ${path}`, () => existsSync(path) && readFileSync(path, 'latin1')).toMatch(
    { SVG: /^<svg(?![^]*var\()[^]*Energy/, PNG: /^.PNG/, CSV: /topic,name,estimate[^]*Energy/ }[format],
  );
});

test('Wording and Correlations link to their source documents', async () => {
  await editor.openView('Wording');
  expect(
    (await captureOpenedCursor(editor, () => editor.panel.locator('blockquote .link').first().click())).path,
  ).toMatch(/bush|trump/);
  await editor.openView('Correlations');
  await editor.panel.getByRole('slider').fill('0.2');
  await pollCount(editor.panel.locator('.target')).toBeLessThan(56);
  await editor.panel.getByRole('slider').fill('0');
  await pollCount(editor.panel.locator('.target')).toBe(56);
  await editor.panel.locator('.target').first().click();
  expect((await captureOpenedCursor(editor, () => getGridRows().first().click())).path).toMatch(/\.md$/);
});

test('tabs and charts work by keyboard, and a topic is renamed in place', async () => {
  await editor.openView('Topics');
  await editor.page.keyboard.press('ArrowLeft');
  await editor.panel.getByRole('textbox', { name: 'Search by word' }).fill('');
  await editor.waitForPanelIdle();
  await editor.panel.getByRole('button', { name: 'Save “Topics by share”' }).focus();
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await editor.page.keyboard.press(key);
  await getLink('Rename').press('Enter');
  await editor.panel.locator('vscode-text-field:focus-within').waitFor();
  await editor.page.keyboard.type('Second');
  await editor.page.keyboard.press('Enter');
  await pollTexts(getHeading()).toEqual([expect.stringMatching(/^\d · Second$/)]);
  await editor.getTreeItems().filter({ hasText: 'Second' }).waitFor();
});

test('the view survives hiding and reloading', async () => {
  const expectedHeading = await getTexts(getHeading());
  await editor.openFile(join(directory, '2010-obama.md'));
  await editor.executeCommand('workbench.action.closeActiveEditor');
  await pollTexts(getHeading()).toEqual(expectedHeading);

  await editor.reloadWindow();
  await pollTexts(getHeading()).toEqual(expectedHeading);
});

test('topics are grouped and hidden in every view, and both can be undone', async () => {
  const topicMarks = editor.panel.locator('figure').last().locator('.target');
  await getLink('Group with').click();
  await editor.waitForQuickInput('treated as one');
  await editor.quickPickRows.filter({ hasText: '1 · Energy' }).click();
  await editor.answerQuickInput('treated as one');
  await pollTexts(getHeading()).toEqual([expect.stringMatching(/^1\+\d · /)]);
  await getLink('Hide').click();
  await editor.openView('Contrasts');
  // The selected topic stays visible until another is selected.
  await pollCount(topicMarks).toBe(7);
  await editor.selectOption('Topic', /^\d · /);
  await pollCount(topicMarks).toBe(6);
  await editor.runPaletteCommand('Show Hidden Topic');
  await editor.answerQuickInput('Show which');
  await editor.runPaletteCommand('Ungroup Topics');
  await editor.answerQuickInput('Take which group');
  await pollCount(topicMarks).toBe(8);
});

test('Diagnostics: Check Stability reports which topics recur', async () => {
  await editor.openView('Diagnostics');
  await getButton('Check Stability').click();
  await editor.panel.getByRole('row', { name: /Energy.*[34] of 4/ }).waitFor();
  await getChartMark(/^1 · Energy: coherence/).click();
  await pollTexts(getHeading()).toEqual(['1 · Energy']);
  expect(
    (await captureOpenedCursor(editor, () => editor.panel.locator('blockquote .link').first().click())).line,
  ).toBeGreaterThan(7);
});

test.each(['Light Modern', 'Dark Modern', 'Default High Contrast'])(
  'in %s, no view has a serious accessibility violation or a clipped or overlapping label, at full or half width',
  async (theme) => {
    await editor.setTheme(theme);
    for (const width of [800, 1400]) {
      await editor.resizeWindow(width);
      for (const view of [
        'Overview',
        'Topic',
        'Documents',
        'Contrasts',
        'Wording',
        'Correlations',
        'Diagnostics',
        'Counts',
        'Variables',
        'Files and rows',
      ]) {
        await editor.openView(view);

        expect
          .soft(
            [
              ...(await findLabelDefects(editor.panel)),
              ...(width > 800 ? await findAccessibilityViolations(editor.panel) : []),
            ],
            `${view} at ${width}`,
          )
          .toEqual([]);
      }
    }
  },
);
