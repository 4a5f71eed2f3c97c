import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';

/** Returns the per-user directory for data that can be downloaded or computed again. */
export function getCacheDirectory(): string {
  return process.env.TOPIC_LENS_CACHE || envPaths('topic-lens', { suffix: '' }).cache;
}

export const getEncodersDirectory = (): string => join(getCacheDirectory(), 'encoders');
export const getVectorsDirectory = (): string => join(getCacheDirectory(), 'vectors');

/** Deletes all downloaded encoders and cached embeddings. */
export async function removeEncoders(): Promise<void> {
  for (const directory of [getEncodersDirectory(), getVectorsDirectory()])
    await rm(directory, { recursive: true, force: true });
}
