import { expect, test } from 'vitest';
import { QueueSlot } from '../../src/parallel/task-queue';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { runJobs } from '../../src/parallel/job-pool';
import { fitRandomInitLda, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { createWorkspace } from '../helpers/workspace';

const { counts } = generateSyntheticCorpus({
  documentCount: 2000,
  topicCount: 10,
  termCount: 500,
  documentLength: 100,
});

test('a worker that exits during a task fails the job, and no thread remains blocked', async () => {
  let workers;
  const job = withKernelRuntime(3, async (runtime) => {
    await fitRandomInitLda(runtime, counts, { topics: 10, seed: 1, iterations: 5 }, () => {});
    workers = runtime.workers;
    // The kernel leaves one task unfinished, as a worker that exits during a task does.
    const { taskQueue } = runtime.mainThread;
    const kernelIndex = runtime.kernelNames.indexOf('accumulateCounts');
    runtime.kernels[kernelIndex] = () => void Atomics.add(taskQueue, QueueSlot.unfinishedCount, 1);
    await Promise.all(workers.map((worker) => worker.terminate()));
    return runtime.runTasks('accumulateCounts', 0, 1);
  });
  await expect(job).rejects.toThrow('A worker thread exited');
  expect(workers.map(({ threadId }) => threadId)).toEqual([-1, -1]);
});

test('a worker that is terminated during a fit is reported, or else does not change the result', async () => {
  const runFit = (shouldTerminate) =>
    withKernelRuntime(2, (runtime) =>
      fitRandomInitLda(
        runtime,
        counts,
        { topics: 10, seed: 1, iterations: 200 },
        (_, fraction) => shouldTerminate && fraction === 0.75 && runtime.workers[0].terminate(),
      ),
    );
  const outcome = await runFit(true).catch((error) => error);
  if (outcome instanceof Error) expect(outcome.message).toMatch('A worker thread exited');
  else expect(outcome.mixtures).toEqual((await runFit(false)).mixtures);
});

test('a job pool worker that exits fails the jobs with a message', async () => {
  const entry = new URL(`file://${createWorkspace({ 'exit.mjs': 'process.exit(3)' })}/exit.mjs`);
  await expect(
    runJobs({ entry, setup: {}, localHandler: async (job) => job, threadCount: 2 }, [1, 2, 3, 4, 5], () => {}),
  ).rejects.toThrow('A worker thread exited');
});
