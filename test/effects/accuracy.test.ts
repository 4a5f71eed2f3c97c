/** Effect estimates compared with the true values, and their consistency across every output. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDifferencesChart } from '../../src/analyses/contrasts/figures/charts';
import { describeContrastMethod, describeFinding } from '../../src/analyses/contrasts/figures/descriptions';
import { estimateContrast } from '../../src/analyses/contrasts/query';
import { bindQueries } from '../../src/analyses/registry';
import { mean, range } from '../../src/common/collections';
import { createStudy } from '../../src/library/study';
import { formatAxisValue, formatPercentagePoints } from '../../src/rendering/format';
import { createRandom, shuffle } from '../../src/stats/random';
import { reduceAnnotations } from '../../src/study/annotations/changes';
import { createEstimationContext } from '../../src/study/sample/estimation-context';
import { computeReferenceCr2 } from '../helpers/reference-cr2';
import {
  createBlockTopics,
  computeMaxAbsoluteDifference,
  createLdacFiles,
  findNearestTopics,
  normalizeToUnitSum,
  generateSyntheticCorpus,
  sampleGamma,
} from '../helpers/synthetic-corpus';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import {
  runCliJson,
  computeTestContrast,
  computeTestEffects,
  createJobControl,
  fitTestStudy,
  readCsv,
  createWorkspace,
} from '../helpers/workspace';

/** Draws the log-odds of a Dirichlet mixture whose first topic is 30 points more prevalent in odd documents. */
function drawLogOdds(d, random) {
  const logWeights = (d % 2 ? [0.4, 0.2, 0.2, 0.2] : [0.1, 0.3, 0.3, 0.3]).map((shape) =>
    Math.log(sampleGamma(shape, random) + 1e-30),
  );
  return range(3).map((k) => logWeights[k] - logWeights[3]);
}
const TOPIC_TERMS_BY_ARM = [1, 2].map((multiplier) =>
  createBlockTopics(4, 200).map((row) => normalizeToUnitSum(row.map((p, v) => (v % 3 ? p : multiplier * p)))),
);
const RUN_COUNT = Number(process.env.EFFECT_RUNS ?? 3);

test.each([[{}], [{ prevalence: 'arm' }], [{ prevalence: 'arm', content: 'arm' }]])(
  'a true difference of 30 points is estimated without bias, and its interval covers it (%j)',
  { timeout: RUN_COUNT * 60_000 },
  async (options) => {
    const coverage = [];
    for (const documentLength of [5, 10, 60, 300]) {
      const errors = [];
      for (const seed of range(RUN_COUNT)) {
        const documentCount = documentLength > 10 ? 400 : 1500;
        const corpus = generateSyntheticCorpus({
          documentCount,
          topicCount: 4,
          termCount: 200,
          documentLength,
          drawLogOdds,
          seed: seed + 1,
          getTopicTerms: (d) => TOPIC_TERMS_BY_ARM['content' in options ? d % 2 : 0],
        });
        const study = await fitTestStudy(createLdacFiles(corpus, { arm: (d) => d % 2 }), { topics: 4, ...options });
        // Calibration only widens an interval and would take most of the time, so an empty result is cached for it.
        createEstimationContext(study).calibrations.set('', Promise.resolve([]));
        const { estimate, lower, upper } = (await computeTestContrast(study, { covariate: 'arm' })).differences[
          findNearestTopics(corpus.topicTerms, study.fit.model)[0]
        ];
        errors.push(estimate - 2 * mean(corpus.mixtures.map(([proportion], d) => (d % 2 ? proportion : -proportion))));
        coverage.push(Number(lower < 0.3 && 0.3 < upper));
      }
      if (RUN_COUNT > 3)
        console.log(
          options,
          documentLength,
          `bias ${(mean(errors) / 0.3).toFixed(3)}, covered ${mean(coverage.slice(-RUN_COUNT))}`,
        );
      expect(Math.abs(mean(errors))).toBeLessThan(0.3 / 20);
    }
    expect(mean(coverage)).toBeGreaterThanOrEqual(0.92);
  },
);

