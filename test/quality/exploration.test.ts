/** The document map and the word views on real corpora, and their layout in two colour themes and window widths. */
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { computeNeighbourPurity, fitCorpus } from '../helpers/labelled';
import { copyToWorkspace, findAccessibilityViolations, findLabelDefects, useEditor } from '../helpers/editor-helpers';
import { getSharedPath } from '../helpers/shared-data';
import { writeFiles } from '../helpers/workspace';

const editor = useEditor();

test('bbc: at least 90% of a point’s neighbours on the map are in its section', async () => {
  const study = await fitCorpus('bbc');
  const purity = computeNeighbourPurity(
    await bindQueries(study).getDocumentMap(),
    (document) => study.sources.getDocumentLink(document).path.split('/')[0],
  );
  console.log(`bbc: neighbour purity on the map ${purity.toFixed(3)}`);
  expect(purity).toBeGreaterThanOrEqual(0.9);
});

test.each([
  ['go-blog', {}, 'tags'],
  ['japanese-blog', {}, undefined],
  ['fukui-survey', { text: '不便さの内容' }, '年代'],
])('%s: no label is clipped or overlaps, light and wide or dark and narrow', async (name, settings, groupCovariate) => {
  await editor.openWorkspace(
    writeFiles(copyToWorkspace(getSharedPath('corpora', name)), { 'topic-lens.json': JSON.stringify(settings) }),
  );
  await editor.runFit();
  for (const [theme, width] of [
    ['Light', 1400],
    ['Dark', 880],
  ]) {
    await editor.setTheme(`${theme} Modern`);
    await editor.resizeWindow(width);
    for (const view of ['Summary', 'Tree', 'List', 'Distinctive', 'Network', 'Correspondence']) {
      await editor.openView(view);
      if (view === 'Summary') await editor.panel.locator('.map').scrollIntoViewIfNeeded();
      if (view === 'Distinctive' && groupCovariate) await editor.selectOption('Groups', groupCovariate);
      await editor.saveScreenshot(`${name}-${view}-${theme}`);
      expect
        .soft(
          [...(await findLabelDefects(editor.panel)), ...(await findAccessibilityViolations(editor.panel))],
          `${view} ${theme}`,
        )
        .toEqual([]);
    }
    const tabOffsets = await editor.panel
      .getByRole('tablist')
      .first()
      .getByRole('tab')
      .evaluateAll((tabs) => tabs.map((tab) => tab.offsetTop));
    expect(new Set(tabOffsets).size).toBe(1);
  }
});
