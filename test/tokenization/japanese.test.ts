import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import kuromoji from 'kuromoji';
import { expect, test } from 'vitest';
import { TextAnalyzer } from '../../src/tokenization/text-analyzer';
import { loadDictionary } from '../../src/tokenization/japanese/dictionary';
import { getThreadLattice } from '../../src/tokenization/japanese/lattice';
import { FUZZ_PARAMETERS } from '../helpers/fuzz';

const lattice = getThreadLattice();
const extractLabels = (text, rules = {}) => new TextAnalyzer(rules).extractTerms(text).map(({ label }) => label);

function tokenizeText(text) {
  const { length, starts, ends } = lattice.tokenize(
    Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0)),
    text.length,
  );
  return Array.from({ length }, (_, i) => text.slice(starts[i], ends[i]));
}

test('the lattice tokenizes ordinary text as kuromoji does', async () => {
  const builder = kuromoji.builder({ dicPath: 'node_modules/kuromoji/dict' });
  const referenceTokenizer = await promisify(builder.build.bind(builder))();
  // kuromoji restarts its search after each comma and full stop, so each clause is compared separately.
  const clauses = readFileSync('media/sample-ja.tsv', 'utf8')
    .trim()
    .split('\n')
    .slice(2)
    .flatMap((line) => line.split('\t')[3].split(/(?<=[、。])/));
  expect(clauses.length).toBeGreaterThan(150);
  for (const clause of clauses)
    expect(tokenizeText(clause)).toEqual(referenceTokenizer.tokenize(clause).map(({ surface_form }) => surface_form));
});

test('the number of words that can end at one position fits the lattice’s capacity', () => {
  const { units, links, unknownWordRules } = loadDictionary();
  const [spellings, entryCounts] = [[''], new Map()];
  for (let node = 0; node < units.length; node++) {
    entryCounts.set(spellings[node], links[2 * node + 3] - links[2 * node + 1]);
    for (let child = links[2 * node]; child < links[2 * node + 2]; child++)
      spellings[child] = spellings[node] + String.fromCharCode(units[child]);
  }
  let [maxEndingCount, maxSpellingLength] = [0, 0];
  for (const spelling of spellings) {
    let endingCount = 0;
    for (let offset = 0; offset < spelling.length; offset++)
      endingCount += entryCounts.get(spelling.slice(offset)) ?? 0;
    maxEndingCount = Math.max(maxEndingCount, endingCount);
    maxSpellingLength = Math.max(maxSpellingLength, spelling.length);
  }
  expect(maxEndingCount + Math.max(...unknownWordRules.map(({ entryCount }) => entryCount))).toBeLessThanOrEqual(256);
  expect(maxSpellingLength).toBeLessThan(64);
});

const arbitraryText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'猫犬がのカタナー、。😀𠮷髙ｱﾞ゙\0─한aZ1・\u200d\ufe0f㍿', ' ', '\ud83d', '\udc00', 'データ'),
      fc.string({ unit: 'binary', maxLength: 2 }),
    ),
    { maxLength: 80, size: 'max' },
  )
  .map((parts) => parts.join(''));

test('the tokens of any text cover every character except spaces', () => {
  fc.assert(
    fc.property(
      arbitraryText,
      (text) => void expect(tokenizeText(text).join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', '')),
    ),
    FUZZ_PARAMETERS,
  );
});

test('a term has exact offsets after any prefix', () => {
  const analyzer = new TextAnalyzer({ language: 'ja' });
  fc.assert(
    fc.property(arbitraryText, (prefix) => {
      const terms = analyzer.extractTerms(`${prefix}。税金が心配`);
      expect(terms.at(-2)).toMatchObject({ label: '税金', start: prefix.length + 1, end: prefix.length + 3 });
      expect(terms.every(({ start, end }, i) => start < end && start >= (terms[i - 1]?.start ?? 0))).toBe(true);
    }),
    FUZZ_PARAMETERS,
  );
});

test('one-character nouns and Latin words are terms', () => {
  expect(extractLabels('猫と犬が好き。税金とAIが心配。')).toEqual(['猫', '犬', '税金', 'AI', '心配']);
});

test.each([
  ['最高😀😀😀の犬', '犬'],
  ['𠮷𠮷田さんの犬', '犬'],
  ['猫\0と犬', '犬'],
  [`${'猫と犬'.repeat(23_000)}と税金`, '税金'],
])('no term is lost after surrogate pairs, NUL or a very long line (%#)', (text, lastTerm) => {
  const terms = new TextAnalyzer({}).extractTerms(text);
  expect(terms.at(-1)).toMatchObject({ label: lastTerm, start: text.length - lastTerm.length, end: text.length });
  expect(terms.filter(({ label }) => label === '猫')).toHaveLength(text.split('猫').length - 1);
});

test('half-width kana and combining marks normalize to one term, with offsets in the original text', () => {
  const text = 'ﾃﾞｰﾀとデータとテ\u3099ータ';
  expect(
    new TextAnalyzer({}).extractTerms(text).map(({ label, start, end }) => [label, text.slice(start, end)]),
  ).toEqual([
    ['データ', 'ﾃﾞｰﾀ'],
    ['データ', 'データ'],
    ['データ', 'テ\u3099ータ'],
  ]);
});

test('kanji and kana spellings are merged only by a synonym rule', () => {
  expect(extractLabels('子供と子どもが遊ぶ')).toEqual(['子供', '子ども']);
  expect(extractLabels('子供と子どもが遊ぶ', { synonyms: { 子供: ['子ども'] } })).toEqual(['子供', '子供']);
});

test('verbs and adjectives are lemmatized if requested, and `negation` separates negated forms', () => {
  const text = '魚を食べた。肉は食べません。味が美味しくない。満足していない。';
  const partsOfSpeech = ['noun', 'verb', 'adjective'];
  expect(extractLabels(text, { partsOfSpeech })).toEqual(['魚', '食べる', '肉', '食べる', '味', '美味しい', '満足']);
  expect(extractLabels(text, { partsOfSpeech, negation: true })).toEqual([
    '魚',
    '食べる',
    '肉',
    '食べる(否定)',
    '味',
    '美味しい(否定)',
    '満足(否定)',
  ]);
});
