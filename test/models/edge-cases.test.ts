import { describe, expect, test } from 'vitest';
import { range, sum } from '../../src/common/collections';
import { Refusal } from '../../src/common/refusal';
import { validateFit } from '../../src/models/fit-model';
import { getDocumentMixture } from '../../src/models/topic-model';
import { buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { createLdacFiles, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, createNoteFiles, generateSentence } from '../helpers/synthetic-texts';
import { fitTestStudy, createWorkspace } from '../helpers/workspace';

describe.each(['lda', 'ctm', 'sage', 'stm'])('%s', (model) => {
  test.each([
    ['one document', { 'a.txt': generateSentence(COOKING_WORDS, 1) }, {}, 'only one short document'],
    [
      'identical documents',
      Object.fromEntries(range(30).map((i) => [`${i}.txt`, generateSentence(COOKING_WORDS, 1)])),
      {},
    ],
    [
      'a vocabulary of one term',
      Object.fromEntries(range(5).map((i) => [`${i}.txt`, 'soup'])),
      {},
      model === 'lda' ? undefined : 'at least 2 topics',
    ],
    ['one topic', createNoteFiles(), { topics: 1 }, model === 'lda' ? undefined : 'at least 2 topics'],
    ['more topics than documents', createNoteFiles(4), { topics: 9 }],
    ['more topics than terms', createNoteFiles(), { topics: 21 }, '“topics” is 21, more than the 20 distinct terms'],
    [
      'an unused term and a very large count',
      { 'c.ldac': '1 0:5000000\n2 0:1 2:1\n1 2:1\n', 'c.vocab': 'a\nb\nc' },
      { topics: 2, iterations: 3, init: 'random' },
    ],
  ])('%s gives a finite result, or a refusal that names its cause', async (_, files, options, expectedRefusal) => {
    const outcome = await fitTestStudy(files, { model, ...options }).catch((error) => error);
    if (expectedRefusal)
      return expect([outcome instanceof Refusal, outcome.message]).toEqual([
        true,
        expect.stringContaining(expectedRefusal),
      ]);
    expect(outcome).not.toBeInstanceOf(Error);
    expect(
      [...outcome.fit.model.topicTerms, outcome.summary.bound ?? outcome.summary.logLikelihood].every(Number.isFinite),
    ).toBe(true);
    for (const d of range(outcome.summary.documents))
      expect(sum(getDocumentMixture(outcome.fit.model, d))).toBeCloseTo(1, 5);
  });
});

const directory = createWorkspace(
  createLdacFiles(generateSyntheticCorpus({ documentCount: 1500, topicCount: 6, termCount: 600, documentLength: 60 }), {
    group: (d) => 'abc'[d % 3],
    x: (d) => d % 37,
  }),
);

test.each([{ model: 'lda' }, { prevalence: 'group + s(x)' }, { content: 'group', init: 'lda', iterations: 8 }])(
  '%j gives the same bytes at any thread count',
  async (options) => {
    const ids = [];
    for (const threads of [1, 2, 5])
      ids.push((await fitTestStudy(directory, { topics: 6, ...options }, { threads })).id);
    expect(new Set(ids).size).toBe(1);
  },
);

test('a fit that exceeds the memory limit is refused before it starts, with the settings to lower', () => {
  const counts = { ...buildMatrixFromBags([[[0, 1]], [[1, 1]]], 2), termCount: 900_000 };
  expect(() => validateFit({ counts }, { model: 'lda', topics: 1000 })).toThrow(
    /needs about \d+ MB.*Lower the number of topics/,
  );
});
