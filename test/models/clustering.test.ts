/** Cluster initialization, the cluster prior, automatic topic counts, and automatic topic names. */
import { expect, test } from 'vitest';
import { argmax, mean, range } from '../../src/common/collections';
import { computeAutomaticNames } from '../../src/metrics/topic-names';
import { chooseTopicCount } from '../../src/models/clustering/topic-count';
import { inferMixtures, reorderTopics } from '../../src/models/families';
import { fitModel } from '../../src/models/fit-model';
import { getDocumentMixture } from '../../src/models/topic-model';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { createCovariateDesign } from '../../src/stats/covariate-design';
import { getDocumentCount, buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { sampleNormal } from '../../src/stats/random';
import {
  findNearestTopics,
  computeNmi,
  generateSyntheticCorpus,
  getTopicDistribution,
  computeTotalVariation,
} from '../helpers/synthetic-corpus';

const fitCounts = (counts, settings, threads = 1) =>
  withKernelRuntime(threads, (runtime) =>
    fitModel(
      runtime,
      { counts, ...createCovariateDesign([], Uint32Array.from(range(getDocumentCount(counts))), {}) },
      { model: 'lda', seed: 1, anchorShare: 0, ...settings },
      () => {},
    ),
  );
const createSingleTopicLogOdds = (topicCount) => (d) =>
  range(topicCount - 1).map((k) => (d % topicCount === topicCount - 1 ? -5 : k === d % topicCount ? 5 : 0));
/** Generates title-like documents, which never repeat a term and so violate LDA's assumptions. */
function generateTitles(topicCount, documentCount = 900) {
  const { bags } = generateSyntheticCorpus({
    documentCount,
    topicCount,
    termCount: 30 * topicCount,
    documentLength: 8,
    drawLogOdds: createSingleTopicLogOdds(topicCount),
  });
  return buildMatrixFromBags(
    bags.map((bag) => bag.map(([term]) => [term, 1])),
    30 * topicCount,
  );
}

test.each([8, 60])(
  'on an LDA corpus with %i tokens per document, the cluster prior is dropped and recovery matches random initialization',
  async (documentLength) => {
    const truth = generateSyntheticCorpus({
      documentCount: 800,
      topicCount: 5,
      termCount: 200,
      documentLength,
    });
    const measureErrors = async (init) => {
      const model = await fitCounts(truth.counts, { topics: 5, init });
      const order = findNearestTopics(truth.topicTerms, model);
      expect(model.clusterPrior).toBeUndefined();
      return [
        mean(
          order.map((k, trueTopic) =>
            computeTotalVariation(truth.topicTerms[trueTopic], getTopicDistribution(model, k)),
          ),
        ),
        mean(
          truth.mixtures.map((mixture, d) =>
            computeTotalVariation(
              mixture,
              order.map((k) => getDocumentMixture(model, d)[k]),
            ),
          ),
        ),
      ];
    };
    const [clusterInitErrors, randomInitErrors] = [await measureErrors('clusters'), await measureErrors('random')];
    for (const i of [0, 1]) expect(clusterInitErrors[i]).toBeLessThan(1.1 * randomInitErrors[i]);
  },
);

test('above ten million tokens, topics and mixtures are recovered in 100 sweeps after the cluster prior is dropped', async () => {
  const truth = generateSyntheticCorpus({ documentCount: 52_000, topicCount: 4, termCount: 80, documentLength: 200 });
  const model = await fitCounts(truth.counts, { topics: 4 }, 2);
  expect(model).toMatchObject({ clusterPrior: undefined, iterationCount: 100, converged: true });
  const order = findNearestTopics(truth.topicTerms, model);
  for (const [trueTopic, k] of order.entries())
    expect(computeTotalVariation(truth.topicTerms[trueTopic], getTopicDistribution(model, k))).toBeLessThan(0.03);
  const errors = range(1000).map((d) =>
    computeTotalVariation(
      truth.mixtures[d],
      order.map((k) => getDocumentMixture(model, d)[k]),
    ),
  );
  expect(mean(errors)).toBeLessThan(0.05);
});

test.each(['lda', 'ctm'])(
  '%s uses a cluster prior on titles, recovers their topics, and infers the fitted mixtures',
  async (model) => {
    const counts = generateTitles(6);
    const fittedModel = await fitCounts(counts, { model, topics: 6 });
    expect(fittedModel.clusterPrior.baseWeight).toBeGreaterThan(0);
    expect(
      computeNmi(
        range(900).map((d) => d % 6),
        range(900).map((d) => argmax(getDocumentMixture(fittedModel, d))),
      ),
    ).toBeGreaterThan(0.97);
    const reordered = reorderTopics(fittedModel, [3, 1, 0, 5, 4, 2]);
    const inferred = {
      topicCount: 6,
      mixtures: await withKernelRuntime(1, (runtime) => inferMixtures(runtime, reordered, { counts })),
    };
    expect(
      mean(
        range(900).map((d) => computeTotalVariation(getDocumentMixture(inferred, d), getDocumentMixture(reordered, d))),
      ),
    ).toBeLessThan(0.01);
    expect(await fitCounts(counts, { model, topics: 6 }, 2)).toEqual(fittedModel);
  },
);

test('other initializations, and fixed priors, use no cluster prior', async () => {
  for (const settings of [
    { init: 'spectral' },
    { init: 'random' },
    { alpha: 0.1, beta: 0.01 },
    { init: 'clusters', alpha: 0.1, beta: 0.01 },
  ])
    expect((await fitCounts(generateTitles(3), { topics: 3, ...settings })).clusterPrior).toBeUndefined();
});

test.each([3, 7, 16])('the automatic topic count recovers %i well-separated topics', async (topicCount) => {
  const selectedCount = await withKernelRuntime(1, (runtime) =>
    chooseTopicCount(runtime, generateTitles(topicCount, 1500)),
  );
  expect(Math.abs(selectedCount - topicCount)).toBeLessThanOrEqual(topicCount > 10 ? 2 : 0);
});

test('an automatic name has distinctive terms, repeats no word, and is unique', () => {
  const terms = ['people', 'health care', 'health', 'care', 'insurance', 'doctor', 'nurse'];
  const columns = [
    [30, 20, 15, 10, 10, 8, 7],
    [30, 20, 15, 10, 10, 8, 7],
    [94, 1, 1, 1, 1, 1, 1],
  ];
  const topicTerms = Float32Array.from(range(21), (index) => columns[index % 3][Math.floor(index / 3)] / 100);
  const names = computeAutomaticNames(
    { topicCount: 3, topicTerms, termFrequencies: new Float64Array(7).fill(9) },
    terms,
    (term) => terms[term].split(' '),
  );
  expect(names.slice(0, 2)).toEqual(['health care, insurance, doctor', 'health care, insurance, doctor, people']);
});

test('topics are recovered even if near-uniform mixtures make the clusters inaccurate', async () => {
  for (const seed of range(8)) {
    const drawLogOdds = (d, random) => range(3).map((k) => (k > 0 ? 0 : d % 2 ? 1.2 : -1) + 0.7 * sampleNormal(random));
    const truth = generateSyntheticCorpus({
      documentCount: 800,
      topicCount: 4,
      termCount: 200,
      documentLength: 60,
      drawLogOdds,
      seed: seed + 1,
    });
    expect(new Set(findNearestTopics(truth.topicTerms, await fitCounts(truth.counts, { topics: 4 }))).size).toBe(4);
  }
});
