/** Entry point of a worker that runs one long job. Terminating it cancels the job immediately and frees its memory. */
import { join } from 'node:path';
import type { Saving } from '../common/progress';
import { listTextColumnCandidates } from '../corpus/covariates/text-column-candidates';
import type { ReadContext } from '../corpus/vectorization/scan-files';
import { exportAnswers } from '../export/answers';
import type { UnsavedTexts } from '../export/tagging/file-topics';
import { writeTopicIndex } from '../export/tagging/topic-index';
import { removeEncoders } from '../io/cache-directory';
import { createStudy, type Study } from '../library/study';
import { createJobControl } from '../parallel/job-control';
import type { Table } from '../rendering/blocks';
import type { ReportRequest } from '../report/compose';
import type { FiguresRequest } from '../report/write';
import { compareTopicCounts } from '../study/fitting/compare';
import type { FitSummary } from '../study/fitting/fit';
import { previewCorpus } from '../study/fitting/inspect';
import { resolveFitSettings, type FitRequest } from '../study/fitting/settings';
import { fitSubtopics } from '../study/fitting/subtopics';
import type { LoadedStudy } from '../study/loaded-study';
import { ChangeDetector } from '../study/sources/change-detection';
import { loadStudyFromHandle, type ModelHandle } from './model-handle';
import { fitIntoStore } from './save-fit';
import { serveApi } from './serve';

/** The directory of a workspace's models and reading cache, and the number of threads to use. */
export interface JobEnvironment {
  storageDirectory: string;
  threads: number;
}

const abortController = new AbortController();
const createRunOptions = ({ threads }: JobEnvironment, force = false): Saving => ({
  threads,
  force,
  progress,
  signal: abortController.signal,
});
const createReadContext = (environment: JobEnvironment): ReadContext => ({
  ...createJobControl(createRunOptions(environment)),
  cachePath: join(environment.storageDirectory, 'reading.cache'),
});
const loadLibraryStudy = async (handle: ModelHandle): Promise<Study> => createStudy(await loadStudyFromHandle(handle));

/** Loads a study and detects which of its files and rows have moved or been deleted. */
async function loadStudyWithChanges(handle: ModelHandle): Promise<LoadedStudy> {
  const study = await loadStudyFromHandle(handle);
  await new ChangeDetector(study, handle.readTimestamp).detectChanges();
  return study;
}

const jobs = {
  /** Fits a model, and saves it as the current one of the workspace's model store. */
  fitModel(request: FitRequest, environment: JobEnvironment): Promise<FitSummary> {
    return fitIntoStore(request, environment.storageDirectory, createReadContext(environment));
  },
  removeEncoders,
  listTextColumnCandidates: async (request: FitRequest) =>
    listTextColumnCandidates(request.source, (await resolveFitSettings(request)).merged),
  previewCorpus: (request: FitRequest, environment: JobEnvironment) =>
    previewCorpus(request, createReadContext(environment)),
  compareTopicCounts: (request: FitRequest, topicCounts: number[], environment: JobEnvironment) =>
    compareTopicCounts(
      request,
      topicCounts,
      createReadContext(environment),
      (partialResult) => void notify('reportComparison', partialResult),
    ),
  measureStability: async (handle: ModelHandle) =>
    (await loadLibraryStudy(handle)).stability({}, createRunOptions(handle)),
  fitSubtopics: async (handle: ModelHandle, topic: number, count?: number) =>
    fitSubtopics(await loadStudyFromHandle(handle), topic, count, createJobControl(createRunOptions(handle))),
  exportTables: async (handle: ModelHandle, directory: string, force: boolean) =>
    (await loadLibraryStudy(handle)).export(directory, {}, createRunOptions(handle, force)),
  exportFigures: async (handle: ModelHandle, directory: string, request: FiguresRequest, force: boolean) =>
    (await loadLibraryStudy(handle)).figures(directory, request, createRunOptions(handle, force)),
  // The following jobs overwrite `path`, because the editor's save dialog has already confirmed that.
  exportReport: async (handle: ModelHandle, path: string, request: ReportRequest) =>
    (await loadLibraryStudy(handle)).report(path, request, createRunOptions(handle, true)),
  saveTable: async (table: Table, path: string) =>
    (await import('../rendering/writers/save-table')).saveTable(table, path, abortController.signal, true),
  exportAnswers: async (handle: ModelHandle, path: string, filter: Parameters<typeof exportAnswers>[2]) =>
    exportAnswers(await loadStudyWithChanges(handle), path, filter, createJobControl(createRunOptions(handle)), true),
  writeTopicIndex: async (handle: ModelHandle, path: string, unsavedTexts: UnsavedTexts) =>
    writeTopicIndex(
      await loadStudyWithChanges(handle),
      path,
      createJobControl(createRunOptions(handle)),
      true,
      unsavedTexts,
    ),
  saveModel: async (handle: ModelHandle, path: string) =>
    (await loadLibraryStudy(handle)).save(path, createRunOptions(handle, true)),
  /** Makes a job that is writing delete its temporary files and reject, unless it has already committed them. */
  abortJob: () => abortController.abort(),
};

export type Jobs = typeof jobs;

const { notify, progress } = serveApi(jobs);
