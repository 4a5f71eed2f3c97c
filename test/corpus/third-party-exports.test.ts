/** Reads the files that other programs export. */
import { readFileSync } from 'node:fs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { getInputPath } from '../helpers/input-fixtures';
import { COOKING_WORDS, TABLE_ROWS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { readTestCorpus, computeTestEffects, fitTestStudy, inspectFiles, createWorkspace } from '../helpers/workspace';

const getDocumentTerms = ({ documents }) => documents.map(({ terms }) => Object.keys(terms).sort());
const getCovariateTypes = ({ covariates }) => Object.fromEntries(covariates.map(({ name, type }) => [name, type]));
const getCovariateValues = ({ documents }, name) => documents.map(({ covariates }) => covariates[name]);

test.each([
  ['tsv-quote-swallows-rows', 20, ['text']],
  ['jsonl-nested-text', 30, ['data.post.text']],
  ['unsupported-file-read-as-text/answers.json', 80, ['comment']],
  ['unsupported-file-read-as-text/ja.json', 80, ['comment']],
  ['qualtrics-headers', 40, ['Q3']],
  ['title-rows-as-header', 12, ['text']],
  ['first-answer-as-header', 12, ['column1']],
  ['xlsx-chart-sheet', 12, ['text']],
])('%s has %i documents, from %j', async (name, count, text) => {
  const inspection = await inspectFiles(getInputPath(name));
  expect([inspection.documents.length, inspection.text]).toEqual([count, text]);
});

test.each([
  ['short-legacy-text/cp1252.txt', ['fine']],
  ['short-legacy-text/iso-2022-jp.txt', expect.arrayContaining(['駅前', '満車'])],
  ['docx-ruby-lost/ruby.docx', expect.arrayContaining(['図書館', '保育園', '公園'])],
  ['docx-ruby-lost/fld.docx', ['garlic', 'onion']],
  ['docx-ruby-lost/bookmark.docx', ['government', 'policy']],
  ['pdf-spacing/hy.pdf', ['government', 'long', 'term']],
  ['pdf-spacing/spaced.pdf', expect.arrayContaining(['経済', '問題'])],
  ['indented-prose-dropped/indent.md', expect.arrayContaining(['soup', 'platform'])],
  ['indented-prose-dropped/pre.html', expect.arrayContaining(['council', 'station'])],
])('%s is read with its words intact', async (name, expectedTerms) => {
  expect(getDocumentTerms(await inspectFiles(getInputPath(name)))).toEqual([expectedTerms]);
});

test('`encoding` decodes an ambiguous file, and does not affect UTF-8 files', async () => {
  const files = { 'a.txt': Buffer.from([0xe7, 0x9a, 0x20, 0xf1, 0xf3, 0xef]), 'b.txt': 'café' };
  expect(getDocumentTerms(await inspectFiles(files, { encoding: 'windows-1251' }))).toEqual([['зљ', 'суп'], ['café']]);
  await expect(inspectFiles(files, { encoding: 'klingon' })).rejects.toThrow('no encoding “klingon”');
});

test('Qualtrics’s question row becomes labels, and SurveyMonkey’s two header rows are merged', async () => {
  const qualtrics = await inspectFiles(getInputPath('qualtrics-headers'));
  expect(getCovariateTypes(qualtrics)).toMatchObject({ StartDate: 'date', Q2: 'number' });
  expect(qualtrics.covariates.find(({ name }) => name === 'Q2').label).toBe('Rate us from 1 to 5');
  const [matrix, multipleChoice] = [
    await inspectFiles(getInputPath('surveymonkey-headers/matrix.csv')),
    await inspectFiles(getInputPath('surveymonkey-headers/survey.csv')),
  ];
  expect([matrix.text, multipleChoice.text]).toEqual([['What would improve things?'], ['What should we change?']]);
  expect(Object.keys(getCovariateTypes(matrix))).toEqual(expect.arrayContaining(['Gender', 'Rate each - wage']));
  expect(Object.keys(getCovariateTypes(multipleChoice))).toEqual(
    expect.arrayContaining(['Region', 'Which services do you use? - Tram']),
  );
  expect(getCovariateTypes(await inspectFiles(getInputPath('hash-header')))).toEqual({
    '# of visits': 'number',
    group: 'category',
  });
});

test('a missing-value code is refused until `missing` lists it; NA next to EU is a level, and (1) is the number 1', async () => {
  const options = { target: 'survey.csv' };
  const undeclaredStudy = await fitTestStudy(getInputPath('missing-codes'), { topics: 2 }, options);
  await expect(computeTestEffects(undeclaredStudy, { formula: 'age' })).rejects.toThrow(
    /`age` contains -99.*"missing": \[-99/,
  );
  const declaredStudy = await fitTestStudy(
    getInputPath('missing-codes'),
    { topics: 2, variables: { age: { missing: [-99, 999] } } },
    options,
  );
  const blankStudy = await fitTestStudy(getInputPath('missing-codes'), { topics: 2 }, { target: 'blank.csv' });
  expect(await computeTestEffects(declaredStudy, { formula: 'age' })).toEqual(
    await computeTestEffects(blankStudy, { formula: 'age' }),
  );
  const inspection = await inspectFiles(getInputPath('missing-codes/survey.csv'));
  expect([
    getCovariateValues(inspection, 'region').slice(0, 2),
    getCovariateValues(inspection, 'scale').slice(0, 2),
  ]).toEqual([
    ['NA', 'EU'],
    [1, 2],
  ]);
});

test('multiple-choice values are tags, and decimals with a comma are numbers', async () => {
  expect(getCovariateValues(await inspectFiles(getInputPath('multiselect-as-decimal')), 'Q5').slice(0, 4)).toEqual([
    ['1'],
    ['2'],
    ['1', '2'],
    ['1', '10'],
  ]);
  const prices = toCsv(TABLE_ROWS.map(({ text }, i) => ({ text, price: `"${i + 1},5"` })));
  expect(getCovariateTypes(await inspectFiles({ 'a.csv': prices }))).toEqual({ price: 'number' });
});

test('a workbook’s visible text sheet is the default `sheet`, merged cells are filled, and dates are converted', async () => {
  const getSelectedSheet = async (name, options = {}) =>
    (await readTestCorpus(createWorkspace({ 'a.xlsx': readFileSync(getInputPath('xlsx-wrong-sheet', name)) }), options))
      .files[0].sheet;
  expect([
    await getSelectedSheet('hidden.xlsx'),
    await getSelectedSheet('numeric.xlsx'),
    await getSelectedSheet('hidden.xlsx', { sheet: 'old' }),
  ]).toEqual(['clean', 'comments', 'old']);
  await expect(getSelectedSheet('hidden.xlsx', { sheet: 'olde' })).rejects.toThrow('Did you mean `old`');
  expect(
    (await inspectFiles(getInputPath('xlsx-merged-cells'))).covariates.map(({ missing }) => missing),
  ).not.toContain(18);
  expect(
    Object.values((await inspectFiles(getInputPath('xlsx-dates/d1904true.xlsx'))).documents[0].covariates),
  ).toEqual(['2024-01-05']);
  expect(getCovariateTypes(await inspectFiles(getInputPath('xlsx-dates/dates.xlsx')))).toMatchObject({
    f165: 'date',
    f169: 'number',
  });
});

test('a sparse sheet, unbounded JSON keys and deeply nested YAML are read in bounded memory', async () => {
  expect((await inspectFiles(getInputPath('sparse-table-memory'))).documents.map(({ line }) => line).slice(-2)).toEqual(
    [13, 1_048_576],
  );
  const jsonLines = range(3000).map((i) =>
    JSON.stringify({ text: generateSentence(COOKING_WORDS, i), likes: { [`u${i}`]: 1 } }),
  );
  expect((await inspectFiles({ 'a.jsonl': jsonLines.join('\n') })).covariates).toEqual([]);
  expect((await inspectFiles(getInputPath('yaml-nesting-abort/yaml1000'))).notices).toContainEqual(
    expect.stringContaining('front matter is broken'),
  );
});

const columnData = Object.keys(TABLE_ROWS[0]).map((name) => ({ name, data: TABLE_ROWS.map((row) => row[name]) }));
test.each([
  ['a.json', JSON.stringify(TABLE_ROWS, null, 1)],
  ['a.json', JSON.stringify({ tags: ['x'], more: [{ a: 1 }], result: { rows: TABLE_ROWS } })],
  ['a.json', TABLE_ROWS.map((row) => JSON.stringify(row)).join('\n')],
  ['a.parquet', Buffer.from(parquetWriteBuffer({ columnData }))],
  ['savedrecs.txt', Buffer.from(`\ufeff${toCsv(TABLE_ROWS, '\t', '\r\n')}`, 'utf16le')],
])('%s gives the same table as its CSV, from a directory and from its path (%#)', async (name, content) => {
  const getTermsAndCovariates = ({ documents }) => documents.map(({ terms, covariates }) => [terms, covariates]);
  const [directory, expected] = [
    createWorkspace({ [name]: content }),
    getTermsAndCovariates(await inspectFiles({ 'a.csv': toCsv(TABLE_ROWS) })),
  ];
  expect([
    getTermsAndCovariates(await inspectFiles(directory)),
    getTermsAndCovariates(await inspectFiles(`${directory}/${name}`)),
  ]).toEqual([expected, expected]);
});

test('an unknown format and package.json are excluded even when their path is passed', async () => {
  const directory = createWorkspace({ 'a.xyz': 'soup', 'package.json': '{"authors": [{"name": "soup"}]}' });
  for (const name of ['a.xyz', 'package.json'])
    expect((await inspectFiles(`${directory}/${name}`)).documents[0].status).toBe('excluded');
});

const TURNS = range(6).map((i) => [i % 2 ? 'Guest' : 'Host', (i % 2 ? TRAIN_WORDS : COOKING_WORDS)[i]]);
const formatCueTiming = (i, decimalSeparator) =>
  `00:00:0${i}${decimalSeparator}000 --> 00:00:0${i + 1}${decimalSeparator}000`;
test.each([
  ['a.txt', TURNS.map(([speaker, word], i) => `[00:0${i}] ${speaker}: ${word}\n`).join('\n')],
  [
    'a.vtt',
    `WEBVTT\n\nNOTE made by a program\n\n${TURNS.map(([speaker, word], i) => `${formatCueTiming(i, '.')}\n<v ${speaker}>${word}</v>\n`).join('\n')}`,
  ],
  [
    'a.srt',
    TURNS.map(([speaker, word], i) => `${i + 1}\n${formatCueTiming(i, ',')}\n${speaker}: <i>${word}</i>\n`).join('\n'),
  ],
])(
  '%s gives one document per turn, with its speaker, or one document without speakers among other prose',
  async (name, text) => {
    const inspection = await inspectFiles({ [name]: text });
    expect([getCovariateValues(inspection, 'speaker'), getDocumentTerms(inspection).flat()]).toEqual([
      TURNS.map(([speaker]) => speaker),
      TURNS.map(([, word]) => word),
    ]);
    expect(getDocumentTerms(await inspectFiles({ [name]: text, 'z.md': 'Note' }))[0]).toEqual(
      TURNS.map(([, word]) => word).sort(),
    );
  },
);

test('a directory of transcripts has a `speaker` covariate, and no speaker name among its terms', async () => {
  const inspection = await inspectFiles(getInputPath('transcript-speakers/zoomtxt2'));
  expect([
    getCovariateTypes(inspection).speaker,
    getDocumentTerms(inspection)
      .flat()
      .filter((word) => /moderator|quill|guest/.test(word)),
  ]).toEqual(['category', []]);
});

test('mail is decoded, gives `sender` and `date` covariates, and has its quoted lines removed', async () => {
  const createMail = (i) =>
    `From: Desk ${'AB'[i]} <desk${i}@example.com>\nDate: Fri, 0${i + 5} Jan 2024 10:00:00 +0000\nSubject: Re: Soup\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n${Buffer.from('> ticket\n図書館').toString('base64')}\n`;
  for (const files of [
    { 'a.eml': createMail(0), 'b.eml': createMail(1) },
    { 'a.mbox': [0, 1].map((i) => `From desk Fri Jan  5 10:00:00 2024\n${createMail(i)}\n`).join('') },
  ]) {
    const inspection = await inspectFiles(files);
    expect([
      getDocumentTerms(inspection)[1],
      getCovariateValues(inspection, 'sender'),
      getCovariateValues(inspection, 'date'),
    ]).toEqual([
      ['soup', '図書館'],
      ['Desk A', 'Desk B'],
      ['2024-01-05', '2024-01-06'],
    ]);
  }
});

test('only a notebook’s Markdown cells are read, and a base64 block gives no terms', async () => {
  const cells = [
    { cell_type: 'markdown', source: ['# Soup\n', 'onion'] },
    { cell_type: 'code', source: 'ticket' },
  ];
  const encoded = Buffer.from(range(400).map((i) => (i * i * 31) % 256))
    .toString('base64')
    .replace(/.{76}/g, '$&\n');
  expect(
    getDocumentTerms(await inspectFiles({ 'a.ipynb': JSON.stringify({ cells }), 'b.txt': `Garlic\n\n${encoded}\n` })),
  ).toEqual([['onion', 'soup'], ['garlic']]);
});

test('inline properties and tags are covariates, and a date is parsed from the path or the permalink', async () => {
  const { documents } = await inspectFiles({
    '2024/03/05/a.md': '---\ntags: [food]\n---\nmood:: calm\nSoup #winter `#code` #fff',
    'b.md': '---\npermalink: /2023/11/02/rail/\n---\nmood:: busy\nTicket',
  });
  expect(documents.map(({ covariates: { mood, tags, date } }) => [mood, tags, date])).toEqual([
    ['calm', ['food', 'winter'], '2024-03-05'],
    ['busy', null, '2023-11-02'],
  ]);
  expect(documents[1].terms).toEqual({ ticket: 1 });
});

test('a nested .gitignore can include a directory again, and patterns are case-sensitive on Linux', async () => {
  const { documents } = await inspectFiles({
    '.gitignore': 'out/\n*.tmp.md\nDraft.md',
    'a/.gitignore': '!out/',
    'a/out/in.md': 'soup',
    'a/out/x.tmp.md': 'soup',
    'out/no.md': 'soup',
    'draft.md': 'soup',
  });
  const modelledIds = documents.filter(({ status }) => status === 'modelled').map(({ id }) => id);
  expect(modelledIds).toEqual(['a/out/in.md', ...(process.platform === 'linux' ? ['draft.md'] : [])]);
});
