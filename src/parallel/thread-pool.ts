import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { getAssetUrl } from '../common/asset-url';
import { Arena } from './arena';
import { drainTaskQueue, instantiateKernels, QueueSlot, waitForChange, type ThreadContext } from './task-queue';
import { createWorkerExitError } from './worker-exit-error';

/** Timeout of `Atomics.wait`. After each timeout the main thread checks whether a worker has exited. */
const WAIT_TIMEOUT_MS = 100;
/** How often the main thread yields to its event loop, so that timers, editor requests and aborts are handled. */
const YIELD_INTERVAL_MS = 25;

/** Runs the kernels of one WebAssembly module over one shared memory. The calling thread is the main thread. */
export class ThreadPool {
  readonly arena = new Arena();
  readonly workers: Worker[] = [];
  private readonly mainThread: ThreadContext;
  protected readonly kernels: ReturnType<typeof instantiateKernels>;
  protected readonly kernelNames: string[];
  private failure?: Error;
  private nextYieldTime = performance.now() + YIELD_INTERVAL_MS;

  constructor(
    module: WebAssembly.Module,
    readonly threadCount: number,
  ) {
    const taskQueue = new Int32Array(new SharedArrayBuffer(4 * (QueueSlot.claimedCounts + threadCount)));
    this.mainThread = { module, memory: this.arena.memory, taskQueue, threadIndex: 0 };
    this.kernels = instantiateKernels(this.mainThread);
    this.kernelNames = WebAssembly.Module.exports(module).map(({ name }) => name);
  }

  /**
   * Runs tasks 0 to `taskCount` − 1 of `kernel`, in any order on any thread, and resolves when all have finished.
   *
   * @param concurrentWork runs on the main thread before it claims tasks. It must not access the tasks' data.
   */
  async runTasks(
    kernel: string,
    argumentAddress: number,
    taskCount: number,
    concurrentWork?: () => void,
  ): Promise<void> {
    if (taskCount > 1) this.spawnWorkers();
    if (performance.now() > this.nextYieldTime) {
      await setImmediate();
      this.nextYieldTime = performance.now() + YIELD_INTERVAL_MS;
    }
    const { taskQueue } = this.mainThread;
    taskQueue[QueueSlot.kernel] = this.kernelNames.indexOf(kernel);
    taskQueue[QueueSlot.argument] = argumentAddress;
    taskQueue[QueueSlot.taskCount] = taskCount;
    taskQueue.fill(0, QueueSlot.claimedCounts);
    Atomics.store(taskQueue, QueueSlot.unfinishedCount, taskCount);
    Atomics.store(taskQueue, QueueSlot.unclaimedCount, taskCount);
    Atomics.notify(taskQueue, QueueSlot.unclaimedCount, taskCount - 1);
    concurrentWork?.();
    drainTaskQueue(this.mainThread, this.kernels);
    for (;;) {
      const unfinishedCount = Atomics.load(taskQueue, QueueSlot.unfinishedCount);
      if (unfinishedCount <= 0) return;
      if (waitForChange(taskQueue, QueueSlot.unfinishedCount, unfinishedCount, WAIT_TIMEOUT_MS)) continue;
      await setImmediate();
      if (this.failure) throw this.failure;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  /** Starts any missing workers without waiting for them. Each claims tasks as soon as it is running. */
  private spawnWorkers(): void {
    for (let threadIndex = this.workers.length + 1; threadIndex < this.threadCount; threadIndex++) {
      const workerData: ThreadContext = { ...this.mainThread, threadIndex };
      const worker = new Worker(getAssetUrl('kernel-worker.js'), { workerData, execArgv: [] });
      const recordFailure = (cause: unknown): void => {
        this.failure ??= createWorkerExitError(cause);
      };
      this.workers.push(worker.on('error', recordFailure).on('exit', recordFailure));
    }
  }
}
