/** Latent Dirichlet allocation (Blei, Ng and Jordan 2003), by collapsed Gibbs sampling. */
import { argmax, mean, sum } from '../../common/collections';
import type { Progress } from '../../common/progress';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  countTotalTokens,
  getDocumentCount,
  selectDocuments,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { createRandom } from '../../stats/random';
import { sampleDocumentIndices } from '../clustering/cluster-documents';
import type { Initialization, ModelSettings } from '../model-family';
import type { LdaParameters, TopicModel } from '../topic-model';
import { computeLogJoint, optimizeBeta, optimizeDocumentPrior, type DirichletPriors } from './dirichlet';
import { GibbsChain } from './gibbs-chain';
import { LACK_OF_FIT_SAMPLE_SIZE, type LackOfFitResult } from './lack-of-fit';

/** `isWarmStart` marks a fit that only initializes another model, and so uses `SHORT_RUN`. */
type LdaSettings = Pick<ModelSettings, 'topics' | 'iterations' | 'alpha' | 'beta'> & { isWarmStart?: boolean };
type ChainInitialization = Omit<Initialization, 'computeInitialTopics'>;

/** Sweeps between evaluations of the log-likelihood and updates of the priors. */
const CHECK_INTERVAL = 10;
/** Convergence: the mean log-likelihood per token over this many checks gains less than the tolerance on the last. */
const CONVERGENCE_WINDOW = 5;
const CONVERGENCE_TOLERANCE = 0.002;
const MIN_SWEEPS = 200;
const MAX_SWEEPS = 2000;
/** Sweeps between the samples that are averaged. */
const RECORD_INTERVAL = 2;
/** Priors stay large during warm-up, so that terms move freely between topics and reach a better optimum. */
const WARM_UP_SWEEPS = 80;
const WARM_UP_ALPHA_PER_TOKEN = 0.25;
const WARM_UP_BETA = 0.2;
/** Sweeps after which the best of several initializations is selected. */
const TRIAL_SWEEPS = 30;
/**
 * Sweep counts. A chain with a cluster prior starts near its optimum, so it runs for a fixed `withClusterPrior` sweeps.
 * The last `averaged` sweeps of any chain give the estimates.
 */
const DEFAULT_RUN = { withClusterPrior: 120, averaged: 50 };
/** Suffices for a warm start, and for a large corpus, where one sweep samples each topic's terms many times. */
const SHORT_RUN = { withClusterPrior: 60, averaged: 20 };
const LARGE_CORPUS_TOKENS = 10_000_000;
/** In a large corpus the topics are stable when the cluster prior is removed, and the priors adapt within this many. */
const SWEEPS_AFTER_PRIOR_REMOVAL = 40;
const INITIAL_CLUSTER_PRIOR_PER_TOKEN = 0.1;
/** In tokens, and as a fraction of a document's whole prior. */
const MAX_CLUSTER_PRIOR_WEIGHT = 2;
const MAX_CLUSTER_PRIOR_FRACTION = 0.4;
/** The cluster prior is removed if, after this many sweeps, standard LDA passes the lack-of-fit test. */
const LACK_OF_FIT_SWEEP = 40;

/**
 * A document's cluster was derived from its terms, so optimization overestimates `clusterPriorWeight`, until short
 * texts can have no other topic. This caps the weight, and raises α to cap the weight's fraction of the prior.
 */
function clampClusterPrior(
  { alpha, beta, clusterPriorWeight: optimizedWeight }: DirichletPriors,
  isAlphaFixed: boolean,
): DirichletPriors {
  const clusterPriorWeight = Math.min(optimizedWeight, MAX_CLUSTER_PRIOR_WEIGHT);
  const alphaDeficit = isAlphaFixed
    ? 0
    : Math.max(clusterPriorWeight / MAX_CLUSTER_PRIOR_FRACTION - clusterPriorWeight - sum(alpha), 0);
  return { alpha: alpha.map((value) => value + alphaDeficit / alpha.length), beta, clusterPriorWeight };
}

function createInitialTopicSampler(
  topicCount: number,
  { seed, termTopics, clustering }: ChainInitialization,
): (document: number, term: number) => number {
  if (clustering) return (document) => clustering.clusters[document];
  const random = createRandom(seed);
  if (!termTopics) return () => Math.floor(random() * topicCount);
  return (_document, term) => {
    let topic = 0;
    let remaining = random() - termTopics[term * topicCount];
    while (remaining > 0 && topic < topicCount - 1) {
      topic++;
      remaining -= termTopics[term * topicCount + topic];
    }
    return topic;
  };
}

