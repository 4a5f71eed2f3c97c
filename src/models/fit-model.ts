/** Validates and fits a topic model of any kind. */
import { totalmem } from 'node:os';
import { t } from '@vscode/l10n';
import { range } from '../common/collections';
import { formatInteger } from '../common/formatting';
import { LIMITS, toMegabytes } from '../common/limits';
import type { Progress } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { InitMethod } from '../config/option-values';
import type { ModelOptions } from '../config/options-schema';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { getPaddedStride } from '../parallel/row-layout';
import { computeDocumentLengths, computeTermFrequencies, getDocumentCount } from '../stats/document-term-matrix';
import { findMinimumPriorWeight } from './cluster-prior';
import { getModelFamily, inferMixtures } from './families';
import { createInitializations } from './initialization/create-initializations';
import type { FitData, ModelSettings } from './model-family';
import type { TopicModel } from './topic-model';

/** Throws a `Refusal` if `settings` are invalid for `data`, or if the fit would not fit in memory. */
export function validateFit(data: FitData, settings: ModelSettings): void {
  const { counts } = data;
  const { model: kind, topics: topicCount, seedTerms = [] } = settings;
  if (getDocumentCount(counts) < 2)
    throw new Refusal(
      t(
        'There is only one short document, and a topic model needs at least 2. Fit a directory of documents or a table with several rows.',
      ),
    );
  if (topicCount > counts.termCount)
    throw new Refusal(
      t(
        '“topics” is {0}, more than the {1} distinct terms. Lower “topics”, or add documents.',
        topicCount,
        counts.termCount,
      ),
    );
  if (topicCount < 2 && kind !== 'lda')
    throw new Refusal(
      t('“topics” is {0}, but the model “{1}” needs at least 2 topics. Raise “topics”.', topicCount, kind),
    );
  if (topicCount < seedTerms.length)
    throw new Refusal(
      t(
        'seedWords names {0} topics, but “topics” is {1}. Raise “topics”, or remove entries from seedWords.',
        seedTerms.length,
        topicCount,
      ),
    );
  const exceedsLimit = (tokenCount: number): boolean => tokenCount > LIMITS.occurrenceCount;
  if (computeTermFrequencies(counts).some(exceedsLimit) || computeDocumentLengths(counts).some(exceedsLimit)) {
    throw new Refusal(
      t(
        'One term or one document has more than {0} tokens. Split the document, or make the term a stop word.',
        formatInteger(LIMITS.occurrenceCount),
      ),
    );
  }
  const { kernelBytes, topicTermCopyCount } = getModelFamily(kind).estimateMemory(data, topicCount);
  const rowCount =
    getDocumentCount(counts) + topicTermCopyCount * counts.termCount * (data.content?.levels.length ?? 1);
  const totalBytes = kernelBytes + 16 * counts.terms.length + 4 * getPaddedStride(topicCount) * rowCount;
  const availableBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const exceedsKernelLimit = kernelBytes > LIMITS.kernelBytes;
  const requiredBytes = exceedsKernelLimit ? kernelBytes : totalBytes;
  const limitBytes = exceedsKernelLimit ? LIMITS.kernelBytes : availableBytes;
  if (requiredBytes > limitBytes) {
    throw new Refusal(
      t(
        'This fit needs about {0} MB of memory, and the limit is {1} MB. Lower the number of topics or maxTerms, or fit fewer documents.',
        toMegabytes(requiredBytes),
        toMegabytes(limitBytes),
      ),
    );
  }
}

/** Defaults to `clusters`, which suits every corpus. Fixing both `alpha` and `beta` implies standard LDA: `random`. */
export function getInitializationMethod({ init, alpha, beta }: ModelOptions): InitMethod {
  return init ?? (alpha !== undefined && beta !== undefined ? 'random' : 'clusters');
}

function planInitializations(settings: ModelSettings): InitMethod[] {
  const { model: kind, starts: startCount = 1, seedTerms = [] } = settings;
  const method = getInitializationMethod(settings);
  const { stochasticInitialization } = getModelFamily(kind);
  // Only the Gibbs sampler and the clustering can tie seed terms to specific topic indices.
  if (seedTerms.length > 0 && method !== 'clusters') return range(startCount).map(() => stochasticInitialization);
  return range(startCount).map((index) => (index > 0 && method === 'spectral' ? stochasticInitialization : method));
}

export async function fitModel(
  runtime: KernelRuntime,
  data: FitData,
  settings: ModelSettings,
  progress: Progress,
): Promise<TopicModel> {
  const initializations = await createInitializations(runtime, data, planInitializations(settings), settings, progress);
  const fitted = await getModelFamily(settings.model).fitModel(runtime, data, settings, initializations, progress);
  if (!fitted.clusterPrior) return fitted;
  const model = {
    ...fitted,
    clusterPrior: {
      ...fitted.clusterPrior,
      weightPerToken: findMinimumPriorWeight(fitted, data.counts, fitted.clusterPrior),
    },
  };
  const documents = { ...data, groups: data.content?.documentGroups };
  return { ...model, mixtures: await inferMixtures(runtime, model, documents, model.clusterPrior.clusters) };
}
