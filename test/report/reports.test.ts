/** Reports, tables, figures, methods paragraphs, suggested names and the replication export. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { bindQueries, loadReports } from '../../src/analyses/registry';
import { compare, fit, open } from '../../src/index';
import { createStudy } from '../../src/library/study';
import { serializeSection } from '../../src/rendering/section-serialization';
import { composeReport } from '../../src/report/compose';
import { annotateStudy } from '../../src/study/annotations/apply-change';
import { SURVEY_ROWS } from '../helpers/synthetic-survey';
import { createNoteFiles, toCsv } from '../helpers/synthetic-texts';
import {
  createJobControl,
  createWorkspace,
  fitTestStudy,
  inspectFiles,
  readJson,
  runCli,
  runCliJson,
  writeFiles,
} from '../helpers/workspace';

const MARKUP_NAME = '</svg><script>x</script> \\input{a} $5 & 50% [a](b) | _c_ \u0007';
const SECTION_KINDS = (await loadReports()).flatMap(({ sections }) => Object.keys(sections));
const VARIABLES = {
  age: { missing: [-99], label: 'Age in years' },
  town: { label: 'Home', labels: { York: 'Old York' } },
};
const directory = createWorkspace({
  'a.csv': toCsv(SURVEY_ROWS),
  'topic-lens.json': JSON.stringify({ topics: 2, variables: VARIABLES }),
});
const readText = (...path) => readFileSync(join(...path), 'utf8');
const readDocxXml = (path) => strFromU8(unzipSync(readFileSync(path))['word/document.xml']);
const composeMethods = async (loadedStudy) =>
  (await composeReport(loadedStudy, {}, createJobControl())).methods.join(' ');

test('every section kind is rendered, and markup in a topic name is escaped in every format', async () => {
  const [loadedStudy, outputDirectory] = [
    await fitTestStudy(directory, { topics: 3, content: 'agree', iterations: 5 }),
    createWorkspace(),
  ];
  const study = createStudy(loadedStudy);
  await study.subtopics(1, { count: 2 });
  await study.keep(await compare(directory, { topics: [2, 3], content: 'agree', iterations: 5 }));
  await study.label({ kind: 'rename', topic: 1, name: MARKUP_NAME });
  annotateStudy(
    loadedStudy,
    { kind: 'validation', isStarted: true },
    { kind: 'answer', coder: 'test', task: 0, answer: 1 },
  );
  const sectionOptions = { word: { search: 'soup' }, outcome: { of: 'nps' }, outcomeWeights: { of: 'nps' } };
  const report = SECTION_KINDS.map((show) => ({
    show,
    note: MARKUP_NAME,
    ...(sectionOptions[show] ?? { topic: 1, by: 'town' }),
    ...(show === 'correspondence' && { topic: undefined }),
  }));
  await study.define({ report });
  for (const name of ['r.html', 'r.docx'])
    expect(await study.report(join(outputDirectory, name))).toEqual({ problems: [] });
  const { files } = await study.figures(join(outputDirectory, 'figures'), { greyscale: true });
  const svgs = files.filter((name) => name.endsWith('.svg')).map((name) => readText(outputDirectory, 'figures', name));
  for (const output of [readText(outputDirectory, 'r.html'), readDocxXml(join(outputDirectory, 'r.docx')), ...svgs])
    expect(output).not.toContain('<script');
  for (const output of [readDocxXml(join(outputDirectory, 'r.docx')), ...svgs]) expect(output).not.toContain('\u0007');
  expect(readText(outputDirectory, 'r.html').split('&lt;/svg&gt;&lt;script&gt;x').length).toBeGreaterThan(
    SECTION_KINDS.length,
  );
  expect(svgs.join().match(/(?:fill|stroke)="(?:#(?!(..)\1\1")|rgb|var)[^"]*/g)).toBeNull();
  expect(svgs.every((svg) => svg.includes('width="85.0mm"'))).toBe(true);
  expect(readFileSync(join(outputDirectory, 'figures', files[1]), 'latin1')).toMatch(/^.PNG/);
  writeFiles(outputDirectory, { 'r.docx': 'edited in Word' });
  await expect(study.report(join(outputDirectory, 'r.docx'))).rejects.toThrow('edited since');

  await study.define({ report: report.slice(0, 1) });
  await study.figures(writeFiles(join(outputDirectory, 'figures'), { 'user.chart.svg': 'user data' }));
  expect(readdirSync(join(outputDirectory, 'figures'))).toHaveLength(5);
  for (const name of ['t.tex', 't.md']) await study.table(join(outputDirectory, name), { formula: 'town' });
  expect(readText(outputDirectory, 't.tex')).toContain(
    String.raw`\textbackslash{}input\{a\} \$5 \& 50\% [a](b) \textbar{} \_c\_`,
  );
  expect(readText(outputDirectory, 't.md')).toContain(String.raw`\[a\]\(b\) \| \_c\_`);
});

