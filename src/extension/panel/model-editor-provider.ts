/**
 * The custom editor of `.topics` files. A change to the annotations makes the document dirty, and is stored in a
 * temporary annotations file until the document is saved.
 */
import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { ModelClient } from '../model-client';
import type { WorkspaceSession } from '../workspace-session';

interface ModelDocument extends vscode.CustomDocument {
  model: ModelClient;
}

async function copyFileCreatingParents(sourcePath: string, destinationPath: string): Promise<void> {
  await mkdir(dirname(destinationPath), { recursive: true });
  await copyFile(sourcePath, destinationPath);
}

export class ModelEditorProvider implements vscode.CustomEditorProvider<ModelDocument> {
  private readonly changeEmitter = new vscode.EventEmitter<vscode.CustomDocumentContentChangeEvent<ModelDocument>>();
  readonly onDidChangeCustomDocument = this.changeEmitter.event;

  constructor(
    private readonly session: WorkspaceSession,
    private readonly attachPanel: (panel: vscode.WebviewPanel, model: ModelClient) => void,
  ) {}

  async openCustomDocument(uri: vscode.Uri, { backupId }: vscode.CustomDocumentOpenContext): Promise<ModelDocument> {
    const { session } = this;
    const annotationsPath = session.store.getFilePath(`unsaved-${randomUUID()}`, 'labels.json');
    if (backupId) await copyFileCreatingParents(backupId, annotationsPath);
    const model = new ModelClient(
      session.workerEnvironment,
      session.createModelHandle({ path: uri.fsPath, annotationsPath }),
    );
    const dispose = (): void => {
      model.dispose();
      void rm(annotationsPath, { force: true });
    };
    const document = { uri, model, dispose };
    model.onDidChangeAnnotations(() => this.changeEmitter.fire({ document }));
    return document;
  }

  resolveCustomEditor({ model }: ModelDocument, panel: vscode.WebviewPanel): void {
    this.attachPanel(panel, model);
  }

  saveCustomDocument({ model, uri }: ModelDocument): Promise<void> {
    return model.saveOpenedModel(uri.fsPath, false);
  }

  /** The save dialog has already confirmed an overwrite. */
  saveCustomDocumentAs({ model }: ModelDocument, { fsPath }: vscode.Uri): Promise<void> {
    return model.saveOpenedModel(fsPath, true);
  }

  async revertCustomDocument({ model }: ModelDocument): Promise<void> {
    await model.request('revertAnnotations');
    await model.refreshOverview();
  }

  async backupCustomDocument(
    { model }: ModelDocument,
    { destination: { fsPath } }: vscode.CustomDocumentBackupContext,
  ): Promise<vscode.CustomDocumentBackup> {
    await copyFileCreatingParents(model.handle.annotationsPath, fsPath);
    return { id: fsPath, delete: () => void rm(fsPath, { force: true }) };
  }
}
