/** Resolves the settings of a fit from `topic-lens.json`, the previous fit and the request's overrides. */
import { basename, isAbsolute } from 'node:path';
import { compareCodeUnits } from '../../common/collections';
import { CONFIG_FILE_NAME } from '../../common/file-signatures';
import { readConfig } from '../../config/config-file';
import { supportsCovariates } from '../../config/option-values';
import { pickDefinitions, type Options } from '../../config/options-schema';
import { collectVariableDefinitions } from '../../corpus/recoding/variables';
import type { EncoderPermissions } from '../../embeddings/find-encoder';
import { resolveConfigRelativePath, type Root, type Source } from '../../io/roots';
import type { StudyData } from '../../storage/study-data';

/** The source and the settings of a fit. */
export interface FitRequest {
  source: Source;
  /** Settings to use instead of the workspace's `topic-lens.json`. */
  config?: Options;
  /** Settings that take precedence over `config`. */
  overrides: Options;
  /** For a refit, the requested settings of the previous fit. */
  previousSettings?: RequestedSettings;
  /** Whether the user has agreed to download an encoder, and the proxy to use. */
  consent?: Omit<EncoderPermissions, 'canReadAnyPath'>;
}

/** The contents of `topic-lens.json` at the time of a fit, and the overrides that were applied to them. */
export type RequestedSettings = Pick<StudyData, 'config' | 'overrides'> & Pick<Source, 'isTableSource'>;

/** Reads the first root's `topic-lens.json`. Returns empty options if there is no such file. */
export async function readWorkspaceConfig(roots: Root[]): Promise<Options> {
  const path = resolveConfigRelativePath(roots, CONFIG_FILE_NAME);
  return path ? readConfig(path) : {};
}

/** Drops undefined values and `$` keys, and sorts the keys, so that equal settings serialize to equal bytes. */
export function canonicalizeOptions<T extends Options>(options: T): T {
  const entries = Object.entries(options).filter(([key, value]) => value !== undefined && !key.startsWith('$'));
  return Object.fromEntries(entries.sort(([a], [b]) => compareCodeUnits(a, b))) as T;
}

/** Serializes the part of `options` that affects a fit with the covariates `covariateNames`, for comparison. */
export function serializeFitSettings(options: Options, covariateNames: string[]): string {
  const fitEntries = Object.entries(options).filter(([key]) => !(key in pickDefinitions({})));
  return JSON.stringify([fitEntries, collectVariableDefinitions(covariateNames, options)]);
}

/**
 * Applies `overrides` to `base`. Overriding `model` with one that supports no covariates drops those of `base`.
 * Overriding the covariates drops the `model` of `base`, unless that is SAGE.
 */
function mergeOptions(base: Options, overrides: Options): Options {
  const merged = { ...base, ...overrides };
  if (!supportsCovariates(overrides.model)) {
    merged.prevalence = overrides.prevalence;
    merged.content = overrides.content;
  }
  if (!overrides.model && (overrides.prevalence || overrides.content) && base.model !== 'sage')
    merged.model = undefined;
  // `meaning: true` selects the encoder that `base` names, if it names one.
  if (overrides.meaning === true && typeof base.meaning === 'string') merged.meaning = base.meaning;
  return canonicalizeOptions(merged);
}

/**
 * The previous fit's overrides that still apply to a refit. A setting that was edited between `config` and
 * `currentConfig` supersedes its override, and any override that conflicts with it.
 */
export function getRetainedOverrides(
  { config, overrides }: Omit<RequestedSettings, 'isTableSource'>,
  currentConfig: Options,
): Options {
  const keys = Object.keys({ ...config, ...currentConfig }) as (keyof Options)[];
  const editedKeys = keys.filter((key) => JSON.stringify(config[key]) !== JSON.stringify(currentConfig[key]));
  const merged = mergeOptions(overrides, Object.fromEntries(editedKeys.map((key) => [key, currentConfig[key]])));
  return Object.fromEntries(Object.entries(merged).filter(([key]) => !editedKeys.includes(key as keyof Options)));
}

export async function resolveFitSettings(request: FitRequest): Promise<RequestedSettings & { merged: Options }> {
  const config = canonicalizeOptions(request.config ?? (await readWorkspaceConfig(request.source.roots)));
  const retainedOverrides = request.previousSettings ? getRetainedOverrides(request.previousSettings, config) : {};
  const overrides = mergeOptions(retainedOverrides, canonicalizeOptions(request.overrides));
  return { config, overrides, merged: mergeOptions(config, overrides) };
}

/** Reduces absolute and parent-relative paths to their base names, so that a saved model reveals no local path. */
export function toPortableOptions<T extends Options>(options: T): T {
  const { meaning, examples } = options;
  const toPortablePath = (path: string): string => (isAbsolute(path) || path.startsWith('..') ? basename(path) : path);
  return canonicalizeOptions({
    ...options,
    meaning: typeof meaning === 'string' ? toPortablePath(meaning) : meaning,
    examples: examples && toPortablePath(examples),
  });
}
