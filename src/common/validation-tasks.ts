import type { TopicId } from './topics';

export const TASK_KINDS = ['word', 'topic', 'coding'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];
export const TASK_FILE_EXTENSION = 'topic-tasks';

export interface Coder {
  name: string;
  /**
   * Per task, the index of the selected choice, or null if unanswered. For a coding task it is an index into the
   * codebook, or the codebook's length for "no topic".
   */
  answers: (number | null)[];
}

/** The content that coders receive. It excludes the model's answers. */
export interface TaskFile {
  id: string;
  /** `numbers` are those of the topic, or of a group's members, in the model. Older files lack them. */
  codebook: { name: string; words: string[]; numbers?: number[] }[];
  tasks: { kind: TaskKind; text?: string; choices?: string[] }[];
  coders: Coder[];
}

/** The tasks as a study stores them: with the model's answers, and without document text. */
export interface Validation extends Pick<TaskFile, 'id' | 'coders'> {
  codebook: { name: string; words: string[]; members: TopicId[] }[];
  /** `codebookIndex` is the topic that a task tests, and `expectedAnswer` is the model's answer. */
  tasks: { kind: TaskKind; codebookIndex: number; expectedAnswer: number; document?: number; choices?: string[] }[];
}

/** Sets one coder's answer to one task. A null `answer` clears it. */
export interface AnswerUpdate {
  coder: string;
  task: number;
  answer: number | null;
}

/** Returns a copy of `coders` with the update applied. An unknown coder is added. */
export function applyAnswerUpdate(
  { tasks, coders }: TaskFile | Validation,
  { coder, task, answer }: AnswerUpdate,
): Coder[] {
  const allCoders = coders.some(({ name }) => name === coder)
    ? coders
    : [...coders, { name: coder, answers: tasks.map(() => null) }];
  return allCoders.map((entry) =>
    entry.name === coder ? { name: coder, answers: entry.answers.with(task, answer) } : entry,
  );
}
