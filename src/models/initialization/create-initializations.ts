/** The initialization methods, which both model families share. */
import type { Progress } from '../../common/progress';
import type { InitMethod } from '../../config/option-values';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { computeTermFrequencies, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import { createRandom, deriveSeed } from '../../stats/random';
import { clusterDocuments } from '../clustering/cluster-documents';
import type { SideInformation } from '../clustering/side-information';
import { fitLda } from '../lda/fit';
import type { FitData, Initialization, ModelSettings } from '../model-family';
import { normalizeColumns } from '../topic-model';
import { createSeedPrior, pinSeedDocuments } from './seed-prior';
import { computeSpectralInitialization } from './spectral';

/** The weight of the uniform distribution mixed into a spectral p(topic | term), because EM cannot move a zero. */
const UNIFORM_WEIGHT = 0.1;
const GIBBS_SWEEP_COUNT = 100;

/** @param base the random seed, and the seed-word prior if there is one */
type Initializer = (
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  settings: ModelSettings,
  base: Omit<Initialization, 'computeInitialTopics'>,
  sideInformation: SideInformation,
) => Initialization | Promise<Initialization>;

/** φ_kv ∝ getWeight(v × topicCount + k) · p(v). */
async function computeTopicsFromWeights(
  counts: DocumentTermMatrix,
  topicCount: number,
  getWeight: (offset: number) => number,
): ReturnType<Initialization['computeInitialTopics']> {
  const frequencies = computeTermFrequencies(counts);
  const weights = new Float32Array(counts.termCount * topicCount).map(
    (_, offset) => getWeight(offset) * frequencies[Math.floor(offset / topicCount)],
  );
  return { topicTerms: normalizeColumns(weights, topicCount) };
}

const INITIALIZERS: Record<InitMethod, Initializer> = {
  random(_runtime, counts, { topics: topicCount }, base) {
    const random = createRandom(base.seed);
    return {
      ...base,
      computeInitialTopics: () =>
        computeTopicsFromWeights(counts, topicCount, () => Math.log(1 - random()) ** 2 + 1e-3),
    };
  },

  lda(runtime, counts, { topics }, base) {
    const chainInitializations = [{ ...base, seed: deriveSeed(base.seed, 0) }];
    return {
      ...base,
      computeInitialTopics: () =>
        fitLda(runtime, counts, { topics, iterations: GIBBS_SWEEP_COUNT }, chainInitializations, () => {}),
    };
  },

  async clusters(runtime, counts, { topics, seedTerms = [] }, base, sideInformation) {
    const seedClusters = seedTerms.length > 0 ? pinSeedDocuments(counts, topics, seedTerms) : undefined;
    const initialization = {
      ...base,
      clustering: await clusterDocuments(runtime, counts, sideInformation, topics, base.seed, seedClusters),
    };
    return {
      ...initialization,
      computeInitialTopics: () => fitLda(runtime, counts, { topics, isWarmStart: true }, [initialization], () => {}),
    };
  },

  /** Falls back to Gibbs sampling if the counts have fewer independent directions than topics. */
  async spectral(runtime, counts, settings, base) {
    const { topics: topicCount, anchorShare } = settings;
    const { termTopics } = (await computeSpectralInitialization(runtime, counts, topicCount, anchorShare)) ?? {};
    if (!termTopics) return INITIALIZERS.lda(runtime, counts, settings, base, {});
    const getWeight = (offset: number): number =>
      (1 - UNIFORM_WEIGHT) * termTopics[offset] + UNIFORM_WEIGHT / topicCount;
    return { ...base, termTopics, computeInitialTopics: () => computeTopicsFromWeights(counts, topicCount, getWeight) };
  },
};

export async function createInitializations(
  runtime: KernelRuntime,
  { counts, sideInformation = {} }: FitData,
  methods: InitMethod[],
  settings: ModelSettings,
  progress: Progress,
): Promise<Initialization[]> {
  const { topics: topicCount, seed, seedTerms = [] } = settings;
  const seedPrior = seedTerms.length > 0 ? createSeedPrior(counts, topicCount, seedTerms) : { pseudoCounts: [] };
  const initializations: Initialization[] = [];
  for (const method of methods) {
    progress('starting', initializations.length / methods.length);
    const base = { ...seedPrior, seed: deriveSeed(seed, initializations.length) };
    initializations.push(await INITIALIZERS[method](runtime, counts, settings, base, sideInformation));
  }
  return initializations;
}
