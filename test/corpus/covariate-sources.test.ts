/** SPSS files, form exports, Git history, and tables that exceed the heap limit. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { readTable } from '../../src/corpus/formats/format-registry';
import { createNoteFiles, TABLE_ROWS, toCsv } from '../helpers/synthetic-texts';
import { runProcess } from '../helpers/timeouts';
import { CLI_PATH, inspectFiles, createWorkspace, writeFiles } from '../helpers/workspace';

const getCovariateTypes = ({ covariates }) => Object.fromEntries(covariates.map(({ name, type }) => [name, type]));

// The fixtures were written by ReadStat, from model-written answers.
test.each(['survey.sav', 'compressed.sav'])(
  '%s has its labels, dates, missing codes and long Japanese text',
  async (name) => {
    const path = `test/fixtures/spss/${name}`;
    const inspection = await inspectFiles({ [name]: readFileSync(path) });
    expect([inspection.text, inspection.covariates.map(({ name, type, label }) => [name, type, label])]).toEqual([
      ['comment'],
      [
        ['性別', 'category', '性別をお答えください'],
        ['nps', 'number', 'Would you recommend us?'],
        ['visited', 'date', ''],
      ],
    ]);
    expect(inspection.documents.slice(0, 3).map(({ covariates }) => Object.values(covariates))).toEqual([
      ['男', 0, '2024-01-10'],
      ['女', 1, '2024-01-11'],
      ['男', null, '2024-01-12'],
    ]);
    const { rows } = await readTable(name, readFileSync(path));
    expect([rows.length, rows[0].cells[3], rows[13].cells[3]]).toEqual([
      14,
      '駐車場が混んでいただけだ。'.repeat(20),
      '',
    ]);
  },
);

test('a truncated SPSS file is excluded as corrupt, instead of being read in part', async () => {
  const { documents } = await inspectFiles({
    'a.sav': readFileSync('test/fixtures/spss/survey.sav').subarray(0, -2000),
  });
  expect(documents.map(({ reason }) => reason)).toEqual(['damaged or password-protected file']);
});

const SELECTED_CHOICES = [['Car'], ['Bus'], ['Car', 'Bus'], ['Bus', 'On foot'], ['On foot'], ['Car', 'Bus', 'On foot']];
test.each([
  [
    'Google',
    (i) => ({
      Timestamp: `2024/01/${10 + i} 9:15:00 AM GMT+9`,
      'How did you come?': `"${SELECTED_CHOICES[i % 6].join(', ')}"`,
    }),
  ],
  [
    'Microsoft',
    (i) => ({
      'Start time': `1/${14 + i}/24 9:15:00`,
      Email: 'anonymous',
      'How did you come?': `${SELECTED_CHOICES[i % 6].join(';')};`,
    }),
  ],
])('a %s Forms export gives a date, and tags for a multiple-choice question', async (_, getCells) => {
  const towns = ['"Paris, France"', '"Lyon, France"', '"Bonn, Germany"', '"Paris, Texas"', 'Rome'];
  const inspection = await inspectFiles({
    'a.csv': toCsv(TABLE_ROWS.map(({ text }, i) => ({ ...getCells(i), Town: towns[i % 5], 'Any comments?': text }))),
  });
  expect([inspection.text, Object.values(getCovariateTypes(inspection))[0]]).toEqual([['Any comments?'], 'date']);
  expect(getCovariateTypes(inspection)).toMatchObject({ 'How did you come?': 'tags', Town: 'category' });
  expect(inspection.documents[3].covariates['How did you come?']).toEqual(['Bus', 'On foot']);
});

test('Git history gives dates and authors across a rename, and no program in the repository’s config runs', async () => {
  const directory = createWorkspace(createNoteFiles(8));
  const runGit = (...args) => expect(runProcess('git', ['-C', directory, ...args])).toMatchObject({ status: 0 });
  const commitAll = (name, date) => {
    runGit('add', '-A');
    runGit(
      '-c',
      `user.name=${name}`,
      '-c',
      'user.email=a@example.org',
      'commit',
      '-m',
      'x',
      '--date',
      `${date}T12:00:00`,
    );
  };
  runGit('init');
  commitAll('Ann', '2020-01-02');
  expect(Object.keys(getCovariateTypes(await inspectFiles(directory)))).toEqual(['folder']);
  for (const date of ['2021-03-04', '2022-05-06']) {
    writeFiles(directory, { 'cooking/note-0.md': `soup onion ${date}`, 'trains/駅.md': 'train' });
    commitAll('Bo', date);
  }
  runGit('mv', 'cooking/note-0.md', 'cooking/a.md');
  commitAll('Cy', '2023-01-01');
  const markerPath = join(directory, 'ran');
  writeFiles(directory, { '.gitattributes': '* diff=custom' });
  for (const key of ['core.fsmonitor', 'core.pager', 'diff.external', 'diff.custom.textconv', 'gpg.program'])
    runGit('config', key, `touch ${markerPath}`);
  runGit('config', 'log.showSignature', 'true');
  const { documents } = await inspectFiles(directory);
  const getGitCovariates = (id) => Object.values(documents.find((document) => document.id === id).covariates).slice(1);
  expect([
    getGitCovariates('cooking/a.md'),
    getGitCovariates('cooking/note-2.md'),
    getGitCovariates('trains/駅.md'),
    existsSync(markerPath),
  ]).toEqual([
    ['2020-01-02', '2022-05-06', 'Bo'],
    ['2020-01-02', '2020-01-02', 'Ann'],
    ['2021-03-04', '2021-03-04', 'Bo'],
    false,
  ]);
});

test('pandas’s 1.0 ids and NaN values are parsed, and so is a speaker before a no-break space', async () => {
  const records = TABLE_ROWS.map(
    ({ id, text }) => `{"id": "${id}.0", "score": ${id === 1 ? 'NaN' : id % 3}, "text": "${text}"}`,
  );
  const { documents } = await inspectFiles({ 'a.json': `[${records.join(',\n')}]` });
  expect([documents[0].status, documents[0].covariates]).toEqual(['modelled', { id: 1, score: null }]);
  const transcript = await inspectFiles({
    'a.txt': TABLE_ROWS.map(({ group, text }) => `${group}:\u00a0${text}\n`).join(''),
  });
  expect(transcript.documents.map(({ covariates }) => covariates.speaker)).toEqual(
    TABLE_ROWS.map(({ group }) => group),
  );
});

test('a table that would exceed the heap limit is refused before it is parsed', () => {
  const directory = createWorkspace({
    'a.csv': `text${',a'.repeat(50)}\n${range(100_000)
      .map((i) => `soup${`,${i}`.repeat(50)}\n`)
      .join('')}`,
  });
  const { status, stderr } = runProcess(process.execPath, ['--max-old-space-size=150', CLI_PATH, 'fit', directory]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/a\.csv would take about \d+ MB of memory/)]);
});
