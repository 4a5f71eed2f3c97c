/** `npm run screenshots`: the images of the README and the walkthrough, from the real editor. */
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Editor } from '../helpers/editor';
import { getScratchPath } from './measure';

const directory = getScratchPath('state-of-the-union');
rmSync(directory, { recursive: true, force: true });
cpSync('dist/samples/state-of-the-union', directory, { recursive: true });

const editor = new Editor();
const captureScreenshot = async (path) => {
  await editor.page.mouse.move(0, 0);
  await editor.waitForHostIdle();
  // Highlights, code lenses and the map's marker are debounced, so wait for two equal consecutive captures.
  let previousImage;
  await editor.waitUntil(`a stable image for ${path}`, async () => {
    const image = await editor.page.screenshot({ path, animations: 'disabled' });
    const isStable = previousImage?.equals(image);
    previousImage = image;
    return isStable;
  });
};
try {
  await editor.launch({ settings: { 'editor.wordWrap': 'on' } });
  await editor.openWorkspace(directory);
  await editor.page.setViewportSize({ width: 1100, height: 700 });
  await editor.runFit();
  await captureScreenshot('media/walkthrough/fit.png');
  await editor.runPaletteCommand('Go to Topic');
  await editor.answerQuickInput('Go to topic', 'school');
  await captureScreenshot('media/walkthrough/read.png');
  await editor.openView('Contrasts');
  await editor.selectOption('Compare', 'George W Bush');
  await editor.selectOption('Topic', 'iraq');
  await captureScreenshot('media/walkthrough/contrast.png');
  await editor.panel.getByText('Add to Report').first().click();
  await editor.openView('Counts');
  await editor.selectOption('Count by', 'party');
  await editor.panel.getByText('Add to Report').first().click();
  await editor.executeCommand('notifications.clearAll');
  await captureScreenshot('media/walkthrough/count.png');
  await editor.openView('Report');
  await captureScreenshot('media/walkthrough/report.png');
  await editor.openView('Contrasts');

  await editor.resizeWindow(1500, 860);
  await editor.openFile(join(directory, '2010-obama.md'), 2);
  await editor.runPaletteCommand('Colour Words by Topic');
  await editor.evaluateInHost(({ window: { activeTextEditor: textEditor }, Range }) => {
    const { line } = textEditor.document.positionAt(textEditor.document.getText().indexOf('clean energy jobs'));
    textEditor.revealRange(new Range(line - 2, 0, line - 2, 0), 3);
  });
  await editor.page.locator('.view-overlays [class*="TextEditorDecorationType"]').first().waitFor();
  await captureScreenshot('media/screenshot.png');
  await editor.page.setViewportSize({ width: 1100, height: 700 });
  await editor.executeCommand('workbench.action.closeEditorsInOtherGroups');
  await captureScreenshot('media/walkthrough/write.png');
} finally {
  await editor.close();
}
