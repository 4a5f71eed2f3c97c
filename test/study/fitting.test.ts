import { expect, test } from 'vitest';
import { computeDiagnostics } from '../../src/analyses/diagnostics/query';
import { measureStability } from '../../src/analyses/stability/query';
import { range } from '../../src/common/collections';
import { annotateStudy } from '../../src/study/annotations/apply-change';
import { createLineage } from '../../src/study/annotations/lineage';
import { compareTopicCounts } from '../../src/study/fitting/compare';
import { getRetainedOverrides } from '../../src/study/fitting/settings';
import { createLdacFiles, findNearestTopics, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, createNoteFiles, generateSentence } from '../helpers/synthetic-texts';
import { createFitRequest, createJobControl, createWorkspace, fitTestStudy } from '../helpers/workspace';

const runComparison = (directory, overrides, topicCounts, threads = 1) =>
  compareTopicCounts(createFitRequest(directory, overrides), topicCounts, createJobControl(threads), () => {});
const getLineage = (study) => createLineage(study.toStudyData());

test.each([{}, { prevalence: 'group + s(day, 5)' }])(
  'the suggested topic count of the reference corpus is 4, for any candidate order and thread count (%j)',
  async (overrides) => {
    const comparison = await runComparison('test/fixtures/planted', overrides, [2, 3, 4, 5, 6, 8]);
    expect(comparison.suggested).toBe(4);
    expect(await runComparison('test/fixtures/planted', overrides, [8, 6, 5, 4, 3, 2], 2)).toEqual(comparison);
    expect(comparison.results[2].dispersion === undefined).toBe(!overrides.prevalence);
  },
);

test.each([
  [3, 'lda'],
  [7, 'lda'],
  [12, 'lda'],
  [6, 'ctm'],
])('the true topic count %i is suggested for %s', async (topicCount, model) => {
  const directory = createWorkspace(
    createLdacFiles(
      generateSyntheticCorpus({
        documentCount: 60 * topicCount,
        topicCount,
        termCount: 40 * topicCount,
        documentLength: 80,
      }),
    ),
  );
  expect(
    (await runComparison(directory, { model }, [topicCount - 1, topicCount, topicCount + 1, 2 * topicCount])).suggested,
  ).toBe(topicCount);
});

const corpus = generateSyntheticCorpus({ documentCount: 400, topicCount: 5, termCount: 200, documentLength: 60 });
const directory = createWorkspace(createLdacFiles(corpus));

test.each(['lda', 'ctm'])(
  'seed words name and guide %s’s topics, and an unknown seed word is reported',
  async (model) => {
    const study = await fitTestStudy(directory, {
      model,
      topics: 5,
      seedWords: { Last: ['w162', 'w165', 'zeppelin'], Second: ['w43'] },
    });
    const order = findNearestTopics(corpus.topicTerms, study.fit.model);
    expect([order[4], order[1]].map((topic) => study.groupedTopics.getSummaries()[topic].name)).toEqual([
      'Last',
      'Second',
    ]);
    expect(study.summary.warnings).toEqual([expect.stringContaining('zeppelin')]);
    await expect(fitTestStudy(directory, { seedWords: { None: ['zeppelin'] } })).rejects.toThrow(
      'None of the seed words of “None”',
    );
  },
);

test('a refit inherits the numbers, names, groups and visibility of matching topics, and flags a new topic', async () => {
  const corpusWithoutLastTopic = {
    ...corpus,
    bags: corpus.bags.map((bag) => bag.filter(([term]) => term < 160)).filter((bag) => bag.length > 0),
  };
  const firstFit = await fitTestStudy(createLdacFiles(corpusWithoutLastTopic), { topics: 4 });
  annotateStudy(
    firstFit,
    { kind: 'rename', topic: 2, name: 'Custom' },
    { kind: 'group', topics: [0, 1] },
    { kind: 'hide', topic: 3, hidden: true },
  );
  const secondFit = await fitTestStudy(
    directory,
    { topics: 5, model: 'ctm', seed: 9 },
    { lineage: getLineage(firstFit) },
  );
  expect(findNearestTopics(corpus.topicTerms, secondFit.fit.model)).toEqual([
    ...findNearestTopics(corpus.topicTerms.slice(0, 4), firstFit.fit.model),
    4,
  ]);
  expect(
    secondFit.groupedTopics
      .getSummaries()
      .map(({ number, hasCustomName, hidden, status }) => [number, hasCustomName, hidden, status]),
  ).toEqual([
    ['1+2', false, false, undefined],
    ['3', true, false, undefined],
    ['4', false, true, undefined],
    ['5', false, false, 'new'],
  ]);
});

