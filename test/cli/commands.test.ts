import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sum } from '../../src/common/collections';
import { COOKING_WORDS, createNoteFiles, generateSentence, createTableFiles } from '../helpers/synthetic-texts';
import { runProcess } from '../helpers/timeouts';
import { CLI_PATH, runCli, runCliJson, readCsv, createWorkspace } from '../helpers/workspace';

const outputDirectory = createWorkspace();
const [modelPath, samplePath] = [join(outputDirectory, 'sample.topics'), 'dist/samples/state-of-the-union'];
const summary = runCliJson(
  'fit',
  samplePath,
  '--topics',
  6,
  '--prevalence',
  'party + year',
  '--content',
  'party',
  '--iterations',
  12,
  '--out',
  modelPath,
);

test('fit prints one JSON value or a table of topics, and writes no file without --out', () => {
  expect(summary).toMatchObject({
    excluded: 0,
    topics: 6,
    iterations: 12,
    bound: expect.any(Number),
    seconds: { read: expect.any(Number), fit: expect.any(Number), total: expect.any(Number) },
  });
  const directory = createWorkspace(createNoteFiles());
  const { status, stdout } = runCli('fit', directory, '--topics', 2);
  expect([status, stdout.trim().split('\n').length, readdirSync(directory)]).toEqual([0, 3, ['cooking', 'trains']]);
});

test('the Japanese sample’s topics are its five sports', () => {
  const { stdout } = runCli('fit', 'dist/samples/sports-news-ja', '--topics', 5);
  expect(
    new Set(
      [/横綱|力士/, /投手|打者/, /シュート|サッカー/, /ランナー|マラソン/, /競泳|自由形/].map((sportPattern) =>
        stdout.split('\n').findIndex((line) => sportPattern.test(line)),
      ),
    ),
  ).toEqual(new Set([1, 2, 3, 4, 5]));
});

test('a flag overrides the settings file', () => {
  const directory = createWorkspace({
    ...createNoteFiles(),
    'topic-lens.json': '{"topics": 3, "prevalence": "folder"}',
  });
  expect([runCliJson('fit', directory), runCliJson('fit', directory, '--topics', 2, '--model', 'lda')]).toMatchObject([
    { topics: 3, model: 'stm' },
    { topics: 2, model: 'lda' },
  ]);
});

test('a model, export and report saved in a table’s directory are not read as documents', () => {
  const directory = createWorkspace({ ...createTableFiles(), 'chart.csv': 'topic,name\n1,soup' });
  runCli('fit', directory, '--out', join(directory, 'm.topics'));
  runCli('export', join(directory, 'm.topics'), '--to', join(directory, 'tables'));
  runCli('report', join(directory, 'm.topics'), '--to', join(directory, 'report.html'));
  expect(runCliJson('fit', directory)).toMatchObject({ documents: 12, excluded: 1 });
});

test('a progress bar is printed to a TTY', () => {
  const command = [process.execPath, CLI_PATH, 'fit', samplePath];
  const { stdout } = runProcess(
    'script',
    process.platform === 'darwin'
      ? ['-q', '/dev/null', ...command]
      : ['-qec', command.map((argument) => `'${argument}'`).join(' '), '/dev/null'],
    { stdio: ['ignore', 'pipe', 'ignore'] },
  );
  expect(stdout).toMatch(/[█░]{30} \d+%/);
});

describe('bad input exits 1 with its cause and no stack trace', () => {
  test.each([
    ['an empty directory', ['fit', createWorkspace()], 'There are no documents here'],
    [
      'a single short file',
      ['fit', join(createWorkspace({ 'a.md': generateSentence(COOKING_WORDS, 1) }), 'a.md')],
      'only one short document',
    ],
    [
      'a binary file',
      ['fit', join(createWorkspace({ 'a.txt': readFileSync('media/icon.png') }), 'a.txt')],
      'binary file',
    ],
    ['a missing path', ['fit', 'no/such/path'], 'does not exist'],
    ['too many topics', ['fit', samplePath, '--topics', 5000], 'topics'],
    ['an unknown covariate', ['effects', modelPath, '--formula', 'prty'], 'Did you mean `party`?'],
    ['not a model', ['topics', 'package.json'], 'not a Topic Lens model'],
  ])('%s', (_, args, message) => {
    const originalBytes = readFileSync(modelPath);
    const { status, stdout, stderr } = runCli(...args, ...(args[0] === 'fit' ? ['--out', modelPath] : []));
    expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
    expect(readFileSync(modelPath).equals(originalBytes)).toBe(true);
  });
});

test.each([[['fit', '--topics', 'many']], [['fit', '--nonsense']], [['export', modelPath]], [[]]])(
  'a usage error exits 2: %j',
  (args) => {
    expect(runCli(...args).status).toBe(2);
  },
);

