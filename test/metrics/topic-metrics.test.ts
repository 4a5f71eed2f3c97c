import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { measureCoherence } from '../../src/metrics/coherence';
import { computeSeriationOrder, computeTopicCorrelations } from '../../src/metrics/correlations';
import { computeResidualDispersion } from '../../src/metrics/dispersion';
import { createHeldOutSplit } from '../../src/metrics/held-out';
import { WordRanker } from '../../src/metrics/word-ranker';
import { matchTopics } from '../../src/metrics/similarity';
import { createTopicMatrices } from '../../src/metrics/topic-matrices';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { buildMatrixFromBags, computeTermFrequencies } from '../../src/stats/document-term-matrix';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';
import { readTestCorpus, readJson } from '../helpers/workspace';

const REFERENCE_DIRECTORY = 'test/fixtures/planted';
const [referenceFit, expected] = ['fit.json', 'summaries.json'].map((name) => readJson(REFERENCE_DIRECTORY, name));
const { counts, terms } = await readTestCorpus(REFERENCE_DIRECTORY);
const parameters = {
  family: 'stm',
  gamma: Float64Array.from(referenceFit.gamma.flat()),
  sigma: Float64Array.from(referenceFit.sigma.flat()),
  meanPrior: new Float64Array(3),
};
const model = {
  kind: 'stm',
  topicCount: 4,
  topicTerms: Float32Array.from(new Matrix(referenceFit.topicTerms).transpose().to1DArray()),
  mixtures: Float32Array.from(referenceFit.documentTopics.flat()),
  parameters,
};
const ranker = new WordRanker(createTopicMatrices(model, counts));

test.each(['probability', 'frex', 'lift', 'score'])('the top terms by %s match R’s', (ranking) => {
  expect(range(4).map((topic) => ranker.getTopTerms(topic, ranking, 7).map((term) => terms[term]))).toEqual(
    expected[ranking],
  );
});

test('relevance equals lift at λ = 0, and probability at λ = 1', () => {
  expect([ranker.getTopTerms(0, 'relevance', 7, 0), ranker.getTopTerms(0, 'relevance', 7, 1)]).toEqual([
    ranker.getTopTerms(0, 'lift', 7),
    ranker.getTopTerms(0, 'probability', 7),
  ]);
});

test('exclusivity, correlations and residual dispersion match R’s', async () => {
  expect(
    computeMaxAbsoluteDifference(
      range(4).map((topic) => ranker.computeExclusivity(topic)),
      expected.exclusivity,
    ),
  ).toBeLessThan(1e-4);
  expect(
    computeMaxAbsoluteDifference(
      computeTopicCorrelations({ mixtures: model.mixtures, topicCount: 4 }).flat(),
      expected.correlation.flat(),
    ),
  ).toBeLessThan(1e-6);
  expect(await withKernelRuntime(1, (runtime) => computeResidualDispersion(runtime, model, counts))).toBeCloseTo(
    expected.residualDispersion,
    4,
  );
});

test('coherence and NPMI match their closed-form values on a small matrix', () => {
  const matrix = buildMatrixFromBags(
    [
      [
        [0, 1],
        [1, 3],
      ],
      [
        [0, 2],
        [1, 1],
      ],
      [[0, 1]],
      [[2, 1]],
    ],
    3,
  );
  const [cooccurring, disjoint] = measureCoherence(matrix, [
    [0, 1],
    [0, 2],
  ]);
  expect(
    computeMaxAbsoluteDifference(
      [cooccurring.coherence, cooccurring.npmi, disjoint.npmi],
      [Math.log(2.01 / 3.01), Math.log(4 / 3) / Math.log(2), -1],
    ),
  ).toBeLessThan(1e-12);
});

test('the training and held-out counts sum to the original counts', () => {
  const { training, heldOutDocuments } = createHeldOutSplit(counts, 1);
  const totals = computeTermFrequencies(training);
  for (const [term, count] of heldOutDocuments.flatMap(({ bag }) => bag)) totals[term] += count;
  expect([heldOutDocuments.length, totals]).toEqual([120, computeTermFrequencies(counts)]);
});

test('topics are matched one to one, and seriation makes similar topics adjacent', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((word) => [[word, 1]]);
  expect(matchTopics([a, b, c], [c, a]).map((match) => match?.topic)).toEqual([1, undefined, 0]);
  expect(
    computeSeriationOrder([
      [1, 0, 0.9],
      [0, 1, 0.5],
      [0.9, 0.5, 1],
    ]).join(''),
  ).toMatch(/^(021|120)$/);
});
