import { readFile } from 'node:fs/promises';

/** Returns undefined if `text` is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Reads a file that can be regenerated, such as a cache entry. Returns undefined if it is missing or not valid JSON.
 */
export async function readJson<T>(path: string): Promise<T | undefined> {
  return parseJson(await readFile(path, 'utf8').catch(() => '')) as T | undefined;
}
