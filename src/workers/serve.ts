/** The worker's end of the RPC channel. */
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { config } from '@vscode/l10n';
import type { Phase, Progress } from '../common/progress';
import { createRpcChannel, createThreadPort, type RpcCaller } from '../common/rpc';
import type { Comparison } from '../storage/annotation-types';
import { claimCommitState, CommitState } from './commit-state';
import type { ModelHandle } from './model-handle';

export interface WorkerSetup {
  /** The l10n bundle of the editor's display language: English message → translation. */
  translations?: Record<string, string>;
  commitState: Int32Array;
  /** The model that a query worker holds. */
  handle?: ModelHandle;
}

/** The notifications that a worker sends to its client. */
export interface WorkerEvents {
  reportProgress(phase: Phase, fraction: number): void;
  reportComparison(partialResult: Comparison): void;
  /** No long-running query is in progress any more. */
  reportIdle(): void;
}

export const workerSetup = workerData as WorkerSetup;

/** Minimum interval between progress notifications of one phase. Fitters report far more often than that. */
const PROGRESS_INTERVAL_MS = 100;

/** Serves the methods of `api` to the parent thread. `progress` throws if saving starts after a cancellation. */
export function serveApi(api: object | Promise<object>): { notify: RpcCaller<WorkerEvents>; progress: Progress } {
  if (workerSetup.translations) config({ contents: workerSetup.translations });
  const { notify } = createRpcChannel<WorkerEvents>(api, createThreadPort(parentPort as MessagePort));
  let lastPhase = '';
  let lastTime = 0;
  const progress: Progress = (phase, fraction) => {
    if (phase === 'saving' && !claimCommitState(workerSetup.commitState, CommitState.writing))
      throw new Error('Cancelled.');
    if (phase === lastPhase && performance.now() - lastTime < PROGRESS_INTERVAL_MS) return;
    lastPhase = phase;
    lastTime = performance.now();
    void notify('reportProgress', phase, fraction);
  };
  return { notify, progress };
}