test('a name whose topic has no match is reported in later refits, and restored if the topic reappears', async () => {
  const firstFit = await fitTestStudy(createNoteFiles(), { topics: 2 });
  annotateStudy(
    firstFit,
    ...firstFit.groupedTopics
      .getSummaries()
      .map(({ id, words }) => ({ kind: 'rename', topic: id, name: words.includes('soup') ? 'Food' : 'Rail' })),
  );
  const animalWords = 'cat dog horse sheep goat mouse rabbit tiger'.split(' ');
  const changedFiles = Object.fromEntries(
    range(24).map((i) => [`${i}.md`, generateSentence(i % 2 ? animalWords : COOKING_WORDS, i, 20)]),
  );
  const secondFit = await fitTestStudy(changedFiles, { topics: 2 }, { lineage: getLineage(firstFit) });
  const thirdFit = await fitTestStudy(changedFiles, { topics: 2, seed: 5 }, { lineage: getLineage(secondFit) });
  for (const { annotations } of [secondFit, thirdFit])
    expect([annotations.unmatchedNames, annotations.topics.flatMap(({ customName }) => customName ?? [])]).toEqual([
      ['Rail'],
      ['Food'],
    ]);
  const restoredFit = await fitTestStudy(
    createNoteFiles(),
    { topics: 2 },
    { lineage: [thirdFit, firstFit].map(getLineage) },
  );
  expect([
    restoredFit.annotations.unmatchedNames,
    restoredFit.groupedTopics
      .getSummaries()
      .map(({ name }) => name)
      .sort(),
  ]).toEqual([[], ['Food', 'Rail']]);
});

test('a doubtful match keeps its status through refits, until the user confirms it', async () => {
  const firstFit = await fitTestStudy(directory, { topics: 5 });
  firstFit.annotations.topics[2].status = 'doubtful';
  const secondFit = await fitTestStudy(directory, { topics: 5 }, { lineage: getLineage(firstFit) });
  expect(secondFit.groupedTopics.getSummaries().map(({ status }) => status)).toEqual([
    undefined,
    undefined,
    'doubtful',
    undefined,
    undefined,
  ]);
  annotateStudy(secondFit, { kind: 'confirm', topic: 2 });
  expect(secondFit.groupedTopics.getSummaries()[2].status).toBeUndefined();
});

test('a refit retains overrides, unless the settings file has since changed those options', () => {
  const previousSettings = { config: { seed: 2 }, overrides: { topics: 12, seed: 3 } };
  expect(getRetainedOverrides(previousSettings, { seed: 2, topics: 20 })).toEqual({ seed: 3 });
  const wizardSettings = { config: {}, overrides: { model: 'stm', prevalence: 'party', topics: 5 } };
  expect(getRetainedOverrides(wizardSettings, { model: 'lda' })).toEqual({ topics: 5 });
  expect(getRetainedOverrides({ config: {}, overrides: { model: 'lda' } }, { prevalence: 'party' })).toEqual({});
});

test('grouping and hiding can be undone', async () => {
  const study = await fitTestStudy(directory, { topics: 5 });
  const originalSummaries = study.groupedTopics.getSummaries();
  annotateStudy(study, { kind: 'group', topics: [1, 3] }, { kind: 'hide', topic: 3, hidden: true });
  expect(study.groupedTopics.getSummaries()[1]).toMatchObject({
    number: '2+4',
    hidden: true,
    proportion: expect.closeTo(originalSummaries[1].proportion + originalSummaries[3].proportion, 6),
  });
  annotateStudy(study, { kind: 'hide', topic: 1, hidden: false }, { kind: 'ungroup', topic: 3 });
  expect(study.groupedTopics.getSummaries()).toEqual(originalSummaries);
});

test('true topics recur under other seeds and have no flags, and a single-document topic is flagged', async () => {
  const study = await fitTestStudy(directory, { topics: 5 });
  const stability = await measureStability(study, { runs: 3 }, { threads: 1 });
  expect(stability.topics.map(({ returns }) => returns)).toEqual([3, 3, 3, 3, 3]);
  expect(computeDiagnostics(study).topics.flatMap(({ flags }) => flags)).toEqual([]);

  const corpusWithOutlier = { counts: { termCount: 220 }, bags: [...corpus.bags, range(20).map((i) => [200 + i, 80])] };
  expect(
    computeDiagnostics(await fitTestStudy(createLdacFiles(corpusWithOutlier), { topics: 6 })).topics.flatMap(
      ({ flags }) => flags,
    ),
  ).toEqual([{ kind: 'tiny' }, { kind: 'oneDocument', path: 'c.ldac:401' }]);
});

test('duplicate topics, and a topic whose top words never co-occur, are flagged', async () => {
  const study = await fitTestStudy(directory, { topics: 5 });
  const { topicTerms } = study.fit.model;
  for (const term of range(200)) {
    topicTerms[5 * term + 1] = topicTerms[5 * term];
    topicTerms[5 * term + 2] = term % 20 === 19 ? 0.1 : 1e-9;
  }
  const flags = computeDiagnostics(study).topics.map((topic) => topic.flags);
  expect(flags.slice(0, 3)).toEqual([
    [{ kind: 'duplicate', otherTopic: 1 }],
    [{ kind: 'duplicate', otherTopic: 0 }],
    [{ kind: 'junk' }],
  ]);
});
