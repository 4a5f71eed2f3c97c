/** The parts of an analysis. `docs/architecture.md` explains how to add one. */
import type * as z from 'zod';
import type { JobControl, Saving } from '../common/progress';
import { LoadedStudy } from '../study/loaded-study';
import type { AnalysisReport } from './report-section';

export interface CommandContext<Flags> {
  study: LoadedStudy;
  flags: Flags & { json?: boolean };
  /** The positional arguments after the model's path. */
  operands: string[];
  run: Saving;
  /** Writes the study, with its changed annotations, back to the model's file. */
  saveStudy(): Promise<void>;
}

export interface CommandOutput {
  /** The value that `--json` prints. */
  result: unknown;
  /** Printed to stderr in either mode. */
  warning?: string | false;
  /** Returns the output without `--json`: a table for stdout, whose first row is its header, and a note for stderr. */
  formatText(): { table?: string[][]; note?: string };
}

/** A command of the form `topic-lens NAME MODEL`. */
export interface AnalysisCommand<Flags = never> {
  name: string;
  description: string;
  /** The positional arguments after the model's path, in commander's syntax. */
  operands?: [syntax: string, description?: string][];
  /** Each field is a flag, declared with `defineFlag`. */
  flags: z.ZodObject;
  execute(context: CommandContext<Flags>): Promise<CommandOutput> | CommandOutput;
}

/** Infers the type of `execute`'s flags from their schema. */
export function defineCommand<Schema extends z.ZodObject>(
  command: AnalysisCommand<z.infer<Schema>> & { flags: Schema },
): AnalysisCommand {
  return command;
}

export interface Analysis {
  /** The panel's RPC methods. The worker runs them one at a time, in order. Topics are identified by id, from 0. */
  queries?: Record<string, (study: LoadedStudy, ...args: never[]) => unknown>;
  /** The panel's long-running RPC methods. They can be cancelled, and do not block the others. */
  concurrentQueries?: Record<string, (study: LoadedStudy, control: JobControl, ...args: never[]) => Promise<unknown>>;
  /** The methods of the library's `Study`. Topics are identified by number, from 1. */
  methods?: Record<string, (study: LoadedStudy, ...args: never[]) => unknown>;
  commands?: AnalysisCommand[];
  /** The names of its views in the panel. */
  views?: readonly string[];
  /** Loaded on first use, because the chart library takes longer to load than most commands take to run. */
  loadReport?(): Promise<AnalysisReport>;
}
