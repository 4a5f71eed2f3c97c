/** Topic names from a language model, with a stub provider. */
import { expect, test } from 'vitest';
import { pollTexts, pollValue, useEditor } from '../helpers/editor-helpers';
import { createNoteFiles } from '../helpers/synthetic-texts';
import { createWorkspace } from '../helpers/workspace';

const editor = useEditor();
const getPrompts = () => editor.evaluateInHost((_, probe) => probe.prompts);

test('the absence of a language model is reported', async () => {
  await editor.openWorkspace(createWorkspace({ ...createNoteFiles(), 'topic-lens.json': '{"topics": 2}' }));
  await editor.runFit();
  await editor.runPaletteCommand('Suggest Topic Names');
  await editor.getNotification('has no language model').waitFor();
});

test('the prompt equals its preview and is sent only after consent, and only accepted names are applied and marked', async () => {
  await editor.evaluateInHost((_, probe) => void probe.registerLanguageModel('1: First $(zap)\n2: Second'));
  await pollValue('the count of language models', () =>
    editor.evaluateInHost(async (vscode) => (await vscode.lm.selectChatModels()).length),
  ).toBe(1);
  await editor.runPaletteCommand('Suggest Topic Names');
  await editor.answerQuickInput('What may be sent');
  const consentNotification = editor.getNotification('Send this text to Test Model');
  await consentNotification.waitFor();
  await editor.saveScreenshot('naming-consent');
  const previewText = await editor.evaluateInHost(({ window }) => window.activeTextEditor.document.getText());
  expect([previewText.includes('soup'), await getPrompts()]).toEqual([true, []]);
  await consentNotification.getByRole('button', { name: 'Send', exact: true }).click();
  await editor.waitForQuickInput('Which names do you accept');
  await editor.quickPickRows.filter({ hasText: 'Second' }).click();
  await editor.saveScreenshot('naming');
  await editor.answerQuickInput('Which names do you accept');
  await pollTexts(editor.getTreeItems()).toEqual([
    expect.stringMatching(/^1 · First \$\(zap\).*model-written/),
    expect.not.stringMatching(/Second|model-written/),
  ]);
  expect(await getPrompts()).toEqual([previewText]);
});
