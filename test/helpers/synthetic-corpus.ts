/** Generates corpora from known topics, and measures how well a fit recovers them. */
import { range, sum } from '../../src/common/collections';
import { fitModel } from '../../src/models/fit-model';
import { buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { createRandom, sampleNormal } from '../../src/stats/random';

export function normalizeToUnitSum(values) {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** @param eta the log-odds of each topic against the last one */
export const softmax = (eta) => normalizeToUnitSum([...eta, 0].map(Math.exp));
export const computeTotalVariation = (a, b) => sum(Array.from(a, (value, i) => Math.abs(value - b[i]))) / 2;
export const computeMaxAbsoluteDifference = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

/** Samples Gamma(`shape`, 1) by the method of Marsaglia and Tsang (2000). */
export function sampleGamma(shape, random) {
  if (shape < 1) return sampleGamma(shape + 1, random) * random() ** (1 / shape);
  for (const d = shape - 1 / 3; ;) {
    const x = sampleNormal(random);
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random()) < (x * x) / 2 + d - d * v + d * Math.log(v)) return d * v;
  }
}

/** Returns a function that draws an index, by binary search in the cumulative distribution. */
export function createCategoricalSampler(probabilities, random) {
  let total = 0;
  const cumulative = probabilities.map((probability) => (total += probability));
  return () => {
    const threshold = random() * total;
    let [low, high] = [0, cumulative.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cumulative[middle] > threshold) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** Topics × terms. Each topic has a block of terms with Zipf frequencies, and a small probability of every other. */
export function createBlockTopics(topicCount, termCount) {
  const blockSize = termCount / topicCount;
  return range(topicCount).map((topic) =>
    normalizeToUnitSum(
      range(termCount).map((term) =>
        Math.floor(term / blockSize) === topic ? 1 / (2 + (term % blockSize)) : 0.02 / termCount,
      ),
    ),
  );
}

/**
 * @param options `drawLogOdds(document, random)` returns a document's η, and `getTopicTerms(document)` its φ as
 * topics × terms. The defaults are a logistic normal mixture and `createBlockTopics`.
 */
export function generateSyntheticCorpus({
  documentCount,
  topicCount,
  termCount,
  documentLength,
  seed = 1,
  drawLogOdds = undefined,
  getTopicTerms = undefined,
}) {
  const random = createRandom(seed);
  const topicTerms = createBlockTopics(topicCount, termCount);
  const mixtures = range(documentCount).map((document) =>
    drawLogOdds
      ? softmax(drawLogOdds(document, random))
      : normalizeToUnitSum(range(topicCount).map(() => Math.exp(2 * sampleNormal(random)))),
  );
  const samplerCache = new Map();
  const createTermSamplers = (distributions) => distributions.map((row) => createCategoricalSampler(row, random));
  const bags = mixtures.map((mixture, document) => {
    const distributions = getTopicTerms?.(document) ?? topicTerms;
    if (!samplerCache.has(distributions)) samplerCache.set(distributions, createTermSamplers(distributions));
    const termSamplers = samplerCache.get(distributions);
    const drawTopic = createCategoricalSampler(mixture, random);
    const termCounts = new Map();
    for (let token = 0; token < documentLength; token++) {
      const term = termSamplers[drawTopic()]();
      termCounts.set(term, (termCounts.get(term) ?? 0) + 1);
    }
    return [...termCounts].sort((a, b) => a[0] - b[0]);
  });
  return { counts: buildMatrixFromBags(bags, termCount), bags, topicTerms, mixtures };
}

/**
 * Returns the LDA-C files of a synthetic corpus, by file name.
 *
 * @param columns per metadata column, a function from a document's index to its value
 */
export function createLdacFiles({ bags, counts }, columns = {}) {
  const header = Object.keys(columns);
  const rows = bags.map((_, document) => Object.values(columns).map((getValue) => getValue(document)));
  return {
    'c.ldac': bags.map((bag) => `${bag.length} ${bag.map((entry) => entry.join(':')).join(' ')}\n`).join(''),
    'c.vocab': range(counts.termCount)
      .map((term) => `w${term}\n`)
      .join(''),
    ...(header.length > 0 && { 'c.meta.csv': [header, ...rows].map((row) => row.join()).join('\n') }),
  };
}

/** Returns a fitted topic's probability of each term. */
export const getTopicDistribution = ({ topicTerms, topicCount }, topic) =>
  range(topicTerms.length / topicCount).map((term) => topicTerms[term * topicCount + topic]);

/** Returns, for each row of `trueTopicTerms`, the fitted topic with the smallest total variation distance from it. */
export function findNearestTopics(trueTopicTerms, model) {
  return trueTopicTerms.map((row) => {
    const distances = range(model.topicCount).map((topic) =>
      computeTotalVariation(row, getTopicDistribution(model, topic)),
    );
    return distances.indexOf(Math.min(...distances));
  });
}

/** Pearson's correlation coefficient. */
export function computeCorrelation(a, b) {
  const subtractMean = (values) => values.map((value) => value - sum(values) / values.length);
  const dot = (x, y) => sum(x.map((value, i) => value * y[i]));
  const [x, y] = [subtractMean(a), subtractMean(b)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

/** Mutual information of two labellings, normalized by the arithmetic mean of their entropies. */
export function computeNmi(a, b) {
  const computeEntropy = (labels) => {
    const counts = new Map();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    return -sum([...counts.values()].map((count) => (count / labels.length) * Math.log(count / labels.length)));
  };
  const jointEntropy = computeEntropy(a.map((label, i) => `${label} ${b[i]}`));
  return 2 - (2 * jointEntropy) / (computeEntropy(a) + computeEntropy(b));
}

/** Fits LDA from a random initialization, which has no cluster prior. */
export const fitRandomInitLda = (runtime, counts, settings, progress = () => {}) =>
  fitModel(runtime, { counts }, { model: 'lda', init: 'random', anchorShare: 0, ...settings }, progress);
