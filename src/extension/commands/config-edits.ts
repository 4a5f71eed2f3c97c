/** The commands that edit `topic-lens.json`. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { CONFIG_FILE_NAME } from '../../common/file-signatures';
import { createSerialQueue } from '../../common/serial-queue';
import { resolveConfigRelativePath } from '../../io/roots';
import type { SettingOperation } from '../../workers/setting-operations';
import { escapeMarkup } from '../format';
import type { ModelClient } from '../model-client';
import { showMessageWithAction } from '../notifications';
import { createQuickPick } from '../quick-input';
import { getWorkspaceRoots } from '../workspace';

const MAX_SUGGESTED_TERMS = 2000;

/** Returns the URI of the workspace's `topic-lens.json`, and creates the file if it does not exist. */
export async function ensureConfigFile(): Promise<vscode.Uri> {
  const root = getWorkspaceRoots().at(0);
  if (!root) throw new Error(t('Open a folder of documents first, or run “Topic Lens: Open Sample”.'));
  const uri = vscode.Uri.joinPath(vscode.Uri.file(root.path), CONFIG_FILE_NAME);
  const exists = await vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
  if (!exists) await vscode.workspace.fs.writeFile(uri, Buffer.from('{\n}\n'));
  if (!resolveConfigRelativePath([root], CONFIG_FILE_NAME))
    throw new Error(
      t(
        'Cannot edit {0}: it does not exist, or links outside the workspace. Replace it with a regular file.',
        CONFIG_FILE_NAME,
      ),
    );
  return uri;
}

/** Saves `topic-lens.json` if an editor has unsaved changes to it, because the workers use the file on disk. */
export async function saveDirtyConfig(): Promise<void> {
  const dirtyConfig = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.path.endsWith(`/${CONFIG_FILE_NAME}`),
  );
  if (dirtyConfig && !(await dirtyConfig.save()))
    throw new Error(t('topic-lens.json could not be saved. Save or revert its unsaved changes, then try again.'));
}

/** Ensures that `topic-lens.json` exists and has no unsaved changes. Returns its absolute path. */
async function prepareConfigFile(): Promise<string> {
  const { fsPath } = await ensureConfigFile();
  await saveDirtyConfig();
  return fsPath;
}

function showRefitMessage(message: string): void {
  showMessageWithAction('Information', message, t('Refit'), () => vscode.commands.executeCommand('topicLens.refit'));
}

/** Appends `word` to the list at `settingPath` in `topic-lens.json`, then shows `confirmation`. */
async function appendWordRule(
  model: ModelClient,
  settingPath: string[],
  word: string,
  confirmation: string,
): Promise<void> {
  await model.request('addWordRule', await prepareConfigFile(), settingPath, word);
  showRefitMessage(confirmation);
}

const enqueueOperation = createSerialQueue();

/** Edits settings that need no refit, and applies them to `model` immediately. Concurrent calls run in order. */
export function applySettingOperation(model: ModelClient, operation: SettingOperation): Promise<void> {
  return enqueueOperation(async () => {
    await model.request('applySettingOperation', await prepareConfigFile(), operation);
    await model.reloadDefinitions();
  });
}

/** Adds the file that contains `document` to the `exclude` setting. */
export async function excludeDocument(model: ModelClient, document: number): Promise<void> {
  if (model.overview?.isTabular)
    throw new Error(
      t('Cannot exclude a single table row. Filter rows by value under Variables, or move this answer to no topic.'),
    );
  const configPath = await prepareConfigFile();
  const { path } = await model.request('getDocumentRow', document);
  await model.request('excludeFile', configPath, path);
  showRefitMessage(t('{0} will be left out from the next fit.', path));
}

export function addStopWord(model: ModelClient, word: string): Promise<void> {
  return appendWordRule(model, ['stopWords'], word, t('“{0}” will be ignored from the next fit.', word));
}

export function addPhrase(model: ModelClient, phrase: string): Promise<void> {
  return appendWordRule(model, ['phrases'], phrase, t('“{0}” will be one term from the next fit.', phrase));
}

export function addNonResponse(model: ModelClient, answer: string): Promise<void> {
  return appendWordRule(model, ['nonResponses'], answer, t('“{0}” will be a non-response from the next fit.', answer));
}

async function pickCanonicalTerm(model: ModelClient, word: string): Promise<string | undefined> {
  const picker = createQuickPick<vscode.QuickPickItem & { word: string }>(
    escapeMarkup(t('Count “{0}” as which word?', word)),
  );
  const updateItems = async (query: string): Promise<void> => {
    const { rows } = await model.request('getVocabularyPage', query, 0, MAX_SUGGESTED_TERMS);
    if (query === picker.value)
      picker.items = rows
        .filter((row) => row.word !== word)
        .map((row) => ({ label: escapeMarkup(row.word), description: row.frequency.toLocaleString(), word: row.word }));
  };
  picker.onDidChangeValue((query) => void updateItems(query));
  const { promise: selection, resolve } = Promise.withResolvers<string | undefined>();
  picker.onDidAccept(() => resolve(picker.selectedItems.at(0)?.word ?? picker.value.trim()));
  picker.onDidHide(() => resolve(undefined));
  picker.show();
  try {
    await updateItems('');
    return await selection;
  } finally {
    picker.dispose();
  }
}

/** Makes `word` a synonym of `canonicalTerm`. Prompts for the term if it is undefined. */
export async function addSynonym(model: ModelClient, word: string, canonicalTerm?: string): Promise<void> {
  const term = canonicalTerm ?? (await pickCanonicalTerm(model, word));
  if (term)
    await appendWordRule(
      model,
      ['synonyms', term],
      word,
      t('“{0}” will count as “{1}” from the next fit.', word, term),
    );
}
