import { inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { range, sum } from '../../src/common/collections';
import { inferMixtures, reorderTopics } from '../../src/models/families';
import { computeSpectralInitialization } from '../../src/models/initialization/spectral';
import { DocumentPosteriors } from '../../src/models/stm/posteriors';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { applyCovariateDesign } from '../../src/stats/covariate-design';
import { getBagOfWords, buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { sampleNormal } from '../../src/stats/random';
import {
  createBlockTopics,
  computeMaxAbsoluteDifference,
  createLdacFiles,
  findNearestTopics,
  normalizeToUnitSum,
  generateSyntheticCorpus,
  softmax,
} from '../helpers/synthetic-corpus';
import { readTestCorpus, fitTestStudy, readJson } from '../helpers/workspace';

const REFERENCE_DIRECTORY = 'test/fixtures/planted';
const referenceFit = readJson(REFERENCE_DIRECTORY, 'fit.json');
const { counts } = await readTestCorpus(REFERENCE_DIRECTORY);
const toTermMajor = (rows) => Float32Array.from(new Matrix(rows).transpose().to1DArray());

/** Runs the E-step kernel on one document, and returns its η, ν and bound. */
function inferPosterior(bag, topicTerms, sigma, mu) {
  return withKernelRuntime(1, async (runtime) => {
    const posteriors = new DocumentPosteriors(
      runtime,
      buildMatrixFromBags([bag], topicTerms[0].length),
      topicTerms.length,
    );
    posteriors.kernelArguments.fields.topicTerms.set(
      toTermMajor([
        ...topicTerms,
        ...range(posteriors.stride - topicTerms.length).map(() => topicTerms[0].map(() => 0)),
      ]),
    );
    posteriors.setCovariance(Float64Array.from(sigma.flat()));
    posteriors.kernelArguments.fields.priorMeans.set(mu);
    const bound = await posteriors.runEStep(1e-9);
    return {
      eta: [...posteriors.kernelArguments.fields.modes.subarray(0, mu.length)],
      nu: posteriors.getCovarianceSum(),
      bound,
    };
  });
}

test('spectral initialization selects R’s anchor words', async () => {
  expect(
    (await withKernelRuntime(1, (runtime) => computeSpectralInitialization(runtime, counts, 4, 0))).anchors,
  ).toEqual(referenceFit.anchors);
});

test.each(readJson(REFERENCE_DIRECTORY, 'e-step.json'))(
  'the E-step matches R’s for document $document',
  async ({ document, mu, eta, nu, bound }) => {
    const actual = await inferPosterior(
      getBagOfWords(counts, document),
      referenceFit.topicTerms,
      referenceFit.sigma,
      mu,
    );
    expect(
      Math.max(
        computeMaxAbsoluteDifference(actual.eta, eta),
        computeMaxAbsoluteDifference(actual.nu, nu.flat()),
        Math.abs(actual.bound - bound),
      ),
    ).toBeLessThan(1e-3);
  },
);

test.each([2, 7, 13])(
  'with %i topics, the finite-difference gradient at the mode is zero, and the Hessian is the inverse of ν',
  async (topicCount) => {
    const dimension = topicCount - 1;
    const { bags, topicTerms } = generateSyntheticCorpus({
      documentCount: 1,
      topicCount,
      termCount: topicCount * 20,
      documentLength: 300,
      seed: topicCount,
    });
    const [mu, sigma] = [
      range(dimension).map((k) => 0.25 * k - 1),
      range(dimension).map((i) => range(dimension).map((j) => 0.6 + 1.5 * Number(i === j))),
    ];
    const precision = inverse(new Matrix(sigma));
    const computeObjective = (eta) => {
      const [theta, residual] = [softmax(eta), Matrix.columnVector(eta.map((value, k) => value - mu[k]))];
      return (
        0.5 * residual.transpose().mmul(precision).mmul(residual).get(0, 0) -
        sum(
          bags[0].map(
            ([v, count]) => count * Math.log(sum(theta.map((proportion, k) => proportion * topicTerms[k][v]))),
          ),
        )
      );
    };
    const { eta, nu } = await inferPosterior(bags[0], topicTerms, sigma, mu);
    const step = 1e-3;
    const evaluateAtOffset = (...offsets) =>
      computeObjective(
        eta.map((value, k) => value + step * sum(offsets.map(([axis, sign]) => (axis === k ? sign : 0)))),
      );
    for (const i of range(dimension))
      expect(Math.abs(evaluateAtOffset([i, 1]) - evaluateAtOffset([i, -1])) / (2 * step)).toBeLessThan(2e-3);
    const hessian = range(dimension).map((i) =>
      range(dimension).map(
        (j) =>
          (evaluateAtOffset([i, 1], [j, 1]) -
            evaluateAtOffset([i, 1], [j, -1]) -
            evaluateAtOffset([i, -1], [j, 1]) +
            evaluateAtOffset([i, -1], [j, -1])) /
          (4 * step ** 2),
      ),
    );
    expect(computeMaxAbsoluteDifference(inverse(new Matrix(hessian)).to1DArray(), nu)).toBeLessThan(1e-3);
  },
);

test('a full fit reaches R’s bound', async () => {
  const { summary } = await fitTestStudy(REFERENCE_DIRECTORY, {
    topics: 4,
    prevalence: referenceFit.formula,
    init: 'spectral',
  });
  expect(summary.bound).toBeGreaterThan(referenceFit.bounds.at(-1) * 1.0005);
});

const prevalenceCorpus = generateSyntheticCorpus({
  documentCount: 1500,
  topicCount: 3,
  termCount: 90,
  documentLength: 200,
  drawLogOdds: (d, random) => {
    const [first, second] = [sampleNormal(random), sampleNormal(random)];
    return [0.5 - (d % 2) + first, -0.3 + 0.008 * (d % 100) + 0.6 * first + 0.8 * second];
  },
});

async function fitInTrueOrder(scale, options = {}) {
  const files = createLdacFiles(prevalenceCorpus, { treated: (d) => d % 2, age: (d) => scale * (d % 100) });
  const { fit } = await fitTestStudy(files, { topics: 3, prevalence: 'treated + age', iterations: 40, ...options });
  return { ...fit, model: reorderTopics(fit.model, findNearestTopics(prevalenceCorpus.topicTerms, fit.model)) };
}

test('the true Γ and Σ are recovered, regardless of a covariate’s scale', async () => {
  const fit = await fitInTrueOrder(1);
  const { gamma, sigma } = fit.model.parameters;
  // No mixture is pure, so the fitted topics lie slightly inside the true simplex, which scales η up by about 10%.
  expect(
    computeMaxAbsoluteDifference(
      gamma.map((value, index) => value * (index >= 4 ? 100 : 1)),
      [0.5, -0.3, -1, 0, 0, 0.8],
    ),
  ).toBeLessThan(0.25);
  expect(computeMaxAbsoluteDifference(sigma, [1, 0.6, 0.6, 1])).toBeLessThan(0.25);
  expect(computeMaxAbsoluteDifference((await fitInTrueOrder(1000)).model.mixtures, fit.model.mixtures)).toBeLessThan(
    1e-4,
  );
  // Inference uses Γ and Σ, so it also verifies that `reorderTopics` transformed them correctly.
  const inferredMixtures = await withKernelRuntime(1, (runtime) =>
    inferMixtures(runtime, fit.model, {
      counts: fit.getTopics().counts,
      ...applyCovariateDesign(fit, fit.corpus.covariates, fit.modelledDocuments),
    }),
  );
  expect(computeMaxAbsoluteDifference(inferredMixtures, fit.model.mixtures)).toBeLessThan(2e-3);
});

test('full shrinkage makes Σ diagonal relative to the fit’s reference topic', async () => {
  const measureCovariance = async (shrinkage) => {
    const { sigma } = (await fitInTrueOrder(1, { shrinkage })).model.parameters;
    // Var(η₁ − η₂), Var(η₁) and Var(η₂) are the squared sides of a triangle, right-angled at the reference topic.
    const squaredSides = [sigma[0], sigma[3], sigma[0] + sigma[3] - 2 * sigma[1]].sort((a, b) => a - b);
    return Math.abs(squaredSides[2] - squaredSides[0] - squaredSides[1]);
  };
  expect(await measureCovariance(1)).toBeLessThan(1e-9);
  expect(await measureCovariance(0)).toBeGreaterThan(0.3);
});

test('the true κ of two crossed content covariates are recovered, and most other coefficients are zero', async () => {
  const baseTopics = createBlockTopics(3, 90);
  const boostTerm = (topic, term, rows) =>
    rows.map((row, k) => (k === topic ? normalizeToUnitSum(row.map((p, v) => (v === term ? 4 * p : p))) : row));
  const topicTermsByGroup = [
    baseTopics,
    boostTerm(0, 12, baseTopics),
    boostTerm(2, 75, baseTopics),
    boostTerm(2, 75, boostTerm(0, 12, baseTopics)),
  ];
  const corpus = generateSyntheticCorpus({
    documentCount: 1200,
    topicCount: 3,
    termCount: 90,
    documentLength: 100,
    getTopicTerms: (d) => topicTermsByGroup[d % 4],
  });
  const { fit } = await fitTestStudy(
    createLdacFiles(corpus, { party: (d) => 'ab'[d % 2], era: (d) => 'xy'[(d >> 1) % 2] }),
    {
      topics: 3,
      content: ['party', 'era'],
    },
  );
  const order = findNearestTopics(corpus.topicTerms, fit.model);
  const { topic, level, term, value } = fit.model.parameters.kappa;
  const sumKappa = (k, v, levelIndex) =>
    sum(value.filter((_, i) => term[i] === v && level[i] === levelIndex && (topic[i] === order[k] || topic[i] === -1)));
  expect(sumKappa(0, 12, 1) - sumKappa(0, 12, 0)).toBeCloseTo(Math.log(4), 0.3);
  expect(sumKappa(2, 75, 3) - sumKappa(2, 75, 2)).toBeCloseTo(Math.log(4), 0.3);
  expect(Math.abs(sumKappa(0, 12, 3) - sumKappa(0, 12, 2))).toBeLessThan(0.15);
  expect(level.filter((levelIndex) => levelIndex >= 0).length / (90 * 4 * 4)).toBeLessThan(0.25);
});

test('spectral initialization on 30,000 terms allocates no terms × terms matrix', () =>
  withKernelRuntime(1, async (runtime) => {
    const { anchors } = await computeSpectralInitialization(
      runtime,
      generateSyntheticCorpus({ documentCount: 1000, topicCount: 5, termCount: 30_000, documentLength: 100 }).counts,
      5,
      0.02,
    );
    expect(new Set(anchors.map((anchor) => Math.floor(anchor / 6000))).size).toBe(5);
    expect(runtime.arena.memory.buffer.byteLength).toBeLessThan(20e6);
  }));
