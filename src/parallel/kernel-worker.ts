/** The entry point of a `ThreadPool` worker, which runs queued tasks until the pool terminates it. */
import { workerData } from 'node:worker_threads';
import { drainTaskQueue, instantiateKernels, QueueSlot, waitForChange, type ThreadContext } from './task-queue';

const context = workerData as ThreadContext;
const kernels = instantiateKernels(context);
for (;;) {
  drainTaskQueue(context, kernels);
  waitForChange(context.taskQueue, QueueSlot.unclaimedCount, 0, Infinity);
}
