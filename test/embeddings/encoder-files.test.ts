/** An encoder's download, the integrity of its files, and its prompts, against a hub on loopback. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, globSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { range } from '../../src/common/collections';
import { findEncoder } from '../../src/embeddings/find-encoder';
import { SafetensorsFile } from '../../src/embeddings/safetensors-file';
import { createTransformerEncoder } from '../../src/embeddings/transformer-encoder';
import { encodeWithCache } from '../../src/embeddings/vector-cache';
import { fit, open } from '../../src/index';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { computeReferenceEmbedding, createEncoderFiles } from '../helpers/mock-encoder';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';
import { COOKING_WORDS, generateSentence, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { startServer } from '../helpers/timeouts';
import { createWorkspace, writeFiles } from '../helpers/workspace';

const mocks = vi.hoisted(() => ({ delays: [], systemCertificates: [] }));
vi.mock('node:timers/promises', async (importOriginal) => ({
  ...(await importOriginal()),
  setTimeout: async (delayMs) => void mocks.delays.push(delayMs),
}));
vi.mock('node:tls', async (importOriginal) => ({
  ...(await importOriginal()),
  getCACertificates: (type) => (type === 'system' ? mocks.systemCertificates : []),
}));
vi.mock('node:fs', async (importOriginal) => {
  const original = await importOriginal<typeof import('node:fs')>();
  return { ...original, createReadStream: vi.fn(original.createReadStream) };
});

const NAME = 'tiny/encoder';
const WEIGHTS = 'model.safetensors';
const PROMPTS = 'config_sentence_transformers.json';
const FILES = createEncoderFiles();

let directory;
beforeEach(() => {
  const cache = createWorkspace();
  directory = join(cache, 'encoders/tiny--encoder');
  vi.stubEnv('TOPIC_LENS_CACHE', cache);
  mocks.delays.length = 0;
});
afterEach(() => void vi.unstubAllEnvs());

/** `intercept` returns a truthy value if it has answered the request. Returns the list of downloaded files. */
async function startHub(intercept: (...parameters) => unknown = () => false, files = FILES, tlsOptions?) {
  const downloads = [];
  const handleRequest = (request, response) => {
    const file = request.url.replace(/^.*\/resolve\/\w+\//, '');
    if (intercept(file, request, response)) return;
    if (!files[file]) return void response.writeHead(404).end();
    if (request.method === 'GET') downloads.push(file);
    response.writeHead(200, { etag: `"${computeSha256(files[file])}"` }).end(files[file]);
  };
  const server = tlsOptions ? createTlsServer(tlsOptions, handleRequest) : createServer(handleRequest);
  const url = await startServer(server, 'the hub');
  vi.stubEnv('HF_ENDPOINT', tlsOptions ? url.replace('http:', 'https:') : url);
  onTestFinished(() => void server.close());
  return downloads;
}
const computeSha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const loadEncoder = (permissions = {}) =>
  findEncoder(NAME, [], { canDownload: true, proxy: '', ...permissions }, { threads: 1, progress: () => {} });
const encodeText = async (encoder, text, role?) =>
  (await withKernelRuntime(1, (runtime) => encodeWithCache(runtime, encoder, [text], () => {}, role)))[0];
const expectVector = (actual, ...referenceArguments: [string, string?, number?]) =>
  expect(computeMaxAbsoluteDifference(actual, computeReferenceEmbedding(...referenceArguments))).toBeLessThan(0.01);

test.each([
  [WEIGHTS, 'truncated', (bytes) => bytes.subarray(0, -4)],
  [WEIGHTS, 'overwritten', (bytes) => Buffer.from(bytes).fill(0xff, 6000, 6100)],
  ['tokenizer.json', 'truncated', (bytes) => bytes.subarray(0, 50)],
  ['config.json', 'emptied', () => ''],
])('a %s that was %s after its download is fetched again', async (file, _, damage) => {
  const downloads = await startHub();
  await loadEncoder();
  writeFileSync(join(directory, file), damage(FILES[file]));
  downloads.length = 0;
  await expect(loadEncoder({ canDownload: false })).rejects.toMatchObject({
    message: expect.stringContaining('damaged'),
    remedy: { kind: 'download' },
  });
  expectVector(await encodeText(await loadEncoder(), 'soup'), 'soup');
  expect(downloads).toEqual([file]);
  vi.mocked(createReadStream).mockClear();
  await loadEncoder();
  expect(createReadStream).not.toHaveBeenCalled();
});

test('a download of version 0.2 works offline, gets its prompts online, and is repaired if truncated', async () => {
  let isOffline = true;
  const files = { ...FILES, [PROMPTS]: JSON.stringify({ prompts: { document: 'the ' } }) };
  const downloads = await startHub((_, request) => isOffline && request.socket.destroy(), files);
  writeFiles(directory, FILES);
  expectVector(await encodeText(await loadEncoder(), 'soup'), 'soup');
  expect(mocks.delays).toEqual([]);
  isOffline = false;
  for (const sidecar of globSync(join(directory, '**/*.verified'))) rmSync(sidecar);
  truncateSync(join(directory, WEIGHTS), FILES[WEIGHTS].length - 4);
  expectVector(await encodeText(await loadEncoder(), 'soup'), 'the soup');
  expect(downloads).toEqual([PROMPTS, WEIGHTS]);
});

test('damage to a local encoder that its id does not cover leaves nothing in the vector cache', async () => {
  const local = createWorkspace(FILES);
  const dataOffset = 8 + Number(FILES[WEIGHTS].readBigUInt64LE());
  const encodeWithWeights = async (bytes) => {
    writeFileSync(join(local, WEIGHTS), bytes);
    return encodeText(await createTransformerEncoder(local, NAME), 'soup');
  };
  const fillEmbeddings = (byte) => Buffer.from(FILES[WEIGHTS]).fill(byte, dataOffset, dataOffset + 2000);
  await expect(encodeWithWeights(fillEmbeddings(0xff))).rejects.toThrow(/model.safetensors.*damaged/);
  await encodeWithWeights(fillEmbeddings(0));
  await expect(encodeWithWeights(FILES[WEIGHTS].subarray(0, -4))).rejects.toThrow(/model.safetensors.*damaged/);
  expectVector(await encodeWithWeights(FILES[WEIGHTS]), 'soup');
});

test('retries wait for Retry-After, or else back off exponentially', async () => {
  const date = new Date(Date.now() + 200_000).toUTCString();
  const failures = [[429, { 'retry-after': '7' }], [503], [502], [429, { 'retry-after': date }]];
  await startHub((_, __, response) => failures.length > 0 && response.writeHead(...failures.shift()).end());
  await loadEncoder();
  expect(mocks.delays).toEqual([7000, 1000, 2000, expect.toSatisfy((delay) => delay > 100_000 && delay <= 200_000)]);
});

test.each([
  [503, {}, 'HTTP 503', 4],
  [403, {}, 'HTTP 403', 0],
  [429, { 'retry-after': '3600' }, 'wait 3600 seconds', 0],
])('a persistent HTTP %i %j fails the download', async (status, headers, message, retryCount) => {
  await startHub((_, __, response) => response.writeHead(status, headers).end());
  await expect(loadEncoder()).rejects.toThrow(message);
  expect(mocks.delays).toHaveLength(retryCount);
});

test('a download continues through any number of disconnections while it makes progress', async () => {
  const chunkBytes = Math.ceil(FILES[WEIGHTS].length / 9);
  const offsets = [];
  await startHub((file, request, response) => {
    if (file !== WEIGHTS || request.method !== 'GET') return false;
    const offset = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    offsets.push(offset);
    response.writeHead(offset > 0 ? 206 : 200, { 'content-length': FILES[WEIGHTS].length - offset });
    if (offset + chunkBytes >= FILES[WEIGHTS].length) return response.end(FILES[WEIGHTS].subarray(offset));
    response.write(FILES[WEIGHTS].subarray(offset, offset + chunkBytes));
    const getPartialSize = () => statSync(globSync(join(directory, '*.part'))[0]).size;
    return vi
      .waitFor(() => expect(getPartialSize()).toBe(offset + chunkBytes), { timeout: 30_000, interval: 5 })
      .finally(() => response.destroy());
  });
  await loadEncoder();
  expect(offsets).toEqual(range(9).map((index) => index * chunkBytes));
});

test('metadata follows redirects, and a large file’s hash is the hub’s rather than the storage server’s', async () => {
  await startHub((file, { url }, response) => {
    if (url.startsWith('/storage')) return response.writeHead(200, { etag: '0'.repeat(64) }).end(FILES[WEIGHTS]);
    if (!url.startsWith('/moved'))
      return response.writeHead(307, { location: `/moved${url}`, etag: '1'.repeat(40) }).end();
    const headers = { location: '/storage', 'x-linked-etag': computeSha256(FILES[WEIGHTS]) };
    return file === WEIGHTS && response.writeHead(302, headers).end();
  });
  expect((await loadEncoder()).dimension).toBe(16);
});

test('a certificate of the system’s store is trusted, unless that is turned off', async () => {
  const path = join(createWorkspace(), 'certificate.pem');
  const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout -';
  const openSslArguments = ['req', ...options.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1', '-out', path];
  const key = execFileSync('openssl', openSslArguments, { stdio: 'pipe' });
  const cert = readFileSync(path, 'utf8');
  await startHub(undefined, FILES, { key, cert });
  mocks.systemCertificates = [cert];
  await expect(loadEncoder({ trustsSystemCertificates: false })).rejects.toThrow('certificate');
  expect(mocks.delays).toEqual([]);
  expect((await loadEncoder()).dimension).toBe(16);
});

test('an unsupported proxy scheme is named, without the password', async () => {
  await startHub();
  await expect(loadEncoder({ proxy: 'socks4://user:secret@127.0.0.1' })).rejects.toThrow(/^(?!.*secret).*“socks4”/);
});

test.each([
  [{ prompts: { query: 'and ', passage: 'the ' } }, 'the soup', 'and soup'],
  [{ prompts: { query: '', document: '', topics: 'the ' }, default_prompt_name: 'topics' }, 'the soup', 'the soup'],
  [{ prompts: { query: 'and ', other: 'the ' }, default_prompt_name: null }, 'soup', 'and soup'],
])('the prompts %j are prepended', async (config, documentText, queryText) => {
  const encoder = await createTransformerEncoder(
    createWorkspace({ ...FILES, [PROMPTS]: JSON.stringify(config) }),
    NAME,
  );
  expectVector(await encodeText(encoder, 'soup'), documentText);
  expectVector(await encodeText(encoder, 'soup', 'query'), queryText);
  // The id of this encoder in version 0.2.
  expect([encoder.id === 'TkucHc4tK7ai', (encoder.unprompted ?? encoder).id]).toEqual([
    documentText === 'soup',
    'TkucHc4tK7ai',
  ]);
});

test.each(['mean', 'cls'])('%s pooling skips the prompt if include_prompt is false', async (pooling) => {
  const local = createWorkspace({
    ...FILES,
    '1_Pooling/config.json': JSON.stringify({ pooling_mode: pooling, include_prompt: false }),
    [PROMPTS]: JSON.stringify({ prompts: { document: 'the and ' } }),
  });
  expectVector(await encodeText(await createTransformerEncoder(local, NAME), 'soup'), 'the and soup', pooling, 3);
});

test('a model that was fitted without an encoder’s prompts still searches without them', async () => {
  const [local, out] = [createWorkspace(FILES), join(createWorkspace(), 'model.topics')];
  const documents = range(40).map((i) => ({ text: generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, 3) }));
  const expected = await (
    await fit({ documents }, { topics: 2, meaning: local }, { out })
  ).find('saffron', { meaning: local });
  writeFiles(local, { [PROMPTS]: JSON.stringify({ prompts: { query: 'viaduct ', document: 'the ' } }) });
  expect(await (await open(out)).find('saffron', { meaning: local })).toEqual(expected);
});

test.each([
  [{ num_hidden_layers: 99 }, 'num_hidden_layers 99'],
  [{ intermediate_size: 7 }, 'intermediate_size 7'],
  [{ num_attention_heads: 8 }, 'hidden_size 16, num_attention_heads 8'],
])('the error for the configuration %j names its key', async (config, message) => {
  await expect(createTransformerEncoder(createWorkspace(createEncoderFiles({ config })), NAME)).rejects.toThrow(
    message,
  );
});

// The file is sparse, except on Windows.
test.skipIf(process.platform === 'win32')('weights of more than 2 GiB have an id', () => {
  const path = join(createWorkspace(FILES), WEIGHTS);
  truncateSync(path, 2 ** 31 + 1000);
  expect(new SafetensorsFile(path, NAME).id).toMatch(/^[\w-]{12}$/);
});
