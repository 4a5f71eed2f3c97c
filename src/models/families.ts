/** Operations on a fitted model of any kind. This is the only module that maps a model kind to its family. */
import type { ModelKind } from '../config/option-values';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { computeClusterPriorWeights, reorderClusterPrior } from './cluster-prior';
import { assignClusters } from './clustering/information-bottleneck';
import { LDA_FAMILY } from './lda/family';
import type { InferenceInput, ModelFamily } from './model-family';
import { STM_FAMILY } from './stm/family';
import { permuteColumns, type TopicModel } from './topic-model';

type AnyFamily = ModelFamily<TopicModel['parameters']>;

const FAMILIES: Record<ModelKind, AnyFamily> = { lda: LDA_FAMILY, ctm: STM_FAMILY, sage: STM_FAMILY, stm: STM_FAMILY };

export function getModelFamily(kind: ModelKind): AnyFamily {
  return FAMILIES[kind];
}

/** @param clusters per document, its cluster. If absent, documents are assigned to clusters by their terms. */
export async function inferMixtures(
  runtime: KernelRuntime,
  model: TopicModel,
  documents: InferenceInput,
  clusters?: Int32Array,
): Promise<Float32Array> {
  const { clusterPrior } = model;
  const { counts } = documents;
  const clusterPriorWeights =
    clusterPrior &&
    computeClusterPriorWeights(clusterPrior, counts, clusters ?? (await assignClusters(runtime, counts, clusterPrior)));
  return getModelFamily(model.kind).inferMixtures(runtime, model, { ...documents, clusterPriorWeights });
}

/** Returns a model whose topic k is topic `order[k]` of `model`. */
export function reorderTopics(model: TopicModel, order: number[]): TopicModel {
  return {
    ...model,
    topicTerms: permuteColumns(model.topicTerms, order),
    mixtures: permuteColumns(model.mixtures, order),
    parameters: getModelFamily(model.kind).reorderParameters(model.parameters, order),
    clusterPrior: model.clusterPrior && reorderClusterPrior(model.clusterPrior, order),
  };
}
