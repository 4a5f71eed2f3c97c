/** Polling for a condition, with a timeout and an error that names the condition. */
import { setTimeout as delay } from 'node:timers/promises';
import { waitForPromise } from './timeouts.ts';

/** Timeout of each wait in the editor tests. */
export const TEST_TIMEOUT_MS = Number(process.env.TOPIC_LENS_TEST_TIMEOUT_MS ?? 60_000);
const MIN_POLL_INTERVAL_MS = 20;
const MAX_POLL_INTERVAL_MS = 200;

/** Polls `predicate` with exponential backoff, and returns its first truthy result. */
export async function waitUntil(description, predicate, timeoutMs = TEST_TIMEOUT_MS) {
  const deadline = performance.now() + timeoutMs;
  for (let intervalMs = MIN_POLL_INTERVAL_MS; ; intervalMs = Math.min(1.5 * intervalMs, MAX_POLL_INTERVAL_MS)) {
    const result = await waitForPromise(predicate(), description, timeoutMs);
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Timed out after ${timeoutMs} ms waiting for ${description}.`);
    await delay(intervalMs);
  }
}
