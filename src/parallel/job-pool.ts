/** Distributes jobs over the calling thread and worker threads. Each thread uses one handler for all its jobs. */
import { setImmediate } from 'node:timers/promises';
import { parentPort, Worker, workerData, type MessagePort } from 'node:worker_threads';
import { createRpcChannel, createThreadPort } from '../common/rpc';
import { createWorkerExitError } from './worker-exit-error';

export type JobHandler<Job, Result> = (job: Job) => Promise<Result>;

/** Jobs in flight per worker, so that a worker does not idle while the calling thread runs a job itself. */
const QUEUED_JOBS_PER_WORKER = 3;

/** The entry point of a worker. Jobs run sequentially, and their results are returned in that order. */
export function serveJobs<Setup, Job, Result>(createHandler: (setup: Setup) => JobHandler<Job, Result>): void {
  const handleJob = createHandler(workerData as Setup);
  let lastResult: Promise<unknown> = Promise.resolve();
  const runJob = (job: Job): Promise<unknown> => {
    lastResult = lastResult.then(() => handleJob(job));
    return lastResult;
  };
  createRpcChannel({ runJob }, createThreadPort(parentPort as MessagePort));
}

function startWorker<Job, Result>(entry: URL, setup: unknown): [Worker, JobHandler<Job, Result>] {
  const worker = new Worker(entry, { workerData: setup, execArgv: [] });
  const { call, close } = createRpcChannel<{ runJob: JobHandler<unknown, unknown> }>({}, createThreadPort(worker));
  const handleFailure = (cause: unknown): void => close(createWorkerExitError(cause));
  worker.on('error', handleFailure).on('exit', handleFailure);
  return [worker, (job) => call('runJob', job) as Promise<Result>];
}

export interface JobPoolOptions<Job, Result> {
  /** The workers' entry module, and the value from which each worker creates its handler. */
  entry: URL;
  setup: unknown;
  /** The handler of the calling thread. */
  localHandler: JobHandler<Job, Result>;
  threadCount: number;
}

/** Runs every job. The results of each thread reach `onResult` in the order in which that thread produced them. */
export async function runJobs<Job, Result>(
  { entry, setup, localHandler, threadCount }: JobPoolOptions<Job, Result>,
  jobs: Job[],
  onResult: (result: Result, jobIndex: number, threadIndex: number) => void,
): Promise<void> {
  let nextJobIndex = 0;
  const drainJobs = async (handleJob: JobHandler<Job, Result>, threadIndex: number): Promise<void> => {
    while (nextJobIndex < jobs.length) {
      const jobIndex = nextJobIndex++;
      onResult(await handleJob(jobs[jobIndex]), jobIndex, threadIndex);
      if (threadIndex === 0) await setImmediate();
    }
  };
  const workers = Array.from({ length: threadCount - 1 }, () => startWorker<Job, Result>(entry, setup));
  try {
    const workerLoops = workers.flatMap(([, handleJob], i) =>
      Array.from({ length: QUEUED_JOBS_PER_WORKER }, () => drainJobs(handleJob, i + 1)),
    );
    await Promise.all([...workerLoops, drainJobs(localHandler, 0)]);
  } finally {
    nextJobIndex = jobs.length;
    for (const [worker] of workers) void worker.terminate();
  }
}
