import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import {
  startJobWorker,
  type Jobs,
  type WorkerConnection,
  type WorkerEnvironment,
  type WorkerEvents,
} from '../workers/client';
import { createProgressNotifier } from './progress';

/** The user cancelled a job or a prompt. It is shown as an information message, and callers only propagate it. */
export class CancellationError extends Error {
  constructor() {
    super(t('Cancelled. Nothing was changed.'));
  }
}

/** Runs one job at a time, each in a new worker, with a cancellable progress notification. */
export class JobRunner implements vscode.Disposable {
  private activeWorker?: WorkerConnection<Jobs>;

  constructor(
    private readonly workerEnvironment: WorkerEnvironment,
    private readonly onBusyChange: () => void,
  ) {}

  get isBusy(): boolean {
    return this.activeWorker !== undefined;
  }

  async runJob<T>(
    title: string,
    job: (call: WorkerConnection<Jobs>['call']) => Promise<T>,
    reportComparison?: WorkerEvents['reportComparison'],
  ): Promise<T> {
    if (this.activeWorker)
      throw new Error(t('Topic Lens is already working. Wait for it to finish, or cancel it first.'));
    let notifyProgress: WorkerEvents['reportProgress'] | undefined;
    const worker = startJobWorker(this.workerEnvironment, {
      reportProgress: (...args) => notifyProgress?.(...args),
      reportComparison,
    });
    this.activeWorker = worker;
    this.onBusyChange();
    try {
      return await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        (progress, token) => {
          notifyProgress = createProgressNotifier(progress);
          return new Promise<T>((resolve, reject) => {
            const cancellationError = new CancellationError();
            job(worker.call).then(resolve, (error: Error) =>
              reject(token.isCancellationRequested ? cancellationError : error),
            );
            // A job that has started writing must roll back or finish, or the message "Nothing was changed" could be
            // false.
            token.onCancellationRequested(() =>
              worker.cancelBeforeWrite() ? reject(cancellationError) : worker.call('abortJob').catch(() => {}),
            );
          });
        },
      );
    } finally {
      void worker.close();
      this.activeWorker = undefined;
      this.onBusyChange();
    }
  }

  dispose(): void {
    void this.activeWorker?.close();
  }
}
