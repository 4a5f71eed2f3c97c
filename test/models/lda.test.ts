import { expect, test } from 'vitest';
import { mean, range, sum } from '../../src/common/collections';
import { inferMixtures } from '../../src/models/families';
import { GibbsChain } from '../../src/models/lda/gibbs-chain';
import { computeLogJoint } from '../../src/models/lda/dirichlet';
import { createBlockSchedule } from '../../src/models/lda/schedule';
import { getDocumentMixture } from '../../src/models/topic-model';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { createRandom } from '../../src/stats/random';
import {
  fitRandomInitLda,
  findNearestTopics,
  normalizeToUnitSum,
  generateSyntheticCorpus,
  getTopicDistribution,
  computeTotalVariation,
} from '../helpers/synthetic-corpus';

const expandTokens = (bags) =>
  bags.flatMap((bag, d) => bag.flatMap(([term, count]) => range(count).map(() => [d, term])));

/** The state of a reference collapsed Gibbs sampler. `assignTokens` returns log p(w, z), by the chain rule. */
function createReferenceState(documentCount, termCount, alpha, beta) {
  const createCountTable = (rowCount) => range(rowCount).map(() => alpha.map(() => 0));
  const [documentTopicCounts, termTopicCounts, topicSizes] = [
    createCountTable(documentCount),
    createCountTable(termCount),
    alpha.map(() => 0),
  ];
  const computeWeight = (d, w, k) =>
    ((documentTopicCounts[d][k] + alpha[k]) * (termTopicCounts[w][k] + beta)) / (topicSizes[k] + termCount * beta);
  const addCount = (d, w, k, amount) =>
    [documentTopicCounts[d], termTopicCounts[w], topicSizes].forEach((row) => (row[k] += amount));
  const assignTokens = (tokens, assignments) => {
    let logJoint = 0;
    for (const [i, [d, w]] of tokens.entries()) {
      logJoint += Math.log(computeWeight(d, w, assignments[i]) / (sum(documentTopicCounts[d]) + sum(alpha)));
      addCount(d, w, assignments[i], 1);
    }
    return logJoint;
  };
  return { computeWeight, addCount, assignTokens };
}

// The sparse sampler holds n_k constant within a block, which is negligible where Vβ is much larger than n_k.
test.each([
  [[0.3, 0.9], 3, false],
  [[0.3, 0.9, 0.5, 0.2, 0.7], 3, false],
  [[0.3, 0.9], 3000, true],
  [[0.3, 0.9, 0.5, 0.2, 0.7], 3000, true],
])('one block draws from the exact posterior, with α = %j and %d terms; sparse: %s', (alpha, termCount, isSparse) =>
  withKernelRuntime(1, async (runtime) => {
    const topicCount = alpha.length;
    const bags =
      topicCount === 2
        ? [
            [
              [0, 2],
              [1, 1],
            ],
            [
              [1, 1],
              [2, 2],
            ],
          ]
        : [[[0, 2]], [[1, 1]]];
    const tokens = expandTokens(bags);
    const states = range(topicCount ** tokens.length).map((code) =>
      tokens.map((_, i) => Math.floor(code / topicCount ** i) % topicCount),
    );
    const exactPosterior = normalizeToUnitSum(
      states.map((state) => Math.exp(createReferenceState(2, termCount, alpha, 0.2).assignTokens(tokens, state))),
    );

    const counts = buildMatrixFromBags(bags, termCount);
    const chainOptions = { topicCount, seed: 1, drawInitialTopic: () => 0, pseudoCounts: [] };
    const chain = new GibbsChain(runtime, counts, chainOptions, {
      ...createBlockSchedule(counts, topicCount),
      isSparse,
    });
    await chain.setPriors({ alpha: Float64Array.from(alpha), beta: 0.2, clusterPriorWeight: 0 });
    const visitCounts = states.map(() => 0);
    for (let sweep = 0; sweep < 150_000; sweep++) {
      await chain.runSweep();
      visitCounts[
        chain.kernelArguments.fields.assignments.reduce((code, topic, i) => code + topic * topicCount ** i, 0)
      ]++;
    }
    expect(computeTotalVariation(normalizeToUnitSum(visitCounts), exactPosterior)).toBeLessThan(0.015);
  }),
);

