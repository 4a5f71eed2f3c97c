/** Starts the built workers as the extension does. Each worker is terminated when its test ends. */
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { startJobWorker, startQueryWorker } from '../../src/workers/client';
import { waitForPromise } from './timeouts';

const WORKER_ENVIRONMENT = { distDirectory: resolve('dist') };
const WORKER_EVENTS = { reportProgress() {}, reportIdle() {} };

/** Returns a function that calls a method of the worker, with a timeout. */
function createCaller(connection) {
  onTestFinished(() => connection.close());
  return (method, ...args) => waitForPromise(connection.call(method, ...args), `the worker’s reply to \`${method}\``);
}

export const startTestJobWorker = () => createCaller(startJobWorker(WORKER_ENVIRONMENT, WORKER_EVENTS));
export const startTestQueryWorker = (handle) =>
  createCaller(startQueryWorker(WORKER_ENVIRONMENT, handle, WORKER_EVENTS));

/** Returns the `ModelHandle` of the current model in `store`. */
export async function getCurrentHandle(store, workspaceRoot) {
  const { id, readAt } = await store.readCurrentMetadata();
  return {
    path: store.getFilePath(id),
    annotationsPath: store.getFilePath(id, 'labels.json'),
    storageDirectory: store.directory,
    workspaceRoots: [{ name: '', path: workspaceRoot }],
    threads: 1,
    readTimestamp: readAt,
    usesWorkspaceSettings: true,
  };
}
