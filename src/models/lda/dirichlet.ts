/** The Dirichlet-multinomial likelihood, and Minka's fixed point for its prior (Wallach, Mimno and McCallum 2009). */
import digamma from '@stdlib/math-base-special-digamma';
import gammaln from '@stdlib/math-base-special-gammaln';
import { sum } from '../../common/collections';

/** A multiset of counts: `bins[n]` of them equal n, and `overflow` lists those of `bins.length` or more. */
export interface CountHistogram {
  bins: Float64Array;
  overflow: Float64Array;
}

const FIXED_POINT_ITERATIONS = 5;
/** Keeps the probability of an unused topic positive, and 32-bit weights from underflowing. */
const MIN_PRIOR = 1e-4;
const MAX_PRIOR = 100;

export function createCountHistogram(counts: Float64Array, binCount = 1024): CountHistogram {
  const bins = new Float64Array(binCount);
  for (const count of counts) if (count < binCount) bins[count]++;
  return { bins, overflow: counts.filter((count) => count >= binCount) };
}

/** Σ [F(n + prior) − F(prior)] over a histogram, where F is `evaluate` and F(x + 1) − F(x) is `getIncrement(x)`. */
function sumDifferences(
  { bins, overflow }: CountHistogram,
  prior: number,
  evaluate: (x: number) => number,
  getIncrement: (x: number) => number,
): number {
  let total = 0;
  let difference = 0;
  for (let n = 1; n < bins.length; n++) {
    difference += getIncrement(prior + n - 1);
    total += bins[n] * difference;
  }
  for (const count of overflow) total += evaluate(count + prior);
  return total - overflow.length * evaluate(prior);
}

const sumLogGammaDifferences = (histogram: CountHistogram, prior: number): number =>
  sumDifferences(histogram, prior, gammaln, Math.log);
const sumDigammaDifferences = (histogram: CountHistogram, prior: number): number =>
  sumDifferences(histogram, prior, digamma, (x) => 1 / x);

function clampPrior(prior: number): number {
  return Math.min(Math.max(prior, MIN_PRIOR), MAX_PRIOR);
}

/** The sufficient statistics of a chain's state. */
export interface SufficientStatistics {
  /** Per topic, its counts over documents and over terms. */
  documentTopics: CountHistogram[];
  termTopics: CountHistogram[];
  /** Per topic, its counts over the documents of its cluster. Absent without a cluster prior. */
  clusterTopics?: CountHistogram[];
  documentLengths: CountHistogram;
  topicSizes: CountHistogram;
  termCount: number;
}

export interface DirichletPriors {
  alpha: Float64Array;
  beta: number;
  /** Added to α for the topic of a document's cluster. */
  clusterPriorWeight: number;
}

/** Returns the sum for `topic` over all documents, and over those of its cluster, each under that document's prior. */
function sumDocumentDifferences(
  sumOverHistogram: typeof sumLogGammaDifferences,
  statistics: SufficientStatistics,
  { alpha, clusterPriorWeight }: DirichletPriors,
  topic: number,
): [number, number] {
  const total = sumOverHistogram(statistics.documentTopics[topic], alpha[topic]);
  const clusterHistogram = statistics.clusterTopics?.[topic];
  if (!clusterHistogram) return [total, 0];
  const clusterTotal = sumOverHistogram(clusterHistogram, alpha[topic] + clusterPriorWeight);
  return [total - sumOverHistogram(clusterHistogram, alpha[topic]) + clusterTotal, clusterTotal];
}

/** log p(w, z). */
export function computeLogJoint(statistics: SufficientStatistics, priors: DirichletPriors): number {
  const { alpha, beta, clusterPriorWeight } = priors;
  return (
    sum(alpha.map((_, k) => sumDocumentDifferences(sumLogGammaDifferences, statistics, priors, k)[0])) -
    sumLogGammaDifferences(statistics.documentLengths, sum(alpha) + clusterPriorWeight) +
    sum(statistics.termTopics.map((histogram) => sumLogGammaDifferences(histogram, beta))) -
    sumLogGammaDifferences(statistics.topicSizes, statistics.termCount * beta)
  );
}

/** Optimizes `clusterPriorWeight` unless it is 0, and α unless `isAlphaFixed`. */
export function optimizeDocumentPrior(
  statistics: SufficientStatistics,
  initialPriors: DirichletPriors,
  isAlphaFixed: boolean,
): DirichletPriors {
  let priors = initialPriors;
  for (let iteration = 0; iteration < FIXED_POINT_ITERATIONS; iteration++) {
    const { alpha, clusterPriorWeight } = priors;
    const denominator = sumDigammaDifferences(statistics.documentLengths, sum(alpha) + clusterPriorWeight);
    const differences = Array.from(alpha, (_, k) =>
      sumDocumentDifferences(sumDigammaDifferences, statistics, priors, k),
    );
    priors = {
      ...priors,
      alpha: isAlphaFixed ? alpha : alpha.map((value, k) => clampPrior((value * differences[k][0]) / denominator)),
      clusterPriorWeight:
        clusterPriorWeight &&
        clampPrior((clusterPriorWeight * sum(differences.map(([, clusterTotal]) => clusterTotal))) / denominator),
    };
  }
  return priors;
}

export function optimizeBeta({ termTopics, topicSizes, termCount }: SufficientStatistics, initialBeta: number): number {
  let beta = initialBeta;
  for (let iteration = 0; iteration < FIXED_POINT_ITERATIONS; iteration++) {
    const numerator = sum(termTopics.map((histogram) => sumDigammaDifferences(histogram, beta)));
    beta = clampPrior((beta * numerator) / (termCount * sumDigammaDifferences(topicSizes, termCount * beta)));
  }
  return beta;
}
