/**
 * Detects damaged encoder files. A downloaded file has a sidecar with its hash and its state on disk, and is hashed
 * again only when that state changes.
 */
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreRefusal, tryOrUndefined } from '../common/refusal';
import { readJson } from '../io/read-json';
import { saveFile } from '../io/save-file';
import { ENCODER_FILES, PROMPTS_FILE } from './encoder-config';
import { SafetensorsFile } from './safetensors-file';

const SHA256_LENGTH = 64;

/** Both `hash` and `state` are absent for an optional file that the hub does not have. */
interface Verification {
  hash?: string;
  state?: string;
  isDamaged?: boolean;
}

/** `unchecked` is an optional file that has never been requested. */
export type FileStatus = 'valid' | 'missing' | 'damaged' | 'unchecked';

/** Changes with every write, even one that restores the modification time. Undefined if the file is missing. */
export function getFileState(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && [stats.size, stats.mtimeMs, stats.ctimeMs].join();
}

async function computeHash(path: string, isGitBlob = false): Promise<string> {
  const hash = isGitBlob ? createHash('sha1').update(`blob ${statSync(path).size}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** The hub's ETag is the SHA-256 of a large file, and the git blob SHA-1 of a small one. */
export async function matchesHash(path: string, expectedHash: string): Promise<boolean> {
  return (await computeHash(path, expectedHash.length !== SHA256_LENGTH)) === expectedHash;
}

/** A read-only cache is usable, at the cost of hashing on every run. */
export async function saveVerification(path: string, verification: Verification): Promise<void> {
  await saveFile(`${path}.verified`, JSON.stringify(verification)).catch(ignoreRefusal);
}

async function isWellFormed(path: string): Promise<boolean> {
  return !!(path.endsWith('.json') ? await readJson(path) : tryOrUndefined(() => new SafetensorsFile(path, path)));
}

async function checkFile(path: string, isOptional: boolean, pinnedHash?: string): Promise<FileStatus> {
  const verification = await readJson<Verification | null>(`${path}.verified`);
  const state = getFileState(path);
  if (!state && (!isOptional || verification?.hash)) return 'missing';
  if (!state) return verification ? 'valid' : 'unchecked';
  let hash = pinnedHash ?? verification?.hash;
  if (verification?.state === state && verification.hash === hash) return verification.isDamaged ? 'damaged' : 'valid';
  // Version 0.2 verified a download but did not keep its hash, so only the structure of such a file can be checked.
  const isDamaged = !(hash ? await matchesHash(path, hash) : await isWellFormed(path));
  if (!isDamaged) hash ??= await computeHash(path);
  await saveVerification(path, { hash, state, isDamaged });
  return isDamaged ? 'damaged' : 'valid';
}

/**
 * Returns the status of each file of a downloaded encoder, in the order of download.
 *
 * @param pinnedHashes the SHA-256 of all files of a pinned revision
 */
export async function checkDownloadedFiles(
  directory: string,
  pinnedHashes?: Record<string, string>,
): Promise<Map<string, FileStatus>> {
  const statuses = new Map<string, FileStatus>();
  for (const file of pinnedHashes ? Object.keys(pinnedHashes) : ENCODER_FILES.toSpliced(-1, 0, PROMPTS_FILE))
    statuses.set(file, await checkFile(join(directory, file), file === PROMPTS_FILE, pinnedHashes?.[file]));
  return statuses;
}
