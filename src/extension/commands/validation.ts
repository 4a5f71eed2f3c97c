/** Commands for the task files with which coders exchange validation tasks and answers. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { createSerialQueue } from '../../common/serial-queue';
import { applyAnswerUpdate, TASK_FILE_EXTENSION, type AnswerUpdate } from '../../common/validation-tasks';
import { parseTaskFile, serializeTaskFile } from '../../storage/task-file';
import type { ModelClient } from '../model-client';
import { promptSaveUri } from './export';

export async function promptSaveTaskFile(model: ModelClient): Promise<void> {
  const uri = await promptSaveUri('validation', TASK_FILE_EXTENSION);
  if (!uri) return;
  const taskFile = await model.request('createCoderTaskFile');
  await vscode.workspace.fs.writeFile(uri, Buffer.from(serializeTaskFile({ ...taskFile, coders: [] })));
  void vscode.window.showInformationMessage(
    t(
      'Saved the tasks, with the sampled texts and no answers. A coder opens the file with Topic Lens, answers, and sends it back.',
    ),
  );
}

export async function promptImportTaskFiles(model: ModelClient): Promise<void> {
  const uris = await vscode.window.showOpenDialog({
    canSelectMany: true,
    filters: { 'Topic Lens': [TASK_FILE_EXTENSION] },
  });
  for (const uri of uris ?? []) {
    const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    await model.updateAnnotations({ kind: 'coders', taskFile: parseTaskFile(text) });
  }
}

/** Deletes the validation tasks. Prompts for confirmation if any coder has answered. */
export async function discardValidation(model: ModelClient): Promise<void> {
  const results = await model.request('computeValidationResults');
  if (results?.coders.length) {
    const message = t('Discard the tasks and every coder’s answers?');
    const isConfirmed = await vscode.window.showWarningMessage(message, { modal: true }, t('Discard'));
    if (!isConfirmed) return;
  }
  await model.updateAnnotations({ kind: 'validation', isStarted: false });
}

const enqueueWrite = createSerialQueue();

/** Applies `update` to the task file in `document` and saves it. Concurrent calls are applied in order. */
export function saveAnswerInTaskFile(document: vscode.TextDocument, update: AnswerUpdate): Promise<void> {
  return enqueueWrite(async () => {
    const taskFile = parseTaskFile(document.getText());
    const edit = new vscode.WorkspaceEdit();
    edit.replace(
      document.uri,
      new vscode.Range(0, 0, document.lineCount, 0),
      serializeTaskFile({ ...taskFile, coders: applyAnswerUpdate(taskFile, update) }),
    );
    const isApplied = await vscode.workspace.applyEdit(edit);
    // `save` also returns false if the document has no unsaved changes.
    const isSaved = isApplied && ((await document.save()) || !document.isDirty);
    if (!isSaved)
      throw new Error(
        t(
          'Your answer could not be saved in {0}. Check that the file is writable, then answer again.',
          document.fileName,
        ),
      );
  });
}
