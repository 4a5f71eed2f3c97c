/** A first run, with the interface in Japanese. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findAccessibilityViolations, findLabelDefects, pollTexts, useEditor } from '../helpers/editor-helpers';
import { createWorkspace } from '../helpers/workspace';

const editor = useEditor({ locale: 'ja' });
let directory;

test('the walkthrough opens the Japanese sample', async () => {
  await editor.openWorkspace(createWorkspace());
  await editor.executeCommand('workbench.action.openWalkthrough', 'topic-lens.topic-lens#start');
  await editor.page.getByText('書きながらトピックを見る').waitFor();
  await editor.page.locator('.getting-started-step.expanded').getByRole('button', { name: 'サンプルを開く' }).click();
  const [samplePage] = await Promise.all([
    editor.context.waitForEvent('page'),
    editor.answerQuickInput('サンプルを開く'),
  ]);
  directory = new URL(samplePage.url()).searchParams.get('folder');
  await samplePage.close();
  expect(directory).toMatch(/sports-news-ja$/);
});

test('its topics, views and code lenses are in Japanese', async () => {
  await editor.openWorkspace(directory);
  await editor.runFit('トピックを推定');
  await editor.panel.getByText(/^42 件の文書.*個のトピック/).waitFor();
  await pollTexts(editor.getTreeItems()).toContainEqual(expect.stringMatching(/横綱|力士|場所/));
  for (const view of ['概要', 'トピック', '文書', '比較', '件数', '相関', '診断', '変数', '文書の一覧']) {
    await editor.openView(view);
    expect
      .soft([...(await findLabelDefects(editor.panel)), ...(await findAccessibilityViolations(editor.panel))], view)
      .toEqual([]);
  }
  await editor.openView('比較');
  await editor.saveScreenshot('japanese-panel');
  await editor.openFile(join(directory, '2026-01-12.md'));
  await editor.page.locator('.view-line').last().click();
  await editor.page.keyboard.insertText('投手');
  await pollTexts(editor.codeLenses).toEqual([expect.stringMatching(/≈\d+%.*推定値$/)]);
  await editor.saveScreenshot('japanese-lens');
  await editor.executeCommand('workbench.action.revertAndCloseActiveEditor');
});

test('the manual opens in Japanese, and its links lead to its other pages', async () => {
  await editor.executeCommand('workbench.action.closeAllEditors');
  await editor.runPaletteCommand('マニュアルを開く');
  await editor.answerQuickInput('マニュアルを開く', 'アンケート');
  await editor.panel.getByRole('link', { name: 'Methods' }).click();
  await pollTexts(editor.panel.locator('h1')).toEqual(['Methods']);
});

test('the engine’s error messages are in Japanese too', async () => {
  await editor.executeFileCommand('topicLens.fit', join(directory, '2026-01-12.md'));
  await editor.getNotification('短い文書が 1 件しかありません').waitFor();
});
