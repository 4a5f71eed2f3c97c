import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { getErrorMessage, Refusal } from '../common/refusal';
import { writeAllAtomically, type FileData } from './write-atomically';

function describeWriteError(error: unknown): string {
  const { code = '', path = '' } = error as NodeJS.ErrnoException;
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)) return t('the disk is full');
  if (code === 'EROFS') return t('{0} is read-only', basename(path));
  return code === 'EBUSY' ? t('another program has it open') : getErrorMessage(error);
}

export function createSaveRefusal(path: string, error: unknown): Refusal {
  return new Refusal(t('{0} could not be saved: {1}. Any earlier file is unchanged.', path, describeWriteError(error)));
}

/**
 * Creates the parent directory and writes `files` atomically. Throws a `Refusal` with the cause on failure.
 *
 * @param displayPath the path for the error message: the single file, or the directory of `files`
 */
export async function saveFiles(
  displayPath: string,
  files: [string, FileData | undefined][],
  signal?: AbortSignal,
): Promise<void> {
  try {
    await mkdir(dirname(files[0][0]), { recursive: true });
    await writeAllAtomically(files, signal);
  } catch (error) {
    signal?.throwIfAborted();
    throw createSaveRefusal(displayPath, error);
  }
}

export function saveFile(path: string, data: FileData, signal?: AbortSignal): Promise<void> {
  return saveFiles(path, [[path, data]], signal);
}

export function createOverwriteRefusal(...paths: string[]): Refusal {
  return new Refusal(
    t(
      'Topic Lens did not write {0}, or it has been edited since. Choose another output path, or pass --force to overwrite it.',
      paths.join(', '),
    ),
    { kind: 'overwrite', paths },
  );
}