/** The recent gain in log-likelihood per token, or ∞ if `trace` is shorter than two windows. */
function computeRecentGain(trace: TopicModel['trace']): number {
  const values = trace.slice(-2 * CONVERGENCE_WINDOW).map(({ value }) => value);
  return values.length < 2 * CONVERGENCE_WINDOW
    ? Infinity
    : mean(values.slice(CONVERGENCE_WINDOW)) - mean(values.slice(0, CONVERGENCE_WINDOW));
}

/** Extrapolates the total sweep count for progress reports, assuming that `gain` falls as 1 / sweepCount². */
function estimateTotalSweeps(sweepCount: number, gain: number): number {
  const expected = Number.isFinite(gain)
    ? sweepCount * Math.sqrt(Math.max(gain / CONVERGENCE_TOLERANCE, 1))
    : 2 * MIN_SWEEPS;
  return Math.min(Math.max(expected, MIN_SWEEPS), MAX_SWEEPS) + DEFAULT_RUN.averaged;
}

/** Returns the chain with the highest log-likelihood after the trial sweeps. Only one is in memory at a time. */
async function startBestChain(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  { topics: topicCount, iterations = Infinity }: LdaSettings,
  initializations: ChainInitialization[],
  priors: DirichletPriors,
  progress: Progress,
): Promise<[GibbsChain, ChainInitialization]> {
  const trialSweeps = initializations.length > 1 ? Math.min(TRIAL_SWEEPS, Math.floor(iterations / 4)) : 0;
  const runTrial = async (initialization: ChainInitialization, completedTrials: number): Promise<GibbsChain> => {
    const chain = new GibbsChain(runtime, counts, {
      ...initialization,
      topicCount,
      clusters: initialization.clustering?.clusters,
      drawInitialTopic: createInitialTopicSampler(topicCount, initialization),
    });
    await chain.setPriors(priors);
    while (chain.sweepCount < trialSweeps) {
      await chain.runSweep();
      progress('starting', (completedTrials + chain.sweepCount / trialSweeps) / (initializations.length + 1));
    }
    return chain;
  };
  const logLikelihoods: number[] = [];
  if (initializations.length > 1) {
    for (const initialization of initializations) {
      const logLikelihood = await runtime.arena.runInScope(async () => {
        const chain = await runTrial(initialization, logLikelihoods.length);
        return computeLogJoint(await chain.computeStatistics(), priors);
      });
      logLikelihoods.push(logLikelihood);
    }
  }
  const best = initializations[argmax(logLikelihoods)];
  return [await runTrial(best, initializations.length), best];
}

/**
 * @returns the model, and the lack-of-fit result: of the final state if `testsFinalFit`, and otherwise of sweep
 * `LACK_OF_FIT_SWEEP` if the test ran there
 */
