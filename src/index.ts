/** Topic Lens as a library. `docs/library.md` is its manual. */
import type { Run, Saving } from './common/progress';
import { Refusal } from './common/refusal';
import { findOptionsError, readConfig } from './config/config-file';
import type { Options } from './config/options-schema';
import { resolveSource, type Input } from './io/roots';
import { fitToFile } from './library/fit-to-file';
import { loadStudy, type Opening } from './library/load-study';
import { createStudy, type Study } from './library/study';
import { createJobControl } from './parallel/job-control';
import type { Comparison } from './storage/annotation-types';
import { compareTopicCounts } from './study/fitting/compare';
import { fitStudy, type FitSummary } from './study/fitting/fit';
import { inspectSource, type Inspection } from './study/fitting/inspect';
import type { FitRequest } from './study/fitting/settings';
import { LoadedStudy } from './study/loaded-study';

export type * from './library/public-types';
export { Refusal } from './common/refusal';
export { removeEncoders } from './io/cache-directory';

export interface Reading extends Run {
  /** A settings file to use instead of the `topic-lens.json` beside the input. */
  config?: string;
}

/** Returns the first validation error in `options`, if any. `pastLimit` is true if a value only exceeds a limit. */
export function checkOptions(options: unknown): { message: string; pastLimit: boolean } | undefined {
  return findOptionsError(options);
}

async function createFitRequest(input: Input, overrides: Options, { config }: Reading): Promise<FitRequest> {
  const error = findOptionsError(overrides);
  if (error) throw new Refusal(error.message);
  return {
    source: resolveSource(input),
    overrides,
    consent: { canDownload: !!overrides.meaning },
    config: config === undefined ? undefined : await readConfig(config),
  };
}

/** Fits a model. With `run.out` it saves the model there, inheriting the topic names of a model that it replaces. */
export async function fit(
  input: Input,
  options: Options = {},
  run: Reading & Saving & { out?: string } = {},
): Promise<Study & { summary: FitSummary }> {
  const request = await createFitRequest(input, options, run);
  if (run.out) {
    const [study, summary] = await fitToFile(request, run.out, run);
    return Object.assign(createStudy(study), { summary });
  }
  const [data, summary] = await fitStudy(request, createJobControl(run));
  return Object.assign(createStudy(new LoadedStudy(data, request.source)), { summary });
}

/** Loads the model that is saved at `path`. */
export async function open(path: string, opening?: Opening): Promise<Study> {
  return createStudy(await loadStudy(path, opening));
}

/** Reads and tokenizes `input` without fitting, and describes the result. */
export async function inspect(input: Input, options: Options = {}, run: Reading = {}): Promise<Inspection> {
  return inspectSource(await createFitRequest(input, options, run), createJobControl(run));
}

/** Fits several topic counts on one held-out split, and suggests one. */
export async function compare(
  input: Input,
  { topics, ...options }: Omit<Options, 'topics'> & { topics?: number[] } = {},
  run: Reading = {},
): Promise<Comparison> {
  const error = topics?.map((count) => findOptionsError({ topics: count })).find(Boolean);
  if (error) throw new Refusal(error.message);
  return compareTopicCounts(await createFitRequest(input, options, run), topics, createJobControl(run), () => {});
}
