import { expect, test } from 'vitest';
import { parseConfig, readConfig } from '../../src/config/config-file';
import { checkOptions } from '../../src/index';
import { readJson } from '../helpers/workspace';

test('the settings file of format version 1 is read with every key', async () => {
  const path = 'test/fixtures/format-1/topic-lens.json';
  expect({ ...(await readConfig(path)) }).toEqual(readJson(path));
});

test.each([
  [
    '{\n  // fine\n  "topics": 5,\n  "stopwords": []\n}',
    'line 4: There is no setting `stopwords`. Did you mean `stopWords`?',
  ],
  ['{\n  "phrases": [\n    "a b",\n    7\n  ]\n}', 'line 4: phrases.1'],
  ['{\n  "topics": 5\n  "seed": 1\n}', 'line 3: this is not valid JSON'],
  ['{"topics": 5000}', 'line 1: topics'],
])('a settings error reports its line number (%#)', (text, message) => {
  expect(() => parseConfig('topic-lens.json', text)).toThrow(message);
});

test('a settings error names the key and the expected value', () => {
  expect(
    [{ topics: 'ten' }, { text: 3 }, { variables: { a: { merg: {} } } }, { rows: { a: [] } }, { split: 'x' }].map(
      (options) => checkOptions(options).message,
    ),
  ).toEqual([
    'topics must be a number. Got "ten".',
    'text must be a string, or an array. Got 3.',
    'variables.a has no setting `merg`.',
    'rows.a must not be empty.',
    'split must be one of: auto, file, section, paragraph. Got "x".',
  ]);
});
