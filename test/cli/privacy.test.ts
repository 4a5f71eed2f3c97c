/** Verifies "What is stored" in the manual, by searching every output of the command line for private data. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { readCorpus } from '../../src/corpus/read-corpus';
import { maskContacts } from '../../src/tokenization/contact-masking';
import { getInputPath } from '../helpers/input-fixtures';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import {
  runCli,
  runCliJson,
  createJobControl,
  readTestCorpus,
  readCsv,
  createFitRequest,
  createWorkspace,
} from '../helpers/workspace';

const PRIVATE_DATA_PATTERN = /Person\d|example\.invalid|192\.0\.2|555-0\d{3}|SECRETREMARK/g;

/** Writes a model's export and reports, and returns the text of each file by name. */
function writeOutputs(modelPath, ...exportFlags) {
  const outputDirectory = createWorkspace();
  for (const args of [
    ['export', modelPath, '--to', outputDirectory, ...exportFlags],
    ['report', modelPath, '--to', join(outputDirectory, 'with.html')],
    ['report', modelPath, '--to', join(outputDirectory, 'without.html'), '--no-passages'],
  ])
    expect(runCli(...args).status).toBe(0);
  return Object.fromEntries(
    readdirSync(outputDirectory).map((name) => [
      name,
      readFileSync(join(outputDirectory, name), 'utf8').replace(/<\/?mark>/g, ''),
    ]),
  );
}

function fitAndWrite(directory, ...flags) {
  const modelPath = join(createWorkspace(), 'm.topics');
  const summary = runCliJson('fit', directory, '--topics', 3, '--out', modelPath, ...flags);
  return {
    modelPath,
    summary,
    outputs: { model: readFileSync(modelPath, 'utf8'), ...writeOutputs(modelPath) },
  };
}

const findMatchingOutputs = (outputs, pattern) => Object.keys(outputs).filter((name) => outputs[name].match(pattern));

test.each([
  ['report-leaks-answers', 'Q1', ['Name', 'Email', 'IPAddress', 'Phone', 'Q2 private remark']],
  ['report-leaks-emails', 'What should we change?', ['Email', 'Name']],
])(
  '%s: no output contains a name, contact details or another answer, and the fit lists the private columns',
  (name, text, keptOut) => {
    const { summary, outputs } = fitAndWrite(getInputPath(name));
    expect(summary).toMatchObject({
      text: [text],
      keptOut,
      notices: expect.arrayContaining([expect.stringContaining('“Email”')]),
    });
    expect(Object.keys(outputs).length).toBeGreaterThan(9);
    expect(findMatchingOutputs(outputs, PRIVATE_DATA_PATTERN)).toEqual([]);
    expect(outputs['without.html']).toContain(`“${text}”`);
  },
);

test('the scan cache contains no private data, gives the same corpus, and allows a later `keepColumns`', async () => {
  const cachePath = join(createWorkspace(), 'cache');
  const readCachedCorpus = async (options) =>
    (
      await readCorpus(createFitRequest(getInputPath('report-leaks-answers')).source, options, {
        ...createJobControl(),
        cachePath,
      })
    ).corpus;
  const uncachedCorpus = await readCachedCorpus({});
  expect([readFileSync(cachePath, 'utf8').match(PRIVATE_DATA_PATTERN), await readCachedCorpus({})]).toEqual([
    null,
    uncachedCorpus,
  ]);
  expect((await readCachedCorpus({ keepColumns: ['Name'] })).covariates[0].levels).toHaveLength(36);
});

test('only the model file and a report with passages contain verbatim text', () => {
  const rows = range(30).map((i) => ({
    text: generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i),
    group: 'ab'[i % 2],
  }));
  const { outputs } = fitAndWrite(createWorkspace({ 'a.csv': toCsv(rows) }));
  expect(findMatchingOutputs(outputs, new RegExp(rows.map(({ text }) => text.slice(0, 30)).join('|')))).toEqual([
    'model',
    'with.html',
  ]);
});

test('a private column is stored and exported if `keepColumns` or `cluster` names it, but is not charted', () => {
  const withEmail = fitAndWrite(getInputPath('report-leaks-emails'), '--keep-columns', 'email');
  expect(findMatchingOutputs(withEmail.outputs, /example\.invalid/)).toEqual([
    'model',
    'corpus.meta.csv',
    'documents.csv',
  ]);
  expect(runCli('effects', withEmail.modelPath, '--formula', 'Name').stderr).toContain('`Name` was kept out');
  const directory = createWorkspace({
    'topic-lens.json': '{"cluster": "Name"}',
    's.csv': readFileSync(getInputPath('report-leaks-emails/s.csv')),
  });
  const clustered = fitAndWrite(directory);
  expect([clustered.summary.keptOut, findMatchingOutputs(clustered.outputs, /Person\d/)]).toEqual([
    ['Email'],
    ['model', 'corpus.meta.csv', 'documents.csv'],
  ]);
});

test.each(['personal', 'respondents'])(
  'the format 1 model “%s” retains its private columns, and exports them only with --keep-columns',
  (name) => {
    const modelPath = `test/fixtures/format-1/${name}.topics`;
    expect(readFileSync(modelPath, 'utf8')).toMatch(PRIVATE_DATA_PATTERN);
    expect(findMatchingOutputs(writeOutputs(modelPath), PRIVATE_DATA_PATTERN)).toEqual([]);
    expect(findMatchingOutputs(writeOutputs(modelPath, '--keep-columns', 'Name'), /Person\d/)).toEqual([
      'corpus.meta.csv',
      'documents.csv',
    ]);
  },
);

