/** Exports validation tasks for coders, without the expected answers, and imports the coders' answers. */
import { readFile } from 'node:fs/promises';
import { memoize } from '../../common/collections';
import type { TaskFile } from '../../common/validation-tasks';
import { parseTaskFile } from '../../storage/task-file';
import { annotateStudy } from '../../study/annotations/apply-change';
import { requireValidation } from '../../study/annotations/coders';
import type { LoadedStudy } from '../../study/loaded-study';
import { maskSensitiveText } from '../../tokenization/contact-masking';
import { computeValidationResults } from './query';
import type { Validated } from './schema';

const MAX_TEXT_LENGTH = 1500;

/** Each study's masked and truncated task texts, by document index. */
const textCache = new WeakMap<LoadedStudy, Map<number, string>>();

/** A task whose document is unreadable has no `text`, and coders skip it. */
export async function createCoderTaskFile(study: LoadedStudy): Promise<TaskFile> {
  const { id, codebook, tasks, coders } = requireValidation(study.annotations.validation);
  const texts = memoize(textCache, study, () => new Map<number, string>());
  for (const document of tasks.flatMap((task) => task.document ?? []).sort((a, b) => a - b)) {
    const text = texts.has(document) ? undefined : await study.sources.fullTexts.readDocument(document);
    if (text)
      texts.set(
        document,
        maskSensitiveText(text).slice(0, MAX_TEXT_LENGTH) + (text.length > MAX_TEXT_LENGTH ? '…' : ''),
      );
  }
  return {
    id,
    coders,
    codebook: codebook.map(({ name, words, members }) => ({ name, words, numbers: members.map((topic) => topic + 1) })),
    tasks: tasks.map(({ kind, choices, document = -1 }) => ({ kind, choices, text: texts.get(document) })),
  };
}

export async function importCoderAnswers(study: LoadedStudy, ...paths: string[]): Promise<Validated | null> {
  for (const path of paths)
    annotateStudy(study, { kind: 'coders', taskFile: parseTaskFile(new TextDecoder().decode(await readFile(path))) });
  const results = computeValidationResults(study);
  if (!results) return null;
  const topics = results.topics.map(({ id, ...topic }) => ({ number: id === undefined ? null : id + 1, ...topic }));
  return { ...results, topics };
}
