import { expect, test } from 'vitest';
import { mean, range, sum } from '../../src/common/collections';
import { formatDate } from '../../src/stats/covariate';
import { createRandom, sampleNormal } from '../../src/stats/random';
import { reduceAnnotations } from '../../src/study/annotations/changes';
import { inferDocuments } from '../../src/study/inference/infer';
import { createLdacFiles, findNearestTopics, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, generateSentence, createTableFiles, TRAIN_WORDS } from '../helpers/synthetic-texts';
import {
  createJobControl,
  computeTestContrast,
  createCalibrationPool,
  computeTestEffects,
  fitTestStudy,
  createFitRequest,
  createWorkspace,
} from '../helpers/workspace';

const corpus = generateSyntheticCorpus({
  documentCount: 600,
  topicCount: 3,
  termCount: 90,
  documentLength: 80,
  drawLogOdds: (d, random) => [(d % 2) + sampleNormal(random), (d % 50) / 25 - 1 + sampleNormal(random)],
});
const getDate = (d) => new Date(Date.UTC(2020, d % 50)).toISOString().slice(0, 10);
const directory = createWorkspace(
  createLdacFiles(corpus, {
    party: (d) => ['left', 'right'][d % 2],
    date: getDate,
    tags: (d) => ['', 'x', 'x;y', 'z', 'y'][d % 5],
    weight: (d) => (d % 50 < 25 ? 0 : 2),
  }),
);
const computeTrueMean = (topic, isSelected) =>
  mean(corpus.mixtures.filter((_, d) => isSelected(d)).map((mixture) => mixture[topic]));

test.each([{}, { prevalence: 'party + s(date, 4)' }])(
  'the true difference and trend lie inside their confidence intervals (%j)',
  async (options) => {
    const study = await fitTestStudy(directory, { topics: 3, ...options });
    const [firstTopic, secondTopic] = findNearestTopics(corpus.topicTerms, study.fit.model);
    const partyContrast = await computeTestContrast(study, { covariate: 'party' });
    const trueDifference = computeTrueMean(0, (d) => d % 2 === 1) - computeTrueMean(0, (d) => d % 2 === 0);
    expect(partyContrast.pair).toEqual(['right', 'left']);
    expect(
      partyContrast.differences[firstTopic].lower < trueDifference &&
        trueDifference < partyContrast.differences[firstTopic].upper &&
        partyContrast.differences[firstTopic].q < 0.001,
    ).toBe(true);
    expect(partyContrast.method.calibration !== undefined).toBe('prevalence' in options);
    for (const { proportions } of partyContrast.levels)
      expect(sum(proportions.map(({ estimate }) => estimate))).toBeCloseTo(1, 5);

    const trend = await computeTestContrast(study, { covariate: 'date', by: 'party' });
    expect([trend.kind, trend.isDate, trend.curves.length]).toEqual(['trend', true, 2]);
    expect(trend.differences[secondTopic].lower).toBeGreaterThan(0.15);
    const computeTrueChange = (partyIndex) => {
      const computeLocalMean = (month) =>
        computeTrueMean(1, (d) => d % 2 === partyIndex && Math.abs((d % 50) - month) < 5);
      return computeLocalMean(44) - computeLocalMean(5);
    };
    const { lower, upper } = trend.interaction.differences[secondTopic];
    expect(trend.interaction.pair).toEqual(['right', 'left']);
    expect([
      lower < computeTrueChange(1) - computeTrueChange(0),
      upper > computeTrueChange(1) - computeTrueChange(0),
      upper - lower < 0.4,
    ]).toEqual([true, true, true]);
    const weighted = await computeTestContrast(study, { covariate: 'party', weights: 'weight' });
    expect(weighted.levels[0].proportions[secondTopic].estimate).toBeCloseTo(
      computeTrueMean(1, (d) => d % 2 === 0 && d % 50 >= 25),
      1,
    );
    expect(
      (await computeTestContrast(study, { covariate: 'tags' })).levels.map(
        ({ name, documentCount }) => `${name} ${documentCount}`,
      ),
    ).toEqual(['x 240', 'y 240', 'z 120', '(none of these) 120']);
  },
);

test.each([{}, { prevalence: 'party' }])(
  'an estimate does not depend on hidden topics, and a group of all topics has proportion 1 and difference 0 (%j)',
  async (options) => {
    const study = await fitTestStudy(directory, { topics: 3, ...options });
    const baseline = (await computeTestEffects(study, { formula: 'party' })).find(
      ({ topic, term }) => topic === 1 && term === 'party=right',
    );
    for (const topic of [1, 2])
      study.setAnnotations(reduceAnnotations(study.annotations, { kind: 'hide', topic, hidden: true }));
    const singleTopicContrast = await computeTestContrast(study, { covariate: 'party' });
    expect(singleTopicContrast.topics).toEqual([0]);
    for (const field of ['estimate', 'standardError', 'q'])
      expect(singleTopicContrast.differences[0][field]).toBeCloseTo(baseline[field], 12);

    study.setAnnotations(reduceAnnotations(study.annotations, { kind: 'group', topics: [0, 1, 2] }));
    const { differences, levels } = await computeTestContrast(study, { covariate: 'party' });
    expect([
      study.groupedTopics.getSummaries()[0].proportion,
      levels[0].proportions[0].estimate,
      differences[0].estimate,
      differences[0].p,
    ]).toEqual([1, 1, 0, 1].map((value) => expect.closeTo(value, 6)));
  },
);

