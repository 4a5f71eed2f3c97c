/** The lock that serializes read-modify-write cycles on a file, across threads and processes. */
import { mkdir, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { createLazyGetter } from '../common/collections';
import { Refusal } from '../common/refusal';
import { createSaveRefusal } from './save-file';

/** The holder renews its lock at this interval. */
const LOCK_UPDATE_MS = 1000;
/** A lock that has not been renewed for this long was left by a killed process, and is taken over. */
const STALE_LOCK_MS = 10_000;
const LOCK_TIMEOUT_MS = 120_000;
const RETRY_INTERVAL_MS = 25;

/** Resolves symbolic links, so that all paths of a file give one result. The file need not exist. */
export async function resolveRealPath(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path)),
  );
}

/** The module installs signal handlers, which would delay an interrupt during a fit, so it is loaded on first use. */
const loadLockfile = createLazyGetter(async () => {
  // Its handler exits on SIGXFSZ unless there is another. Node.js ignores that signal, so that the write fails instead.
  process.on('SIGXFSZ', () => {});
  return (await import('proper-lockfile')).default;
});

async function acquireLock(path: string, onLost: () => void, signal?: AbortSignal): Promise<() => Promise<void>> {
  const lockfile = await loadLockfile();
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  const options = { realpath: false, stale: STALE_LOCK_MS, update: LOCK_UPDATE_MS, onCompromised: onLost };
  while (Date.now() < deadline) {
    signal?.throwIfAborted();
    try {
      await mkdir(dirname(path), { recursive: true });
      return await lockfile.lock(await resolveRealPath(path), options);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw createSaveRefusal(path, error);
    }
    await setTimeout(RETRY_INTERVAL_MS);
  }
  throw new Refusal(t('{0} is locked by another Topic Lens process. Wait for it to finish, then try again.', path));
}

/**
 * Runs `update` while it holds the lock of `path`, which is the directory `PATH.lock`. The lock is not reentrant.
 *
 * @param update must pass its signal to each write. It aborts with `signal`, or if another process took over the lock.
 */
export async function withFileLock<T>(
  path: string,
  update: (signal: AbortSignal) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const lockController = new AbortController();
  const abortUpdate = (): void =>
    lockController.abort(
      new Refusal(t('{0} is locked by another Topic Lens process. Wait for it to finish, then try again.', path)),
    );
  const unlock = await acquireLock(path, abortUpdate, signal);
  try {
    return await update(AbortSignal.any([lockController.signal, ...(signal ? [signal] : [])]));
  } finally {
    await unlock().catch(() => {});
  }
}
