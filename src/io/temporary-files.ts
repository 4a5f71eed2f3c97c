/** Names the temporary files of atomic writes, and cleans up those that a killed process left. */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, readdir, rename, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** `new` holds the content being written, and `old` the file that it replaces, until the write is committed. */
type TemporaryFileRole = 'new' | 'old';

const TEMPORARY_FILE_NAME = /^(.+)\.topic-lens-(new|old)-([\da-f]{6})-(\d+)-[\da-f]{8}\.tmp$/;
/** The name that releases up to 0.2 used. Other programs use it too, so it counts only beside a file being written. */
const LEGACY_TEMPORARY_FILE_NAME = /^(.+)\.[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;
/** After this time without a write, a temporary file is abandoned, even if its process id is in use. */
const MAX_TEMPORARY_FILE_AGE_MS = 3_600_000;
/** A directory with more entries is listed once per process, so that writing each of its files is not quadratic. */
const MAX_RELISTED_ENTRY_COUNT = 500;

const largeDirectories = new Set<string>();

/** A process id is meaningful only on its own host, and a directory may be shared between hosts. */
const getHostId = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 6);

export function createTemporaryPath(path: string, role: TemporaryFileRole): string {
  return `${path}.topic-lens-${role}-${getHostId()}-${process.pid}-${randomUUID().slice(0, 8)}.tmp`;
}

function hasProcessExited(processId: number): boolean {
  try {
    // Signal 0 is not delivered. It only tests whether the process exists.
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** @param timestamp a rename keeps `mtimeMs`, so the age of a renamed file is told by `ctimeMs` */
async function isExpired(path: string, timestamp: 'mtimeMs' | 'ctimeMs'): Promise<boolean> {
  return Date.now() - (await lstat(path))[timestamp] > MAX_TEMPORARY_FILE_AGE_MS;
}

async function cleanUpFile(path: string, targetPaths: Set<string>): Promise<void> {
  const match = TEMPORARY_FILE_NAME.exec(basename(path));
  if (!match) {
    const legacyTarget = LEGACY_TEMPORARY_FILE_NAME.exec(path)?.[1] ?? '';
    if (targetPaths.has(legacyTarget) && (await isExpired(path, 'mtimeMs'))) await rm(path);
    return;
  }
  const [, targetName, role, hostId, processId] = match;
  const isAbandoned =
    (hostId === getHostId() && hasProcessExited(Number(processId))) ||
    (await isExpired(path, role === 'old' ? 'ctimeMs' : 'mtimeMs'));
  if (!isAbandoned) return;
  const targetPath = join(dirname(path), targetName);
  // If the process was killed between two renames, the backup is the only copy.
  await (role === 'old' && !existsSync(targetPath) ? rename(path, targetPath) : rm(path));
}

/** Cleans up the abandoned temporary files in the directories of `targetPaths`. Errors are ignored. */
export async function removeAbandonedFiles(targetPaths: string[]): Promise<void> {
  const targets = new Set(targetPaths);
  for (const directory of new Set(targetPaths.map((path) => dirname(path))).difference(largeDirectories)) {
    const names = await readdir(directory).catch(() => []);
    if (names.length > MAX_RELISTED_ENTRY_COUNT) largeDirectories.add(directory);
    for (const name of names)
      if (name.endsWith('.tmp')) await cleanUpFile(join(directory, name), targets).catch(() => {});
  }
}