test('the regression table uses variable labels, and matches the command line’s estimates', () => {
  const [modelPath, tablePath] = ['m.topics', 't.md'].map((name) => join(createWorkspace(), name));
  runCli('fit', directory, '--out', modelPath);
  const effects = runCliJson('effects', modelPath, '--formula', 'town * age', '--to', tablePath);
  const findRow = (label) =>
    readText(tablePath)
      .replaceAll('\\', '')
      .split('\n')
      .find((line) => line.startsWith(`| ${label} |`));
  for (const [label, name] of [
    ['Home: Old York', 'town=York'],
    ['Home: Bath × Age in years', 'town=Bath:age'],
  ]) {
    const { estimate, standardError } = effects.find(({ topic, term }) => topic === 1 && term === name);
    const [tableEstimate, tableStandardError] = findRow(label)
      .split('|')[2]
      .replace('−', '-')
      .match(/-?[\d.]+/g)
      .map(Number);
    expect(Math.abs(tableEstimate - 100 * estimate)).toBeLessThan(5 * standardError);
    expect(tableStandardError / (100 * standardError)).toBeCloseTo(1, 1);
  }
  expect(readText(tablePath)).toContain('Home\\: Kent');
});

test('a section matches its topic by words after renumbering, and reports a topic that has no match', async () => {
  const overview = bindQueries(await fitTestStudy(directory)).getOverview();
  const soupTopic = overview.topics.find(({ words }) => words.includes('soup'));
  const section = serializeSection({ show: 'words', topic: soupTopic.id }, overview);
  const report = [
    { ...section, topic: 3 - section.topic },
    { ...section, topicWords: ['zeppelin'] },
    { show: 'topics', question: ['other'] },
  ];
  const { sections } = await composeReport(await fitTestStudy(directory, { report }), {}, createJobControl());
  expect(sections).toMatchObject([
    { title: `Words of ${soupTopic.number} · ${soupTopic.name}` },
    { problem: expect.stringContaining('zeppelin') },
  ]);
});

test('a default report explains its selection of variables, which includes age and date', async () => {
  const { selectionNote } = await composeReport(await fitTestStudy(directory), {}, createJobControl());
  expect(selectionNote).toMatch(/“nps” is set against.*differ most: “Home”/);
  for (const name of ['Age in years', 'day']) expect(selectionNote).toContain(name);
});

