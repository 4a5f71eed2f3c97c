/** Commands that act on one document, and the command that switches between a table's questions. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { NO_TOPIC, type TopicId } from '../../common/topics';
import type { MoveRequest } from '../../protocol/panel';
import { escapeMarkup } from '../format';
import type { ModelClient } from '../model-client';
import type { DocumentSynchronizer } from '../providers/document-synchronizer';
import { pickItem } from '../quick-input';
import type { WorkspaceSession } from '../workspace-session';
import { createTopicPickItem } from './topics';

/** Prompts for a topic and assigns `request.document` to it. Returns false if the user cancels. */
export async function promptMoveDocument(model: ModelClient, request: MoveRequest): Promise<boolean> {
  const items: (vscode.QuickPickItem & { id?: TopicId })[] = [
    ...(model.overview?.topics ?? []).filter(({ hidden }) => !hidden).map(createTopicPickItem),
    { id: NO_TOPIC, label: t('No topic') },
    ...(request.isRandomlySampled === undefined ? [{ label: t('Leave it to the model') }] : []),
  ];
  const picked = await pickItem(items, { title: t('Move it to which topic?'), matchOnDetail: true });
  if (picked) await model.updateAnnotations({ kind: 'move', ...request, topic: picked.id });
  return picked !== undefined;
}

/** Returns the index of the table row at the cursor, or the indices of all documents in the active file. */
export async function getDocumentsAtCursor(synchronizer: DocumentSynchronizer): Promise<number[]> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return [];
  const line = editor.selection.active.line + 1;
  const documents = await synchronizer.queryDocument(editor.document, ({ model, key }) =>
    model.request('getDocumentsAtLine', key, line),
  );
  return documents ?? [];
}

/** Shows the menu behind the ellipsis CodeLens of a file. */
export async function showFileActions(): Promise<void> {
  const actions = [
    { command: 'moveAnswer', label: t('Move to Another Topic…') },
    { command: 'leaveOut', label: t('Leave Out of the Study') },
  ];
  const picked = await pickItem(actions, { title: t('This file') });
  if (picked) await vscode.commands.executeCommand(`topicLens.${picked.command}`);
}

/**
 * Switches to the stored model of another free-text column of the current table, or calls `fitColumns` if that column
 * has no model. Prompts for the column if `requestedQuestion` is undefined.
 */
export async function switchQuestion(
  session: WorkspaceSession,
  fitColumns: (textColumns: string[]) => Promise<void>,
  model: ModelClient,
  requestedQuestion?: string,
): Promise<void> {
  const { questions = [], text: currentColumns = [] } = model.overview ?? {};
  const storedModels = (await session.store.listStoredModels()).filter(
    ({ target }) => target === session.metadata?.target,
  );
  const findStoredModel = (question: string): (typeof storedModels)[number] | undefined =>
    storedModels.find(({ corpusSignature }) => corpusSignature?.textColumns.join('\n') === question);
  const describeStatus = (question: string): string | undefined => {
    if (currentColumns.includes(question)) return t('current');
    return findStoredModel(question) ? undefined : t('not fitted yet');
  };
  const items = questions.map((question) => ({
    question,
    label: escapeMarkup(question),
    description: describeStatus(question),
  }));
  if (items.length === 0)
    throw new Error(t('Cannot switch question: the current model has no free-text columns. Fit a table first.'));
  const question = requestedQuestion ?? (await pickItem(items, { title: t('Which question?') }))?.question;
  if (question === undefined) return;
  const storedModel = findStoredModel(question);
  if (!storedModel) return fitColumns([question]);
  await session.store.setCurrentModel(storedModel.id);
  await session.syncWithStore();
}
