/** The `.topic-tasks` file, in which coders receive validation tasks and return their answers. */
import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';
import type { TaskFile } from '../common/validation-tasks';
import { parseJson } from '../io/read-json';
import { taskFileCodec } from './mapping/annotations';
import { taskFileRecordSchema, type TaskFileRecord } from './records/annotations';

function hasValidAnswers({ codebook, tasks, coders }: TaskFile): boolean {
  // A coding task's choices are the codebook's entries and "no topic".
  const choiceCounts = tasks.map(({ choices }) => choices?.length ?? codebook.length + 1);
  return coders.every(
    ({ answers }) =>
      answers.length === tasks.length &&
      answers.every((answer, task) => answer === null || answer < choiceCounts[task]),
  );
}

export function parseTaskFile(text: string): TaskFile {
  const json = parseJson(text);
  const taskFile = taskFileRecordSchema.safeParse(json).success && taskFileCodec.decode(json as TaskFileRecord);
  if (taskFile && hasValidAnswers(taskFile)) return taskFile;
  throw new Refusal(t('This .topic-tasks file is corrupt or truncated. Ask its sender for a new copy.'));
}

export function serializeTaskFile(taskFile: TaskFile): string {
  return JSON.stringify(taskFileCodec.encode(taskFile));
}