test('the methods describe the fit, and a topic count comparison and a stability check are saved in the model', async () => {
  expect(await composeMethods(await fitTestStudy('dist/samples/sports-news-ja'))).toMatch(
    /kept: nouns, proper nouns\. These were dropped: .*verbs, adjectives.*chosen automatically/,
  );
  expect(await composeMethods(await fitTestStudy('dist/samples/state-of-the-union', { topics: 4 }))).toContain(
    'Errors were clustered by file',
  );
  const [modelPath, reportPath] = ['m.topics', 'r.html'].map((name) => join(createWorkspace(), name));
  runCli('fit', directory, '--out', modelPath);
  runCli('compare', directory, '--topics', '2,3', '--save', modelPath);
  runCli('fit', directory, '--seed', 2, '--out', modelPath);
  runCli('stability', modelPath, '--runs', 2, '--save');
  runCli('report', modelPath, '--to', reportPath);
  expect(readText(reportPath)).toMatch(
    /Models of 2, 3 topics were compared.*fitted 2 more times.* 2 of its 2 topics[^]*Mimno, D\./,
  );
  expect(runCli('compare', 'test/fixtures/planted', '--topics', '2', '--save', modelPath).stderr).toContain(
    'other documents',
  );
  runCli('report', modelPath, '--to', reportPath, '--language', 'ja');
  expect(readText(reportPath)).toMatch(/lang="ja"[^]*参考文献/);
});

test('an export has no unused term, and both its settings files reproduce the names and word rules', async () => {
  const rows = SURVEY_ROWS.map((row) => (row.age < 0 ? { ...row, text: `${row.text} quagga zebra` } : row)).filter(
    (row) => row.text,
  );
  const [source, outputDirectory] = [createWorkspace({ 'a.csv': toCsv(rows) }), createWorkspace()];
  const study = await fit(source, {
    topics: 2,
    prevalence: 'age',
    variables: VARIABLES,
    synonyms: { soup: ['sauce'] },
  });
  const cookingTopic = (await study.topicWords()).find(({ words }) => words.includes('soup')).topic;
  await study.label({ kind: 'rename', topic: cookingTopic, name: 'Cooking' });
  await study.export(outputDirectory);
  const usedTerms = new Set(readText(outputDirectory, 'corpus.ldac').match(/\d+(?=:)/g));
  expect([
    readText(outputDirectory, 'corpus.vocab').trim().split('\n').length,
    readText(outputDirectory, 'corpus.vocab').includes('quagga'),
  ]).toEqual([usedTerms.size, false]);
  for (const [path, config] of [
    [join(outputDirectory, 'corpus.ldac'), 'topic-lens.json'],
    [source, 'settings.json'],
  ]) {
    const refitted = await fit(path, {}, { config: join(outputDirectory, config) });
    expect((await refitted.topicWords()).find(({ name }) => name === 'Cooking').words).toContain('soup');
    expect(readJson(outputDirectory, config).synonyms).toEqual({ soup: ['sauce'] });
  }
});

test('a report, tables and figures that are saved in the corpus directory are not read as documents', async () => {
  const corpusDirectory = createWorkspace(createNoteFiles());
  const study = await fit(corpusDirectory, { topics: 2 });
  await study.report(join(corpusDirectory, 'r.docx'));
  for (const name of ['t.md', 't.tex', 't.docx']) await study.table(join(corpusDirectory, name));
  await study.figures(corpusDirectory);
  expect((await inspectFiles(corpusDirectory)).documents.filter(({ status }) => status === 'modelled')).toHaveLength(
    24,
  );
});

test('a naming function receives only words, and an accepted name records its author until it is edited', async () => {
  const [study, path, prompts] = [await fit(directory), join(createWorkspace(), 'm.topics'), []];
  const names = await study.suggestNames((prompt) => {
    prompts.push(prompt);
    return 'Sure!\n1: **“First”**\n- Topic 2：二番目\n9: None';
  });
  expect(names).toEqual([
    { topic: 1, name: 'First' },
    { topic: 2, name: '二番目' },
  ]);
  expect([prompts[0].includes('soup'), prompts[0].includes(' and soup'), (await study.topicWords())[0].named]).toEqual([
    true,
    false,
    false,
  ]);
  await study.label(...names.map((suggestion) => ({ kind: 'rename', ...suggestion, writtenBy: 'a model' })), {
    kind: 'rename',
    topic: 2,
    name: 'Custom',
  });
  await study.save(path);
  await fit(directory, {}, { out: path });
  expect((await (await open(path)).topicWords()).map(({ writtenBy }) => writtenBy)).toEqual(['a model', undefined]);
});
