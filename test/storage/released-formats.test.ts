/** Files that the release with format version 2 wrote. `expected.json` holds that release's results for them. */
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { afterAll, expect, test, vi } from 'vitest';
import { deserializeBinary } from '../../src/common/serialization';
import { readConfig } from '../../src/config/config-file';
import { computeEffectRows } from '../../src/effects/coefficients';
import { checkOptions, open } from '../../src/index';
import { loadStudy } from '../../src/library/load-study';
import { createStudy } from '../../src/library/study';
import { FORMAT_VERSION, migrateStudyRecord } from '../../src/storage/migrations';
import { createEstimationContext } from '../../src/study/sample/estimation-context';
import { ModelStore } from '../../src/workers/client';
import { createEncoderFiles } from '../helpers/mock-encoder';
import { getCurrentHandle, startTestJobWorker, startTestQueryWorker } from '../helpers/workers';
import { createJobControl, createWorkspace, readJson } from '../helpers/workspace';

const FIXTURE_DIRECTORY = resolve('test/fixtures/format-2');
const EXPECTED = readJson(FIXTURE_DIRECTORY, 'expected.json');
/** The workspace path in the stored `root.json`. It does not exist. */
const STORED_ROOT = '/tmp/topic-lens-fixture';
/** Every topic of the fixtures uses at least this many words. */
const MIN_USED_WORD_COUNT = 8;
const RUN_OPTIONS = { threads: 1 };
const NEW_DOCUMENTS = [
  {
    text: 'Soup with onion and olive oil at the station.',
    covariates: { town: 'York', age: 40, day: '2024-03-12', score: 5, income: 50, wave: 'spring', travel: ['rail'] },
  },
  { text: 'A train ticket and a locomotive.' },
];

vi.stubEnv('TOPIC_LENS_CACHE', createWorkspace());
afterAll(() => vi.unstubAllEnvs());

/** Replaces each fractional number in a JSON value with a matcher that allows for floating-point error. */
const createMatcher = (expected) =>
  JSON.parse(JSON.stringify(expected), (_key, value) =>
    typeof value === 'number' && !Number.isInteger(value) ? expect.closeTo(value, 5) : value,
  );
const toJsonValue = (value) => JSON.parse(JSON.stringify(value));

/** The recorded counts are unweighted, and have no `share` or `effectiveBase`, which then follow from the other fields. */
async function queryUnweightedCounts(study, request) {
  return (await study.counts({ ...request, weights: '' })).map(({ share, effectiveBase, ...row }) => {
    expect([share, effectiveBase]).toEqual([expect.closeTo(row.documents / (row.answered || 1), 10), row.answered]);
    return row;
  });
}

/**
 * `annotated.topics` is clustered, and its recorded intervals and tests ignore the clusters' degrees of freedom. The
 * intervals must be near the recorded ones where the base is large. The effects still check the stored cluster.
 */
function createClusteredCountsMatcher(counts) {
  const matchBound = (bound, { answered }) => (answered >= 40 ? expect.closeTo(bound, 1) : expect.any(Number));
  return counts.map((row) => ({
    ...row,
    lower: matchBound(row.lower, row),
    upper: matchBound(row.upper, row),
    p: row.p === null ? null : expect.any(Number),
    q: row.q === null ? null : expect.any(Number),
  }));
}

/**
 * That release sharpened the shared terms of Φ fully, left the error of Φ out of its intervals, and did not limit them
 * to ±1. Returns `effects` with the recorded value in each field that agrees with it up to those changes.
 */
function alignEffects(effects, recordedEffects) {
  const tolerances = { estimate: 0.002, standardError: 0.002, p: 0.002, q: 0.002, lower: 0.01, upper: 0.01 };
  return effects?.map((effect, i) => {
    const recorded = recordedEffects[i];
    // The error of Φ scales a bound, so its tolerance grows with the bound beyond ±0.4.
    const getTolerance = (field) =>
      tolerances[field] * (field === 'lower' || field === 'upper' ? Math.max(1, Math.abs(effect[field]) / 0.4) : 1);
    const agreeingFields = Object.keys(tolerances).filter(
      (field) => Math.abs(effect[field] - Math.min(Math.max(recorded[field], -1), 1)) < getTolerance(field),
    );
    return { ...effect, ...Object.fromEntries(agreeingFields.map((field) => [field, recorded[field]])) };
  });
}

/**
 * The recorded shares, words and effects predate the analysis sample, in which weights, row filters and corrections
 * also change them. They are therefore compared with the fit's own values.
 */
async function queryFitTopics(loaded) {
  const { groupedTopics, fit } = loaded;
  return (await createStudy(loaded).topics()).map(({ answerShare: _answerShare, ...topic }, column) => ({
    ...topic,
    share: groupedTopics.getPrevalences()[column],
    words: groupedTopics.ranker.getTopTerms(column, 'relevance', 10).map((term) => fit.corpus.terms[term]),
  }));
}

async function queryFitEffects(loaded, request) {
  const context = { ...createEstimationContext(loaded), correctProportions: undefined };
  const effects = await computeEffectRows(context, request, createJobControl());
  return effects.map(({ response: _response, unit: _unit, ...effect }) => effect);
}

