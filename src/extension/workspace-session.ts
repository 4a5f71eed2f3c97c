import { watch } from 'node:fs';
import * as vscode from 'vscode';
import { createSerialQueue } from '../common/serial-queue';
import { ModelStore, type JobEnvironment, type ModelMetadata, type WorkerEnvironment } from '../workers/client';
import { describeRetainedOverrides, describeStaleReason } from './format';
import { JobRunner } from './job-runner';
import { ModelClient } from './model-client';
import type { PendingComparison } from './pending-comparison';
import { debounce, getConfiguredThreadCount, getWorkspaceRoots } from './workspace';

const WORKSPACE_DEBOUNCE_MS = 700;
const STORE_DEBOUNCE_MS = 175;

/** The state of the workspace in this window: the current model, whether it is out of date, and the running job. */
export class WorkspaceSession implements vscode.Disposable {
  readonly store: ModelStore;
  readonly jobRunner: JobRunner;
  metadata?: ModelMetadata;
  model?: ModelClient;
  /** The document path of the directory or table that the model was fitted on. It is updated after a rename. */
  target?: string;
  /** Why the model is out of date, if it is. */
  staleMessage?: string;
  /** Describes the overrides that a refit would apply on top of `topic-lens.json`. */
  overridesMessage?: string;
  comparison?: PendingComparison;
  /** Resolves when the store has been read and its current model, if any, has started loading. */
  readonly initialized: Promise<void>;
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly shownWarnings = new Set<string>();
  private readonly enqueueSync = createSerialQueue();
  private watchers: vscode.Disposable[] = [];
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    readonly workerEnvironment: WorkerEnvironment,
    storageDirectory: string,
  ) {
    this.store = ModelStore.forWorkspace(storageDirectory, getWorkspaceRoots().at(0)?.path ?? '', (message) =>
      this.warnOnce(message),
    );
    this.jobRunner = new JobRunner(workerEnvironment, () => this.notifyChange());
    this.initialized = this.syncWithStore();
    this.subscriptions = [
      this.jobRunner,
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.syncWithStore()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.metadata && this.openModel(this.metadata)),
    ];
  }

  get jobEnvironment(): JobEnvironment {
    return { storageDirectory: this.store.directory, threads: getConfiguredThreadCount() };
  }

  createModelHandle(
    files: Pick<ModelClient['handle'], 'path' | 'annotationsPath' | 'readTimestamp' | 'usesWorkspaceSettings'>,
  ): ModelClient['handle'] {
    return { ...this.jobEnvironment, ...files, workspaceRoots: getWorkspaceRoots() };
  }

  /** The current model, if it has loaded successfully. */
  get loadedModel(): ModelClient | undefined {
    return this.model?.overview && this.model;
  }

  notifyChange(): void {
    this.changeEmitter.fire();
  }

  /** Loads the store's current model, or reloads its annotations. This or another window may have changed the store. */
  syncWithStore(): Promise<void> {
    // Calls are serialized. Otherwise an earlier read could finish last and restore the previous model.
    return this.enqueueSync(async () => {
      const metadata = await this.store.readCurrentMetadata();
      if (!metadata) return;
      if (metadata.id !== this.metadata?.id || metadata.readAt !== this.metadata.readAt) this.openModel(metadata);
      else void this.model?.reloadAnnotations().catch(() => {});
      await vscode.commands.executeCommand('setContext', 'topicLens.hasModel', true);
    });
  }

  dispose(): void {
    for (const item of [...this.subscriptions, ...this.watchers, this.changeEmitter]) item.dispose();
  }

  private warnOnce(message: string): void {
    if (!this.shownWarnings.has(message)) void vscode.window.showWarningMessage(message);
    this.shownWarnings.add(message);
  }

  private openModel(metadata: ModelMetadata): void {
    for (const watcher of this.watchers) watcher.dispose();
    const path = this.store.getFilePath(metadata.id);
    const annotationsPath = this.store.getFilePath(metadata.id, 'labels.json');
    const model = new ModelClient(
      this.workerEnvironment,
      this.createModelHandle({ path, annotationsPath, readTimestamp: metadata.readAt, usesWorkspaceSettings: true }),
    );
    this.metadata = metadata;
    this.model = model;
    this.target = metadata.target;
    this.staleMessage = undefined;
    this.overridesMessage = undefined;
    const scheduleCheck = debounce(WORKSPACE_DEBOUNCE_MS, () => this.checkSourceChanges(model));
    const scheduleSync = debounce(STORE_DEBOUNCE_MS, () => this.syncWithStore());
    const workspaceWatcher = vscode.workspace.createFileSystemWatcher('**/*');
    const storeWatcher = watch(this.store.directory, { persistent: false }, scheduleSync).on('error', () => {});
    const { onDidSaveTextDocument, onDidRenameFiles, onDidDeleteFiles, onDidCreateFiles } = vscode.workspace;
    this.watchers = [
      ...[workspaceWatcher.onDidChange, workspaceWatcher.onDidCreate, workspaceWatcher.onDidDelete].map((event) =>
        event(({ path }) => path.includes('/.git/') || scheduleCheck()),
      ),
      ...[
        onDidSaveTextDocument,
        onDidRenameFiles,
        onDidDeleteFiles,
        onDidCreateFiles,
        vscode.window.onDidChangeWindowState,
      ].map((event) => event(scheduleCheck)),
      model.onDidChange(() => this.notifyChange()),
      ...[model, workspaceWatcher, scheduleCheck, scheduleSync, { dispose: () => storeWatcher.close() }],
    ];
    void model.loaded.then(scheduleCheck);
    this.notifyChange();
  }

  private async checkSourceChanges(model: ModelClient): Promise<void> {
    await model.reloadDefinitions().catch(() => {});
    const changes = await model.request('detectChanges').catch(() => undefined);
    if (!changes || model !== this.model) return;
    const staleMessage = describeStaleReason(changes);
    const overridesMessage = describeRetainedOverrides(changes);
    const hasStalenessChanged = staleMessage !== this.staleMessage;
    const haveOverridesChanged = overridesMessage !== this.overridesMessage;
    this.staleMessage = staleMessage;
    this.overridesMessage = overridesMessage;
    this.target = changes.target;
    if (haveOverridesChanged) this.notifyChange();
    if (hasStalenessChanged || changes.hasDiffChanged) await model.refreshOverview();
  }
}
