/** Fits with sentence embeddings, using the mock encoder and the mock hub. */
import { globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { argmax, range } from '../../src/common/collections';
import { createTransformerEncoder } from '../../src/embeddings/transformer-encoder';
import { fit, open, removeEncoders } from '../../src/index';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { createEncoderFiles, computeReferenceEmbedding, startMockHub } from '../helpers/mock-encoder';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { startServer } from '../helpers/timeouts';
import { runCli, runCliJson, fitTestStudy, createWorkspace } from '../helpers/workspace';

const ENCODER_NAME = 'tiny/encoder';
const TEXTS = [
  ...range(60).map((i) => generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, 3)),
  'Saffron paprika',
  'Locomotive viaduct',
  'None',
];
const createSurveyWorkspace = (extraFiles = {}) =>
  createWorkspace({ 'a.csv': toCsv(TEXTS.map((text) => ({ text }))), ...extraFiles });
const createEncoderWorkspace = (config = {}) =>
  createSurveyWorkspace({
    ...createEncoderFiles({ prefix: '.encoder/' }),
    'topic-lens.json': JSON.stringify({ meaning: '.encoder', topics: 2, ...config }),
  });
const getDominantTopics = async (study) =>
  (await study.documents()).filter(({ path }) => path === 'a.csv').map(({ mixture }) => mixture && argmax(mixture));
const getWeightRequests = () =>
  hub.requests.filter(({ method, name }) => method === 'GET' && name === 'model.safetensors');

let hub;
let cacheDirectory;
beforeEach(async () => {
  [hub, cacheDirectory] = [await startMockHub(), createWorkspace()];
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('TOPIC_LENS_CACHE', cacheDirectory);
});
afterEach(() => {
  hub.close();
  vi.unstubAllEnvs();
});

test.each([
  ['mean', 'mean_tokens'],
  ['cls', 'cls_token'],
])(
  'embeddings match the reference with %s pooling, regardless of the other texts in a batch',
  async (kind, pooling) => {
    const encoder = await createTransformerEncoder(createWorkspace(createEncoderFiles({ pooling })), ENCODER_NAME);
    const texts = range(30).map((i) =>
      [...COOKING_WORDS, ...TRAIN_WORDS].slice(i % 7, 1 + (i % 7) + (i % 13)).join(' '),
    );
    const encodeTexts = (threads, batch) => withKernelRuntime(threads, (runtime) => encoder.loadModel(runtime)(batch));
    const vectors = await encodeTexts(2, texts);
    texts.forEach((text, i) =>
      expect(computeMaxAbsoluteDifference(vectors[i], computeReferenceEmbedding(text, kind))).toBeLessThan(0.01),
    );
    expect(await encodeTexts(1, [texts[17]])).toEqual([vectors[17]]);
  },
);

test.each([
  [{ config: { model_type: 'mpnet' } }, 'mpnet'],
  [{ pooling: 'max_tokens' }, 'max_tokens'],
  [{ config: { num_hidden_layers: 3 } }, 'encoder.layer.2'],
])('an unsupported encoder is refused, with the unsupported feature named (%j)', async (overrides, expectedMessage) => {
  await expect(
    fit(createSurveyWorkspace(), { meaning: createWorkspace(createEncoderFiles(overrides)) }),
  ).rejects.toThrow(expectedMessage);
});

test.each(['lda', 'ctm'])(
  '%s with embeddings assigns a topic to an out-of-vocabulary answer, independently of the thread count',
  async (model) => {
    const directory = createEncoderWorkspace({ model });
    const [singleThreaded, multithreaded] = [
      await fit(directory, {}, { threads: 1 }),
      await fit(directory, {}, { threads: 2 }),
    ];
    const topics = await getDominantTopics(singleThreaded);
    expect(topics).toEqual([...range(62).map((i) => topics[i % 2]), null]);
    expect(topics[0]).not.toBe(topics[1]);
    expect(await multithreaded.documents()).toEqual(await singleThreaded.documents());
    expect(hub.requests).toEqual([]);
  },
);

test('texts beyond the encoded sample get accurate predicted embeddings', async () => {
  const documents = range(3600).map((i) => ({ text: generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, 6) }));
  const study = await fit({ documents }, { topics: 2, meaning: createWorkspace(createEncoderFiles()) });
  const results = await study.find('viaduct', { count: 1800, meaning: createWorkspace(createEncoderFiles()) });
  expect(results.filter(({ id }) => Number(id) % 2 === 1)).toEqual([]);
});

