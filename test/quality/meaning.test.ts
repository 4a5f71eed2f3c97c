/** Embedding-guided topics (`meaning`) with the default encoder, which is downloaded on the first run. */
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { searchDocuments } from '../../src/analyses/search/query';
import { mean, range, sum } from '../../src/common/collections';
import { getDocumentId } from '../../src/corpus/corpus';
import { findEncoder } from '../../src/embeddings/find-encoder';
import { computeCosineSimilarity } from '../../src/models/clustering/side-information';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { createRandom, shuffle } from '../../src/stats/random';
import { computeLabelNmi, fitCorpus, getDominantTopics } from '../helpers/labelled';
import { getSharedPath } from '../helpers/shared-data';
import { toCsv } from '../helpers/synthetic-texts';
import { createJobControl, readCsv, readJson, createWorkspace } from '../helpers/workspace';

vi.mock(import('../../src/embeddings/embed-texts'), async (importOriginal) =>
  (await import('../helpers/memoized-embed')).createMemoizedEmbedModule(importOriginal),
);

const encoder = await findEncoder(true, [], { canDownload: true }, createJobControl());
const fitComplaints = (options) => fitCorpus('fukui-survey', { text: '不便さの内容', meaning: true, ...options });
const themeLabels = readCsv(getSharedPath('reference/fukui-survey-themes.csv'))
  .map(Object.values)
  .filter(([, theme]) => !['none', 'other'].includes(theme));
const getTopicsById = (study) =>
  new Map(getDominantTopics(study).map((topic, document) => [getDocumentId(study.fit.corpus, document), topic]));

test('embeddings match those of sentence-transformers, in English and Japanese', async () => {
  const expected = readJson('test/fixtures/sentence-vectors.json');
  const vectors = await withKernelRuntime(2, (runtime) => encoder.loadModel(runtime)(expected.map(({ text }) => text)));
  const minSimilarity = Math.min(
    ...expected.map(({ vector }, i) => computeCosineSimilarity(vectors[i], vector) / Math.hypot(...vector)),
  );
  console.log(`minimum cosine similarity ${minSimilarity.toFixed(4)}`);
  expect(minSimilarity).toBeGreaterThan(0.99);
});

test.each([
  ['stackoverflow.csv', 20],
  ['banking77.csv', 77],
])('%s: topics by meaning agree with the %i labels', async (name, topics) => {
  const scores = [];
  for (const seed of [1, 2, 3]) scores.push(computeLabelNmi(await fitCorpus(name, { topics, seed, meaning: true })));
  const ctmNmi = computeLabelNmi(await fitCorpus(name, { topics, model: 'ctm', meaning: true }));
  console.log(`${name} by meaning: NMI ${mean(scores).toFixed(3)}, CTM ${ctmNmi.toFixed(3)}`);
  expect(mean(scores)).toBeGreaterThanOrEqual(0.78);
  expect(ctmNmi).toBeGreaterThan(mean(scores) - 0.03);
});

test('topics of complaints match their model-labelled themes, and an English query retrieves them', async () => {
  const scores = [];
  for (const seed of [1, 2, 3]) {
    const study = await fitComplaints({ topics: 15, seed });
    const topics = getTopicsById(study);
    const countMajorityTheme = (topic) =>
      Math.max(
        0,
        ...[...new Set(themeLabels.map(([, theme]) => theme))].map(
          (theme) =>
            themeLabels.filter(([id, documentTheme]) => documentTheme === theme && topics.get(id) === topic).length,
        ),
      );
    scores.push(sum(range(15).map(countMajorityTheme)) / themeLabels.length);
    expect((await searchDocuments(study, 'not enough restaurants', 3, encoder)).map(({ title }) => title)).toContain(
      '飲食店が少ない',
    );
  }
  console.log(`complaints by meaning: ${mean(scores).toFixed(3)}`);
  expect(mean(scores)).toBeGreaterThanOrEqual(0.65);
});

test('200 labelled examples raise the accuracy on the remaining complaints', async () => {
  const scores = [];
  for (const seed of [1, 2, 3]) {
    const shuffledLabels = shuffle(themeLabels.slice(), createRandom(seed));
    const directory = createWorkspace({
      'coded.csv': toCsv(shuffledLabels.slice(0, 200).map(([id, topic]) => ({ id, topic }))),
    });
    const study = await fitComplaints({ examples: join(directory, 'coded.csv') });
    const [topics, names] = [getTopicsById(study), study.groupedTopics.getSummaries().map(({ name }) => name)];
    scores.push(mean(shuffledLabels.slice(200).map(([id, theme]) => Number(names[topics.get(id)] === theme))));
  }
  console.log(`complaints with examples: ${mean(scores).toFixed(3)}`);
  expect(mean(scores)).toBeGreaterThanOrEqual(0.72);
});
