/** Loads a study in a worker, from its model file, its annotations file and the workspace's settings. */
import { t } from '@vscode/l10n';
import { CONFIG_FILE_NAME } from '../common/file-signatures';
import { Refusal } from '../common/refusal';
import type { Root } from '../io/roots';
import { readAnnotationsFile, readAnnotationsOrigin } from '../storage/annotations-file';
import { readStudy } from '../storage/model-file';
import { computeFitFingerprint } from '../study/edit-log';
import { readWorkspaceConfig } from '../study/fitting/settings';
import { LoadedStudy } from '../study/loaded-study';
import { findRoots } from '../study/sources/find-roots';

export interface ModelHandle {
  path: string;
  /** The file that stores changes to the annotations. Until it exists, those in the model file apply. */
  annotationsPath: string;
  /** The directory that caches calibrations. */
  storageDirectory: string;
  workspaceRoots: Root[];
  threads: number;
  /** When the fit started to read, in epoch milliseconds, if it ran on this machine. */
  readTimestamp?: number;
  /** Whether variables, rows and codes come from the workspace's settings instead of the model file. */
  usesWorkspaceSettings?: boolean;
}

/**
 * Applies the definitions in the workspace's settings. If the file is invalid, the current definitions stay, and
 * `study.configProblem` says why.
 *
 * @returns whether the definitions or `study.configProblem` changed
 */
export async function reloadDefinitions(
  study: LoadedStudy,
  { usesWorkspaceSettings, workspaceRoots }: ModelHandle,
): Promise<boolean> {
  if (!usesWorkspaceSettings) return false;
  const previousProblem = study.configProblem;
  try {
    const config = await readWorkspaceConfig(workspaceRoots);
    // A setting that was deleted from the file since the fit is turned off with an empty name.
    const [cluster, weights] = (['cluster', 'weights'] as const).map((key) =>
      config[key] === study.fit.config[key] ? study.fit.options[key] : (config[key] ?? ''),
    );
    const hasChanged = study.setDefinitions({ ...config, cluster, weights });
    study.configProblem = undefined;
    return hasChanged || previousProblem !== undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { message, remedy } = error;
    study.configProblem = remedy?.kind === 'openConfig' ? message.replace(remedy.path, CONFIG_FILE_NAME) : message;
    return study.configProblem !== previousProblem;
  }
}

/** Applies the file `annotationsPath`, if it exists. An invalid file is listed among the study's problems. */
export async function reloadAnnotations(study: LoadedStudy, { annotationsPath }: ModelHandle): Promise<void> {
  const addProblem = (message: string): unknown => study.storageProblems.add(message);
  const annotations = await readAnnotationsFile(annotationsPath, addProblem, study.fit.model.topicCount);
  if (annotations) study.setAnnotations(annotations);
}

/** Applies the annotations file, unless it holds unsaved changes to a fit that the model file no longer has. */
async function loadAnnotations(study: LoadedStudy, handle: ModelHandle): Promise<void> {
  const { path, annotationsPath, usesWorkspaceSettings } = handle;
  const origin = usesWorkspaceSettings ? undefined : await readAnnotationsOrigin(annotationsPath);
  if (origin && origin.fit !== computeFitFingerprint(study.fit))
    throw new Refusal(t('{0} was replaced by another fit after it was opened. Close it and open it again.', path));
  await reloadAnnotations(study, handle);
}

export async function loadStudyFromHandle(
  handle: ModelHandle,
  { skipsInvalidDefinitions = false } = {},
): Promise<LoadedStudy> {
  const { path, storageDirectory, workspaceRoots } = handle;
  const { data, id } = await readStudy(path);
  const study = new LoadedStudy(
    data,
    { roots: findRoots(data.corpus, path, workspaceRoots), cacheDirectory: storageDirectory, skipsInvalidDefinitions },
    id,
  );
  await loadAnnotations(study, handle);
  await reloadDefinitions(study, handle);
  // A job would otherwise write results under the definitions of the fit, which the user may have changed since.
  if (study.configProblem && !skipsInvalidDefinitions) throw new Refusal(study.configProblem);
  return study;
}
