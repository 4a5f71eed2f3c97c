import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { getDocumentMap } from '../../src/analyses/document-map/query';
import { findDocuments } from '../../src/analyses/search/query';
import { argmax, range } from '../../src/common/collections';
import { detectTopicStructure } from '../../src/metrics/topic-structure';
import { createOverview } from '../../src/study/overview';
import { composeReport } from '../../src/report/compose';
import { DocumentTermMatrixBuilder } from '../../src/stats/document-term-matrix';
import { createRandom, shuffle } from '../../src/stats/random';
import { COOKING_WORDS, generateSentence, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createJobControl, fitTestStudy } from '../helpers/workspace';

const TERM_COUNT = 1000;

/** Generates documents of varying length with Zipfian terms. Each draws 60% of its tokens from one of four topics. */
function generateDocuments(documentCount, meanLength, random) {
  return range(documentCount).map((document) =>
    range(1 + Math.floor(2 * meanLength * random())).map(() => {
      const rank = Math.floor((TERM_COUNT / 4) ** random());
      return 4 * rank + (random() < 0.6 ? document % 4 : Math.floor(4 * random()));
    }),
  );
}

function permuteTokens(documents, random) {
  const tokens = shuffle(documents.flat(), random);
  return documents.map((document) => document.map(() => tokens.pop()));
}

function buildCounts(documents) {
  const builder = new DocumentTermMatrixBuilder(documents.length, TERM_COUNT, documents.flat().length);
  for (const document of documents) {
    for (const term of document) builder.add(term, 1);
    builder.endDocument();
  }
  return builder.build();
}

const fitTexts = (texts, topics) =>
  fitTestStudy({ 'a.csv': Papa.unparse(texts.map((text, id) => ({ id, text }))) }, { text: 'text', topics });
const TEXTS = range(120).map((i) => generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i, 8));
const SHUFFLED_TEXTS = permuteTokens(
  TEXTS.map((text) => text.split(' ')),
  createRandom(1),
).map((words) => words.join(' '));

test.each([
  [8, 2000],
  [60, 60],
  [600, 10],
  [400, 200],
  [20_000, 3],
])('%i documents of %i tokens have structure, and have none once shuffled', (documentCount, meanLength) => {
  const random = createRandom(documentCount);
  const documents = generateDocuments(documentCount, meanLength, random);
  expect(detectTopicStructure(buildCounts(documents))).toBe(true);
  expect(range(3).filter(() => detectTopicStructure(buildCounts(permuteTokens(documents, random))))).toEqual([]);
});

test('a fit of shuffled words says first that it has no structure, in the summary and the report', async () => {
  for (const hasStructure of [true, false]) {
    const study = await fitTexts(hasStructure ? TEXTS : SHUFFLED_TEXTS, 2);
    const { blocks } = await composeReport(study, {}, createJobControl());
    expect([study.summary.hasStructure, createOverview(study).hasStructure]).toEqual([hasStructure, hasStructure]);
    for (const text of [study.summary.notices[0], blocks[0].text])
      expect(text.startsWith('No topic structure was found')).toBe(!hasStructure);
  }
});

test('the map does not depend on the fitted topics', async () => {
  const [first, second] = [await fitTexts(SHUFFLED_TEXTS, 2), await fitTexts(SHUFFLED_TEXTS, 7)];
  expect(await getDocumentMap(first)).toEqual(await getDocumentMap(second));
});

test('a word list has no word of the other topic', async () => {
  const { groupedTopics, fit } = await fitTexts(TEXTS, 2);
  for (const ranking of ['relevance', 'probability', 'frex', 'lift', 'score']) {
    const ownWords = TEXTS.filter((_, i) => argmax(fit.model.mixtures.subarray(2 * i, 2 * i + 2)) === 0).join(' ');
    const words = groupedTopics.ranker.getUsedTerms(0, ranking, 100).map((term) => fit.corpus.terms[term]);
    expect(words.length).toBeGreaterThan(5);
    expect(words.filter((word) => !ownWords.toLowerCase().includes(word.toLowerCase()))).toEqual([]);
  }
});

test('a search scores the whole query, and lists no document of an unrelated topic', async () => {
  const study = await fitTexts(TEXTS, 2);
  const matches = await findDocuments(study, 'soup', { count: 120 });
  expect([matches[0].score, matches.length]).toEqual([1, 60]);
  expect((await findDocuments(study, 'zeppelin hangar mooring with soup'))[0].score).toBeCloseTo(1 / 4);
});
