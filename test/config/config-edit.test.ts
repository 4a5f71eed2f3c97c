/** Edits to `topic-lens.json` preserve its comments, layout and encoding. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { appendListEntry, applySettingChange } from '../../src/config/config-edit';
import { readConfig } from '../../src/config/config-file';
import { createRandom } from '../../src/stats/random';
import { addWordRule } from '../../src/workers/word-rules';
import { FUZZ_PARAMETERS } from '../helpers/fuzz';
import { createTableFiles } from '../helpers/synthetic-texts';
import { createWorkspace, fitTestStudy } from '../helpers/workspace';

test.each([
  ['{\n  "phrases": [ // note\n  ]\n}', '{\n  "phrases": [ // note\n    "a b"\n  ]\n}'],
  ['{\n  "phrases": [\n    "mr" // why\n  ]\n}', '{\n  "phrases": [\n    "mr", // why\n    "a b"\n  ]\n}'],
  ['{ "phrases": ["x" /* , */] }', '{ "phrases": ["x", /* , */ "a b"] }'],
  ['{\r\n\t"topics": 3, // few\r\n}', '{\r\n\t"topics": 3, // few\r\n\t"phrases": ["a b"],\r\n}'],
  ['// Mine', '// Mine\n{\n  "phrases": ["a b"]\n}\n'],
])('an appended entry leaves each comment next to its original entry (%#)', (before, after) => {
  expect(appendListEntry(before, ['phrases'], 'a b')).toBe(after);
});

test('for any comment positions, appending an entry only inserts text, and adds only that entry', () => {
  const tokens = ['{', '"synonyms"', ':', '{', '"a"', ':', '[', '"b"', ']', ',', '"c"', ':', '[', ']', '}', '}'];
  const arbitrarySeparators = fc.array(fc.constantFrom('', ' ', '\n  ', ' // x, ]\n', '/* , } */'), {
    minLength: 16,
    maxLength: 16,
  });
  fc.assert(
    fc.property(arbitrarySeparators, fc.constantFrom('a', 'c', 'd'), (separators, key) => {
      const before = tokens.map((token, i) => token + separators[i]).join('');
      const [after, errors] = [appendListEntry(before, ['synonyms', key], 'z'), []];
      const { synonyms } = parse(before);
      expect([parse(after, errors), errors]).toEqual([
        { synonyms: { ...synonyms, [key]: [...(synonyms[key] ?? []), 'z'] } },
        [],
      ]);
      // `before` must be a subsequence of `after`.
      expect(
        [...after].reduce((matchedLength, character) => matchedLength + Number(character === before[matchedLength]), 0),
      ).toBe(before.length);
    }),
    FUZZ_PARAMETERS,
  );
});

test.each([
  ['cp932', false],
  ['utf8', true],
  ['utf16le', true],
  ['utf16be', true],
])('settings in %s keep their encoding when a word is added', async (encoding, addBOM) => {
  const text = '{\n  // 観光の調査で使う設定です\n  "stopWords": ["福井"]\n}\n';
  const configPath = join(
    createWorkspace({ 'topic-lens.json': iconv.encode(text, encoding, { addBOM }) }),
    'topic-lens.json',
  );
  await addWordRule(configPath, ['stopWords'], '駐車場');
  expect(readFileSync(configPath)).toEqual(iconv.encode(text.replace('"]', '", "駐車場"]'), encoding, { addBOM }));
  await addWordRule(configPath, ['stopWords'], 'café');
  expect((await readConfig(configPath)).stopWords).toEqual(['福井', '駐車場', 'café']);
});

test.each(['!!!', 'job, tax'])(
  '“%s” can match nothing, so it is refused as a rule and reported by a fit',
  async (word) => {
    const configPath = join(createWorkspace({ 'topic-lens.json': '{}' }), 'topic-lens.json');
    await expect(addWordRule(configPath, ['stopWords'], word)).rejects.toThrow('can match nothing');
    expect(readFileSync(configPath, 'utf8')).toBe('{}');
    expect(
      (await fitTestStudy(createTableFiles(), { stopWords: [word, 'e-mail', "don't", 'ジョン・スミス'] })).summary
        .warnings,
    ).toEqual([expect.stringMatching(new RegExp(`: “${word}”\\.$`))]);
  },
);

test('adding, annotating, replacing and removing sections preserves the comments in the settings', () => {
  const steps = [
    [['report', 0], { show: 'map' }],
    [['report', 1], { show: 'tree' }],
    [['report', 2], { show: 'topics' }],
    [['report', 1, 'note'], 'x'],
    [['report', 0], { show: 'checks' }],
    [['report', 2]],
  ];
  expect(
    steps.reduce(
      (configText, [path, value]) => applySettingChange(configText, path, value),
      '{\n  "topics": 2 // comment\n}\n',
    ),
  ).toBe(
    '{\n  "topics": 2, // comment\n  "report": [\n    { "show": "checks" },\n    { "show": "tree", "note": "x" }\n  ]\n}\n',
  );
});

test('any sequence of edits gives the expected settings, and preserves every comment', () => {
  const random = createRandom(1);
  const pickRandom = (list) => list[Math.floor(random() * list.length)];
  for (const initialText of [
    '',
    '{ // one\n  "topics": 3, /* two */\n  "variables": { // three\r\n "a": {"label": "x"} // four\n,\n },\n}',
  ]) {
    let [text, expected] = [initialText, parse(initialText) ?? {}];
    for (let step = 0; step < 200; step++) {
      const [group, name] = [pickRandom(['variables', 'codes']), pickRandom(['a', 'b', '性別'])];
      const value = pickRandom([undefined, undefined, { label: 'y', missing: [1] }, { missing: [2, 'z'] }, {}]);
      text = applySettingChange(text, [group, name], value);
      expected = JSON.parse(
        JSON.stringify({ ...expected, [group]: (expected[group] || value) && { ...expected[group], [name]: value } }),
      );
      const errors = [];
      expect([parse(text, errors, { allowTrailingComma: true }), errors], text).toEqual([expected, []]);
    }
    expect(text.match(/one|two|three|four/g)).toEqual(initialText.match(/one|two|three|four/g));
  }
});