const corpus = generateSyntheticCorpus({ documentCount: 400, topicCount: 7, termCount: 350, documentLength: 100 });

test.each([
  ['dense', 7],
  ['sparse', 161],
])(
  'with many blocks on two threads, %s counts equal a recount, and the likelihood matches the reference',
  (layout, topicCount) =>
    withKernelRuntime(2, async (runtime) => {
      const priors = { alpha: new Float64Array(topicCount).fill(0.1), beta: 0.01, clusterPriorWeight: 0 };
      const chain = new GibbsChain(runtime, corpus.counts, {
        topicCount,
        seed: 1,
        drawInitialTopic: (d, w) => (d + w) % topicCount,
        pseudoCounts: [],
      });
      await chain.setPriors(priors);
      for (let sweep = 0; sweep < 300; sweep++) await chain.runSweep();
      const statistics = await chain.computeStatistics();
      expect([chain.schedule.partitionCount > 1, chain.schedule.isSparse]).toEqual([true, layout === 'sparse']);

      const { documentRows, termRows, assignments } = chain.kernelArguments.fields;
      const mapAddressesToRows = (rows, rowCount) => new Map(range(rowCount).map((row) => [rows.getAddress(row), row]));
      const [documentByAddress, termByAddress] = [
        mapAddressesToRows(chain.documents, 400),
        mapAddressesToRows(chain.terms, 350),
      ];
      const tokens = Array.from(assignments, (_, i) => [
        documentByAddress.get(documentRows[i]),
        termByAddress.get(termRows[i]),
      ]);
      expect(tokens.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])).toEqual(expandTokens(corpus.bags));
      for (const [rows, tokenField] of [
        [chain.documents, 0],
        [chain.terms, 1],
      ]) {
        const recount = new Float32Array(rows.cells.length);
        tokens.forEach((token, i) => recount[rows.getRowOffset(token[tokenField]) + assignments[i]]++);
        expect(rows.cells.map((cell) => Math.abs(Math.round(cell)))).toEqual(recount);
      }
      expect(computeLogJoint(statistics, priors)).toBeCloseTo(
        createReferenceState(400, 350, [...priors.alpha], 0.01).assignTokens(tokens, assignments),
        3,
      );
    }),
);

/** Returns the reference sampler's log-likelihood per token after `sweepCount` sweeps. */
function runReferenceSampler(seed, alpha, beta, sweepCount) {
  const tokens = expandTokens(corpus.bags);
  const [random, state] = [createRandom(seed), createReferenceState(400, 350, alpha, beta)];
  const assignments = tokens.map(() => Math.floor(alpha.length * random()));
  state.assignTokens(tokens, assignments);
  const cumulativeWeights = new Float64Array(alpha.length);
  for (let sweep = 0; sweep < sweepCount; sweep++) {
    tokens.forEach(([d, w], i) => {
      state.addCount(d, w, assignments[i], -1);
      let total = 0;
      for (let k = 0; k < alpha.length; k++) {
        total += state.computeWeight(d, w, k);
        cumulativeWeights[k] = total;
      }
      const threshold = random() * total;
      for (assignments[i] = 0; cumulativeWeights[assignments[i]] < threshold;) assignments[i]++;
      state.addCount(d, w, assignments[i], 1);
    });
  }
  return createReferenceState(400, 350, alpha, beta).assignTokens(tokens, assignments) / tokens.length;
}

test('the sparse sampler reaches the reference sampler’s likelihood, and is independent of the thread count', async () => {
  const settings = { topics: 161, seed: 1, iterations: 20, alpha: 0.1, beta: 0.01 };
  const [singleThreaded, multithreaded] = await Promise.all(
    [1, 3].map((threads) =>
      withKernelRuntime(threads, (runtime) => fitRandomInitLda(runtime, corpus.counts, settings)),
    ),
  );
  expect(singleThreaded).toEqual(multithreaded);
  expect(singleThreaded.trace.at(-1).value).toBeGreaterThan(
    runReferenceSampler(
      1,
      range(161).map(() => 0.1),
      0.01,
      20,
    ) - 0.03,
  );
});

