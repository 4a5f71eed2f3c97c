/** The bias, interval coverage and false positive rate of a contrast, over many short-text corpora with known topics. */
import { expect, test } from 'vitest';
import { mean, range } from '../../src/common/collections';
import { buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { createRandom } from '../../src/stats/random';
import {
  createCategoricalSampler,
  createLdacFiles,
  findNearestTopics,
  normalizeToUnitSum,
  sampleGamma,
} from '../helpers/synthetic-corpus';
import { computeTestContrast, fitTestStudy } from '../helpers/workspace';

const [DOCUMENT_COUNT, TOPIC_COUNT] = [2000, 5];
/** The first topic's mean proportion in even and in odd documents. */
const PROPORTION_BY_ARM = [0.1, 0.35];
const TRUE_DIFFERENCE = PROPORTION_BY_ARM[1] - PROPORTION_BY_ARM[0];
/** Topics are drawn from a symmetric Dirichlet distribution. A higher `concentration` makes them share more terms. */
const TOPIC_PRIORS = [
  { concentration: 0.1, termCount: 1000 },
  { concentration: 0.2, termCount: 500 },
  { concentration: 0.3, termCount: 300 },
];
/** With 100 runs, a true coverage of 85% passes the 92% threshold with a probability under 3%. */
const RUN_COUNT = Number(process.env.COVERAGE_RUNS ?? 100);

/** Generates documents of 6 to 12 tokens. */
function generateCorpus(seed) {
  const random = createRandom(seed);
  const sampleDirichlet = (shapes) => normalizeToUnitSum(shapes.map((shape) => sampleGamma(shape, random)));
  const { concentration, termCount } = TOPIC_PRIORS[seed % TOPIC_PRIORS.length];
  const topicTerms = range(TOPIC_COUNT).map(() => sampleDirichlet(range(termCount).map(() => concentration)));
  const termSamplers = topicTerms.map((row) => createCategoricalSampler(row, random));
  const bags = range(DOCUMENT_COUNT).map((d) => {
    const proportion = PROPORTION_BY_ARM[d % 2];
    const shapes = range(TOPIC_COUNT).map((k) => (k === 0 ? proportion : (1 - proportion) / (TOPIC_COUNT - 1)));
    const drawTopic = createCategoricalSampler(sampleDirichlet(shapes), random);
    const terms = range(6 + Math.floor(7 * random())).map(() => termSamplers[drawTopic()]());
    return [...Map.groupBy(terms, (term) => term)]
      .map(([term, tokens]) => [term, tokens.length])
      .sort((a, b) => a[0] - b[0]);
  });
  return { bags, topicTerms, counts: buildMatrixFromBags(bags, termCount) };
}

test('on 2,000 documents of 6 to 12 words, at least 92% of intervals cover a 25-point difference, at a 5% false positive rate', async () => {
  const differences = [];
  const nullPValues = [];
  for (const seed of range(RUN_COUNT)) {
    const corpus = generateCorpus(seed + 1);
    // Both placebos are balanced within each arm, and have no effect on any topic.
    const columns = { arm: (d) => d % 2, placeboA: (d) => (d >> 1) % 2, placeboB: (d) => (d >> 2) % 2 };
    const study = await fitTestStudy(createLdacFiles(corpus, columns), { topics: TOPIC_COUNT });
    const estimateDifferences = async (covariate) => (await computeTestContrast(study, { covariate })).differences;
    // The model's vocabulary may omit the terms that never occur.
    const trueTopic = study.fit.corpus.terms.map((term) => corpus.topicTerms[0][Number(term.slice(1))]);
    differences.push((await estimateDifferences('arm'))[findNearestTopics([trueTopic], study.fit.model)[0]]);
    for (const covariate of ['placeboA', 'placeboB'])
      nullPValues.push(...(await estimateDifferences(covariate)).map(({ p }) => p));
  }
  const results = {
    meanEstimate: mean(differences.map(({ estimate }) => estimate)),
    coverage: mean(differences.map(({ lower, upper }) => Number(lower < TRUE_DIFFERENCE && TRUE_DIFFERENCE < upper))),
    meanWidth: mean(differences.map(({ lower, upper }) => upper - lower)),
    falsePositiveRate: mean(nullPValues.map((p) => Number(p < 0.05))),
  };
  if (process.env.COVERAGE_RUNS) console.log(results);
  expect(results.coverage).toBeGreaterThanOrEqual(0.92);
  expect(Math.abs(results.meanEstimate - TRUE_DIFFERENCE)).toBeLessThan(0.01);
  // Sampling error alone gives a width of about 0.055, so this excludes coverage by uninformative intervals.
  expect(results.meanWidth).toBeLessThan(0.085);
  // Two binomial standard errors of 1,000 tests.
  expect(Math.abs(results.falsePositiveRate - 0.05)).toBeLessThan(0.014);
});
