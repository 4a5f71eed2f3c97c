/** A disk cache of encoder vectors, keyed by text fingerprint. Errors are ignored, since a miss only costs time. */
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Progress } from '../common/progress';
import { deserializeBinary, serializeBinary } from '../common/serialization';
import { getVectorsDirectory } from '../io/cache-directory';
import { computeFingerprint } from '../io/fingerprint';
import { saveFile } from '../io/save-file';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import type { SentenceEncoder, TextRole } from './sentence-encoder';

/** Each job's new vectors form one file. The least recently used files are evicted above this total, per encoder. */
const MAX_CACHE_BYTES = 100_000_000;

type CacheEntries = [key: string, vector: Float32Array][];

/** Lists the cache files in `directory`, most recently used first. */
async function listCacheFiles(directory: string): Promise<{ path: string; size: number }[]> {
  const paths = (await readdir(directory))
    .filter((name) => name.endsWith('.vectors'))
    .map((name) => join(directory, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
  return files.sort((a, b) => b.mtimeMs - a.mtimeMs);
}

/** Detects most damage to a cache file. */
function isUnitVector(vector: Float32Array): boolean {
  return Math.abs(vector.reduce((total, value) => total + value * value, 0) - 1) < 1e-3;
}

async function readCachedVectors(
  directory: string,
  requestedKeys: Set<string>,
  vectorByKey: Map<string, Float32Array>,
): Promise<void> {
  for (const { path } of await listCacheFiles(directory)) {
    if (vectorByKey.size === requestedKeys.size) break;
    const entries = await readFile(path)
      .then((bytes) => deserializeBinary(bytes) as CacheEntries)
      .catch(() => []);
    const hits = entries.filter(([key, vector]) => requestedKeys.has(key) && isUnitVector(vector));
    for (const [key, vector] of hits) vectorByKey.set(key, vector.slice());
    if (hits.length > 0) await utimes(path, new Date(), new Date());
  }
}

async function writeCacheFile(directory: string, entries: CacheEntries): Promise<void> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  await saveFile(
    join(directory, `${computeFingerprint(entries.map(([key]) => key).join())}.vectors`),
    serializeBinary(entries),
  );
  let totalBytes = 0;
  for (const { path, size } of await listCacheFiles(directory)) {
    totalBytes += size;
    if (totalBytes > MAX_CACHE_BYTES) await rm(path);
  }
}

export async function encodeWithCache(
  runtime: KernelRuntime,
  encoder: SentenceEncoder,
  texts: string[],
  progress: Progress,
  role: TextRole = 'document',
): Promise<Float32Array[]> {
  const directory = join(getVectorsDirectory(), encoder.id);
  // With `revision` in the key, the vectors of a damaged encoder are not used after its files are restored.
  const computeKey = (text: string): string => computeFingerprint(`${encoder.revision} ${role} ${text}`);
  const keys = texts.map(computeKey);
  const vectorByKey = new Map<string, Float32Array>();
  await readCachedVectors(directory, new Set(keys), vectorByKey).catch(() => {});
  const uncachedTexts = [...new Set(texts.filter((_, i) => !vectorByKey.has(keys[i])))];
  if (uncachedTexts.length > 0) {
    progress('encoding', 0);
    const vectors = await runtime.arena.runInScope(() =>
      encoder.loadModel(runtime)(uncachedTexts, role, (fraction) => progress('encoding', fraction)),
    );
    const entries: CacheEntries = uncachedTexts.map((text, i) => [computeKey(text), vectors[i]]);
    for (const [key, vector] of entries) vectorByKey.set(key, vector);
    await writeCacheFile(directory, entries).catch(() => {});
  }
  return keys.map((key) => vectorByKey.get(key) as Float32Array);
}
