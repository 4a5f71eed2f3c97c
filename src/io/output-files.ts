/**
 * Writes the outputs that people edit: reports, tables, figures and the index. The cache directory records the hash of
 * each, so that without `force` a file is replaced only if it still has the bytes that Topic Lens wrote.
 */
import { hash } from 'node:crypto';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getCacheDirectory } from './cache-directory';
import { resolveRealPath } from './file-lock';
import { createOverwriteRefusal, saveFiles } from './save-file';
import type { FileData } from './write-atomically';

/** A larger output is recorded by its size and modification time, since hashing gigabytes would slow an export. */
const MAX_HASHED_BYTES = 2 ** 25;

async function getRecordPath(path: string): Promise<string> {
  return join(getCacheDirectory(), 'outputs', hash('sha256', await resolveRealPath(path)));
}

async function computeFileStamp(path: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  return size > MAX_HASHED_BYTES ? `${size} ${mtimeMs}` : hash('sha256', await readFile(path));
}

async function isReplaceable(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return true;
  if (!stats.isFile()) return false;
  if (stats.size === 0) return true;
  const recordedStamp = await readFile(await getRecordPath(path), 'utf8').catch(() => undefined);
  return recordedStamp !== undefined && recordedStamp === (await computeFileStamp(path).catch(() => undefined));
}

async function recordOutput(path: string, isDeleted: boolean): Promise<void> {
  const recordPath = await getRecordPath(path);
  if (isDeleted) return rm(recordPath, { force: true });
  await mkdir(dirname(recordPath), { recursive: true });
  await writeFile(recordPath, await computeFileStamp(path));
}

/** Throws a `Refusal` unless `force` is set, or each of `paths` is missing, empty or an unedited output. */
export async function assertReplaceable(paths: string[], force = false): Promise<void> {
  if (force) return;
  const protectedPaths: string[] = [];
  for (const path of paths) if (!(await isReplaceable(path))) protectedPaths.push(path);
  if (protectedPaths.length > 0) throw createOverwriteRefusal(...protectedPaths);
}

/** Like `saveFiles`, but it refuses to replace or delete a file that fails `assertReplaceable`. */
export async function saveOutputs(
  displayPath: string,
  files: [string, FileData | undefined][],
  signal?: AbortSignal,
  force = false,
): Promise<void> {
  const paths = files.map(([path]) => path);
  await assertReplaceable(paths, force);
  await saveFiles(displayPath, files, signal);
  // If the cache directory is not writable, the only consequence is that the next write requires `force`.
  for (const [path, data] of files) await recordOutput(path, data === undefined).catch(() => {});
}

export function saveOutput(path: string, data: FileData, signal?: AbortSignal, force = false): Promise<void> {
  return saveOutputs(path, [[path, data]], signal, force);
}
