/** Fixtures, locators and checks that the editor tests share. */
import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, afterEach, beforeAll, expect, inject } from 'vitest';
import { Editor } from './editor';
import { waitForPromise } from './timeouts';
import { createWorkspace } from './workspace';

/** Disables workbench features that use CPU time and that no test observes. */
const TEST_SETTINGS = {
  'breadcrumbs.enabled': false,
  'editor.bracketPairColorization.enabled': false,
  'editor.colorDecorators': false,
  'editor.folding': false,
  'editor.inlineSuggest.enabled': false,
  'editor.lightbulb.enabled': 'off',
  'editor.links': false,
  'editor.occurrencesHighlight': 'off',
  'editor.stickyScroll.enabled': false,
  'workbench.editor.languageDetection': false,
  'workbench.layoutControl.enabled': false,
  'workbench.localHistory.enabled': false,
  // Two editors run at once on as few as two cores.
  'topicLens.threads': 1,
};

/**
 * Chromium composites in software here, so each frame of an animation, and each shadow and rounded corner in it, costs
 * CPU time. The panel, whose styles are under test, loses only its spinner.
 */
const DISABLE_VISUAL_EFFECTS = `{
  const sheet = new CSSStyleSheet();
  const properties = ['animation', 'transition', 'box-shadow', 'backdrop-filter'];
  sheet.replaceSync(
    location.search.match(/folder=|workspace=/) && window === top
      ? '*, ::before, ::after { border-radius: 0 !important;' + properties.map((name) => name + ': none !important').join(';') + '}'
      : 'vscode-progress-ring { display: none !important }',
  );
  document.adoptedStyleSheets.push(sheet);
}`;

/**
 * Connects the test file to its worker's editor, with `options` as in `Editor.connect`. A failed test leaves a
 * screenshot in `test-output`.
 */
export function useEditor({ settings = {}, ...options } = {}) {
  const editor = new Editor();
  beforeAll(async () => {
    const endpoint = inject('editorEndpoints')[Number(process.env.VITEST_POOL_ID) - 1];
    await editor.connect(endpoint, { ...options, settings: { ...TEST_SETTINGS, ...settings } });
    await editor.context.addInitScript(DISABLE_VISUAL_EFFECTS);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail')
      await editor.page.screenshot({ path: `test-output/failed-${task.name.replace(/\W+/g, '-').slice(0, 60)}.png` });
    expect(editor.pageErrors.splice(0)).toEqual([]);
  });
  afterAll(() => editor.close());
  return editor;
}

/** Copies `sourceDirectory` to a writable temporary directory, and returns that. */
export function copyToWorkspace(sourceDirectory) {
  const directory = createWorkspace();
  cpSync(sourceDirectory, directory, { recursive: true });
  for (const name of readdirSync(directory, { recursive: true })) chmodSync(join(directory, name), 0o755);
  return directory;
}

/** Returns the trimmed text of each match of `locator`, with no-break and zero-width spaces normalized. */
export async function getTexts(locator) {
  return (await locator.allTextContents()).map((text) =>
    text.replaceAll('\u00a0', ' ').replaceAll('\u200b', '').trim(),
  );
}

/** `expect.poll`, with a failure message that names the value. */
export const pollValue = (description, getValue) => expect.poll(getValue, { message: `Waiting for ${description}` });

export const pollTexts = (locator) => pollValue(`the texts of ${locator}`, () => getTexts(locator));

export const pollCount = (locator) => pollValue(`the match count of ${locator}`, () => locator.count());

/** Returns the serious and critical violations that axe-core finds in `frame`, which is the panel or a page. */
export async function findAccessibilityViolations(frame) {
  const root = frame.locator('html');
  if (!(await root.evaluate(() => 'axe' in window)))
    await root.evaluate((_, source) => void (0, eval)(source), axe.source);
  const violations = await waitForPromise(
    root.evaluate(
      async () =>
        (await window.axe.run(document, { iframes: false, preload: false, resultTypes: ['violations'] })).violations,
    ),
    'the results of axe-core',
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].any[0]?.message ?? ''}`);
}

/** Returns the chart labels in `frame` that are clipped by their chart's bounds or overlap another label. */
export function findLabelDefects(frame) {
  return frame.locator('html').evaluate(() =>
    [...document.querySelectorAll('.canvas svg')].flatMap((svg) => {
      const bounds = svg.getBoundingClientRect();
      const labels = [...svg.querySelectorAll('text')]
        .filter((element) => element.textContent.trim())
        .map((element) => [element.textContent, element.getBoundingClientRect()]);
      const isOverlapping = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
      const multiCharacterLabels = labels.filter(([text]) => text.length > 1);
      return [
        ...labels
          .filter(
            ([, box]) =>
              box.left < bounds.left - 1 ||
              box.right > bounds.right + 1 ||
              box.top < bounds.top - 3 ||
              box.bottom > bounds.bottom + 3,
          )
          .map(([text]) => `clipped: ${text}`),
        ...multiCharacterLabels.flatMap(([text, box], index) =>
          multiCharacterLabels
            .slice(0, index)
            .filter(([, otherBox]) => isOverlapping(box, otherBox))
            .map(([otherText]) => `overlap: ${otherText} / ${text}`),
        ),
      ];
    }),
  );
}

/** Creates locators for the panel of `editor`. */
export function createPanelLocators(editor) {
  return {
    getChartMark: (name) => editor.panel.getByRole('button', { name }).and(editor.panel.locator('.target')).first(),
    getLink: (text) => editor.panel.locator('.link').filter({ hasText: text }).first(),
    getButton: (text) => editor.panel.locator('vscode-button').filter({ hasText: text }).first(),
    getGridRows: () => editor.panel.locator('.rows [role=row]'),
    getHeading: () => editor.panel.locator('h1'),
  };
}

/** Runs `action`, which must open a text editor. Returns that editor's cursor, and closes it. */
export async function captureOpenedCursor(editor, action) {
  await action();
  const cursor = await editor.waitUntil('a text editor to open', () => editor.getCursor());
  await editor.executeCommand('workbench.action.closeActiveEditor');
  await editor.waitUntil('the text editor to close', async () => !(await editor.getCursor()));
  return cursor;
}

/** Renames, through the palette, the topic whose quick pick item matches `query`. */
export async function renameTopic(editor, query, newName) {
  await editor.runPaletteCommand('Rename Topic');
  await editor.answerQuickInput('Rename which topic', query);
  await editor.answerQuickInput(/Rename topic \d/, newName);
}
