import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { Refusal } from '../../src/common/refusal';
import { decodeStudy, encodeStudy, readStudy } from '../../src/storage/model-file';
import { fitStudy } from '../../src/study/fitting/fit';
import { LoadedStudy } from '../../src/study/loaded-study';
import { FUZZ_PARAMETERS } from '../helpers/fuzz';
import { getInputPath } from '../helpers/input-fixtures';
import { createLdacFiles, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { createTableFiles } from '../helpers/synthetic-texts';
import { runProcess, waitForExit } from '../helpers/timeouts';
import {
  CLI_PATH,
  createFitRequest,
  createJobControl,
  createWorkspace,
  readJson,
  runCliJson,
} from '../helpers/workspace';

const FIT_OPTIONS = { topics: 2, prevalence: 'group + s(date, 3)', content: 'group' };
const [studyData] = await fitStudy(
  createFitRequest(createWorkspace(createTableFiles()), FIT_OPTIONS),
  createJobControl(),
);
const bytes = Buffer.concat(encodeStudy(studyData).chunks);
const decodeBytes = (content) => decodeStudy('m.topics', Buffer.from(content));

test('a study round-trips through encoding and decoding', () => {
  expect(decodeBytes(bytes).data).toEqual(studyData);
});

test('a truncated, corrupt, foreign or newer file is refused with its cause', () => {
  fc.assert(
    fc.property(
      fc.nat(bytes.length - 1),
      (length) => void expect(() => decodeBytes(bytes.subarray(0, length))).toThrow('corrupt or truncated'),
    ),
    FUZZ_PARAMETERS,
  );
  fc.assert(
    fc.property(
      fc.nat(bytes.length - 1),
      (offset) => void expect(() => decodeBytes(bytes.with(offset, bytes[offset] ^ 1))).toThrow(Refusal),
    ),
    FUZZ_PARAMETERS,
  );
  expect(() => decodeBytes('id,text\n1,soup')).toThrow('not a Topic Lens model');
  expect(() => decodeBytes(bytes.with(12, 9))).toThrow('newer Topic Lens, in format 9');
});

test('a modified file with a valid checksum is refused, or else is safe to query', async () => {
  const arbitraryEdits = fc.array(
    fc.tuple(
      fc.integer({ min: 48, max: bytes.length - 1 }),
      fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0129'))),
    ),
    { minLength: 1, maxLength: 3 },
  );
  await fc.assert(
    fc.asyncProperty(arbitraryEdits, async (changes) => {
      const modified = Buffer.from(bytes);
      for (const [offset, value] of changes) modified[offset] = value;
      createHash('sha256').update(modified.subarray(48)).digest().copy(modified, 16);
      let decoded;
      try {
        decoded = decodeBytes(modified);
      } catch (error) {
        return void expect(error).toBeInstanceOf(Refusal);
      }
      const queries = bindQueries(new LoadedStudy(decoded.data, { roots: [] }));
      expect([
        queries.getOverview().topics.length,
        queries.computeDiagnostics().topics.length,
        (await queries.getDocumentPage({ offset: 0, limit: 5 })).rows.length,
      ]).toEqual([2, 2, 5]);
    }),
    FUZZ_PARAMETERS,
  );
});

test.each(['lda', 'stm'])('the %s model of format version 1 opens with its topics and names', (kind) => {
  const topics = runCliJson('topics', `test/fixtures/format-1/${kind}.topics`).map(({ topic, name, share, words }) => ({
    topic,
    name,
    share,
    words,
  }));
  expect(topics).toEqual(readJson('test/fixtures/format-1/expected.json')[kind]);
  expect(
    runCliJson(
      'infer',
      `test/fixtures/format-1/${kind}.topics`,
      createWorkspace({ 'a.txt': '横綱が土俵で白星を挙げた。' }),
    )[0].tokens,
  ).toBe(3);
});

test.each(['personal', 'respondents'])('the model “%s” of format version 1 infers the recorded mixtures', (name) => {
  const answersPath = getInputPath('wrong-text-column-ticks');
  const inferred = runCliJson(
    'infer',
    `test/fixtures/format-1/${name}.topics`,
    answersPath,
    '--text',
    'Anything else?',
  );
  expect(
    inferred
      .filter(({ tokens }) => tokens > 0)
      .slice(0, 4)
      .map(({ mixture }) => mixture),
  ).toEqual(
    readJson('test/fixtures/format-1/inferred.json')[name].map((mixture) =>
      mixture.map((proportion) => expect.closeTo(proportion, 5)),
    ),
  );
});

const largeCorpusDirectory = createWorkspace(
  createLdacFiles(
    generateSyntheticCorpus({ documentCount: 3000, topicCount: 4, termCount: 40_000, documentLength: 30 }),
  ),
);
/** Only the size of the model matters here, so the fit uses the fastest initialization. */
const FIT_FLAGS = ['--topics', '200', '--init', 'random', '--iterations', '1'];
const createFitArguments = (outputPath) => [CLI_PATH, 'fit', largeCorpusDirectory, ...FIT_FLAGS, '--out', outputPath];

test('a full disk during a save leaves the previous model, and no temporary file', () => {
  const directory = createWorkspace({ 'm.topics': bytes });
  const { status, stderr } = runProcess('sh', [
    '-c',
    'ulimit -f 100; exec "$0" "$@"',
    process.execPath,
    ...createFitArguments(join(directory, 'm.topics')),
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('the disk is full')]);
  expect([readdirSync(directory), readFileSync(join(directory, 'm.topics')).equals(bytes)]).toEqual([
    ['m.topics'],
    true,
  ]);
});

test('SIGKILL during a save leaves a valid model', async () => {
  const directory = createWorkspace({ 'm.topics': bytes });
  const child = spawn(process.execPath, createFitArguments(join(directory, 'm.topics')), { stdio: 'ignore' });
  const watcher = watch(directory, () => child.kill('SIGKILL'));
  await waitForExit(child, 'the fit that is killed while it saves');
  watcher.close();
  expect([2, 200]).toContain((await readStudy(join(directory, 'm.topics'))).data.model.topicCount);
});
