/** Counts, codes, outcomes, corrections and answer exports, compared with direct sums over the exported tables. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import readWorkbook from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { mean, range, sum } from '../../src/common/collections';
import { computeWilsonInterval, testEqualProportions } from '../../src/effects/binomial';
import { computeContrast } from '../../src/effects/contrast';
import { fit, open } from '../../src/index';
import { annotateStudy } from '../../src/study/annotations/apply-change';
import { createLineage } from '../../src/study/annotations/lineage';
import { createCodeEstimationContext } from '../../src/study/sample/categories';
import { isNonAnswer } from '../../src/tokenization/non-answers';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { SURVEY_ROWS } from '../helpers/synthetic-survey';
import { toCsv } from '../helpers/synthetic-texts';
import {
  createJobControl,
  createWorkspace,
  fitTestStudy,
  readCsv,
  runCli,
  runCliJson,
  writeFiles,
} from '../helpers/workspace';

const DEFINITIONS = {
  variables: { region: { from: 'town', merge: { north: ['Leeds', 'York'] }, rest: 'south' }, age: { missing: [-99] } },
  codes: { soup: { any: ['soups', 'zeppelin'], none: ['garlic'] }, rail: { all: ['train', 'tick*'] } },
};
const directory = createWorkspace({ 'a.csv': toCsv(SURVEY_ROWS) });
const outputDirectory = createWorkspace({ 'later.json': JSON.stringify(DEFINITIONS) });
const [modelPath, configFlags] = [join(outputDirectory, 'a.topics'), ['--config', join(outputDirectory, 'later.json')]];
await fit(directory, { topics: 2 }, { out: modelPath });
runCli('export', modelPath, '--to', join(outputDirectory, 'tables'), ...configFlags);
const exportedRows = readCsv(outputDirectory, 'tables/documents.csv');
const isAnswered = ({ reason }) => !reason.startsWith('empty');
const answerRows = exportedRows.filter(isAnswered);
const hasCategory = (row, { topic, code }) =>
  code ? row[`code_${code}`] === '1' : row.assigned.split(' ').includes(String(topic));

test('Wilson’s interval and Pearson’s test match R’s, and small groups are pooled', () => {
  // prop.test(15, 148, correct = FALSE), and chisq.test(rbind(c(30, 10, 20), c(70, 90, 80))).
  expect(Object.values(computeWilsonInterval({ hits: 15, size: 148 })).map((bound) => bound.toFixed(4))).toEqual([
    '0.0624',
    '0.1605',
  ]);
  const groups = [30, 10, 20].map((hits) => ({ hits, size: 100 }));
  expect(testEqualProportions(groups)).toBeCloseTo(Math.exp(-12.5 / 2), 10);
  expect(
    testEqualProportions([
      { hits: 2, size: 2 },
      { hits: 20, size: 100 },
    ]),
  ).toBeUndefined();
});

test('counts by a variable match the exported table, also for codes defined after the fit', () => {
  const counts = runCliJson('counts', modelPath, '--by', 'region', ...configFlags);
  expect(counts).toHaveLength(8);
  for (const row of counts) {
    const levelRows = exportedRows.filter(
      (_, i) => ['Leeds', 'York'].includes(SURVEY_ROWS[i].town) === (row.level === 'north'),
    );
    const answeredRows = levelRows.filter(({ reason }) => !reason.startsWith('empty'));
    const hits = levelRows.filter((exportedRow) => hasCategory(exportedRow, row)).length;
    expect(row).toMatchObject({
      documents: hits,
      answered: answeredRows.length,
      everyone: levelRows.length,
      ...computeWilsonInterval({ hits, size: answeredRows.length }),
    });
  }
  expect(counts[0].q).toBeLessThan(0.001);
});

test('a code matches exactly the answers with its words, in any inflection and even if pruned', () => {
  const getCodeIndicators = (code) => exportedRows.map((row) => hasCategory(row, { code }));
  expect(getCodeIndicators('soup')).toEqual(
    SURVEY_ROWS.map(({ text }) => /soup|zeppelin/.test(text) && !/garlic/.test(text)),
  );
  expect(getCodeIndicators('rail')).toEqual(SURVEY_ROWS.map(({ text }) => /train/.test(text) && /ticket/.test(text)));
  expect(
    runCli(
      'counts',
      modelPath,
      '--config',
      writeFiles(outputDirectory, { 'b.json': '{"codes": {"x": {"any": ["the"]}}}' }) + '/b.json',
    ).stderr,
  ).toMatch(/not counted.*“the”/);
});

test('a Japanese word matches inside compounds, and a search requires every word', async () => {
  const texts = [
    '和式トイレしかない',
    'トイレが少ない',
    'バスが少ない',
    'バスが遅れた',
    '駐車場が狭い',
    '路線バスの本数が少ないです',
  ];
  const study = await fitTestStudy(
    { 'a.csv': toCsv(range(61).map((i) => ({ id: i, text: i < 60 ? texts[i % 6] : '多目的トイレに蜘蛛がいた' }))) },
    { topics: 3 },
  );
  const panel = bindQueries(study);
  const countCodeMatches = (word) => panel.matchCode({ any: [word] }, '').documentCount;
  expect(['トイレ', '駐車', '蜘蛛', '少ない'].map(countCodeMatches)).toEqual([21, 10, 1, 30]);
  const countSearchResults = async (text) => (await panel.getDocumentPage({ text, offset: 0, limit: 1 })).totalCount;
  expect([
    await countSearchResults('バス 少ない'),
    await countSearchResults('トイレ　蜘蛛'),
    await countSearchResults('バス 飛行機'),
  ]).toEqual([20, 1, 0]);
});

test('an answer on two topics is assigned to both, and a non-answer to neither', () => {
  const countAssignedTopics = (isSelected) =>
    exportedRows
      .filter((_, i) => SURVEY_ROWS[i].text && isSelected(i))
      .map((row) => row.assigned.split(' ').filter(Boolean).length);
  expect(new Set(countAssignedTopics((i) => i % 40 === 1))).toEqual(new Set([0]));
  expect(mean(countAssignedTopics((i) => i % 20 === 2))).toBeGreaterThan(1.9);
  expect(new Set(countAssignedTopics((i) => i % 20 > 2))).toEqual(new Set([1]));
  expect(
    ['特になし。', '同上', '上記と同じです', 'とくにありません', 'N/A', 'Nothing in particular!'].filter(
      (text) => !isNonAnswer(text),
    ),
  ).toEqual([]);
  expect(['トイレがない', 'No parking', '店が特にない', 'same price as before'].filter(isNonAnswer)).toEqual([]);
});

test('an outcome’s estimate is the difference from the other answers, or from blank rows, with Welch’s standard error', () => {
  const rows = runCliJson('outcome', modelPath, '--of', 'nps', ...configFlags);
  expect(rows.map(({ base }) => base)).toEqual(['everyone', ...Array(4).fill('answered')]);
  for (const row of rows) {
    const [baseRows, isInGroup] =
      row.base === 'everyone' ? [exportedRows, isAnswered] : [answerRows, (baseRow) => hasCategory(baseRow, row)];
    const outcomesByGroup = [true, false].map((isMember) =>
      baseRows.filter((baseRow) => isInGroup(baseRow) === isMember).map(({ nps }) => Number(nps)),
    );
    const computeVarianceOfMean = (values) =>
      sum(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1) / values.length;
    expect([row.documents, row.answered, row.everyone]).toEqual([outcomesByGroup[0].length, answerRows.length, 400]);
    expect(row.estimate).toBeCloseTo(mean(outcomesByGroup[0]) - mean(outcomesByGroup[1]), 6);
    expect(row.standardError).toBeCloseTo(Math.sqrt(sum(outcomesByGroup.map(computeVarianceOfMean))), 6);
  }
});

test('with a control variable the estimate is the partial regression slope, and an ordinal scale can be the outcome', async () => {
  const study = await open(modelPath, { config: configFlags[1] });
  const [, row] = await study.outcome({ of: 'nps', formula: 'region' });
  const computeResiduals = (getValue) =>
    answerRows.map(
      (exportedRow) =>
        getValue(exportedRow) - mean(answerRows.filter(({ region }) => region === exportedRow.region).map(getValue)),
    );
  const [x, y] = [
    computeResiduals((exportedRow) => Number(hasCategory(exportedRow, row))),
    computeResiduals(({ nps }) => Number(nps)),
  ];
  expect(row.estimate).toBeCloseTo(sum(x.map((value, i) => value * y[i])) / sum(x.map((value) => value ** 2)), 6);
  expect((await study.outcome({ of: 'agree' }))[0].everyone).toBe(400);
  await expect(study.outcome({ of: 'town' })).rejects.toThrow('neither a number nor a scale');
});

test('each count equals the size of its document filter, and codes can be contrasted like topics', async () => {
  const study = await fitTestStudy(directory, { topics: 2, ...DEFINITIONS });
  const panel = bindQueries(study);
  for (const by of ['region', 'age', 'day', 'nps']) {
    const { levels, rows } = panel.countByCategory({ by });
    for (const { topic, code, cells } of [
      ...rows,
      { topic: -1, cells: levels.map(({ unassignedCount }) => ({ documents: unassignedCount })) },
    ])
      for (const [i, { where }] of levels.entries())
        expect((await panel.getDocumentPage({ topic, code, where: [where], offset: 0, limit: 1 })).totalCount).toBe(
          cells[i].documents,
        );
  }
  const { levels } = await computeContrast(
    createCodeEstimationContext(study),
    { covariate: 'region' },
    createJobControl(),
  );
  const categoryCounts = panel.countByCategory({ by: 'region' });
  levels.forEach(({ proportions }, i) =>
    expect(proportions[0].estimate).toBeCloseTo(
      categoryCounts.rows[2].cells[i].documents / categoryCounts.levels[i].answeredCount,
      6,
    ),
  );
});

test('filtered answers are exported as text to CSV and Excel, and are not read as documents', async () => {
  const filterFlags = ['--code', 'soup', '--where', 'region=north', '--where', 'age=30..59', ...configFlags];
  runCliJson('answers', modelPath, directory, '--to', join(outputDirectory, 'a.csv'), ...filterFlags);
  const expectedRows = SURVEY_ROWS.filter(
    ({ age }, i) =>
      hasCategory(exportedRows[i], { code: 'soup' }) && exportedRows[i].region === 'north' && age >= 30 && age <= 59,
  );
  expect(readCsv(outputDirectory, 'a.csv').map(({ text }) => text.replace(/^'/, ''))).toEqual(
    expectedRows.map(({ text }) => text),
  );
  const copyDirectory = createWorkspace({ 'a.csv': toCsv(SURVEY_ROWS) });
  runCliJson('answers', modelPath, copyDirectory, '--to', join(copyDirectory, 'all.xlsx'));
  const [{ data }] = await readWorkbook(readFileSync(join(copyDirectory, 'all.xlsx')));
  const names = runCliJson('topics', modelPath).map(({ name }) => name);
  expect(data[1].slice(0, 3)).toEqual(['a.csv#1', SURVEY_ROWS[0].text, names[exportedRows[0].assigned - 1]]);
  expect(runCliJson('fit', copyDirectory, '--topics', 2).documents).toBe(
    runCliJson('fit', directory, '--topics', 2).documents,
  );
  expect(runCli('answers', modelPath, createWorkspace(), '--to', join(outputDirectory, 'b.csv')).stderr).toContain(
    'its source is missing',
  );
});

test('a correction propagates to similar answers, is flagged as manual, and survives a refit with fewer rows', async () => {
  const rows = [
    ...SURVEY_ROWS,
    ...['viaduct lamp', 'viaduct lamp lamp', 'the lamp on the viaduct', 'a viaduct lamp'].map((text) => ({
      ...SURVEY_ROWS[0],
      text,
    })),
  ];
  const corpusDirectory = createWorkspace({ 'a.csv': toCsv(rows) });
  const firstFit = await fitTestStudy(corpusDirectory, { topics: 2 });
  const getPrimaryTopic = (study, document) => study.groupedTopics.getAssignment().primary[document];
  const topic = getPrimaryTopic(firstFit, 400) === 0 ? 1 : 0;
  annotateStudy(firstFit, { kind: 'move', document: 400, topic }, { kind: 'move', document: 0, topic: -1 });
  expect([0, 400, 401, 402, 403].map((document) => getPrimaryTopic(firstFit, document))).toEqual([
    -1,
    topic,
    topic,
    topic,
    topic,
  ]);
  expect(
    [...firstFit.groupedTopics.corrected.propagatedTopics.keys()].filter(
      (document) => !/soup|lamp/.test(rows[document].text),
    ),
  ).toEqual([]);
  const editor = createEditorQueries(firstFit);
  await editor.setText('a', {
    absolutePath: join(corpusDirectory, 'a.csv'),
    name: 'a.csv',
    text: toCsv(rows),
    isDirty: false,
  });
  expect([await editor.getLenses('a', 402, 402), await editor.getLenses('a', 2, 2)]).toMatchObject([
    [{ isCorrected: true, mixture: [{ topic }] }],
    [{ isCorrected: true, isUnassigned: true }],
  ]);

  writeFiles(corpusDirectory, { 'a.csv': toCsv(rows.toSpliced(5, 10)) });
  const secondFit = await fitTestStudy(
    corpusDirectory,
    { topics: 2, seed: 2 },
    { lineage: createLineage(firstFit.toStudyData()) },
  );
  expect([...secondFit.groupedTopics.corrected.correctedTopics]).toEqual([
    [390, topic],
    [0, -1],
  ]);
});

test('the command line applies a correction, and the export flags it', () => {
  const path = join(createWorkspace({ 'a.topics': readFileSync(modelPath) }), 'a.topics');
  runCli('label', path, '--correct', 'a.csv#1=none');
  runCli('export', path, '--to', join(outputDirectory, 'corrected'));
  expect([
    readCsv(outputDirectory, 'corrected/documents.csv')[0],
    runCli('label', path, '--correct', 'b=1').stderr,
  ]).toMatchObject([{ assigned: '', corrected: 'TRUE' }, expect.stringContaining('No answer has the id')]);
});

test('a review never repeats a document, and estimates accuracy only from its random draws', async () => {
  const study = await fitTestStudy(directory, { topics: 2 });
  const [panel, reviewedDocuments] = [bindQueries(study), new Set()];
  for (const step of range(12)) {
    const { row: answer, isRandomDraw } = (await panel.getReviewState()).next;
    const assignedTopic = answer.assignedTopics.at(0)?.topic ?? -1;
    const otherTopic = assignedTopic === -1 ? 0 : -1;
    const topic = step === 3 || !isRandomDraw ? otherTopic : assignedTopic;
    reviewedDocuments.add(answer.document);
    annotateStudy(study, { kind: 'move', document: answer.document, topic, isRandomlySampled: isRandomDraw });
  }
  expect([reviewedDocuments.size, (await panel.getReviewState()).accuracy]).toMatchObject([
    12,
    { correctCount: 3, sampleSize: 4 },
  ]);
});
