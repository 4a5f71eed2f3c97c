/** Edits the annotations of the study that a query worker holds. */
import { rm } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';
import { resolveRealPath, withFileLock } from '../io/file-lock';
import { saveStudy } from '../library/save-study';
import { readAnnotationsOrigin, writeAnnotationsFile, type AnnotationsOrigin } from '../storage/annotations-file';
import { readStudy } from '../storage/model-file';
import { ModelStore } from '../storage/model-store';
import { applyAnnotationChange, createAnnotationEdit } from '../study/annotations/apply-change';
import type { AnnotationChange } from '../study/annotations/changes';
import { computeFitFingerprint } from '../study/edit-log';
import type { LoadedStudy } from '../study/loaded-study';
import { reloadAnnotations, type ModelHandle } from './model-handle';

export interface AnnotationEdits {
  /** Reloads the annotations file, which another window may have changed, then applies and saves `change` if given. */
  updateAnnotations(change?: AnnotationChange): Promise<void>;
  /** Deletes the annotations file, and restores the annotations in the model file. */
  revertAnnotations(): Promise<void>;
  /** Saves an opened `.topics` file to `path`. With `force`, it replaces whatever other model is there. */
  saveOpenedModel(path: string, force: boolean): Promise<void>;
}

export async function createAnnotationEdits(study: LoadedStudy, handle: ModelHandle): Promise<AnnotationEdits> {
  const { path, annotationsPath, storageDirectory, usesWorkspaceSettings: isWorkspaceModel } = handle;
  const { edits, checkpoints } = study.editLog;
  const realPath = await resolveRealPath(path);
  const store = new ModelStore(storageDirectory, (message) => study.storageProblems.add(message));

  // Unsaved annotations that the editor restored from a backup are a state, whose operations are no longer known.
  const restoredOrigin = isWorkspaceModel ? undefined : await readAnnotationsOrigin(annotationsPath);
  checkpoints.set(realPath, { fileId: restoredOrigin?.file ?? study.id, editCount: 0 });
  if (restoredOrigin)
    edits.push(() => {
      throw new Refusal(
        t(
          '{0} has changed since the unsaved changes of an earlier session were made. Save them to another path, or revert the file.',
          path,
        ),
      );
    });

  const getOrigin = (): AnnotationsOrigin | undefined =>
    isWorkspaceModel
      ? undefined
      : { file: checkpoints.get(realPath)?.fileId ?? study.id, fit: computeFitFingerprint(study.fit) };

  async function applyChange(change: AnnotationChange, signal: AbortSignal): Promise<void> {
    const current = isWorkspaceModel ? await store.readCurrentMetadata() : undefined;
    if (current && store.getFilePath(current.id) !== path)
      throw new Refusal(t('The model has just been replaced, so the change was not applied. Make it again.'));
    await reloadAnnotations(study, handle);
    const annotations = applyAnnotationChange(study, study.annotations, change);
    await writeAnnotationsFile(annotationsPath, annotations, { origin: getOrigin(), signal });
    study.setAnnotations(annotations);
    if (!isWorkspaceModel) edits.push(createAnnotationEdit([change], annotations));
  }

  return {
    async updateAnnotations(change) {
      if (!change) return reloadAnnotations(study, handle);
      const update = (signal: AbortSignal): Promise<void> => applyChange(change, signal);
      return isWorkspaceModel ? store.withLock(update) : withFileLock(annotationsPath, update);
    },
    async revertAnnotations() {
      const { data, id } = await readStudy(path);
      if (computeFitFingerprint(data) !== computeFitFingerprint(study.fit))
        throw new Refusal(t('{0} was replaced by another fit after it was opened. Close it and open it again.', path));
      await rm(annotationsPath, { force: true });
      study.setAnnotations(data.annotations);
      checkpoints.set(realPath, { fileId: id, isMerged: id !== study.id, editCount: edits.length });
    },
    async saveOpenedModel(targetPath, force) {
      await saveStudy(study, targetPath, { force });
      await writeAnnotationsFile(annotationsPath, study.annotations, { origin: getOrigin() });
    },
  };
}
