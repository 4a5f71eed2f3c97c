/** Commands that write topics into the workspace: front-matter tags, and a Markdown index. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { UnsavedTexts } from '../../export/tagging/file-topics';
import type { TagPlan, TagRequest } from '../../export/tagging/plan-tags';
import type { ModelClient } from '../model-client';
import { showMessageWithAction } from '../notifications';
import { pickItem } from '../quick-input';
import type { WorkspaceSession } from '../workspace-session';
import { promptSaveUri } from './export';

/** `workspaceState` key of the tags that version 0.2 wrote. Later versions record them in each file instead. */
const WRITTEN_TAGS_KEY = 'tagsWritten';
const MAX_LISTED_FILES = 3;

function showSkippedFiles(skippedFiles: TagPlan['skippedFiles']): void {
  const lines = skippedFiles.map(({ path, reason }) => `${path} (${reason})`);
  const summary = lines.slice(0, MAX_LISTED_FILES).join(', ') + (lines.length > MAX_LISTED_FILES ? ', …' : '');
  const message = t('{0} files were left as they are: {1}.', lines.length, summary);
  showMessageWithAction('Warning', message, t('List These Files'), async () =>
    vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: lines.join('\n') })),
  );
}

function getUnsavedTexts(): UnsavedTexts {
  const dirtyDocuments = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
  return Object.fromEntries(dirtyDocuments.map((document) => [document.uri.fsPath, document.getText()]));
}

/**
 * Writes each file's topics to its front matter, as one workspace edit that is previewed and can be undone in one step.
 */
export async function tagFiles(model: ModelClient, workspaceState: vscode.Memento): Promise<void> {
  if (model.overview?.isTabular)
    throw new Error(t('Cannot tag files: the documents of this model are table rows. Fit a folder of files first.'));
  const choices: (vscode.QuickPickItem & Pick<TagRequest, 'key' | 'includeKeywords'>)[] = [
    { key: 'topics', includeKeywords: false, label: 'topics', detail: t('Each file’s one or two topics, by name.') },
    { key: 'topics', includeKeywords: true, label: 'topics, keywords', detail: t('Its own five keywords too.') },
    {
      key: 'tags',
      includeKeywords: false,
      label: 'tags',
      detail: t('Among the tags that it has, with hyphens for spaces.'),
    },
  ];
  const choice = await pickItem(choices, { title: t('Under which key of the front matter?') });
  if (!choice) return;
  const { files, skippedFiles } = await model.request('planTags', {
    key: choice.key,
    includeKeywords: choice.includeKeywords,
    writtenTags: workspaceState.get(WRITTEN_TAGS_KEY, []),
    unsavedTexts: getUnsavedTexts(),
  });
  const edit = new vscode.WorkspaceEdit();
  const label = t('Tag files with topics');
  for (const { absolutePath, path, edit: textEdit } of files) {
    const uri = vscode.Uri.file(absolutePath);
    const range = new vscode.Range(...textEdit.from, ...textEdit.to);
    const encoding = vscode.workspace
      .getConfiguration('files', { uri, languageId: 'markdown' })
      .get<string>('encoding', 'utf8');
    if (encoding !== 'utf8') {
      skippedFiles.push({ path, reason: t('the editor would save it in another encoding') });
      continue;
    }
    // The refactor preview opens only if an edit has `needsConfirmation`, and it leaves such edits unchecked. An empty
    // insertion therefore carries the flag.
    if (edit.size === 0) edit.insert(uri, range.start, '', { label, needsConfirmation: true });
    edit.replace(uri, range, textEdit.text, { label, needsConfirmation: false });
  }
  if (skippedFiles.length > 0) showSkippedFiles(skippedFiles);
  if (edit.size === 0) return void vscode.window.showInformationMessage(t('No file needs a change.'));
  await vscode.workspace.applyEdit(edit, { isRefactoring: true });
}

export async function promptWriteIndex(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const uri = await promptSaveUri('topic-index', 'md');
  if (!uri) return;
  await session.jobRunner.runJob(t('Topic Lens'), (call) =>
    call('writeTopicIndex', model.handle, uri.fsPath, getUnsavedTexts()),
  );
  showMessageWithAction('Information', t('Wrote the index to {0}.', uri.fsPath), t('Open'), () =>
    vscode.window.showTextDocument(uri),
  );
}
