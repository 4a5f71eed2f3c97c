import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { compare, fit, inspect, open, Refusal } from '../../src/index';
import { createLdacFiles, generateSyntheticCorpus } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { runCliJson, createWorkspace } from '../helpers/workspace';

const rows = range(40).map((i) => ({
  text: generateSentence(i % 3 ? COOKING_WORDS : TRAIN_WORDS, i, 12),
  party: 'DR'[i % 2],
  age: 20 + i,
}));
const documents = rows.map(({ text, ...covariates }, i) => ({ id: `r${i}`, text, covariates }));
const OPTIONS = { topics: 2, prevalence: 'party + age' };

test('in-memory documents give the same results as the command line on the same table, before and after saving', async () => {
  const [cliModelPath, libraryModelPath] = ['cli', 'library'].map((name) => join(createWorkspace(), `${name}.topics`));
  runCliJson(
    'fit',
    createWorkspace({ 'a.csv': toCsv(rows), 'topic-lens.json': JSON.stringify(OPTIONS) }),
    '--out',
    cliModelPath,
  );
  const study = await fit({ documents }, OPTIONS);
  await study.save(libraryModelPath);
  for (const candidate of [study, await open(libraryModelPath)]) {
    expect(await candidate.topics()).toEqual(runCliJson('topics', cliModelPath));
    expect(await candidate.effects()).toEqual(runCliJson('effects', cliModelPath));
    expect((await candidate.documents())[3]).toMatchObject({ id: 'r3', covariates: { party: 'R', age: 23 } });
  }
});

test('inferred documents keep their ids, and their covariates determine the prior', async () => {
  const study = await fit({ documents }, OPTIONS);
  const [withCovariates, withoutCovariates] = await study.infer([
    documents[3],
    { id: 'bare', text: documents[3].text },
  ]);
  expect([
    withCovariates.id,
    withCovariates.averagePrior,
    withoutCovariates.id,
    withoutCovariates.averagePrior,
  ]).toEqual(['r3', false, 'bare', true]);
  expect(withCovariates.mixture[0]).toBeCloseTo((await study.documents())[3].mixture[0], 2);
});

test('a study records its resolved defaults, which reproduce the model', async () => {
  const study = await fit({ documents });
  expect(study.options).toMatchObject({
    model: 'lda',
    seed: 1,
    minDocuments: 2,
    maxDocumentShare: 0.9,
    init: expect.any(String),
  });
  expect(await (await fit({ documents }, study.options)).topics()).toEqual(await study.topics());
});

test('`label` numbers topics from 1, and calls may run concurrently', async () => {
  const study = await fit({ documents }, OPTIONS);
  await study.label({ kind: 'rename', topic: 2, name: 'Second' });
  const [first, second, topics] = await Promise.all([study.effects(), study.effects(), study.topicWords()]);
  expect([first, topics[1].name]).toEqual([second, 'Second']);
});

test('effects are calibrated even if the cache directory cannot be created', async () => {
  const directory = createWorkspace({ blocked: 'a file at the path of the cache directory’s parent' });
  const study = await fit({ documents }, OPTIONS, { out: join(directory, 'm.topics') });
  const reopened = await open(join(directory, 'm.topics'), { cacheFolder: join(directory, 'blocked', 'cache') });
  expect(await reopened.effects()).toEqual(await study.effects());
});

test('a timer can abort a fit, which reports its progress and writes nothing', async () => {
  const directory = createWorkspace(
    createLdacFiles(generateSyntheticCorpus({ documentCount: 500, topicCount: 4, termCount: 200, documentLength: 50 })),
  );
  const [phases, modelPath, abortController] = [new Set(), join(directory, 'm.topics'), new AbortController()];
  const recordProgress = (phase) => {
    phases.add(phase);
    if (phases.has('fitting')) setTimeout(() => abortController.abort());
  };
  await expect(
    fit(
      directory,
      { iterations: 100_000 },
      { signal: abortController.signal, progress: recordProgress, out: modelPath },
    ),
  ).rejects.toThrow('aborted');
  expect([[...phases], existsSync(modelPath)]).toEqual([['finding', 'starting', 'fitting'], false]);
});

test.each([
  [() => fit({ documents }, { topcs: 3 }), 'Did you mean `topics`?'],
  [() => fit({ documents: [documents[0], documents[0]] }), 'Document r0: `id` is a duplicate'],
  [() => fit({ documents: [] }), 'No document could be modelled'],
  [() => inspect('no/such/path'), 'does not exist'],
  [() => compare({ documents }, { topics: [0] }), 'topics'],
])('invalid input rejects with a Refusal (%#)', async (runOperation, message) => {
  const error = await runOperation().catch((reason) => reason);
  expect([error instanceof Refusal, error.message]).toEqual([true, expect.stringContaining(message)]);
});
