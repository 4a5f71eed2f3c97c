/** Commands that act on a model's topics, open or search its documents, and switch between stored models. */
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { RelatedDocument } from '../../analyses/search/schema';
import { formatDocumentLocation, formatTopicLabel, toPassageRequest } from '../../common/captions';
import type { PassageRequest, TopicId, TopicSummary } from '../../common/topics';
import type { ModelMetadata } from '../../workers/client';
import { escapeMarkup, formatOptions, formatRoundedPercent } from '../format';
import type { ModelClient } from '../model-client';
import { createVirtualDocument } from '../providers/virtual-document-provider';
import { createQuickPick, pickItem, pickItems, promptText } from '../quick-input';
import type { WorkspaceSession } from '../workspace-session';

const MAX_SEARCH_RESULTS = 30;

export function createTopicPickItem(topic: TopicSummary): vscode.QuickPickItem & { id: number } {
  return {
    id: topic.id,
    label: escapeMarkup(formatTopicLabel(topic)),
    description: formatRoundedPercent(topic.proportion),
    detail: escapeMarkup(topic.words.join(', ')),
  };
}

export async function pickTopic(
  model: ModelClient,
  title: string,
  predicate = ({ hidden }: TopicSummary): boolean => !hidden,
): Promise<number | undefined> {
  const items = (model.overview?.topics ?? []).filter(predicate).map(createTopicPickItem);
  if (items.length === 0) return void vscode.window.showInformationMessage(t('There is no such topic to choose.'));
  return (await pickItem(items, { title, matchOnDetail: true }))?.id;
}

export async function renameTopic(session: WorkspaceSession, model: ModelClient, topic: TopicId): Promise<void> {
  const { number = '', name: value = '' } = model.findTopic(topic) ?? {};
  const name = await promptText({
    title: t('Rename topic {0}', number),
    prompt: t('Leave it empty to go back to the automatic name.'),
    value,
  });
  if (name === undefined) return;
  // A refit may have finished during the prompt. `topic` may then identify a different topic, so the user picks again.
  const currentModel = session.loadedModel ?? model;
  const currentTopic =
    currentModel === model
      ? topic
      : await pickTopic(currentModel, escapeMarkup(t('The model has been refitted. Which topic is “{0}”?', name)));
  if (currentTopic !== undefined) await currentModel.updateAnnotations({ kind: 'rename', topic: currentTopic, name });
}

/** Prompts for the topics to group. `topic` is preselected. */
export async function promptGroupTopics(model: ModelClient, topic?: TopicId): Promise<void> {
  const items = (model.overview?.topics ?? [])
    .filter(({ hidden }) => !hidden)
    .map((summary) => ({ ...createTopicPickItem(summary), picked: summary.id === topic }));
  const picked = await pickItems(items, {
    title: t('Which topics should be treated as one?'),
    matchOnDetail: true,
  });
  if (picked && picked.length > 1) await model.updateAnnotations({ kind: 'group', topics: picked.map(({ id }) => id) });
}

/** Opens the source file of `request.document` and selects the requested passage. */
export async function openDocument(
  model: ModelClient,
  request: PassageRequest,
  viewColumn?: vscode.ViewColumn,
): Promise<void> {
  const path = await model.request('locateDocument', request.document);
  if (!path)
    throw new Error(
      t('The document’s file is not in this workspace. It may have been moved or deleted. Restore it, or refit.'),
    );
  const fileUri = vscode.Uri.file(path);
  const dirtyDocument = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.toString() === fileUri.toString(),
  );
  const location = await model.request('locatePassage', { ...request, unsavedText: dirtyDocument?.getText() });
  if (!location) throw new Error(t('The row is no longer in {0}. Refit to update the model.', basename(path)));
  const selection = new vscode.Range(...location.from, ...location.to);
  const uri = location.plainText ? createVirtualDocument(location.plainText) : fileUri;
  await vscode.commands.executeCommand('vscode.open', uri, {
    selection,
    viewColumn,
  } satisfies vscode.TextDocumentShowOptions);
  // The editor scrolls to the cursor, so the selection is reversed to put the cursor at the start of the passage.
  const editor = vscode.window.activeTextEditor;
  if (editor?.selection.isEqual(selection)) editor.selection = new vscode.Selection(selection.end, selection.start);
}

export function formatSharedTopics(model: ModelClient, { topics }: RelatedDocument): string {
  return topics
    .flatMap((id) => model.findTopic(id) ?? [])
    .map(formatTopicLabel)
    .join('; ');
}

/** Shows a quick pick that searches the documents as the user types. */
export function showDocumentSearch(model: ModelClient): void {
  const picker = createQuickPick<vscode.QuickPickItem & { match?: RelatedDocument }>(t('Find documents about…'));
  picker.placeholder = t('A few words. A document need not contain them to be found.');
  picker.onDidChangeValue(async (query) => {
    const documents = await model.request('searchDocuments', query, MAX_SEARCH_RESULTS).catch(() => []);
    if (query !== picker.value) return;
    const items = documents.map((match) => ({
      match,
      label: escapeMarkup(match.title || match.path),
      description: escapeMarkup(formatDocumentLocation(match)),
      detail: escapeMarkup(formatSharedTopics(model, match)),
      alwaysShow: true,
    }));
    picker.items =
      items.length > 0 || query.trim() === ''
        ? items
        : [{ label: t('The model knows none of these words.'), alwaysShow: true }];
  });
  picker.onDidAccept(() => {
    const match = picker.selectedItems.at(0)?.match;
    if (match) void vscode.commands.executeCommand('topicLens.openDocument', toPassageRequest(match));
    picker.hide();
  });
  picker.onDidHide(() => picker.dispose());
  picker.show();
}

function createModelPickItem(
  metadata: ModelMetadata,
  isCurrent: boolean,
  hasValidation: boolean,
): vscode.QuickPickItem & { id: string } {
  const {
    id,
    kind,
    topicCount,
    documentCount,
    target,
    readAt,
    corpusSignature,
    options = {},
    topicNames = [],
  } = metadata;
  const joinFields = (...fields: (string | false | undefined)[]): string => fields.filter(Boolean).join(' · ');
  return {
    id,
    label: escapeMarkup(
      joinFields(
        t('{0}, {1} topics', kind.toUpperCase(), topicCount),
        corpusSignature?.textColumns.join(' + '),
        formatOptions(options),
      ),
    ),
    description: joinFields(
      new Date(readAt).toLocaleString(vscode.env.language),
      isCurrent && t('current'),
      hasValidation && t('has validation'),
    ),
    detail: escapeMarkup(joinFields(target, t('{0} documents', documentCount.toLocaleString()), topicNames.join('; '))),
  };
}

export async function switchModel(session: WorkspaceSession): Promise<void> {
  const storedModels = await session.store.listStoredModels();
  const items = await Promise.all(
    storedModels.map(async (metadata) => {
      const hasValidation = (await session.store.readAnnotations(metadata.id))?.validation !== undefined;
      return createModelPickItem(metadata, metadata.id === session.metadata?.id, hasValidation);
    }),
  );
  const picked = await pickItem(items, { title: t('Switch to an earlier model') });
  if (!picked) return;
  await session.store.setCurrentModel(picked.id);
  await session.syncWithStore();
}

export async function runStabilityCheck(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const { runs: runCount, topics } = await session.jobRunner.runJob(t('Refitting with other seeds'), (call) =>
    call('measureStability', model.handle),
  );
  await model.updateAnnotations({ kind: 'stability', runCount, recoveryCounts: topics.map(({ returns }) => returns) });
}
