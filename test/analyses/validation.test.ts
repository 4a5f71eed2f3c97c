/** Validation tasks, answered by scripted coders that know the true topics. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCoderTaskFile } from '../../src/analyses/validation/task-file';
import { range } from '../../src/common/collections';
import { fit } from '../../src/index';
import { createStudy } from '../../src/library/study';
import { computeKrippendorffAlpha } from '../../src/metrics/agreement';
import { applyAnnotationChange } from '../../src/study/annotations/apply-change';
import { sampleValidationTasks } from '../../src/study/annotations/validation-tasks';
import { COOKING_WORDS, createNoteFiles } from '../helpers/synthetic-texts';
import { runCli, runCliJson, fitTestStudy, createWorkspace, writeFiles } from '../helpers/workspace';

test('α matches Krippendorff’s published example of four observers with missing values', () => {
  const units = [
    [1, 1, 1],
    [2, 2, 3, 2],
    [3, 3, 3, 3],
    [3, 3, 3, 3],
    [2, 2, 2, 2],
    [1, 2, 3, 4],
    [4, 4, 4, 4],
    [1, 1, 2, 1],
    [2, 2, 2, 2],
    [5, 5, 5],
    [1, 1],
    [3],
  ];
  const { estimate, lower, upper } = computeKrippendorffAlpha(units);
  expect([estimate.toFixed(3), lower < estimate, upper > estimate, computeKrippendorffAlpha([[1], [2]])]).toEqual([
    '0.743',
    true,
    true,
    undefined,
  ]);
});

test('task files hide the expected answers, are merged, and give the correct counts', async () => {
  const [directory, outputDirectory] = [createWorkspace(createNoteFiles(40)), createWorkspace()];
  const [study, modelPath] = [await fitTestStudy(directory, { topics: 2 }), join(outputDirectory, 'm.topics')];
  study.setAnnotations(applyAnnotationChange(study, study.annotations, { kind: 'validation', isStarted: true }));
  await createStudy(study).save(modelPath);
  const taskFile = await createCoderTaskFile(study);
  expect(JSON.stringify(taskFile)).not.toMatch(/"expectedAnswer"|"codebookIndex"|"document"|note-/);

  const isCooking = (text) => COOKING_WORDS.some((word) => text.includes(word));
  const cookingTopic = taskFile.codebook.findIndex(({ words }) => isCooking(words[0]));
  const findIntruder = (choices) =>
    choices.findIndex((word) => choices.filter((other) => isCooking(other) === isCooking(word)).length === 1);
  const classifyText = (text) => (isCooking(text) ? cookingTopic : 1 - cookingTopic);
  const correctAnswers = taskFile.tasks.map(({ choices, text }) =>
    choices ? findIntruder(choices) : classifyText(text),
  );
  const incorrectTasks = range(correctAnswers.length)
    .filter((task) => taskFile.tasks[task].text && correctAnswers[task] === cookingTopic)
    .slice(0, 4);
  const noisyAnswers = correctAnswers.map((answer, task) =>
    incorrectTasks.includes(task) ? 1 - cookingTopic : answer,
  );
  const writeTaskFile = (name, answers, id = taskFile.id) =>
    join(writeFiles(createWorkspace(), { a: JSON.stringify({ ...taskFile, id, coders: [{ name, answers }] }) }), 'a');
  runCli('validation', modelPath, writeTaskFile('exact', correctAnswers), writeTaskFile('noisy', noisyAnswers));
  const { topics, overall } = runCliJson('validation', modelPath);
  expect(overall).toMatchObject({ word: { hits: 4, size: 4 }, coding: { hits: 76, size: 80 } });
  expect([topics[cookingTopic].coding, topics[1 - cookingTopic].recall]).toMatchObject([
    { hits: 36, size: 40 },
    { hits: 40, size: 44 },
  ]);
  expect(overall.agreement.estimate).toBeCloseTo(1 - (79 * 8) / (2 * 36 * 44), 10);

  expect(runCli('validation', modelPath, writeTaskFile('exact', noisyAnswers)).stderr).toContain(
    'has already given different answers',
  );
  expect(runCli('validation', modelPath, writeTaskFile('third', correctAnswers, 'other')).stderr).toContain(
    'another model',
  );
  expect(runCli('validation', modelPath, writeTaskFile('third', [99])).stderr).toContain('corrupt or truncated');
  const originalBytes = readFileSync(modelPath);
  await expect(fit(directory, {}, { out: modelPath })).rejects.toThrow('holds coders’ answers');
  expect(readFileSync(modelPath).equals(originalBytes)).toBe(true);
});

test('an intruder topic has a proportion below 5% in its document', async () => {
  const study = await fitTestStudy('dist/samples/state-of-the-union');
  const tasks = sampleValidationTasks(study).tasks.filter(({ kind }) => kind === 'topic');
  const formatTopWords = (topic) =>
    study.groupedTopics.ranker
      .getTopTerms(topic, 'probability', 8)
      .map((term) => study.fit.corpus.terms[term])
      .join(', ');
  expect(tasks.length).toBeGreaterThan(15);
  for (const { document, choices, expectedAnswer } of tasks) {
    const proportions = choices.map(
      (words) =>
        study.groupedTopics.getItems().getDocumentMixture(document)[
          range(12).findIndex((topic) => formatTopWords(topic) === words)
        ],
    );
    expect(proportions.map((proportion) => proportion < 0.05)).toEqual(
      range(4).map((choiceIndex) => choiceIndex === expectedAnswer),
    );
  }
});
