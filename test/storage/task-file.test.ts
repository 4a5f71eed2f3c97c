import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/common/refusal';
import { parseTaskFile, serializeTaskFile } from '../../src/storage/task-file';
import { createWorkspace, runCli } from '../helpers/workspace';

const FIXTURE_DIRECTORY = 'test/fixtures/format-2';
const validText = readFileSync(join(FIXTURE_DIRECTORY, 'validation.topic-tasks'), 'utf8');
const record = JSON.parse(validText);
const [coder] = record.coders;

const replaceFields = (fields) => JSON.stringify({ ...record, ...fields });
const replaceAnswers = (answers) => replaceFields({ coders: [{ ...coder, answers }] });

test('a valid task file round-trips to the same text', () => {
  expect(serializeTaskFile(parseTaskFile(validText))).toBe(validText);
});

test.each([
  ['no content', ''],
  ['truncated JSON', validText.slice(0, -10)],
  ['an array as its root', '[]'],
  ['no `id`', replaceFields({ id: undefined })],
  ['a `codebook` entry without `words`', replaceFields({ codebook: record.codebook.with(0, { name: 'Soup' }) })],
  ['an unknown task `kind`', replaceFields({ tasks: record.tasks.with(0, { ...record.tasks[0], kind: 'essay' }) })],
  ['a string as an answer', replaceAnswers(coder.answers.with(0, '1'))],
  ['a negative answer', replaceAnswers(coder.answers.with(0, -1))],
  ['an answer beyond its task’s choices', replaceAnswers(coder.answers.with(0, 99))],
  ['fewer answers than tasks', replaceAnswers(coder.answers.slice(1))],
])('a task file with %s is refused', (_, text) => {
  expect(() => parseTaskFile(text)).toThrow(Refusal);
  expect(() => parseTaskFile(text)).toThrow('.topic-tasks file is corrupt or truncated');
});

test('the command line refuses a task file that fails its schema, and changes neither it nor the model', () => {
  const files = {
    'm.topics': readFileSync(join(FIXTURE_DIRECTORY, 'annotated.topics')),
    'a.topic-tasks': Buffer.from(replaceAnswers(coder.answers.with(0, '1'))),
  };
  const directory = createWorkspace(files);
  expect(runCli('validation', join(directory, 'm.topics'), join(directory, 'a.topic-tasks'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('.topic-tasks file is corrupt or truncated'),
  });
  for (const [name, bytes] of Object.entries(files))
    expect(readFileSync(join(directory, name)).equals(bytes), name).toBe(true);
});
