/** The arguments that several commands share. */
import { fileURLToPath } from 'node:url';
import { config } from '@vscode/l10n';
import { InvalidArgumentError, type Command } from 'commander';
import { surveyDesignFlags } from '../analyses/flags';
import { getAssetUrl } from '../common/asset-url';
import { Refusal } from '../common/refusal';
import { optionsSchema, type Options } from '../config/options-schema';
import { checkOptions } from '../index';
import { getCacheDirectory } from '../io/cache-directory';
import { loadStudy, type Opening } from '../library/load-study';
import { createStudy, type Study } from '../library/study';
import type { LoadedStudy } from '../study/loaded-study';
import { listStudyProblems } from '../study/overview';
import { addSchemaFlags, createCountParser } from './schema-flags';
import { printMessage } from './terminal';

const MAX_THREAD_COUNT = 256;

export interface CommonFlags {
  json?: boolean;
  threads?: number;
  force?: boolean;
  config?: string;
}

/** Every other flag is the setting of the same name. */
export type FitFlags = CommonFlags & Options & { out?: string };

/** Returns a parser of a numeric flag, which validates the value against the schema of the setting `key`. */
export function createSettingParser(key: keyof Options): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isNaN(value)) throw new InvalidArgumentError('It must be a number.');
    const error = checkOptions({ [key]: value });
    if (!error) return value;
    // Exceeding a limit is unusable input (exit code 1), not a usage error (exit code 2).
    throw error.pastLimit ? new Refusal(`--${error.message}`) : new InvalidArgumentError(error.message);
  };
}

function addCommonFlags(command: Command): Command {
  return command
    .option('--threads <n>', 'the number of threads (default: one for each core)', createCountParser(MAX_THREAD_COUNT))
    .option('--json', 'print one JSON value');
}

/** Adds the flags that are common to every command that takes a model. */
export function addModelFlags(command: Command): Command {
  return addCommonFlags(
    command.option('--config <file>', 'a settings file with variables, rows and codes defined after the fit'),
  );
}

export function addSurveyDesignFlags(command: Command): Command {
  return addModelFlags(addSchemaFlags(command, surveyDesignFlags));
}

/** Adds a flag for each of the settings `keys` that has one. */
export function addSettingFlags(command: Command, keys: (keyof Options)[]): Command {
  const shape = Object.fromEntries(keys.map((key) => [key, optionsSchema.shape[key]]));
  return addSchemaFlags(command, shape, (key) => createSettingParser(key as keyof Options));
}

/** Adds the input path, and the flag of each setting unless `command` already has one of that name. */
export function addFitFlags(command: Command): Command {
  const keys = Object.keys(optionsSchema.shape) as (keyof Options)[];
  const newKeys = keys.filter((key) => !command.options.some((option) => option.attributeName() === key));
  return addCommonFlags(
    addSettingFlags(command, newKeys)
      .argument('[path]', 'a directory, a table, a text file, or an LDA-C file', '.')
      .option('--config <file>', 'settings to use instead of topic-lens.json'),
  );
}

/** Applies `--language` to the messages of everything that the command writes. */
export function applyLanguage({ language }: { language?: string }): void {
  if (language === 'ja') config({ fsPath: fileURLToPath(getAssetUrl('../l10n/bundle.l10n.ja.json')) });
}

/** Returns the flags that are settings of `topic-lens.json`. */
export function extractSettings<Flags extends Omit<FitFlags, 'topics'>>(
  flags: Flags,
): Omit<Flags, keyof CommonFlags | 'out'> {
  const { json, threads, force, config, out, ...settings } = flags;
  return settings;
}

/** Loads the model at `path`, and prints its problems to stderr. */
export async function loadCommandStudy(path: string, { config, source }: Opening): Promise<LoadedStudy> {
  const study = await loadStudy(path, { cacheFolder: getCacheDirectory(), config, source });
  for (const problem of listStudyProblems(study)) printMessage(problem);
  return study;
}

export async function openStudy(path: string, openOptions: Opening): Promise<Study> {
  return createStudy(await loadCommandStudy(path, openOptions));
}
