/** Saves a study to a `.topics` file without overwriting the edits that others have saved there. */
import { stat } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import type { Saving } from '../common/progress';
import { ignoreRefusal, Refusal } from '../common/refusal';
import { resolveRealPath, withFileLock } from '../io/file-lock';
import { hasFileSignature } from '../io/file-prefix';
import { createOverwriteRefusal, saveFile } from '../io/save-file';
import { createJobControl } from '../parallel/job-control';
import { encodeStudy, MODEL_SIGNATURE, readModelId, readStudy, type ModelFile } from '../storage/model-file';
import { computeFitFingerprint } from '../study/edit-log';
import { LoadedStudy } from '../study/loaded-study';

/**
 * Returns the model at `path`, or undefined if the file is missing or empty. Without `force`, it refuses any other
 * file. That includes a model that is corrupt or of a newer format, which may hold work.
 */
export async function readReplaceableModel(path: string, force = false): Promise<ModelFile | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats || (stats.isFile() && stats.size === 0)) return undefined;
  if (!stats.isFile() || !hasFileSignature(path, MODEL_SIGNATURE)) {
    if (force) return undefined;
    throw createOverwriteRefusal(path);
  }
  return readStudy(path).catch((error: unknown) => {
    if (force || !(error instanceof Refusal)) return ignoreRefusal(error);
    throw new Refusal(
      t('{0} It was not replaced. Choose another output path, or pass --force to overwrite it.', error.message),
      { kind: 'overwrite', paths: [path] },
    );
  });
}

/** Writes `study` as it is. The caller must hold the lock of `path`. */
export async function writeStudy(study: LoadedStudy, path: string, signal: AbortSignal): Promise<void> {
  const { chunks, id } = encodeStudy(study.toStudyData());
  const editCount = study.editLog.edits.length;
  await saveFile(path, chunks, signal);
  study.editLog.checkpoints.set(await resolveRealPath(path), { fileId: id, editCount });
}

/**
 * If `study` was read from `path` or saved there, and the file has changed since, the edits that `study` has not yet
 * saved there are applied to the file's latest state, and `study` adopts the result.
 */
export async function saveStudy(study: LoadedStudy, path: string, run: Saving = {}): Promise<void> {
  const { edits, checkpoints } = study.editLog;
  const updateFile = async (signal: AbortSignal): Promise<void> => {
    const realPath = await resolveRealPath(path);
    const checkpoint = checkpoints.get(realPath);
    const isUnchanged = checkpoint && !checkpoint.isMerged && checkpoint.fileId === readModelId(path);
    const stored = isUnchanged || (run.force && !checkpoint) ? undefined : await readReplaceableModel(path, run.force);
    if (!checkpoint || !stored) return writeStudy(study, path, signal);
    if (computeFitFingerprint(stored.data) !== computeFitFingerprint(study.fit)) {
      if (run.force) return writeStudy(study, path, signal);
      throw new Refusal(
        t(
          '{0} was replaced by another fit after it was opened, so the changes were not saved. Open it again and repeat them, or save to another path.',
          path,
        ),
      );
    }
    const latest = new LoadedStudy(stored.data, study.environment, stored.id);
    const editCount = edits.length;
    for (const edit of edits.slice(checkpoint.editCount)) edit(latest);
    const { chunks, id } = encodeStudy(latest.toStudyData());
    await saveFile(path, chunks, signal);
    checkpoints.set(realPath, { fileId: id, isMerged: true, editCount });
    if (edits.length > editCount) return;
    study.setAnnotations(latest.annotations);
    study.setDefinitions(latest.definitions.defined);
  };
  createJobControl(run).progress('saving', 0);
  await withFileLock(path, updateFile, run.signal);
}