test('a file that Topic Lens did not write is overwritten only with --force', () => {
  const directory = createWorkspace({ 'thesis.txt': 'user data', 'topics.csv': 'user data' });
  const thesis = join(directory, 'thesis.txt');
  for (const args of [
    ['fit', samplePath, '--out', thesis],
    ['report', modelPath, '--to', thesis],
    ['export', modelPath, '--to', directory],
  ])
    expect(runCli(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') });
  expect(readdirSync(directory).map((name) => readFileSync(join(directory, name), 'utf8'))).toEqual([
    'user data',
    'user data',
  ]);
  expect(runCli('report', modelPath, '--to', thesis, '--force').status).toBe(0);
});

test('effects, infer, compare, stability and label print their documented JSON shapes', () => {
  const anyNumber = expect.any(Number);
  expect(runCliJson('effects', modelPath)[1]).toMatchObject({
    topic: 1,
    term: 'party=Republican',
    estimate: anyNumber,
    standardError: anyNumber,
    lower: anyNumber,
    upper: anyNumber,
    p: anyNumber,
    q: anyNumber,
  });
  const [inferred] = runCliJson('infer', modelPath, join(samplePath, '2010-obama.md'));
  expect([inferred.path, inferred.averagePrior, sum(inferred.mixture)]).toEqual([
    '2010-obama.md',
    false,
    expect.closeTo(1, 5),
  ]);
  expect(runCliJson('compare', 'test/fixtures/planted/corpus.ldac', '--topics', '3,4,5')).toMatchObject({
    suggested: 4,
    results: [{ topics: 3, heldOut: anyNumber, coherence: anyNumber, exclusivity: anyNumber }, {}, {}],
  });
  const smallModelPath = join(outputDirectory, 'small.topics');
  runCli('fit', 'test/fixtures/planted', '--topics', 4, '--out', smallModelPath);
  expect(runCliJson('stability', smallModelPath, '--runs', 2).topics.map(({ returns }) => returns)).toEqual([
    2, 2, 2, 2,
  ]);
  runCli('label', smallModelPath, '--group', '2,4', '--rename', '2=Both', '--hide', 3);
  expect(runCliJson('topics', smallModelPath)).toMatchObject([
    { topic: 1 },
    { topic: 2, name: 'Both', members: [2, 4] },
    { topic: 3, hidden: true },
  ]);
});

test('an export has every table, and refitting its counts and settings reproduces the model and effects', () => {
  const [firstExport, secondExport, refittedPath] = ['first', 'second', 'refitted.topics'].map((name) =>
    join(outputDirectory, name),
  );
  expect(runCliJson('export', modelPath, '--to', firstExport).files).toHaveLength(15);
  expect(Object.keys(readCsv(firstExport, 'documents.csv')[0]).join()).toBe(
    'id,path,line,status,reason,tokens,dominant,topic_1,topic_2,topic_3,topic_4,topic_5,topic_6,assigned,corrected,title,year,president,party',
  );
  expect([readCsv(firstExport, 'files.csv').length, readCsv(firstExport, 'topic-terms.csv').length]).toEqual([
    29,
    6 * 2 * summary.vocabulary,
  ]);
  runCli('fit', join(firstExport, 'corpus.ldac'), '--out', refittedPath);
  runCli('export', refittedPath, '--to', secondExport);
  for (const name of ['topic-terms.csv', 'gamma.csv', 'sigma.csv', 'kappa.csv'])
    expect(readFileSync(join(secondExport, name)).equals(readFileSync(join(firstExport, name))), name).toBe(true);
  expect(readCsv(firstExport, 'effects.csv')[0].cluster).toBe('president');
  expect(readCsv(secondExport, 'effects.csv')).toEqual(readCsv(firstExport, 'effects.csv'));
});

test('an export lists excluded rows, has a UTF-8 byte order mark for Excel, and escapes formula cells', () => {
  const [path, exportDirectory] = ['b.topics', 'b'].map((name) => join(outputDirectory, name));
  runCli(
    'fit',
    createWorkspace(
      createTableFiles((_, i) => ({ group: ['=1+1', '@日本'][i % 2], '+col': -i, ...(i === 1 && { text: '' }) })),
    ),
    '--topics',
    2,
    '--out',
    path,
  );
  runCli('label', path, '--rename', '1==cmd()');
  runCli('export', modelPath, '--to', exportDirectory);
  runCli('export', path, '--to', exportDirectory);
  expect(readFileSync(join(exportDirectory, 'documents.csv')).subarray(0, 3)).toEqual(Buffer.from('\ufeff'));
  expect(readCsv(exportDirectory, 'documents.csv').slice(0, 2)).toMatchObject([
    { status: 'modelled', group: "'=1+1" },
    { status: 'excluded', topic_1: '', group: "'@日本", "'+col": '-1' },
  ]);
  expect([
    readCsv(exportDirectory, 'documents.csv').length,
    readCsv(exportDirectory, 'topics.csv')[0].name,
    existsSync(join(exportDirectory, 'kappa.csv')),
  ]).toEqual([12, "'=cmd()", false]);
});
