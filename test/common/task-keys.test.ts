import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { findTaskOption, isNumberComplete, listTaskOptions } from '../../src/common/task-keys';
import { parseTaskFile, serializeTaskFile } from '../../src/storage/task-file';

function listCodingOptions(topicNumbers: (number[] | undefined)[]) {
  const codebook = topicNumbers.map((numbers) => ({ name: 'topic', words: [], numbers }));
  const text = serializeTaskFile({ id: 'a', codebook, tasks: [{ kind: 'coding', text: 'text' }], coders: [] });
  return listTaskOptions(parseTaskFile(text), 0);
}

test('the keys are the topics’ numbers, after grouping and hiding', () => {
  const options = listCodingOptions([[1, 3], [2], [5]]);
  expect(['1', '2', '3', '4', '5', '0', ''].map((key) => findTaskOption(options, key))).toEqual([
    0, 1, 0, -1, 2, 3, -1,
  ]);
  expect(isNumberComplete(options, '2')).toBe(true);
});

test('with 12 topics in a file without numbers, typing 20 answers nothing', () => {
  const options = listCodingOptions(range(12).map(() => undefined));
  expect(['2', '0', '20'].map((digits) => isNumberComplete(options, digits))).toEqual([false, false, true]);
  expect(['20', '12', '02'].map((digits) => findTaskOption(options, digits))).toEqual([-1, 11, 1]);
});
