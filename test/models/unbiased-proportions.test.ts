import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { estimateUnbiasedProportions } from '../../src/models/unbiased-proportions';
import { withKernelRuntime } from '../../src/parallel/kernel-runtime';
import { selectDocuments } from '../../src/stats/document-term-matrix';
import { fitRandomInitLda, generateSyntheticCorpus } from '../helpers/synthetic-corpus';

test('in a corpus that is processed in several batches, proportions do not depend on the document order', () =>
  withKernelRuntime(1, async (runtime) => {
    const [documentCount, topicCount] = [45_000, 3];
    const { counts } = generateSyntheticCorpus({
      documentCount,
      topicCount,
      termCount: 60,
      documentLength: 6,
    });
    const model = await fitRandomInitLda(runtime, counts, { topics: topicCount, iterations: 20 });
    const reverseRows = (values) =>
      values.map((_, index) => values[values.length - topicCount - index + 2 * (index % topicCount)]);
    const forward = await estimateUnbiasedProportions(runtime, model, { counts });
    const backward = await estimateUnbiasedProportions(
      runtime,
      { ...model, mixtures: reverseRows(model.mixtures) },
      { counts: selectDocuments(counts, range(documentCount).reverse()) },
    );
    expect(
      reverseRows(backward).reduce(
        (maxDifference, proportion, index) => Math.max(maxDifference, Math.abs(proportion - forward[index])),
        0,
      ),
    ).toBeLessThan(1e-4);
  }));
