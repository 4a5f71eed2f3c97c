import { readConfig } from '../config/config-file';
import { resolveRealPath } from '../io/file-lock';
import { resolveSource } from '../io/roots';
import { readStudy } from '../storage/model-file';
import { LoadedStudy } from '../study/loaded-study';
import { findAncestorRoots } from '../study/sources/find-roots';
import { mergeDefinitions } from './study';

export interface Opening {
  /** The directory that caches the refits which calibrate effects. Without it, each process repeats them. */
  cacheFolder?: string;
  /** A settings file whose variables, rows and codes are added to the model's own, and whose weights and cluster apply. */
  config?: string;
  /** The directory or table that was fitted. The methods that read full texts require it. */
  source?: string;
}

export async function loadStudy(
  path: string,
  { cacheFolder: cacheDirectory, config, source }: Opening = {},
): Promise<LoadedStudy> {
  const { data, id } = await readStudy(path);
  const roots = source === undefined ? [] : findAncestorRoots(data.corpus, resolveSource(source).roots[0].path);
  const study = new LoadedStudy(data, { roots, cacheDirectory }, id);
  study.editLog.checkpoints.set(await resolveRealPath(path), { fileId: id, editCount: 0 });
  if (config !== undefined) mergeDefinitions(study, await readConfig(config));
  return study;
}
