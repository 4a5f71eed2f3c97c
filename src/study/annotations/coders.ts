/** Merges the answers in a coder's task file into a validation. */
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import type { Coder, TaskFile, Validation } from '../../common/validation-tasks';

export function requireValidation(validation?: Validation): Validation {
  if (validation) return validation;
  throw new Refusal(t('No validation has been started for this model. Create its validation tasks first.'));
}

/** Returns the coders of the validation and of `taskFile`. It refuses a file that would change an existing answer. */
export function mergeCoders({ id, coders }: Validation, taskFile: TaskFile): Coder[] {
  if (taskFile.id !== id)
    throw new Refusal(
      t(
        'These answers are to the tasks of another model, or of an earlier validation: the file has id {0}, and this validation has id {1}. Use a task file that was saved from this validation.',
        taskFile.id,
        id,
      ),
    );
  if (taskFile.coders.length === 0)
    throw new Refusal(t('No one has answered in this task file yet. Add it after a coder has saved answers in it.'));
  const answersByCoder = new Map(coders.map(({ name, answers }) => [name, answers]));
  for (const { name, answers } of taskFile.coders) {
    const previousAnswers = answersByCoder.get(name) ?? [];
    if (answers.some((answer, task) => answer !== null && (previousAnswers[task] ?? answer) !== answer))
      throw new Refusal(
        t(
          'A coder named “{0}” has already given different answers in this validation. If this is another person, change the name in the task file.',
          name,
        ),
      );
    answersByCoder.set(
      name,
      answers.map((answer, task) => answer ?? previousAnswers[task] ?? null),
    );
  }
  return Array.from(answersByCoder, ([name, answers]) => ({ name, answers }));
}
