import { closeSync, existsSync, openSync, readSync } from 'node:fs';

/** Returns up to `byteLength` bytes from the start of the file, or an empty buffer if it cannot be read. */
export function readFilePrefix(path: string, byteLength: number): Buffer {
  const prefix = Buffer.allocUnsafe(byteLength);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return prefix.subarray(0, readSync(descriptor, prefix));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether the file is readable and starts with `signature`. */
export function hasFileSignature(path: string, signature: string): boolean {
  return existsSync(path) && readFilePrefix(path, Buffer.byteLength(signature)).toString() === signature;
}