function runSampler(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  settings: LdaSettings,
  initializations: ChainInitialization[],
  progress: Progress,
  testsFinalFit = false,
): Promise<[TopicModel<LdaParameters>, LackOfFitResult | undefined]> {
  const { topics: topicCount, iterations } = settings;
  return runtime.arena.runInScope(async () => {
    const meanLength = countTotalTokens(counts) / getDocumentCount(counts);
    const usesClusterPrior =
      initializations[0].clustering !== undefined && (settings.alpha === undefined || settings.beta === undefined);
    const warmUpPriors: DirichletPriors = {
      alpha: new Float64Array(topicCount).fill(
        settings.alpha ?? Math.min(WARM_UP_ALPHA_PER_TOKEN * meanLength, 50) / topicCount,
      ),
      beta: settings.beta ?? WARM_UP_BETA,
      clusterPriorWeight: 0,
    };
    let priors = {
      ...warmUpPriors,
      clusterPriorWeight: usesClusterPrior ? INITIAL_CLUSTER_PRIOR_PER_TOKEN * meanLength + 1 : 0,
    };
    const [chain, { clustering }] = await startBestChain(runtime, counts, settings, initializations, priors, progress);

    const trace: TopicModel['trace'] = [];
    const warmUpSweeps = Math.min(WARM_UP_SWEEPS, (iterations ?? Infinity) / 4);
    let firstOptimizationSweep = usesClusterPrior ? 0 : warmUpSweeps;
    const isLarge = chain.schedule.tokenCount > LARGE_CORPUS_TOKENS;
    const sweepCounts = settings.isWarmStart || isLarge ? SHORT_RUN : DEFAULT_RUN;
    let fixedSweeps = usesClusterPrior ? sweepCounts.withClusterPrior : undefined;
    const averagedSweeps = iterations
      ? Math.min(sweepCounts.averaged, Math.ceil(iterations / 10))
      : sweepCounts.averaged;
    let lastSweep = iterations ?? MAX_SWEEPS;
    let converged = false;
    let sampleCount = 0;
    let lackOfFit: LackOfFitResult | undefined;
    while (chain.sweepCount < lastSweep) {
      await chain.runSweep();
      const remainingSweeps = lastSweep - chain.sweepCount;
      if (remainingSweeps < averagedSweeps && remainingSweeps % RECORD_INTERVAL === 0) {
        await chain.recordSample();
        sampleCount++;
      }
      if (chain.sweepCount % CHECK_INTERVAL === 0 || remainingSweeps === 0) {
        const statistics = await chain.computeStatistics();
        trace.push({
          iteration: chain.sweepCount,
          value: computeLogJoint(statistics, priors) / chain.schedule.tokenCount,
        });
        if (chain.sweepCount >= firstOptimizationSweep && remainingSweeps >= averagedSweeps) {
          const isAlphaFixed = settings.alpha !== undefined;
          priors = clampClusterPrior(optimizeDocumentPrior(statistics, priors, isAlphaFixed), isAlphaFixed);
          if (settings.beta === undefined) priors.beta = optimizeBeta(statistics, priors.beta);
          if (usesClusterPrior && !clustering?.usesSideInformation && chain.sweepCount === LACK_OF_FIT_SWEEP) {
            lackOfFit = await chain.testLackOfFit();
            if (lackOfFit.isAdequate && isLarge) {
              priors = { ...priors, clusterPriorWeight: 0 };
              fixedSweeps = sweepCounts.withClusterPrior + SWEEPS_AFTER_PRIOR_REMOVAL;
            } else if (lackOfFit.isAdequate) {
              priors = { ...warmUpPriors };
              firstOptimizationSweep = chain.sweepCount + warmUpSweeps;
              fixedSweeps = undefined;
            }
          }
          await chain.setPriors(priors);
        }
        converged ||= fixedSweeps
          ? chain.sweepCount + sweepCounts.averaged >= fixedSweeps
          : chain.sweepCount >= MIN_SWEEPS && computeRecentGain(trace) < CONVERGENCE_TOLERANCE;
        if (converged && !iterations) lastSweep = Math.min(lastSweep, chain.sweepCount + averagedSweeps);
      }
      const expected = fixedSweeps ?? estimateTotalSweeps(chain.sweepCount, computeRecentGain(trace));
      progress('fitting', chain.sweepCount / (iterations || converged ? lastSweep : Math.min(lastSweep, expected)));
    }

    const { alpha, beta, clusterPriorWeight } = priors;
    const model: TopicModel<LdaParameters> = {
      kind: 'lda',
      topicCount,
      ...chain.estimateDistributions(sampleCount),
      parameters: { family: 'lda', alpha, beta },
      clusterPrior:
        clustering && clusterPriorWeight > 0
          ? { ...clustering, baseWeight: clusterPriorWeight, weightPerToken: 0 }
          : undefined,
      iterationCount: chain.sweepCount,
      converged,
      trace,
    };
    return [model, testsFinalFit ? await chain.testLackOfFit() : lackOfFit];
  });
}

export async function fitLda(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  settings: LdaSettings,
  initializations: ChainInitialization[],
  progress: Progress,
): Promise<TopicModel<LdaParameters>> {
  const [model, lackOfFit] = await runSampler(runtime, counts, settings, initializations, progress);
  if (!lackOfFit || lackOfFit.isAdequate || !lackOfFit.isBetweenTerms || initializations[0].pseudoCounts.length > 0)
    return model;
  // When mixtures are nearly uniform, clustering can miss a topic that random initialization finds.
  const { seed } = initializations[0];
  const fitIfAdequate = async (fitCounts: DocumentTermMatrix): Promise<TopicModel<LdaParameters> | undefined> => {
    const [standardModel, finalLackOfFit] = await runSampler(
      runtime,
      fitCounts,
      settings,
      [{ seed, pseudoCounts: [] }],
      () => progress('fitting', 1),
      true,
    );
    return finalLackOfFit?.isAdequate ? standardModel : undefined;
  };
  // That takes many times more sweeps and rarely passes on real text, so a large corpus is tried on a sample first.
  if (getDocumentCount(counts) > 2 * LACK_OF_FIT_SAMPLE_SIZE) {
    const sample = sampleDocumentIndices(getDocumentCount(counts), LACK_OF_FIT_SAMPLE_SIZE, createRandom(seed));
    if (!(await fitIfAdequate(selectDocuments(counts, sample)))) return model;
  }
  return (await fitIfAdequate(counts)) ?? model;
}