test('the block sampler reaches the reference sampler’s likelihood', async () => {
  const alpha = range(7).map(() => 0.1);
  const likelihoods = [];
  for (const seed of [1, 2, 3])
    likelihoods.push(
      (
        await withKernelRuntime(1, (runtime) =>
          fitRandomInitLda(runtime, corpus.counts, { topics: 7, seed, iterations: 100, alpha: 0.1, beta: 0.01 }),
        )
      ).trace.at(-1).value,
    );
  expect(Math.max(...likelihoods)).toBeGreaterThan(
    Math.max(runReferenceSampler(1, alpha, 0.01, 100), runReferenceSampler(2, alpha, 0.01, 100)) - 0.01,
  );
});

test('true topics and mixtures are recovered, and fold-in reproduces a fitted document’s mixture', async () => {
  const model = await withKernelRuntime(2, (runtime) =>
    fitRandomInitLda(runtime, corpus.counts, { topics: 7, seed: 1 }),
  );
  const order = findNearestTopics(corpus.topicTerms, model);
  expect([model.converged, new Set(order).size]).toEqual([true, 7]);
  order.forEach((k, trueTopic) =>
    expect(computeTotalVariation(corpus.topicTerms[trueTopic], getTopicDistribution(model, k))).toBeLessThan(0.07),
  );
  expect(
    mean(
      corpus.mixtures.map((trueMixture, d) =>
        computeTotalVariation(
          trueMixture,
          order.map((k) => getDocumentMixture(model, d)[k]),
        ),
      ),
    ),
  ).toBeLessThan(0.08);
  const inferred = {
    topicCount: 7,
    mixtures: await withKernelRuntime(2, (runtime) => inferMixtures(runtime, model, corpus)),
  };
  expect(
    mean(range(400).map((d) => computeTotalVariation(getDocumentMixture(inferred, d), getDocumentMixture(model, d)))),
  ).toBeLessThan(0.01);
});

test('a more prevalent topic has a larger estimated α', async () => {
  const skewedCorpus = generateSyntheticCorpus({
    documentCount: 300,
    topicCount: 3,
    termCount: 90,
    documentLength: 60,
    drawLogOdds: (_, random) => [2 + 8 * random() - 4, 8 * random() - 4],
  });
  const model = await withKernelRuntime(1, (runtime) =>
    fitRandomInitLda(runtime, skewedCorpus.counts, { topics: 3, seed: 1 }),
  );
  const [common, rare] = findNearestTopics(skewedCorpus.topicTerms, model);
  expect(model.parameters.alpha[common]).toBeGreaterThan(2 * model.parameters.alpha[rare]);
});

test('the blocks of every diagonal are balanced enough for 16 threads', () => {
  const { partitionCount, blockOffsets, tokenCount } = createBlockSchedule(
    generateSyntheticCorpus({ documentCount: 4000, topicCount: 20, termCount: 4000, documentLength: 150 }).counts,
    6,
  );
  const maxBlockSizes = range(partitionCount).map((diagonal) =>
    Math.max(
      ...range(partitionCount).map(
        (i) => blockOffsets[diagonal * partitionCount + i + 1] - blockOffsets[diagonal * partitionCount + i],
      ),
    ),
  );
  expect(partitionCount).toBe(16);
  expect(tokenCount / sum(maxBlockSizes)).toBeGreaterThan(13);
});

test('several starts run even with a fixed sweep count, and use the memory of one', async () => {
  const fitWithStarts = (starts) =>
    withKernelRuntime(1, async (runtime) => {
      const { trace } = await fitRandomInitLda(runtime, corpus.counts, { topics: 7, seed: 4, iterations: 40, starts });
      return { likelihood: trace.at(-1).value, byteLength: runtime.arena.memory.buffer.byteLength };
    });
  const [oneStart, eightStarts] = [await fitWithStarts(1), await fitWithStarts(8)];
  expect(eightStarts.likelihood).toBeGreaterThan(oneStart.likelihood);
  expect(eightStarts.byteLength).toBe(oneStart.byteLength);
});
