/** The interface that each model family implements, and its inputs. */
import type { Progress } from '../common/progress';
import type { InitMethod } from '../config/option-values';
import type { FitOptions } from '../config/options-schema';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import type { ContentGroups } from '../stats/content-groups';
import type { DesignMatrix } from '../stats/design-matrix';
import type { DocumentTermMatrix } from '../stats/document-term-matrix';
import type { Clustering } from './clustering/cluster-documents';
import type { SideInformation } from './clustering/side-information';
import { selectUsedRows } from './select-used-rows';
import { getGroupTopicTerms, type TopicModel } from './topic-model';

export type ModelSettings = FitOptions & {
  /** The seed terms of each seeded topic, starting at topic 0. */
  seedTerms?: number[][];
};

export interface FitData {
  counts: DocumentTermMatrix;
  /** The prevalence design; an intercept alone if there are no covariates. */
  design: DesignMatrix;
  content?: ContentGroups;
  sideInformation?: SideInformation;
}

/** Documents whose mixtures are inferred under a fitted model. */
export interface InferenceInput {
  counts: DocumentTermMatrix;
  /** Their prevalence covariates. An empty row, or no design, selects the marginal prior. */
  design?: DesignMatrix;
  /** Per document, its content group. −1, or no array, selects φ averaged over groups. */
  groups?: ArrayLike<number>;
  clusterPriorWeights?: ClusterPriorWeights;
}

/** Per document, its cluster, and the prior weight in tokens that is added to that cluster's topic. */
export interface ClusterPriorWeights {
  clusters: Int32Array;
  weights: ArrayLike<number>;
}

/** A fixed count that belongs to no document, and biases a term toward a topic. */
export interface PseudoCount {
  term: number;
  topic: number;
  count: number;
}

/** The initial state of a fit, in the forms that Gibbs sampling and EM need. */
export interface Initialization {
  seed: number;
  pseudoCounts: PseudoCount[];
  /** p(topic | term) for the sampler's initial assignments, terms × topics. Uniform if absent. */
  termTopics?: Float32Array;
  /** If present, tokens start in their document's cluster, and documents get a cluster prior. */
  clustering?: Clustering;
  /** The initial φ for EM. */
  computeInitialTopics(): Promise<Pick<TopicModel, 'topicTerms' | 'clusterPrior'>>;
}

export interface ModelFamily<Parameters> {
  /** The quantity that `TopicModel.trace` records. */
  objective: 'logLikelihood' | 'bound';
  /** Whether θ is a point estimate with a defined parameter count, which residual dispersion requires. */
  hasDispersion: boolean;
  /** Replaces the spectral initialization, which is deterministic, when several starts must differ. */
  stochasticInitialization: InitMethod;
  /** The peak bytes that a fit allocates in the arena, and the number of copies of φ that it keeps outside it. */
  estimateMemory(data: FitData, topicCount: number): { kernelBytes: number; topicTermCopyCount: number };
  fitModel(
    runtime: KernelRuntime,
    data: FitData,
    settings: ModelSettings,
    initializations: Initialization[],
    progress: Progress,
  ): Promise<TopicModel<Parameters>>;
  /** Infers mixtures with the topics fixed, and returns documents × topics. */
  inferMixtures(
    runtime: KernelRuntime,
    model: TopicModel<Parameters>,
    documents: InferenceInput,
  ): Promise<Float32Array>;
  /** Returns the parameters of the model whose topic k is the current topic `order[k]`. */
  reorderParameters(parameters: Parameters, order: number[]): Parameters;
  /** Whether the parameters of a deserialized `model` have the dimensions that the other arguments imply. */
  hasValidDimensions(model: TopicModel<Parameters>, designColumnCount: number, contentGroupCount: number): boolean;
}

/** `selectUsedRows` on φ, so that inference on a short text does not copy a large model's whole matrix. */
export function selectTopicTermRows(
  model: TopicModel,
  { counts, groups }: InferenceInput,
): [DocumentTermMatrix, Float32Array[]] {
  return selectUsedRows(counts, model.topicCount, (group) => getGroupTopicTerms(model, group), groups);
}
