import { chmod, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import stubborn from 'stubborn-fs';
import { createTemporaryPath, removeAbandonedFiles } from './temporary-files';

/** An iterable of chunks avoids holding a second copy of a large file in memory. */
export type FileData = string | Iterable<string | Uint8Array>;

/** In milliseconds. On Windows, an antivirus scanner or indexer briefly locks a file after it is written. */
const RENAME_RETRY_OPTIONS = { timeout: 7500 };

const renameWithRetry = (sourcePath: string, targetPath: string): Promise<void> =>
  stubborn.retry.rename(RENAME_RETRY_OPTIONS)(sourcePath, targetPath);

/** Generates each chunk while the previous one is being written. */
async function* prefetchChunks<T>(chunks: Iterable<T>): AsyncGenerator<T> {
  const iterator = chunks[Symbol.iterator]();
  for (let current = iterator.next(); !current.done;) {
    const next = setImmediate().then(() => iterator.next());
    // Prevents an unhandled rejection if the write fails before `next` is awaited.
    next.catch(() => {});
    yield current.value;
    current = await next;
  }
}

interface FileChange {
  path: string;
  /** The file with the new content. Absent if `path` is to be deleted. */
  temporaryPath?: string;
  /** The path that the existing file is moved to until all files have been replaced. */
  backupPath?: string;
}

/** Renames the temporary files to their targets. If a rename fails, the earlier ones are rolled back. */
async function commitChanges(changes: FileChange[]): Promise<void> {
  const moves = changes.flatMap(({ path, temporaryPath, backupPath }) => [
    ...(backupPath ? [[path, backupPath]] : []),
    ...(temporaryPath ? [[temporaryPath, path]] : []),
  ]);
  for (const [completedCount, [sourcePath, targetPath]] of moves.entries()) {
    await renameWithRetry(sourcePath, targetPath).catch(async (error: unknown) => {
      for (const [originalPath, movedPath] of moves.slice(0, completedCount).reverse())
        await renameWithRetry(movedPath, originalPath);
      throw error;
    });
  }
  for (const { backupPath } of changes) if (backupPath) await rm(backupPath, { force: true }).catch(() => {});
}

/**
 * Replaces all of `files` or none of them. File permissions and symbolic links are preserved.
 *
 * @param files pairs of a path and its data. Undefined data deletes the file.
 */
export async function writeAllAtomically(files: [string, FileData | undefined][], signal?: AbortSignal): Promise<void> {
  const changes: FileChange[] = [];
  const paths = await Promise.all(files.map(([requestedPath]) => realpath(requestedPath).catch(() => requestedPath)));
  await removeAbandonedFiles(paths);
  try {
    for (const [index, [requestedPath, data]] of files.entries()) {
      const path = paths[index];
      const existingStats = await stat(path).catch(() => undefined);
      const isReadOnly = existingStats && !(existingStats.isFile() && existingStats.mode & 0o200);
      if (isReadOnly)
        throw Object.assign(new Error(`${requestedPath} is not a writable regular file.`), {
          code: 'EROFS',
          path: requestedPath,
        });
      const temporaryPath = data === undefined ? undefined : createTemporaryPath(path, 'new');
      const backupPath = existingStats && files.length > 1 ? createTemporaryPath(path, 'old') : undefined;
      changes.push({ path, temporaryPath, backupPath });
      if (!temporaryPath || data === undefined) continue;
      await writeFile(temporaryPath, typeof data === 'string' ? data : prefetchChunks(data), {
        flush: true,
        flag: 'wx',
        mode: existingStats?.mode,
        signal,
      });
      if (existingStats) await chmod(temporaryPath, existingStats.mode);
    }
    signal?.throwIfAborted();
    await commitChanges(changes);
  } finally {
    for (const { temporaryPath } of changes) if (temporaryPath) await rm(temporaryPath, { force: true });
  }
}

export function writeAtomically(path: string, data: FileData): Promise<void> {
  return writeAllAtomically([[path, data]]);
}
