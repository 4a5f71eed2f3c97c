/** The interfaces that derive from the registry in `index.ts`. */
import type { JobControl } from '../common/progress';
import { createJobControl } from '../parallel/job-control';
import { LoadedStudy } from '../study/loaded-study';
import type { Analysis } from './analysis';
import * as registry from './index';
import type { AnalysisReport } from './report-section';

type RegisteredAnalysis = (typeof registry)[keyof typeof registry];
type UnionToIntersection<Union> = (Union extends unknown ? (value: Union) => void : never) extends (
  value: infer All,
) => void
  ? All
  : never;

/** The functions of one part of every analysis, in one object type. */
type MergedPart<Part extends keyof Analysis> = UnionToIntersection<
  Extract<RegisteredAnalysis, Record<Part, unknown>>[Part]
>;

/** `Functions` without their `Leading` parameters. */
type BoundFunctions<Functions, Leading extends unknown[]> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: [...Leading, ...infer Args]) => infer Result
    ? (...args: Args) => Result
    : never;
};

type AsyncFunctions<Functions> = {
  -readonly [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export type AnalysisQueries = BoundFunctions<MergedPart<'queries'>, [LoadedStudy]> &
  BoundFunctions<MergedPart<'concurrentQueries'>, [LoadedStudy, JobControl]>;
export type AnalysisMethods = AsyncFunctions<BoundFunctions<MergedPart<'methods'>, [LoadedStudy]>>;
export type AnalysisViewName = Extract<RegisteredAnalysis, { views: unknown }>['views'][number];

/** In alphabetical order of their names in the registry. */
export const ANALYSES: Analysis[] = Object.values(registry);

export const CONCURRENT_QUERY_NAMES = ANALYSES.flatMap(({ concurrentQueries = {} }) => Object.keys(concurrentQueries));

type AnyFunction = (...args: unknown[]) => unknown;

/** Returns the functions of one part of every analysis, each replaced by `wrap`'s result. */
function wrapPart(
  part: 'queries' | 'concurrentQueries' | 'methods',
  wrap: (target: AnyFunction) => AnyFunction,
): object {
  const entries = ANALYSES.flatMap((analysis) => Object.entries(analysis[part] ?? {}));
  return Object.fromEntries(entries.map(([name, target]) => [name, wrap(target as AnyFunction)]));
}

/** @param createControl called once for each concurrent query */
export function bindQueries(
  study: LoadedStudy,
  createControl = (): JobControl => createJobControl({ threads: 1 }),
): AnalysisQueries {
  return {
    ...wrapPart(
      'queries',
      (query) =>
        (...args) =>
          query(study, ...args),
    ),
    ...wrapPart(
      'concurrentQueries',
      (query) =>
        (...args) =>
          query(study, createControl(), ...args),
    ),
  } as AnalysisQueries;
}

export function bindMethods(study: LoadedStudy): AnalysisMethods {
  return wrapPart(
    'methods',
    (method) =>
      (...args) =>
        Promise.try(method, study, ...args),
  ) as AnalysisMethods;
}

export function loadReports(): Promise<AnalysisReport[]> {
  return Promise.all(ANALYSES.flatMap((analysis) => analysis.loadReport?.() ?? []));
}