test('a report shows no level with fewer than five documents, and no id', () => {
  const rows = range(40).map((i) => ({
    member_id: 5000 + (i % 20),
    text: generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i),
    branch: i < 4 ? 'Rarebranch' : ['north', 'south'][i % 2],
    rare_group: i < 2 ? 'Onlytwo' : 'everyone',
  }));
  const { outputs } = fitAndWrite(createWorkspace({ 'a.csv': toCsv(rows) }));
  expect(outputs['without.html']).toMatch(/Counts by branch[^]*1 levels with fewer than five documents are not shown/);
  expect(outputs['with.html']).not.toMatch(/Rarebranch|Onlytwo|member_id/);
});

test('ids and codes are exported verbatim', () => {
  const [modelPath, outputDirectory] = [join(createWorkspace(), 'm.topics'), createWorkspace()];
  runCli('fit', getInputPath('export-corrupts-ids'), '--topics', 3, '--out', modelPath);
  runCli('export', modelPath, '--to', outputDirectory);
  const selectCells = ({ post_id, code, month, wave }) => [post_id, code, month, wave];
  expect(readCsv(outputDirectory, 'documents.csv').map(selectCells)).toEqual(
    readCsv(getInputPath('export-corrupts-ids/posts.csv')).map(selectCells),
  );
});

describe('a private column is detected from its name and its values', () => {
  const SURNAMES = '山田 佐藤 鈴木 高橋 田中 伊藤 渡辺 中村'.split(' ');
  const generateName = (i) => `K${'aeiou'[i % 5]}${'lmnprstv'[i % 8]}a`;
  const detectPrivateKind = async (name, getCell) => {
    const rows = range(40).map((i) => ({ text: generateSentence(COOKING_WORDS, i, 20), [name]: `"${getCell(i)}"` }));
    return (await readTestCorpus(createWorkspace({ 'a.csv': toCsv(rows) }))).privateColumns
      .map(({ kind }) => kind)
      .join();
  };
  test.each([
    ['Q7', (i) => `${generateName(i)} ${generateName(i + 7)}`, 'name'],
    ['設問2', (i) => `${SURNAMES[i % 8]} ${['太郎', '花子', '一郎', '美咲', '健'][i % 5]}子`, 'name'],
    ['RecipientFirstName', (i) => generateName(i % 6), 'name'],
    ['お名前', (i) => SURNAMES[i % 8], 'name'],
    ['Q8', (i) => `${generateName(i % 4)}@mail.example`, 'contact'],
    ['Q9', (i) => `０９０−１２３４−５６${10 + i}`, 'contact'],
    ['Q9', (i) => `090123456${10 + i}`, 'contact'],
    ['Mobile', (i) => `20255501${10 + i}`, 'contact'],
    ['LocationLatitude', (i) => `35.68${10 + i}`, 'contact'],
    ['Q10', (i) => `2001:db8::${i}:1`, 'contact'],
    ['Q11', (i) => `${i + 1} ${generateName(i)} Street, Springfield`, 'contact'],
    ['Why?', (i) => (i % 8 ? 'none' : generateSentence(TRAIN_WORDS, i)), 'text'],
    ['理由', (i) => (i < 2 ? `駅の案内が${SURNAMES[i]}には分かりにくかった` : ''), 'text'],
    ['president', (i) => `${generateName(i)} ${generateName(i + 7)}`, ''],
    ['Product name', (i) => `${generateName(i % 4)} Pro`, ''],
    ['May we e-mail you?', (i) => ['yes', 'no'][i % 2], ''],
    [
      'Ticks',
      (i) =>
        ['Lower ticket prices', 'Cleaner carriages', 'More frequent trains', 'Better lighting', 'More parking']
          .filter((_, bit) => (i >> bit) & 1)
          .join(';'),
      '',
    ],
    ['agree', (i) => ['Strongly agree', 'Neither agree nor disagree', 'Strongly disagree'][i % 3], ''],
    ['when', (i) => `March ${1 + (i % 28)}, 2024 at 10:${10 + i} PM`, ''],
    ['ResponseId', (i) => `R_${generateName(i)}${i}`, ''],
    ['income', (i) => 1_200_000 + 7919 * i, ''],
  ])('%s (%#)', async (name, getCell, expected) => expect(await detectPrivateKind(name, getCell)).toBe(expected));
});

test('telephone numbers and email addresses are masked, and other numbers are not', () => {
  const contacts = [
    '555-0199',
    '+1 (202) 555-0143',
    '03-1234-5678',
    '０９０－１２３４－５６７８',
    '09012345678',
    '202.555.0143',
    '020 7946 0958',
    'a.b@c.example',
    'ｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐ',
  ];
  for (const contact of contacts)
    expect(maskContacts(`see ${contact}, now`)).toBe(`see ${'•'.repeat(contact.length)}, now`);
  const otherNumbers = 'In 1993-1996 and on 2024-01-05 or 5.1.2024, 1,200,000 people paid 1 500 000 or 3.1415926.';
  expect(maskContacts(otherNumbers)).toBe(otherNumbers);
});
