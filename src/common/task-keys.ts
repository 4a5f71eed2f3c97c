/** Maps the digits that a coder types to the choices of a validation task. */
import type { TaskFile } from './validation-tasks';

export interface TaskOption {
  /** The numbers that select the option. A group of topics has the number of each member. */
  keys: string[];
  /** Undefined for "no topic". */
  name?: string;
  words: string[];
}

/** Returns a task's options, in the order of its answer indices. */
export function listTaskOptions({ tasks, codebook }: TaskFile, taskIndex: number): TaskOption[] {
  return (
    tasks[taskIndex].choices?.map((name, index) => ({ keys: [String(index + 1)], name, words: [] })) ?? [
      ...codebook.map(({ name, words, numbers }, index) => ({
        keys: (numbers ?? [index + 1]).map(String),
        name,
        words,
      })),
      { keys: ['0'], words: [] },
    ]
  );
}

/** Returns the index of the option that `digits` selects, or -1. */
export function findTaskOption(options: TaskOption[], digits: string): number {
  return digits ? options.findIndex(({ keys }) => keys.includes(String(Number(digits)))) : -1;
}

/**
 * Whether `digits` is as long as the longest key. A shorter number needs Enter even if no key starts with it, because
 * the second digit of a mistyped number would otherwise answer the next task.
 */
export function isNumberComplete(options: TaskOption[], digits: string): boolean {
  return options.every(({ keys }) => keys.every((key) => key.length <= digits.length));
}
