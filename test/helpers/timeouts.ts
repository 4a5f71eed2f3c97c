/** Waits on child processes and events. Each has a timeout, and an error that names what was awaited. */
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';

const TIMEOUT_MS = 90_000;

/** Runs a program to its exit. A test's own timeout cannot interrupt `spawnSync`, so this one kills the process. */
export function runProcess(program, args, { timeout = TIMEOUT_MS, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    timeout,
    killSignal: 'SIGKILL',
    ...options,
  });
  if (error?.code === 'ETIMEDOUT')
    throw new Error(`Timed out after ${timeout} ms waiting for \`${[program, ...args].join(' ')}\` to exit.`, {
      cause: stderr,
    });
  return { status, stdout, stderr };
}

export async function waitForPromise(promise, description, timeout = TIMEOUT_MS) {
  const { promise: expiry, reject } = Promise.withResolvers();
  const error = new Error(`Timed out after ${timeout} ms waiting for ${description}.`);
  const timer = setTimeout(reject, timeout, error);
  try {
    return await Promise.race([promise, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/** Resolves to a child process's exit code. On timeout, the process is killed. */
export async function waitForExit(child, description) {
  try {
    const [status] = await waitForPromise(once(child, 'exit'), `${description} to exit`);
    return status;
  } finally {
    child.kill('SIGKILL');
  }
}

/** Starts a server on a free loopback port, and resolves to its URL. */
export async function startServer(server, description) {
  await waitForPromise(once(server.listen(0, '127.0.0.1'), 'listening'), `${description} to listen`);
  return `http://127.0.0.1:${server.address().port}`;
}
