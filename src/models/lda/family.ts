import { sum } from '../../common/collections';
import { getPaddedStride } from '../../parallel/row-layout';
import { computeTermFrequencies, countTotalTokens, getDocumentCount } from '../../stats/document-term-matrix';
import { selectTopicTermRows, type ModelFamily } from '../model-family';
import type { LdaParameters } from '../topic-model';
import { getCountListBytes } from './count-lists';
import { fitLda } from './fit';
import { foldInDocuments } from './fold-in';
import { usesSparseSampler } from './schedule';

export const LDA_FAMILY: ModelFamily<LdaParameters> = {
  objective: 'logLikelihood',
  hasDispersion: false,
  stochasticInitialization: 'random',

  estimateMemory({ counts }, topicCount) {
    const listBytes = usesSparseSampler(topicCount)
      ? sum(computeTermFrequencies(counts).map((tokenCount) => getCountListBytes(tokenCount, topicCount)))
      : 0;
    return {
      kernelBytes:
        10 * countTotalTokens(counts) +
        8 * getPaddedStride(topicCount) * (getDocumentCount(counts) + counts.termCount) +
        listBytes,
      topicTermCopyCount: 1,
    };
  },

  fitModel: (runtime, { counts }, settings, initializations, progress) =>
    fitLda(runtime, counts, settings, initializations, progress),

  inferMixtures: (runtime, model, documents) =>
    foldInDocuments(
      runtime,
      ...selectTopicTermRows(model, documents),
      model.parameters.alpha,
      documents.clusterPriorWeights,
    ),

  reorderParameters: (parameters, order) => ({
    ...parameters,
    alpha: Float64Array.from(order, (topic) => parameters.alpha[topic]),
  }),

  hasValidDimensions: ({ parameters, topicCount }, _designColumnCount, contentGroupCount) =>
    parameters.alpha?.length === topicCount && contentGroupCount === 0,
};
