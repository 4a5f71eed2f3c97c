/** Reads the small JSON files of the editor's storage. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { computeFingerprint } from '../io/fingerprint';
import { parseJson } from '../io/read-json';
import { writeAtomically } from '../io/write-atomically';

/** Receives the message about a file that failed its schema. It is called again on each read of that file. */
export type InvalidFileListener = (message: string) => void;

/**
 * Returns undefined if `path` is missing or invalid. An invalid file is first copied to `PATH.HASH.invalid`, which is
 * never deleted, so that a later write to `path` loses nothing.
 *
 * @param decode returns undefined for JSON that fails the record's schema
 */
export async function readRecordFile<Value>(
  path: string,
  decode: (json: unknown) => Value | undefined,
  onInvalidFile: InvalidFileListener,
): Promise<Value | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!bytes) return undefined;
  const value = decode(parseJson(bytes.toString()));
  if (value !== undefined) return value;
  const copyPath = `${path}.${computeFingerprint(bytes)}.invalid`;
  if (!existsSync(copyPath)) await writeAtomically(copyPath, [bytes]);
  onInvalidFile(
    t(
      'A file in the extension’s storage is corrupt or was written by a newer Topic Lens, and was not applied. A copy is kept at {0}.',
      copyPath,
    ),
  );
  return undefined;
}