test('with a random label on 3 to 14 of the sample’s 29 files, the false positive rate is at most 7%', async () => {
  const study = await fitTestStudy('dist/samples/state-of-the-union');
  const { registry, files } = study.fit.corpus;
  const [random, party] = [
    createRandom(1),
    createEstimationContext(study).covariates.find(({ name }) => name === 'party'),
  ];
  for (const labelledCount of [3, 4, 5, 8, 14]) {
    const rejections = [];
    for (let run = 0; run < 100; run++) {
      const labelledFiles = shuffle(range(files.length), random).slice(0, labelledCount);
      party.values = Float64Array.from(registry.file, (file) => Number(labelledFiles.includes(file)));
      rejections.push(
        ...(await computeTestContrast(study, { covariate: 'party' })).differences.map(({ p }) => Number(p < 0.05)),
      );
    }
    expect(mean(rejections)).toBeLessThanOrEqual(0.07);
  }
});

const random = createRandom(4);

/** Rows 120 and 121 have only stop words, and later rows are blank. */
function generateAnswer(row, person) {
  if (row >= 122) return '';
  if (row >= 120) return 'The and of';
  const drawSentence = (words, maxLength) =>
    generateSentence(words, 2 * row + words[0].length, 1 + Math.floor(random() * maxLength));
  return [
    drawSentence(COOKING_WORDS, person % 2 ? 9 : 4),
    drawSentence(TRAIN_WORDS, 6),
    drawSentence(['rose', 'tulip', 'daisy', 'lily'], 5),
  ].join(' ');
}

const ANSWERS = range(130).map((i) => {
  const person = i >> 1;
  return {
    person_id: `p${person}`,
    arm: 'ab'[person % 2],
    age: 20 + ((person * 7) % 11),
    weight: 1 + (person % 3),
    region: `r${i % 13}`,
    tags: ['', 'x', 'x;y', 'z', 'y'][i % 5],
    text: generateAnswer(i, person),
  };
});
const fitSurvey = (options = {}) => fitTestStudy({ 'a.csv': toCsv(ANSWERS) }, { topics: 3, text: 'text', ...options });

test('the reference CR2 on shares.csv matches the contrast, and so do the sentence, chart, CSV, report and command line', async () => {
  const study = await fitSurvey();
  study.setAnnotations(reduceAnnotations(study.annotations, { kind: 'sampling', weights: 'weight' }));
  study.setAnnotations(reduceAnnotations(study.annotations, { kind: 'hide', topic: 2, hidden: true }));
  const [libraryStudy, outputDirectory] = [createStudy(study), createWorkspace()];
  await libraryStudy.export(outputDirectory, { formula: 'arm' });
  await libraryStudy.define({ report: [{ show: 'differences', by: 'arm', response: 'proportion' }] });
  await libraryStudy.report(join(outputDirectory, 'r.html'));
  await libraryStudy.save(join(outputDirectory, 'm.topics'));

  const contrast = await computeTestContrast(study, { covariate: 'arm' });
  const [difference] = contrast.differences;
  const rows = ANSWERS.slice(0, 120);
  const proportions = readCsv(outputDirectory, 'shares.csv').map((row) => Number(row.topic_1));
  const surveyDesign = {
    clusters: range(60).map((person) => [2 * person, 2 * person + 1]),
    weights: rows.map(({ weight }) => weight),
  };
  const expected = computeReferenceCr2(
    rows.map(({ arm }) => [1, Number(arm === 'b')]),
    proportions,
    [0, 1],
    surveyDesign,
  );
  for (const field of Object.keys(expected)) expect(difference[field]).toBeCloseTo(expected[field], 7);

  const overview = await bindQueries(study).getOverview();
  const report = readFileSync(join(outputDirectory, 'r.html'), 'utf8');
  const isTargetEffect = ({ topic, term }) => Number(topic) === 1 && term === 'arm=b';
  const [header, table] = createDifferencesChart(overview, contrast).data;
  for (const output of [
    readCsv(outputDirectory, 'effects.csv').find(isTargetEffect),
    runCliJson('effects', join(outputDirectory, 'm.topics'), '--formula', 'arm').find(isTargetEffect),

    Object.fromEntries(table.find(([topic]) => topic === 1).map((cell, i) => [header[i], cell])),
  ])
    for (const field of ['estimate', 'standardError', 'lower', 'upper', 'p', 'q'])
      expect(Number(output[field])).toBeCloseTo(difference[field], 10);
  expect(describeFinding(overview, contrast, 0)).toContain(
    `${formatPercentagePoints(Math.abs(difference.estimate))} points`,
  );
  expect(report).toContain(`>${formatPercentagePoints(difference.estimate, true)}<`);
  expect(report).toContain(describeContrastMethod(overview, contrast));
  expect(describeContrastMethod(overview, contrast)).toMatch(
    /among 120 of 130 documents\. 8 were blank or non-responses\. 2 had no known word\. 1 hidden .* clustered by person_id \(60 clusters\)\. .* weighted by weight/,
  );
  expect(report).toContain('hidden after the fit, and are not shown: 3');

  const controlled = await computeTestContrast(study, { covariate: 'arm', controls: ['age'], include: 2 });
  const expectedWithAge = computeReferenceCr2(
    rows.map(({ arm, age }) => [1, Number(arm === 'b'), age]),
    proportions,
    [0, 1, 0],
    surveyDesign,
  );
  expect([controlled.controls, controlled.topics]).toEqual([['age'], [0, 1, 2]]);
  expect(controlled.differences[0].standardError).toBeCloseTo(expectedWithAge.standardError, 7);
});