test('no request is sent without consent, and workspace settings cannot name a path outside the workspace', async () => {
  await fit(createSurveyWorkspace());
  const fitWithSettings = (config) => fit(createSurveyWorkspace({ 'topic-lens.json': JSON.stringify(config) }));
  for (const meaning of [true, ENCODER_NAME])
    await expect(fitWithSettings({ meaning })).rejects.toMatchObject({ remedy: { kind: 'download' } });
  const outsideDirectory = createWorkspace({ ...createEncoderFiles(), 'coded.csv': 'id,topic\na.csv#1,Food' });
  for (const path of [outsideDirectory, join('..', outsideDirectory.split('/').at(-1))]) {
    await expect(fitWithSettings({ meaning: path })).rejects.toThrow('inside the workspace');
    await expect(fitWithSettings({ examples: join(path, 'coded.csv') })).rejects.toThrow('inside the workspace');
  }
  expect(hub.requests).toEqual([]);
});

test('a download is shared by concurrent fits, resumes, needs no further consent, and can be removed', async () => {
  hub.faults = ['truncate'];
  hub.waitBeforeTruncation = () =>
    vi.waitFor(
      () => {
        const sizes = globSync('**/model.safetensors.*.part', { cwd: cacheDirectory }).map(
          (path) => statSync(join(cacheDirectory, path)).size,
        );
        expect(sizes, 'the size of the partial download').toEqual([1000]);
      },
      { timeout: 30_000, interval: 10 },
    );
  await Promise.all([1, 2].map((seed) => fit(createSurveyWorkspace(), { meaning: ENCODER_NAME, topics: 2, seed })));
  expect(getWeightRequests().map((request) => request.range)).toEqual([undefined, 'bytes=1000-']);
  hub.requests = [];
  await fit(createSurveyWorkspace({ 'topic-lens.json': JSON.stringify({ meaning: ENCODER_NAME }) }));
  expect(hub.requests).toEqual([]);
  await removeEncoders();
  expect(readdirSync(cacheDirectory)).toEqual([]);
});

test.each([
  ['corrupt', 'does not match its hash'],
  ['deny', 'HTTP 403'],
])(
  'a download with the fault “%s” is discarded, and the message explains how to use a local directory',
  async (fault, cause) => {
    hub.faults = fault === 'deny' ? [fault] : [fault, fault, fault];
    await expect(fit(createSurveyWorkspace(), { meaning: ENCODER_NAME })).rejects.toThrow(
      new RegExp(`${cause}.*To work offline.*directory`),
    );
    expect(
      readdirSync(join(cacheDirectory, 'encoders/tiny--encoder')).filter((name) => name.startsWith('model')),
    ).toEqual([]);
    expect((await fit(createSurveyWorkspace(), { meaning: ENCODER_NAME, topics: 2 })).summary.topics).toBe(2);
  },
);

test('`meaning: true` authorizes the encoder in the workspace’s settings, but no path outside the workspace', async () => {
  const fitWithSettings = (meaning) =>
    fit(createSurveyWorkspace({ 'topic-lens.json': JSON.stringify({ meaning }) }), { meaning: true });
  expect((await fitWithSettings(ENCODER_NAME)).options.meaning).toBe(ENCODER_NAME);
  await expect(fitWithSettings(createWorkspace(createEncoderFiles()))).rejects.toThrow('inside the workspace');
});

test('the default encoder is verified against its pinned hashes', async () => {
  await expect(fit(createSurveyWorkspace(), { meaning: true })).rejects.toThrow('does not match its hash');
});

test('a download goes through the user’s proxy', async () => {
  let tunnelCount = 0;
  const proxy = createServer().on('connect', (_, socket) => {
    tunnelCount++;
    const upstream = connect(Number(new URL(hub.url).port), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(socket);
  });
  const proxyUrl = await startServer(proxy, 'the proxy');
  for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '');
  vi.stubEnv('http_proxy', proxyUrl);
  await fit(createSurveyWorkspace(), { meaning: ENCODER_NAME, topics: 2 });
  proxy.close();
  expect(tunnelCount).toBeGreaterThan(0);
});

test('cached embeddings are reused with another topic count, seed or word rule', async () => {
  const directory = createEncoderWorkspace();
  const runsEncoder = async (options) => {
    const phases = new Set();
    await fit(directory, options, { progress: (phase) => phases.add(phase) });
    return phases.has('encoding');
  };
  expect([await runsEncoder({}), await runsEncoder({ topics: 3, seed: 2, stopWords: ['soup'] })]).toEqual([
    true,
    false,
  ]);
});

