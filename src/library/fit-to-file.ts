/** Fits a model into a `.topics` file, inheriting the annotations of the model that it replaces. */
import { copyFile } from 'node:fs/promises';
import { format, parse } from 'node:path';
import { t } from '@vscode/l10n';
import type { Saving } from '../common/progress';
import { Refusal } from '../common/refusal';
import { withFileLock } from '../io/file-lock';
import { createSaveRefusal } from '../io/save-file';
import { createJobControl } from '../parallel/job-control';
import { readModelId } from '../storage/model-file';
import type { StudyData } from '../storage/study-data';
import { createLineage, hasUserEdits, hasValidationAnswers, type Lineage } from '../study/annotations/lineage';
import { fitStudy, type FitSummary } from '../study/fitting/fit';
import type { FitRequest } from '../study/fitting/settings';
import { LoadedStudy } from '../study/loaded-study';
import { readReplaceableModel, writeStudy } from './save-study';

interface ReplacedModel {
  fileId?: string;
  lineage: Lineage[];
  hasValidation: boolean;
}

/** Reads what a new fit inherits from the model at `path`. The rest of that model is not retained during the fit. */
async function readReplacedModel(path: string, force = false): Promise<ReplacedModel> {
  const fileId = readModelId(path);
  const previous = (await readReplaceableModel(path, force))?.data;
  if (previous && hasValidationAnswers(previous.annotations) && !force)
    throw new Refusal(
      t(
        '{0} holds coders’ answers, which a new fit cannot inherit. Choose another path for --out, or pass --force.',
        path,
      ),
    );
  return {
    fileId,
    lineage: previous && hasUserEdits(previous.annotations) ? [createLineage(previous)] : [],
    hasValidation: previous?.annotations.validation !== undefined,
  };
}

/** Copies a model that has a validation to a file beside it. Returns the warning that names the copy. */
async function copyValidatedModel(path: string, fileId = ''): Promise<string> {
  const { dir, name, ext } = parse(path);
  const copyPath = format({ dir, name: `${name}.validated-${fileId.slice(0, 8)}`, ext });
  await copyFile(path, copyPath).catch((error: unknown) => {
    throw createSaveRefusal(copyPath, error);
  });
  return t('The new fit has no validation, which belongs to one fit. The validated model is kept at {0}.', copyPath);
}

export async function fitToFile(request: FitRequest, path: string, run: Saving): Promise<[LoadedStudy, FitSummary]> {
  let replaced = await readReplacedModel(path, run.force);
  let study: LoadedStudy | undefined;
  const warnings: string[] = [];
  const isFileUnchanged = (): boolean => readModelId(path) === replaced.fileId;
  const getLineage = async (): Promise<Lineage[]> => {
    if (replaced.fileId === undefined || !isFileUnchanged()) replaced = await readReplacedModel(path, run.force);
    return replaced.lineage;
  };
  const trySave = async (data: StudyData, signal: AbortSignal): Promise<boolean> => {
    if (!isFileUnchanged()) return false;
    if (replaced.hasValidation) warnings.push(await copyValidatedModel(path, replaced.fileId));
    study = new LoadedStudy(data, request.source);
    await writeStudy(study, path, signal);
    return true;
  };
  const [, summary] = await fitStudy(request, createJobControl(run), getLineage, (data) =>
    withFileLock(path, (signal) => trySave(data, signal), run.signal),
  );
  return [study as LoadedStudy, { ...summary, warnings: [...summary.warnings, ...warnings] }];
}
