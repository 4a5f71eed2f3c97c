/** Every figure must agree with an independent computation from the exported tables. The survey is generated. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { estimateContrast } from '../../src/analyses/contrasts/query';
import { countByCategory } from '../../src/analyses/counts/query';
import { computeMapColours, getDocumentMap } from '../../src/analyses/document-map/query';
import { getDocumentPage } from '../../src/analyses/documents/query';
import { computeTopicGroupMeans } from '../../src/analyses/group-means/query';
import { formatTopicsTable } from '../../src/analyses/topics/command';
import { range, sum } from '../../src/common/collections';
import { loadStudy } from '../../src/library/load-study';
import { createStudy } from '../../src/library/study';
import { decodeBase64Array } from '../../src/rendering/charts/projection';
import { composeReport } from '../../src/report/compose';
import { createRandom } from '../../src/stats/random';
import { serializeFitSettings } from '../../src/study/fitting/settings';
import { LoadedStudy } from '../../src/study/loaded-study';
import { createOverview } from '../../src/study/overview';
import { getTopicPassages } from '../../src/study/passages';
import { listCalendarPeriods } from '../../src/study/sample/calendar-periods';
import { COOKING_WORDS, generateSentence, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createJobControl, createWorkspace, fitTestStudy, readCsv } from '../helpers/workspace';

const GARDEN_WORDS = 'tulip compost lawn shovel hedge orchard trellis seedling'.split(' ');
const RUN_OPTIONS = { threads: 1 };
const surveyRandom = createRandom(11);
const ROWS = range(240).map((i) => {
  const isCooking = surveyRandom() < 0.1 + (0.5 * i) / 240;
  const words = isCooking ? COOKING_WORDS : [TRAIN_WORDS, GARDEN_WORDS][Math.floor(2 * surveyRandom())];
  return {
    text: i % 13 === 5 ? '' : `${generateSentence(words, i, 5)}${i % 3 === 2 ? ' zeppelin' : ''}`,
    arm: ['control', 'treated'][i % 2],
    town: ['Bath', 'Kent', 'York'][i % 3],
    day: new Date(Date.UTC(2024, 0, 10 + i)).toISOString().slice(0, 10),
    weight: i % 40 === 7 ? '' : (0.2 + 3 * surveyRandom() ** 2).toFixed(2),
    balance: isCooking ? 0.5 : 2.5,
  };
});
const FILES = { 'survey.csv': Papa.unparse(ROWS) };
const FIT_OPTIONS = { topics: 3, text: 'text' };
const wholeFit = await fitTestStudy(FILES, FIT_OPTIONS);
const filteredFit = await fitTestStudy(FILES, { ...FIT_OPTIONS, rows: { town: ['Bath', 'Kent'] } });
const copyStudy = (study) => new LoadedStudy(study.toStudyData(), study.environment);

test.each(range(6))('every figure agrees with the exported tables (seed %i)', async (seed) => {
  const random = createRandom(seed + 1);
  const pickRandom = (list) => list[Math.floor(random() * list.length)];
  const loaded = copyStudy(seed % 2 ? filteredFit : wholeFit);
  const study = createStudy(loaded);
  const towns = pickRandom([['Bath', 'Kent', 'York'], ['York', 'Bath'], ['York'], ['Kent']]);
  const weights = ['weight', 'balance', ''][seed % 3];
  await study.define({ rows: { town: towns }, weights });
  const correctable = range(ROWS.length).filter((row) => ROWS[row].text && towns.includes(ROWS[row].town));
  for (let remaining = Math.floor(12 * random()); remaining > 0; remaining--)
    await study.label({
      kind: 'correct',
      id: `survey.csv#${pickRandom(correctable) + 1}`,
      topic: pickRandom([1, 2, 3, 'none']),
    });
  if (seed % 4 >= 2) await study.label({ kind: 'group', topics: [pickRandom([1, 2]), 3] });

  const directory = createWorkspace();
  await study.export(directory, { formula: 'arm' }, RUN_OPTIONS);
  const included = readCsv(directory, 'documents.csv')
    .map((row, document) => ({ ...row, document }))
    .filter(({ town }) => towns.includes(town));
  const answers = included.filter(({ tokens }) => tokens > 0);
  expect(answers).toHaveLength(correctable.length);
  const getWeight = (row) => (weights ? Number(row[weights]) : 1);
  const computeMean = (rows, getValue) =>
    sum(rows.map((row) => getWeight(row) * getValue(row))) / sum(rows.map(getWeight));
  const computeDifference = (getValue) =>
    ['treated', 'control']
      .map((level) => answers.filter(({ arm }) => arm === level))
      .map((rows) => computeMean(rows, getValue))
      .reduce((treated, control) => treated - control);
  const proportionsById = new Map(readCsv(directory, 'shares.csv').map((row) => [row.id, row]));

  const overview = createOverview(loaded);
  const counts = await study.counts({ by: 'arm' });
  const contrast = await estimateContrast(loaded, createJobControl(), {
    covariate: 'arm',
    pair: ['treated', 'control'],
  });
  const { blocks } = await composeReport(loaded, {}, createJobControl());
  const headings = blocks.flatMap((block) => block.heading ?? []);
  for (const [column, { topic, share, answerShare, words }] of (await study.topics()).entries()) {
    const isAssigned = (row) => Number(row.assigned.split(' ').includes(String(topic)));
    const isMovedToNone = (row) => row.corrected === 'TRUE' && row.assigned === '';
    const expectedShare = computeMean(answers, isAssigned);
    expect(share).toBeCloseTo(
      computeMean(answers, (row) => (isMovedToNone(row) ? 0 : +row[`topic_${topic}`])),
      5,
    );
    expect(Number(readCsv(directory, 'topics.csv')[column].share)).toBeCloseTo(share, 5);
    for (const actual of [answerShare, overview.topics[column].proportion, (await study.counts())[column].share])
      expect(actual).toBeCloseTo(expectedShare, 9);
    expect(headings.find((heading) => heading.includes(overview.topics[column].name))).toContain(
      `(${(100 * expectedShare).toFixed(1)}%)`,
    );
    if (!towns.includes('York')) expect(words).not.toContain('zeppelin');

    const { groups } = await computeTopicGroupMeans(loaded, topic - 1, 'arm');
    for (const level of ['control', 'treated']) {
      const rows = answers.filter(({ arm }) => arm === level);
      const count = counts.find((row) => row.topic === topic && row.level === level);
      const page = await getDocumentPage(loaded, {
        topic: topic - 1,
        where: [{ name: 'arm', levels: [level] }],
        offset: 0,
        limit: 0,
      });
      expect([count.documents, page.totalCount]).toEqual(Array(2).fill(sum(rows.map(isAssigned))));
      for (const actual of [
        count.share,
        groups.find(({ label }) => label === level).proportion,
        contrast.levels.find(({ name }) => name === level).proportions[column].estimate,
      ])
        expect(actual).toBeCloseTo(computeMean(rows, isAssigned), 6);
    }
    expect(contrast.differences[column].estimate).toBeCloseTo(computeDifference(isAssigned), 6);
    for (const [response, unit, getValue] of [
      ['assignment', 'share of answers', isAssigned],
      ['proportion', 'share of words', (row) => Number(proportionsById.get(row.id)[`topic_${topic}`])],
    ]) {
      const effects = await study.effects({ formula: 'arm', response }, RUN_OPTIONS);
      const effect = effects.find((row) => row.topic === topic && row.term.startsWith('arm='));
      const sign = effect.term === 'arm=treated' ? 1 : -1;
      expect(effect).toMatchObject({ response, unit, estimate: expect.closeTo(sign * computeDifference(getValue), 5) });
    }
    const quotedDocuments = getTopicPassages(loaded, topic - 1).map(({ document }) => document);
    expect(quotedDocuments.length).toBeGreaterThan(0);
    expect(answers.map(({ document }) => document)).toEqual(expect.arrayContaining(quotedDocuments));
  }
});

test('the map draws only the rows of the sample', async () => {
  const study = copyStudy(wholeFit);
  study.setDefinitions({ rows: { town: ['York'] } });
  const documents = new Uint32Array(decodeBase64Array((await getDocumentMap(study)).documents));
  const { legend, legendIndices } = await computeMapColours(study, 'town');
  const indices = new Uint16Array(decodeBase64Array(legendIndices));
  expect(legend.map(({ level }) => level)).toEqual(['York']);
  expect(documents.filter((_, point) => indices[point] <= legend.length)).toEqual(study.sample.analyzedDocuments);
});

test('removing the filter of a saved fit restores every row, with the topic that it was written from', async () => {
  const path = join(createWorkspace(), 'model.topics');
  await createStudy(copyStudy(filteredFit)).save(path);
  const loaded = await loadStudy(path);
  expect(loaded.fit.corpus.terms).not.toContain('zeppelin');
  loaded.setDefinitions({ codes: { airship: { any: ['zeppelin'] } } });
  const answerCount = ROWS.filter(({ text }) => text).length;
  const { rows, answeredCount, totalCount } = countByCategory(loaded, {});
  expect([answeredCount, totalCount]).toEqual([answerCount, ROWS.length]);
  expect(rows.at(-1).documents).toBe(ROWS.filter(({ text }) => text.includes('zeppelin')).length);
  const { primary } = loaded.groupedTopics.getAssignment();
  const cookingRows = range(ROWS.length).filter((row) => ROWS[row].text && ROWS[row].balance === 0.5);
  expect(new Set(cookingRows.map((row) => primary[row])).size).toBe(1);
});

test('row filters, weights and clusters do not make a fit out of date', () => {
  const settings = { topics: 3, rows: { town: ['York'] }, weights: 'weight', cluster: 'town' };
  expect(serializeFitSettings(settings, [])).toBe(serializeFitSettings({ topics: 3 }, []));
});

test('a settings file applies its weights and row filter to a saved model', async () => {
  const directory = resolve('test/fixtures/inputs/weights-and-filters');
  const path = join(createWorkspace(), 'model.topics');
  const files = { 'survey.csv': readFileSync(join(directory, 'survey.csv')) };
  await createStudy(await fitTestStudy(files, { topics: 3 })).save(path);
  for (const [config, expectedShare] of [
    ['weighted.json', 0.18],
    ['old-only.json', 0.1],
  ]) {
    const study = createStudy(await loadStudy(path, { config: join(directory, config) }));
    const delivery = (await study.topics()).find(({ words }) =>
      words.slice(0, 6).some((word) => /package|doorstep/.test(word)),
    );
    expect(delivery.answerShare).toBeCloseTo(expectedShare, 3);
    expect(formatTopicsTable([delivery])[1][1]).toBe(`${(100 * expectedShare).toFixed(1)}%`);
    if (config === 'weighted.json')
      expect((await study.effects({ formula: 'band' }, RUN_OPTIONS))[0].weights).toBe('weight');
  }
});

test('the weights of a report’s request apply to its topic shares', async () => {
  const study = copyStudy(wholeFit);
  const listHeadings = async (request) =>
    (await composeReport(study, request, createJobControl())).blocks.flatMap((block) => block.heading ?? []);
  const requestedHeadings = await listHeadings({ weights: 'balance' });
  expect(await listHeadings({})).not.toEqual(requestedHeadings);
  study.setDefinitions({ weights: 'balance' });
  expect(await listHeadings({})).toEqual(requestedHeadings);
});

test('counts by a date have calendar periods, and the trend test of `effects`', async () => {
  const { levels, rows, isTrend } = countByCategory(wholeFit, { by: 'day' });
  expect(isTrend).toBe(true);
  expect(levels.map(({ name }) => name)).toEqual(range(9).map((month) => `2024-0${month + 1}`));
  expect(levels[1]).toMatchObject({ totalCount: 29, where: { from: '2024-02-01', to: '2024-02-29' } });
  const effects = await createStudy(wholeFit).effects({ formula: 'day', response: 'assignment' }, RUN_OPTIONS);
  const slopes = effects.filter(({ unit }) => unit === 'share of answers per year');
  expect(rows.map(({ q, slope }) => [q, slope])).toEqual(
    slopes.map(({ q, estimate }) => [expect.closeTo(q, 9), expect.closeTo(estimate, 9)]),
  );
});

test.each([
  ['2024-01-03', 14, ['2024-01-01 – 2024-01-07', '2024-01-08 – 2024-01-14', '2024-01-15 – 2024-01-21']],
  ['1969-11-20', 150, ['1969 Q4', '1970 Q1', '1970 Q2']],
  ['2022-06-01', 700, ['2022', '2023', '2024']],
  ['1995-06-01', 7000, ['1990 – 1999', '2000 – 2009', '2010 – 2019']],
])('from %s, %i days are divided into calendar periods', (start, dayCount, expected) => {
  const days = range(dayCount).map((day) => Date.parse(start) / 86_400_000 + day);
  expect(listCalendarPeriods(days, 3).map(({ name }) => name)).toEqual(expected);
});