test('a saved model searches and infers with embeddings if it has its encoder, and otherwise reports that it used words', async () => {
  const [modelPath, encoder] = [join(createWorkspace(), 'm.topics'), createWorkspace(createEncoderFiles())];
  const topics = await getDominantTopics(
    await fit(createSurveyWorkspace(), { meaning: encoder, topics: 2 }, { out: modelPath }),
  );
  expect(readFileSync(modelPath, 'latin1')).not.toContain(encoder);
  const [study, texts] = [await open(modelPath), [{ text: 'Viaduct locomotive viaduct' }, { text: 'soup' }]];
  const wordInferences = await study.infer(texts);
  expect(wordInferences.map(({ placedBy, evidence }) => [placedBy, evidence])).toEqual([
    ['words', 'none'],
    ['words', 'thin'],
  ]);
  expect((await study.stability({ runs: 1 })).topics.map(({ returns }) => returns)).toEqual([1, 1]);
  const embeddingInferences = await study.infer(texts, { meaning: encoder });
  expect(embeddingInferences.map(({ placedBy, mixture }) => [placedBy, argmax(mixture)])).toEqual([
    ['meaning', topics[1]],
    ['meaning', topics[0]],
  ]);
  const results = runCliJson('find', modelPath, 'saffron', '--meaning', encoder);
  expect([results.length, results.filter(({ id }) => Number(id.split('#')[1]) % 2 === 0)]).toEqual([20, []]);
  expect(runCli('find', modelPath, 'soup').stderr).toContain('the search used words instead of embeddings');
  await expect(
    study.find('soup', { meaning: createWorkspace(createEncoderFiles({ pooling: 'cls_token' })) }),
  ).rejects.toThrow('not the encoder');
});

test('in the editor, an edited row is inferred from its embedding, and related rows are the nearest embeddings', async () => {
  const directory = createEncoderWorkspace();
  const study = await fitTestStudy(directory);
  const editor = createEditorQueries(study);
  const text = readFileSync(join(directory, 'a.csv'), 'utf8').replace(TEXTS[0], 'Viaduct locomotive viaduct');
  await editor.setText('key', { absolutePath: join(directory, 'a.csv'), name: 'a.csv', text, isDirty: true });
  const [editedLens, trainLens] = await editor.getLenses('key', 2, 3);
  expect([editedLens.evidence, editedLens.isInferredFromWords, editedLens.mixture[0].topic]).toEqual([
    'estimate',
    false,
    trainLens.mixture[0].topic,
  ]);
  const related = await editor.findRelatedDocuments('key', 3, 10);
  expect([related.length, related.filter(({ line }) => line % 2 === 0 || line === 3)]).toEqual([10, []]);
});

const EXAMPLES_CSV =
  'id,topic\na.csv#1,Food\na.csv#3,food\na.csv#5,Food\na.csv#7,Food\na.csv#2,Rail\na.csv#4,Rail\na.csv#6,Rail\na.csv#8,Rail\na.csv#99,Rail\n';

test.each([true, false])(
  'examples name the topics and guide the other documents (with embeddings: %s)',
  async (usesEmbeddings) => {
    const directory = createSurveyWorkspace({
      'coded.csv': EXAMPLES_CSV,
      'topic-lens.json': '{"examples": "coded.csv"}',
    });
    const study = await fit(directory, { meaning: usesEmbeddings && createWorkspace(createEncoderFiles()) });
    expect((await study.topicWords()).map(({ name, named: expectedMessage }) => [name, expectedMessage])).toEqual([
      ['Food', true],
      ['Rail', true],
    ]);
    const correctTopics = (await getDominantTopics(study)).slice(0, 60).filter((topic, i) => topic === i % 2);
    expect(correctTopics.length).toBeGreaterThanOrEqual(usesEmbeddings ? 60 : 54);
    expect(study.summary.warnings).toEqual([expect.stringContaining('a.csv#99')]);
  },
);

test('an example keeps its topic regardless of its words, and an extra topic takes the other documents', async () => {
  const examples = join(
    createWorkspace({ 'c.csv': 'id,topic\na.csv#1,Food\na.csv#3,Food\na.csv#5,Food\na.csv#2,Food' }),
    'c.csv',
  );
  const topics = await getDominantTopics(await fit(createSurveyWorkspace(), { examples, topics: 2 }));
  expect(topics.slice(0, 60)).toEqual(range(60).map((i) => Number(i % 2 === 1 && i !== 1)));
});

test('with embeddings, seed words may be absent from every document', async () => {
  const study = await fit(
    createEncoderWorkspace({ seedWords: { Rail: ['locomotive and viaduct'], Food: ['the saffron'] } }),
  );
  expect((await getDominantTopics(study)).slice(0, 60)).toEqual(range(60).map((i) => 1 - (i % 2)));
});