test('a repeated id column clusters only covariates that are constant within it, and can be disabled', async () => {
  const study = await fitSurvey();
  const getClusterName = async (request) => (await computeTestEffects(study, request))[0].cluster;
  expect([
    await getClusterName({ formula: 'arm' }),
    await getClusterName({ formula: 'region' }),
    await getClusterName({ formula: 'arm', cluster: '' }),
  ]).toEqual(['person_id', null, null]);
});

test.each([{}, { prevalence: 'arm + age' }])(
  'a level has the same proportion in the Contrasts and Topic views, and no level is dropped (%j)',
  async (options) => {
    const rows = ANSWERS.map(({ arm, age, tags, text }) => ({ arm, age, tags, text }));
    const study = await fitTestStudy({ 'a.csv': toCsv(rows) }, { topics: 3, ...options });
    const { groupMeans } = await bindQueries(study).getTopicDetail(0);
    expect(groupMeans.map(({ covariate }) => covariate)).toEqual(expect.arrayContaining(['arm', 'tags']));
    for (const { covariate, groups } of groupMeans.filter(({ covariate }) => ['arm', 'tags'].includes(covariate))) {
      const { levels, pair, differences } = await estimateContrast(study, createJobControl(), { covariate });
      const getProportion = (label) =>
        levels.find(({ name }) => name === label.replace('(missing)', '(none of these)')).proportions[0].estimate;
      expect(
        computeMaxAbsoluteDifference(
          groups.map(({ label }) => getProportion(label)),
          groups.map(({ proportion }) => proportion),
        ),
      ).toBeLessThan(1e-6);
      if (covariate === 'tags')
        expect(differences[0].estimate).toBeCloseTo(getProportion(pair[0]) - getProportion(pair[1]), 6);
    }
    const regionDetail = await bindQueries(
      await fitTestStudy({ 'a.csv': toCsv(ANSWERS.map(({ region, text }) => ({ region, text }))) }, { topics: 3 }),
    ).getTopicDetail(0);
    expect(regionDetail.groupMeans[0].groups).toHaveLength(13);
  },
);

test('an out-of-range trend is reported without an estimate, and spline terms and axis values are formatted in full', async () => {
  const files = range(80).map((i) => [
    `${i}.md`,
    `---\nwave: ${i % 10}\nmonth: ${i % 20}\n---\n${generateSentence(i % 10 < 5 ? COOKING_WORDS : TRAIN_WORDS, i, 40)}`,
  ]);
  const study = await fitTestStudy(Object.fromEntries(files), { topics: 2 });
  const contrast = await computeTestContrast(study, { covariate: 'wave' });
  expect(describeFinding(await bindQueries(study).getOverview(), contrast, 0)).toMatch(/^The curve does not fit/);
  for (const { estimate, lower, upper } of contrast.overall.flat())
    expect([lower >= 0, lower <= estimate, estimate <= upper, upper <= 1, lower < upper]).not.toContain(false);
  expect((await computeTestContrast(study, { covariate: 'month' })).method.formula).toBe('s(month, 3)');
  expect([202301, 0.123456].map((value) => formatAxisValue(value, false))).toEqual(['202301', '0.1235']);
});
