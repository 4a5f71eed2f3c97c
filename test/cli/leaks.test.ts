/** Searches everything that is stored or written for credentials, contact details and deleted files. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import type { Options } from '../../src/config/options-schema';
import type { Corpus } from '../../src/corpus/corpus';
import { listExportableCovariates } from '../../src/corpus/covariates/pii-filter';
import { summarizeCovariates } from '../../src/corpus/covariates/summaries';
import { listTextColumnCandidates } from '../../src/corpus/covariates/text-column-candidates';
import { readCorpus } from '../../src/corpus/read-corpus';
import { readStudy } from '../../src/storage/model-file';
import { createFakeCardNumber, FAKE_PASSWORD, FAKE_SECRETS } from '../helpers/fake-secrets';
import { getInputPath } from '../helpers/input-fixtures';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createFitRequest, createJobControl, createWorkspace, readTestCorpus, runCli } from '../helpers/workspace';

const SECRET_FRAGMENT = /zebra|ghp|xoxb|glpat/i;
const createText = (index: number): string => generateSentence(index % 2 ? COOKING_WORDS : TRAIN_WORDS, index, 20);
const createAccount = (index: number): Record<string, string> => ({
  password: FAKE_PASSWORD + (index % 2),
  cc: createFakeCardNumber(index),
  生年月日: `${1950 + 30 * (index % 2) + (index % 7)}-03-14`,
  postcode: `ZZ${index % 2} 1ZZ`,
  plan: ['free', 'paid', 'trial'][index % 3],
});
const SENSITIVE_NAMES = ['password', 'cc', '生年月日', 'postcode'];
const accountRows = range(30).map((index) => ({ comment: createText(index), ...createAccount(index) }));

/** Returns the bytes of the files in `directory`, without the zero bytes of UTF-16. */
function readAllFiles(directory: string): string {
  return readdirSync(directory)
    .map((name) => readFileSync(join(directory, name), 'latin1').replaceAll('\0', ''))
    .join('\n');
}

async function readWithCache(directory: string, cacheDirectory: string, options: Options = {}): Promise<Corpus> {
  const context = { ...createJobControl(), cachePath: join(cacheDirectory, 'cache') };
  return (await readCorpus(createFitRequest(directory).source, options, context)).corpus;
}

/** Returns the output directory, with a model and its report. */
function fitAndReport(directory: string, ...flags: string[]): string {
  const outputDirectory = createWorkspace();
  const modelPath = join(outputDirectory, 'm.topics');
  expect(runCli('fit', directory, '--topics', 2, '--out', modelPath, ...flags).status).toBe(0);
  expect(runCli('report', modelPath, '--to', join(outputDirectory, 'report.html')).status).toBe(0);
  return outputDirectory;
}

test.each([
  ['CSV', { 'accounts.csv': toCsv(accountRows) }],
  ['JSON', { 'accounts.json': JSON.stringify(accountRows.map(({ comment, ...user }) => ({ comment, user }))) }],
  [
    'front matter',
    Object.fromEntries(
      accountRows.map(({ comment, ...fields }, index) => [
        `${index}.md`,
        `---\n${Object.entries(fields)
          .map((entry) => entry.join(': '))
          .join('\n')}\n---\n${comment}`,
      ]),
    ),
  ],
])('sensitive columns in %s are in neither the corpus nor the cache', async (_, files) => {
  const cacheDirectory = createWorkspace();
  const { privateColumns, covariates } = await readWithCache(createWorkspace(files), cacheDirectory);
  const getName = ({ name }: { name: string }): string => name.replace('user.', '');
  expect([privateColumns.map(getName), covariates.map(getName)]).toEqual([SENSITIVE_NAMES, ['plan']]);
  expect(readAllFiles(cacheDirectory)).not.toMatch(/zebra|4000000000|-03-14|1ZZ/);
});

test('a stored sensitive column is never chosen by a report, and is exported only on request', async () => {
  const directory = createWorkspace({ 'accounts.csv': toCsv(accountRows) });
  const outputDirectory = fitAndReport(directory, ...SENSITIVE_NAMES.flatMap((name) => ['--keep-columns', name]));
  expect(readAllFiles(outputDirectory)).toContain(FAKE_PASSWORD);
  expect(readFileSync(join(outputDirectory, 'report.html'), 'utf8')).not.toMatch(
    /zebra|1ZZ|by (?:生年月日|postcode|password|cc)/,
  );

  // A model from an earlier release has the columns, and no option that names them.
  const cacheDirectory = createWorkspace();
  const corpus = await readWithCache(directory, cacheDirectory, { keepColumns: SENSITIVE_NAMES });
  expect(listExportableCovariates(corpus, {}).map(({ name }) => name)).toEqual(['plan']);
  const summaries = summarizeCovariates(corpus, Uint32Array.from(range(30)));
  expect(summaries.filter(({ identifying }) => identifying).map(({ name }) => name)).toEqual(SENSITIVE_NAMES);
  await readWithCache(directory, cacheDirectory);
  expect(readAllFiles(cacheDirectory)).not.toMatch(SECRET_FRAGMENT);
});

