/**
 * Suggests topic names with one of the editor's language models. The prompt is sent only after the user has approved
 * it.
 */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { formatTopicLabel } from '../../common/captions';
import { escapeMarkup } from '../format';
import { CancellationError } from '../job-runner';
import type { ModelClient } from '../model-client';
import { createVirtualDocument } from '../providers/virtual-document-provider';
import { pickItem, pickItems } from '../quick-input';

function sendPrompt(chatModel: vscode.LanguageModelChat, prompt: string): Thenable<string> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: escapeMarkup(t('Asking {0}', chatModel.name)),
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (_, token) => {
    let reply = '';
    try {
      const { text } = await chatModel.sendRequest(
        [vscode.LanguageModelChatMessage.User(prompt)],
        { justification: t('To suggest names for topics.') },
        token,
      );
      for await (const chunk of text) reply += chunk;
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
    }
    if (token.isCancellationRequested) throw new CancellationError();
    return reply;
  });
}

async function pickChatModel(chatModels: vscode.LanguageModelChat[]): Promise<vscode.LanguageModelChat | undefined> {
  if (chatModels.length === 1) return chatModels[0];
  const items = chatModels.map((chatModel) => ({
    chatModel,
    label: escapeMarkup(chatModel.name),
    description: escapeMarkup(chatModel.vendor),
  }));
  return (await pickItem(items, { title: t('Which language model?') }))?.chatModel;
}

export async function suggestTopicNames(model: ModelClient): Promise<void> {
  const chatModels = await vscode.lm.selectChatModels();
  if (chatModels.length === 0)
    return void vscode.window.showInformationMessage(
      t(
        'This editor has no language model. Install an extension that offers one, and sign in to it. Nothing was sent.',
      ),
    );
  const chatModel = await pickChatModel(chatModels);
  if (!chatModel) return;
  const scopes = [
    { includePassages: false, label: t('Topics’ words only') },
    { includePassages: true, label: t('Words, and three passages of each topic') },
  ];
  const scope = await pickItem(scopes, { title: t('What may be sent? You will see it first.') });
  if (!scope) return;

  const prompt = await model.request('createNamingPrompt', scope.includePassages);
  await vscode.window.showTextDocument(createVirtualDocument({ name: t('What would be sent'), text: prompt }));
  const isConfirmed = await vscode.window.showWarningMessage(
    escapeMarkup(t('Send this text to {0} ({1})? It may leave this machine.', chatModel.name, chatModel.vendor)),
    t('Send'),
  );
  if (!isConfirmed) return;

  const suggestions = await model.request('parseNamingReply', await sendPrompt(chatModel, prompt));
  const items = suggestions.flatMap(({ topic: topicNumber, name }) => {
    const topic = model.findTopic(topicNumber - 1);
    if (!topic) return [];
    return {
      topic: topic.id,
      name,
      label: escapeMarkup(name),
      description: escapeMarkup(formatTopicLabel(topic)),
      detail: escapeMarkup(topic.words.join(', ')),
      picked: !topic.hasCustomName,
    };
  });
  if (items.length === 0)
    throw new Error(
      t('The reply of {0} contains no topic names. Try again, or choose another language model.', chatModel.name),
    );
  const accepted = await pickItems(items, {
    title: t('Which names do you accept? They are marked as model-written.'),
  });
  for (const { topic, name } of accepted ?? [])
    await model.updateAnnotations({ kind: 'rename', topic, name, writtenBy: chatModel.name });
}
