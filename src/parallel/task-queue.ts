/** The shared-memory queue in which the main thread publishes a kernel call, and from which all threads claim tasks. */

/** Indices into the queue. From `claimedCounts` on, one slot per thread counts the tasks claimed from its partition. */
export const QueueSlot = {
  kernel: 0,
  argument: 1,
  taskCount: 2,
  unclaimedCount: 3,
  unfinishedCount: 16,
  claimedCounts: 32,
} as const;

/** Polls before blocking, because the gap between two kernel calls is usually shorter than a sleep and wake-up. */
const SPIN_COUNT = 100_000;

type Kernel = (argument: number, task: number, threadIndex: number) => void;

export interface ThreadContext {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  taskQueue: Int32Array;
  threadIndex: number;
}

/** Instantiates the module, and returns its kernels in export order. */
export function instantiateKernels({ module, memory }: ThreadContext): Kernel[] {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return WebAssembly.Module.exports(module).map(({ name }) => exports[name] as Kernel);
}

/**
 * Returns a task index for a thread that has claimed a task. The thread takes from its partition first and steals from
 * the others afterwards, so that successive calls give it the same rows, which are still in its core's cache.
 */
function takeTaskIndex(taskQueue: Int32Array, threadIndex: number): number {
  const threadCount = taskQueue.length - QueueSlot.claimedCounts;
  const getFirstTask = (partition: number): number =>
    Math.ceil((partition * taskQueue[QueueSlot.taskCount]) / threadCount);
  for (let partition = threadIndex; ; partition = (partition + 1) % threadCount) {
    const task = getFirstTask(partition) + Atomics.add(taskQueue, QueueSlot.claimedCounts + partition, 1);
    if (task < getFirstTask(partition + 1)) return task;
  }
}

/** Runs tasks until none is left to claim. */
export function drainTaskQueue({ taskQueue, threadIndex }: ThreadContext, kernels: Kernel[]): void {
  for (;;) {
    const unclaimedCount = Atomics.load(taskQueue, QueueSlot.unclaimedCount);
    if (unclaimedCount <= 0) return;
    const observed = Atomics.compareExchange(taskQueue, QueueSlot.unclaimedCount, unclaimedCount, unclaimedCount - 1);
    if (observed !== unclaimedCount) continue;
    // The call cannot end while a claimed task is unfinished, so its slots are safe to read only from here on.
    const kernel = kernels[taskQueue[QueueSlot.kernel]];
    kernel(taskQueue[QueueSlot.argument], takeTaskIndex(taskQueue, threadIndex), threadIndex);
    const isLastTask = Atomics.sub(taskQueue, QueueSlot.unfinishedCount, 1) === 1;
    if (isLastTask) Atomics.notify(taskQueue, QueueSlot.unfinishedCount);
  }
}

/** Blocks until `slot` differs from `value`. Returns false if `timeoutMs` elapses first. */
export function waitForChange(taskQueue: Int32Array, slot: number, value: number, timeoutMs: number): boolean {
  for (let spin = 0; spin < SPIN_COUNT; spin++) if (Atomics.load(taskQueue, slot) !== value) return true;
  return Atomics.wait(taskQueue, slot, value, timeoutMs) !== 'timed-out';
}