test('a sensitive column is not a candidate for the text', async () => {
  const rows = range(30).map((index) => ({
    passphrase: createText(index + 50),
    comment: generateSentence(TRAIN_WORDS, index, 5),
  }));
  const directory = createWorkspace({ 'a.csv': toCsv(rows) });
  expect((await readTestCorpus(directory)).files[0].textColumns).toEqual(['comment']);
  const candidates = await listTextColumnCandidates(createFitRequest(directory).source, {});
  expect(candidates.map(({ name }) => name)).toEqual(['comment']);
});

test('contact-forms: the contact details are masked, and the amount and date stay', () => {
  const outputs = readAllFiles(fitAndReport(getInputPath('contact-forms')));
  expect(outputs).not.toMatch(/555.{1,3}0143|600000123|@ex|1111\/|zq@/);
  expect(outputs).toContain('paid 1,250,000 on 2024-03-01');
});

test('keys in notes reach no term, title, passage, repeated line, field or cache', async () => {
  const keys = Object.values(FAKE_SECRETS);
  const createNote = (index: number): string =>
    `---\ntitle: Rotate ${keys[index % keys.length]}\nstatus: ${index === 0 ? keys[0] : ['open', 'done'][index % 2]}\n---\n` +
    `${keys[index % 3]} ${createText(index)} password: ${FAKE_PASSWORD}\n\nEvery deploy script uses ${keys[0]} for its release step.\n`;
  const directory = createWorkspace(Object.fromEntries(range(30).map((index) => [`${index}.md`, createNote(index)])));
  const cacheDirectory = createWorkspace();
  const corpus = await readWithCache(directory, cacheDirectory);
  expect(await readWithCache(directory, cacheDirectory)).toEqual(corpus);
  expect(corpus.repeatedLines[0].text).toMatch(/uses •+ for/);
  expect(readAllFiles(cacheDirectory) + readAllFiles(fitAndReport(directory))).not.toMatch(SECRET_FRAGMENT);
});

test('a written-in contact detail is masked, and other levels are not', async () => {
  const levels = ['10000-19999 yen', '20000-29999 yen'];
  const rows = range(60).map((index) => ({
    text: createText(index),
    band: index === 0 ? 'ring 202-555-0143' : levels[index % 2],
  }));
  const { covariates } = await readTestCorpus(createWorkspace({ 'a.csv': toCsv(rows) }));
  expect(covariates[0].levels.toSorted()).toEqual([...levels, 'ring ••••••••••••']);
});

test.each(['main', 'recent'])('a deleted file leaves the %s layer of the reading cache', async (layer) => {
  const directory = createWorkspace(Object.fromEntries(range(30).map((index) => [`${index}.txt`, createText(index)])));
  const cacheDirectory = createWorkspace();
  if (layer === 'recent') await readWithCache(directory, cacheDirectory);
  writeFileSync(join(directory, 'diagnosis.txt'), 'The oncologist was reassuring.');
  await readWithCache(directory, cacheDirectory);
  expect(readAllFiles(cacheDirectory)).toContain('oncologist');
  rmSync(join(directory, 'diagnosis.txt'));
  const corpus = await readWithCache(directory, cacheDirectory);
  expect(readAllFiles(cacheDirectory)).not.toMatch(/oncologist|diagnosis/);
  expect(await readWithCache(directory, cacheDirectory)).toEqual(corpus);
});

test('a refit keeps neither the name nor the words of a deleted file, but restores its correction with it', async () => {
  const files = Object.fromEntries(range(30).map((index) => [`${index}.txt`, createText(index)]));
  const deletedText = `Oncologist ${createText(31)}`;
  const directory = createWorkspace({ ...files, 'diagnosis.txt': deletedText });
  const outputDirectory = createWorkspace();
  const modelPath = join(outputDirectory, 'm.topics');
  runCli('fit', directory, '--topics', 2, '--out', modelPath);
  expect(runCli('label', modelPath, '--correct', 'diagnosis.txt=none').status).toBe(0);
  rmSync(join(directory, 'diagnosis.txt'));
  expect(runCli('fit', directory, '--topics', 2, '--out', modelPath).status).toBe(0);
  expect(readAllFiles(outputDirectory).match(/oncologist|diagnosis/gi)).toBeNull();
  writeFileSync(join(directory, 'diagnosis.txt'), `${deletedText} The garlic and the tunnel.`);
  runCli('fit', directory, '--topics', 2, '--out', modelPath);
  const { corrections } = (await readStudy(modelPath)).data.annotations;
  expect(corrections).toMatchObject([{ topic: -1, document: 30, description: { id: 'diagnosis.txt' } }]);
});