test('a content covariate that the prevalence covariate determines is still calibrated and contrasted', async () => {
  const study = await fitTestStudy(
    createLdacFiles(corpus, { leader: (d) => 'abcd'[d % 4], party: (d) => 'xy'[d % 2] }),
    {
      topics: 3,
      prevalence: 'leader',
      content: 'party',
      starts: 1,
    },
  );
  for (const covariate of ['leader', 'party'])
    expect((await computeTestContrast(study, { covariate })).method).toMatchObject({
      formula: covariate,
      calibration: expect.any(Number),
    });
});

test('splitting files into sections does not narrow the confidence intervals', async () => {
  const random = createRandom(3);
  const generateSection = (i) =>
    `${generateSentence(COOKING_WORDS, i, 4 + Math.floor(20 * random()))} ${generateSentence(TRAIN_WORDS, i, 4 + Math.floor(20 * random()))}`;
  const sourceDirectory = createWorkspace(
    Object.fromEntries(range(10).map((i) => [`${'ab'[i % 2]}/${i}.md`, `# H\n\n${generateSection(i)}\n\n`.repeat(20)])),
  );
  const computeIntervalWidth = async (split) => {
    const { lower, upper } = (
      await computeTestEffects(await fitTestStudy(sourceDirectory, { topics: 2, split }), { formula: 'folder' })
    )[1];
    return upper - lower;
  };
  expect((await computeIntervalWidth('section')) / (await computeIntervalWidth('file'))).toBeGreaterThan(0.85);
});

test('on short texts with a random prevalence covariate, the false positive rate is about 5%, and much higher uncalibrated', async () => {
  const shortCorpus = generateSyntheticCorpus({
    documentCount: 150,
    topicCount: 3,
    termCount: 150,
    documentLength: 6,
    drawLogOdds: (_, random) => [sampleNormal(random), sampleNormal(random)],
  });
  const random = createRandom(1);
  const [calibratedRejections, uncalibratedRejections] = [[], []];
  const reuseCalibration = createCalibrationPool(16);
  for (const seed of range(80)) {
    const study = await fitTestStudy(createLdacFiles(shortCorpus, { arm: () => Number(random() < 0.5) }), {
      topics: 3,
      prevalence: 'arm',
      init: 'random',
      starts: 1,
      seed,
    });
    for (const effect of (await computeTestEffects(reuseCalibration(study))).filter(({ term }) => term === 'arm')) {
      calibratedRejections.push(Number(effect.p < 0.05));
      uncalibratedRejections.push(
        Number(Math.abs(effect.estimate) > (1.98 * effect.standardError) / effect.calibration),
      );
    }
  }
  expect(mean(calibratedRejections)).toBeLessThanOrEqual(0.1);
  expect(mean(uncalibratedRejections)).toBeGreaterThan(0.15);
});

test('a blank level is "(missing)", and a row with no date is excluded from the fit but has an inferred mixture', async () => {
  const study = await fitTestStudy(
    createTableFiles((_, i) => ({ 2: { group: '' }, 4: { date: '' } })[i]),
    { topics: 2, prevalence: 'group + date' },
  );
  expect(study.fit.plan.columns).toEqual(['(intercept)', 'group=a', 'group=(missing)', 'date']);
  expect(study.summary).toMatchObject({
    documents: 11,
    notices: [
      expect.stringContaining('No topic structure'),
      expect.stringContaining('“text”'),
      expect.stringMatching(/missing a number or date.*b\.csv:6/),
    ],
  });
  const items = study.groupedTopics.getItems();
  expect(study.groupedTopics.getTopProportions(items.getDocumentMixture(4), 1)[0].topic).toBe(
    study.groupedTopics.getTopProportions(items.getDocumentMixture(0), 1)[0].topic,
  );
});

test('new documents are inferred with their covariates, and flagged if their levels or words are unknown', async () => {
  const study = await fitTestStudy(createTableFiles(), { topics: 2, prevalence: 'group', content: 'group' });
  const rows = [
    [generateSentence(COOKING_WORDS, 50, 12), 'A'],
    [generateSentence(COOKING_WORDS, 50, 12), 'unseen'],
    ['soup', 'b'],
    ['zzzz yyyy', 'b'],
  ];
  const results = await inferDocuments(
    study,
    createFitRequest(createWorkspace({ 'n.csv': `text,group\n${rows.join('\n')}` })).source,
    {},
    createJobControl(),
  );
  expect(results.map(({ tokens, evidence, averagePrior }) => [tokens, evidence, averagePrior])).toEqual([
    [12, 'estimate', false],
    [12, 'estimate', true],
    [1, 'thin', false],
    [0, 'none', false],
  ]);
  expect(
    results[0].mixture[study.groupedTopics.getTopProportions(study.groupedTopics.getItems().getMixture(0), 1)[0].topic],
  ).toBeGreaterThan(0.8);
});

test('a spline’s change is measured between interior points, and a line’s between the extremes', async () => {
  for (const [prevalence, endpoints] of [
    ['s(date, 4)', [5, 44]],
    ['date', [0, 49]],
  ]) {
    const study = await fitTestStudy(directory, { topics: 3, prevalence });
    const trend = await computeTestContrast(study, { covariate: 'date' });
    const secondTopic = findNearestTopics(corpus.topicTerms, study.fit.model)[1];
    const trueDifference =
      computeTrueMean(1, (d) => Math.abs((d % 50) - endpoints[1]) < 4) -
      computeTrueMean(1, (d) => Math.abs((d % 50) - endpoints[0]) < 4);
    expect(trend.endpoints.map(formatDate)).toEqual(endpoints.map(getDate));
    expect(Math.abs(trend.differences[secondTopic].estimate - trueDifference)).toBeLessThan(0.08);
  }
});
