/** The extension's client of the workers. It is the only worker module that the extension host's thread imports. */
import { Worker } from 'node:worker_threads';
import { t } from '@vscode/l10n';
import { createRpcChannel, createThreadPort, type RpcCaller } from '../common/rpc';
import { claimCommitState, CommitState, createCommitState } from './commit-state';
import type { Jobs } from './job-worker';
import type { ModelHandle } from './model-handle';
import type { ModelQueries } from './query-worker';
import type { WorkerEvents, WorkerSetup } from './serve';

export type { TextColumnCandidate } from '../corpus/covariates/text-column-candidates';
export type { CorpusPreview } from '../study/fitting/inspect';
export type { FitRequest } from '../study/fitting/settings';
export type { ModelMetadata } from '../storage/model-metadata';
export type { JobEnvironment } from './job-worker';
export { ModelStore } from '../storage/model-store';
export type { Jobs, ModelHandle, ModelQueries, WorkerEvents };

export interface WorkerConnection<Api> {
  call: RpcCaller<Api>;
  /** Terminates the worker and its threads immediately. Pending calls reject. */
  close(): Promise<void>;
  /** Prevents the worker from writing any file. Returns false if it has already started to write. */
  cancelBeforeWrite(): boolean;
}

export interface WorkerEnvironment extends Pick<WorkerSetup, 'translations'> {
  /** The directory of the bundled worker scripts. */
  distDirectory: string;
}

/**
 * Desktop VS Code shares one 4 GB heap among all workers and extensions, and exhausting it crashes them all. A worker
 * that reaches a limit of its own is terminated alone.
 */
const HEAP_LIMIT_MB = { 'job-worker.js': 2000, 'query-worker.js': 1200 };

function startWorker<Api>(
  { distDirectory, translations }: WorkerEnvironment,
  entry: keyof typeof HEAP_LIMIT_MB,
  events: Partial<WorkerEvents>,
  handle?: ModelHandle,
): WorkerConnection<Api> {
  const commitState = createCommitState();
  const worker = new Worker(`${distDirectory}/${entry}`, {
    workerData: { translations, commitState, handle } satisfies WorkerSetup,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: process.versions.electron ? HEAP_LIMIT_MB[entry] : undefined },
  });
  const { call, close } = createRpcChannel<Api>(events, createThreadPort(worker));
  const rejectPendingCalls = (cause: unknown): void => {
    const isOutOfMemory = (cause as NodeJS.ErrnoException | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY';
    const message = isOutOfMemory
      ? t('Topic Lens ran out of memory. Fit fewer documents at a time.')
      : t('Topic Lens’s worker stopped before it completed the request. Try again.');
    close(new Error(message, { cause }));
  };
  worker.on('error', rejectPendingCalls).on('exit', rejectPendingCalls);
  return {
    call,
    cancelBeforeWrite: () => claimCommitState(commitState, CommitState.cancelled),
    close: async () => void (await worker.terminate()),
  };
}

export function startJobWorker(environment: WorkerEnvironment, events: Partial<WorkerEvents>): WorkerConnection<Jobs> {
  return startWorker(environment, 'job-worker.js', events);
}

/** Loads a model in a new worker. If loading fails, every query rejects with that error. */
export function startQueryWorker(
  environment: WorkerEnvironment,
  handle: ModelHandle,
  events: Partial<WorkerEvents>,
): WorkerConnection<ModelQueries> {
  return startWorker(environment, 'query-worker.js', events, handle);
}
