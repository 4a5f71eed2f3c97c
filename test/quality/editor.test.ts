import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findLabelDefects, getTexts, pollTexts, pollValue, useEditor } from '../helpers/editor-helpers';
import { getSharedPath } from '../helpers/shared-data';

const editor = useEditor({ settings: { 'topicLens.threads': 2 } });

test('livedoor is fitted from the palette, and fills the tree, the panel and the code lenses', async () => {
  const directory = getSharedPath('corpora/livedoor');
  await editor.openWorkspace(directory);
  await editor.runFit();
  await pollTexts(editor.getTreeItems()).toEqual(
    expect.arrayContaining([expect.stringMatching(/映画/), expect.stringMatching(/アプリ/)]),
  );
  await editor.panel.getByText(/topics \(LDA\) in 7,3\d\d documents/).waitFor();
  await editor.waitForPanelIdle();
  expect(await findLabelDefects(editor.panel)).toEqual([]);
  await editor.openFile(join(directory, 'movie-enter', readdirSync(join(directory, 'movie-enter'))[5]), 2);
  await pollValue('the first code lens', async () => (await getTexts(editor.codeLenses))[0]).toMatch(/映画|作品|監督/);
  await editor.saveScreenshot('livedoor');
});
