import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { getErrorMessage } from '../common/refusal';
import type { TopicSummary } from '../common/topics';
import type { AnnotationChange } from '../study/annotations/changes';
import type { Overview } from '../study/overview';
import {
  startQueryWorker,
  type ModelHandle,
  type ModelQueries,
  type WorkerConnection,
  type WorkerEnvironment,
} from '../workers/client';
import { createQueryProgressListener } from './progress';

/** The extension host's client of one model: the connection to its query worker, and its cached overview. */
export class ModelClient implements vscode.Disposable {
  overview?: Overview;
  /** The error message, if the model failed to load. */
  error?: string;
  /** Incremented after each change that can alter the result of a query. */
  revision = 0;
  readonly request: WorkerConnection<ModelQueries>['call'];
  /** Resolves when the model has loaded or failed to load. It never rejects. */
  readonly loaded: Promise<void>;
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly annotationEmitter = new vscode.EventEmitter<void>();
  /** Fires when the user changes the model's annotations in this window. */
  readonly onDidChangeAnnotations = this.annotationEmitter.event;
  private readonly progressListener = createQueryProgressListener(() => this.request('abortQueries'));
  private readonly connection: WorkerConnection<ModelQueries>;

  constructor(
    workerEnvironment: WorkerEnvironment,
    readonly handle: ModelHandle,
  ) {
    this.connection = startQueryWorker(workerEnvironment, handle, this.progressListener);
    this.request = this.connection.call;
    this.loaded = this.refreshOverview();
  }

  /** Returns the topic `id`, or the group that contains it. */
  findTopic(id: number): TopicSummary | undefined {
    return this.overview?.topics.find(({ members }) => members.includes(id));
  }

  async updateAnnotations(change: AnnotationChange): Promise<void> {
    await this.request('updateAnnotations', change);
    this.annotationEmitter.fire();
    await this.refreshOverview();
  }

  /**
   * Reloads the annotations file, which another window may have changed. Fires `onDidChange` only if the overview
   * differs.
   */
  async reloadAnnotations(): Promise<void> {
    await this.request('updateAnnotations');
    const overview = await this.request('getOverview');
    // `this.overview` is read after the reply. The worker replies in order, so it already includes a change that this
    // window wrote, and that change does not cause a second refresh.
    if (JSON.stringify(overview) !== JSON.stringify(this.overview)) await this.refreshOverview();
  }

  /** Saves an opened `.topics` file, and shows any edits that others saved to it meanwhile. */
  async saveOpenedModel(path: string, force: boolean): Promise<void> {
    await this.request('saveOpenedModel', path, force);
    await this.refreshOverview();
  }

  /** Reloads `variables`, `rows` and `codes` from `topic-lens.json`. */
  async reloadDefinitions(): Promise<void> {
    if (await this.request('reloadDefinitions')) await this.refreshOverview();
  }

  async refreshOverview(): Promise<void> {
    try {
      this.overview = await this.request('getOverview');
      this.error = undefined;
    } catch (error) {
      // The path of a model in the extension's storage is meaningless to the user.
      const { path, storageDirectory } = this.handle;
      this.error = getErrorMessage(error).replace(path, () =>
        path.startsWith(storageDirectory) ? t('The workspace’s model') : basename(path),
      );
    }
    this.revision++;
    this.changeEmitter.fire();
  }

  dispose(): void {
    this.changeEmitter.dispose();
    this.annotationEmitter.dispose();
    this.progressListener.reportIdle();
    void this.connection.close();
  }
}