async function queryStudy(loaded) {
  const study = createStudy(loaded);
  const encoderDirectory = study.options.meaning && createWorkspace(createEncoderFiles());
  const documents = await study.documents();
  return toJsonValue({
    options: study.options,
    topics: await queryFitTopics(loaded),
    documentCount: documents.length,
    documents: [...documents.slice(0, 11), ...documents.slice(-3)],
    inferred: await study.infer(NEW_DOCUMENTS, { meaning: encoderDirectory }, RUN_OPTIONS),
    found: await study.find('onion soup', { count: 3, meaning: encoderDirectory }, RUN_OPTIONS),
    counts: await queryUnweightedCounts(study),
    problemCount: (await study.problems()).length,
    validation: await study.validation(),
    effects:
      study.options.text === 'text' && study.options.model === 'lda'
        ? alignEffects(
            await queryFitEffects(loaded, { formula: 'region + band' }),
            EXPECTED.models['annotated.topics'].effects,
          )
        : undefined,
  });
}

/** Compares the raw records, without the codecs, so that a key which the codecs drop is detected. */
function expectSameRecord(savedPath, fixtureName) {
  const [saved, released] = [savedPath, join(FIXTURE_DIRECTORY, fixtureName)].map((path) => {
    const bytes = readFileSync(path);
    return { version: bytes.readUInt32LE(12), record: deserializeBinary(bytes.subarray(48)) };
  });
  expect(saved).toEqual({ version: FORMAT_VERSION, record: migrateStudyRecord(released.record, released.version) });
}

function copyFixture(name) {
  const directory = createWorkspace();
  cpSync(join(FIXTURE_DIRECTORY, name), directory, { recursive: true });
  return directory;
}

test.each(Object.keys(EXPECTED.models))('%s gives the recorded results, and saves its whole record', async (name) => {
  const study = await loadStudy(join(FIXTURE_DIRECTORY, name));
  const savedPath = join(createWorkspace(), name);
  await createStudy(study).save(savedPath);
  expectSameRecord(savedPath, name);
  const results = await queryStudy(study);
  const recorded = EXPECTED.models[name];
  // That release divided each score by the first, and padded a word list with words that the topic does not use.
  const found = results.found.map((match) => ({
    ...match,
    score:
      match.foundBy === 'words'
        ? expect.closeTo(match.score / results.found[0].score, 5)
        : expect.closeTo(match.score, 5),
  }));
  expect(recorded.found).toEqual(found);
  const topics = recorded.topics.map((topic, i) => ({
    ...topic,
    words: topic.words.slice(0, Math.max(results.topics[i].words.length, MIN_USED_WORD_COUNT)),
  }));
  expect({ ...results, found: [] }).toEqual({
    ...createMatcher({ ...recorded, topics, found: [] }),
    ...(name === 'annotated.topics' && { counts: createClusteredCountsMatcher(recorded.counts) }),
  });
});

test('a topic-lens.json with every key is read without loss', async () => {
  const config = join(FIXTURE_DIRECTORY, 'topic-lens.json');
  const options = parse(readFileSync(config, 'utf8'));
  expect(checkOptions(options)).toBeUndefined();
  expect({ ...(await readConfig(config)) }).toEqual(options);
  const study = await open(join(FIXTURE_DIRECTORY, 'annotated.topics'), { config });
  expect(toJsonValue(await queryUnweightedCounts(study, { by: 'band' }))).toEqual(
    createClusteredCountsMatcher(EXPECTED.countsWithConfig),
  );
});

test('the answers in a .topic-tasks file are added to those in the model', async () => {
  const study = await open(join(FIXTURE_DIRECTORY, 'annotated.topics'));
  const results = await study.validation(join(FIXTURE_DIRECTORY, 'validation.topic-tasks'));
  expect(toJsonValue(results)).toEqual(createMatcher(EXPECTED.validationWithTaskFile));
});

test('the current model in global storage opens with all its annotations', async () => {
  const store = ModelStore.forWorkspace(copyFixture('global-storage'), STORED_ROOT, expect.unreachable);
  expect(await store.listStoredModels()).toMatchObject(EXPECTED.storedModels);
  const handle = await getCurrentHandle(store, copyFixture('workspace'));
  const savedPath = join(createWorkspace(), 'saved.topics');
  await startTestJobWorker()('saveModel', handle, savedPath);
  expectSameRecord(savedPath, 'annotated.topics');

  const callQuery = startTestQueryWorker(handle);
  const { coders, ...tasks } = readJson(FIXTURE_DIRECTORY, 'validation.topic-tasks');
  expect(await callQuery('createCoderTaskFile')).toMatchObject(tasks);
  // A write keeps every key of the labels file.
  const annotationsRecord = readJson(handle.annotationsPath);
  await callQuery('updateAnnotations', { kind: 'rename', topic: 0, name: annotationsRecord.topics[0].custom });
  expect(readJson(handle.annotationsPath)).toEqual(annotationsRecord);
});

test('a refit of a moved workspace inherits names from the metadata, annotations and profiles in global storage', async () => {
  const [storageDirectory, root] = [copyFixture('global-storage'), copyFixture('workspace')];
  const oldDirectory = ModelStore.forWorkspace(storageDirectory, STORED_ROOT, expect.unreachable).directory;
  for (const name of readdirSync(oldDirectory)) if (name.endsWith('.topics')) rmSync(join(oldDirectory, name));
  const store = ModelStore.forWorkspace(storageDirectory, root, expect.unreachable);
  await store.createDirectory(root);
  const source = { roots: [{ name: '', path: root }], target: 'survey.csv' };
  const request = { source, overrides: { text: 'text', topics: 6, seed: 2 } };
  await startTestJobWorker()('fitModel', request, {
    storageDirectory: store.directory,
    ...RUN_OPTIONS,
  });
  const topics = await (await open((await getCurrentHandle(store, root)).path)).topicWords();
  expect(topics.filter(({ named }) => named).map(({ topic, name }) => ({ topic, name }))).toEqual(
    EXPECTED.namesAfterRefit,
  );
});
