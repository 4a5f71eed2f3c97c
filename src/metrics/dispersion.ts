import { range, sum } from '../common/collections';
import { getGroupTopicTerms, type TopicModel } from '../models/topic-model';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import { computeDocumentLengths, getDocumentCount, type DocumentTermMatrix } from '../stats/document-term-matrix';

/**
 * The multinomial dispersion of the residuals (Taddy 2012). A value above 1 suggests that more topics are needed.
 * Returns undefined if the model leaves no residual degrees of freedom.
 *
 * @param groups per document, its content group
 */
export function computeResidualDispersion(
  runtime: KernelRuntime,
  model: TopicModel,
  matrix: DocumentTermMatrix,
  groups?: Uint32Array,
): Promise<number | undefined> {
  const { arena } = runtime;
  const { topicCount, mixtures } = model;
  const documentCount = getDocumentCount(matrix);
  const termCount = matrix.termCount;
  const termStride = Math.ceil(termCount / 16) * 16;
  const groupCount = groups ? groups.reduce((a, b) => Math.max(a, b)) + 1 : 1;
  const topicTermsByGroup = range(groupCount).map((group) => getGroupTopicTerms(model, group));
  return arena.runInScope(async () => {
    const termsByTopic = arena.allocate(Float32Array, groupCount * topicCount * termStride);
    topicTermsByGroup.forEach((topicTerms, group) => {
      for (let term = 0; term < termCount; term++)
        for (let k = 0; k < topicCount; k++)
          termsByTopic[(group * topicCount + k) * termStride + term] = topicTerms[term * topicCount + k];
    });
    const kernelArguments = runtime.createStruct('ResidualArguments', {
      topicCount,
      termStride,
      termsByTopic,
      groups: arena.allocateCopy(Uint32Array, groups ?? new Uint32Array(documentCount)),
      lengths: arena.allocateCopy(Float64Array, computeDocumentLengths(matrix)),
      mixtures: arena.allocateCopy(Float32Array, mixtures),
      sumsOfSquares: arena.allocate(Float64Array, documentCount),
      cellCounts: arena.allocate(Int32Array, documentCount),
    });
    await runtime.callKernel('measureResiduals', kernelArguments, documentCount);

    // The kernel treats every count as zero. This loop adds the correction for the non-zero counts.
    let sumOfSquares = sum(kernelArguments.fields.sumsOfSquares);
    for (let d = 0; d < documentCount; d++) {
      const topicTerms = topicTermsByGroup[groups?.[d] ?? 0];
      const length = kernelArguments.fields.lengths[d];
      for (let i = matrix.offsets[d]; i < matrix.offsets[d + 1]; i++) {
        const offset = matrix.terms[i] * topicCount;
        const count = matrix.counts[i];
        let probability = 0;
        for (let k = 0; k < topicCount; k++) probability += mixtures[d * topicCount + k] * topicTerms[offset + k];
        sumOfSquares += (count * (count - 2 * length * probability)) / (length * probability * (1 - probability));
      }
    }
    const degreesOfFreedom =
      sum(kernelArguments.fields.cellCounts) -
      termCount -
      documentCount * (topicCount - 1) -
      topicCount * (termCount - 1);
    return degreesOfFreedom > 0 ? sumOfSquares / degreesOfFreedom : undefined;
  });
}
