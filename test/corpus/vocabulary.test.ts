/** Compound detection, spelling variants, and the terms of short answers. */
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { suggestSpellingVariants } from '../../src/corpus/vectorization/spelling-variants';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { fitTestStudy, inspectFiles } from '../helpers/workspace';

const createAnswerFiles = (texts) => ({ 'a.csv': toCsv(texts.map((text) => ({ text }))) });
const extractAnswerTerms = async (texts, options = {}) =>
  (await inspectFiles(createAnswerFiles(texts), { text: 'text', ...options })).documents.map(({ terms }) =>
    Object.keys(terms).sort(),
  );
const HEALTH_ANSWERS = range(60).map(
  (i) =>
    `${generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i)} ${['Health care', 'Good health', 'Her health', 'His health', 'Our health', 'None'][i % 6]}.`,
);

test('a detected compound is one term, and a component that also occurs alone is counted too', async () => {
  const [first] = await extractAnswerTerms(HEALTH_ANSWERS);
  expect(first.filter((term) => /health|care/.test(term))).toEqual(['health', 'health care']);
  const [separateTerms] = await extractAnswerTerms(HEALTH_ANSWERS, { compounds: false });
  expect(separateTerms.filter((term) => /health|care/.test(term))).toEqual(['care', 'health']);
});

test('a compound is matched as one range in new text, and can be looked up by a component', async () => {
  const { fit } = await fitTestStudy(createAnswerFiles(HEALTH_ANSWERS), { topics: 2 });
  const { lexicon } = fit;
  const occurrences = lexicon
    .findTermOccurrences('Is health care soup? Care, health.')
    .map(({ term, start, end }) => [fit.corpus.terms[term], start, end]);
  expect(occurrences).toEqual([
    ['health care', 3, 14],
    ['soup', 15, 19],
    ['health', 27, 33],
  ]);
  expect(lexicon.lookUpTerms('care').map((term) => fit.corpus.terms[term])).toEqual(['health care']);
  expect(lexicon.toBagOfWords('health care').map(([term]) => fit.corpus.terms[term])).toEqual([
    'health',
    'health care',
  ]);
});

test('Japanese compounds are joined, also across の, and never include a verb', async () => {
  const texts = range(48).map(
    (i) =>
      `${generateSentence(COOKING_WORDS, i, 12)} ${['海の幸とソースカツ丼', 'スマートフォンのプラグイン', '歩きにくい'][i % 3]}`,
  );
  const japaneseTerms = (await extractAnswerTerms(texts, { partsOfSpeech: ['noun', 'verb', 'adjective'] }))
    .slice(0, 3)
    .map((terms) => terms.filter((term) => /[ぁ-鿿]/.test(term)));
  expect(japaneseTerms).toEqual([
    ['ソースカツ丼', '海の幸'],
    ['スマートフォン', 'プラグイン'],
    ['にくい', '歩く'],
  ]);
});

test.each([
  ['サーバ', 'サーバー', {}],
  ['沖繩', '沖縄', {}],
  ['ヴァイオリン', 'バイオリン', {}],
  ['maison', 'maisons', { language: 'fr' }],
  ['Zeitung', 'Zeitungen', { language: 'de' }],
  ['книга', 'книги', { language: 'ru' }],
])('%s and %s are one term, unless `mergeSpellings` is false', async (a, b, options) => {
  const [first, second] = await extractAnswerTerms([a, b], options);
  expect([first.length, second]).toEqual([1, first]);
  const separateTerms = await extractAnswerTerms([a, b], { ...options, mergeSpellings: false });
  expect(separateTerms[0]).not.toEqual(separateTerms[1]);
});

test('a stop word applies to every spelling variant', async () => {
  expect(
    await extractAnswerTerms(['サーバの沖縄の猫', 'サーバーの沖繩の猫'], { stopWords: ['サーバー', '沖繩'] }),
  ).toEqual([['猫'], ['猫']]);
});

test('words with the same reading are suggested as variants, unless their kanji differ', () => {
  const terms = ['蟹', 'カニ', '子供', '子ども', '機関', '期間', 'スキー'];
  expect(suggestSpellingVariants(terms, [9, 8, 7, 6, 5, 4, 3])).toEqual([
    { word: 'カニ', term: '蟹', count: 8 },
    { word: '子ども', term: '子供', count: 6 },
  ]);
});

test('short Japanese answers keep verbs, adjectives and negation, and long texts keep only nouns', async () => {
  const texts = ['閉まる時間が早い', '混んでいる', '道が分からない', 'バスがない', '特にない'];
  expect(await extractAnswerTerms(texts)).toEqual([
    ['早い', '時間', '閉まる'],
    ['混む'],
    ['分かる(否定)', '道'],
    ['ない', 'バス'],
    [],
  ]);
  expect(await extractAnswerTerms(texts.slice(0, 3).map((text) => `${text}。`.repeat(30)))).toEqual([[], [], ['道']]);
});

test('new text of any length is tokenized with the fit’s settings for short answers', async () => {
  const { fit } = await fitTestStudy(
    createAnswerFiles(range(12).map((i) => (i % 2 ? '店が閉まる' : '道が混んでいる'))),
  );
  expect(fit.lexicon.toBagOfWords('混んでいる。'.repeat(100))).toEqual([[fit.corpus.terms.indexOf('混む'), 100]]);
});

test('a seed word is never pruned', async () => {
  const texts = range(30).map(
    (i) => generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i) + (i === 1 ? ' Saffron.' : ''),
  );
  const { summary, fit } = await fitTestStudy(createAnswerFiles(texts), {
    topics: 2,
    seedWords: { Food: ['saffron'] },
  });
  expect([fit.corpus.terms.includes('saffron'), summary.warnings]).toEqual([true, []]);
});

test('lists of names and of links are masked, unless `keepLists` is set', async () => {
  const names = range(9).map((i) => `${'ABCDEFGHI'[i]}lex ${'RSTUVWXYZ'[i]}orn`);
  const createLinkList = (count) =>
    TRAIN_WORDS.slice(0, count)
      .map((word) => `- [${word}](${word}.md)\n`)
      .join('');
  const texts = [
    `Soup by ${names.join(', ')}.`,
    `Soup by ${names[0]}.`,
    `Onion\n\n${createLinkList(5)}`,
    `Onion\n\n${createLinkList(1)}`,
  ];
  const files = Object.fromEntries(texts.map((text, i) => [`${i}.md`, text]));
  const terms = (await inspectFiles(files)).documents.map((document) => Object.keys(document.terms).sort());
  expect(terms).toEqual([['soup'], ['alex', 'rorn', 'soup'], ['onion'], ['onion', 'train']]);
  expect(Object.keys((await inspectFiles(files, { keepLists: true })).documents[0].terms)).toHaveLength(19);
});
