/** Chooses the topic count from the data, by the information that each additional cluster gives about terms. */
import { argmax } from '../../common/collections';
import { computeTopicCountRange, DEFAULT_SEED, LOG_TOPIC_COUNT_PENALTY } from '../../config/defaults';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  countTotalTokens,
  getDocumentCount,
  selectDocuments,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { createRandom } from '../../stats/random';
import { computeLexicalVectors, sampleDocumentIndices } from './cluster-documents';
import { KMeans } from './k-means';
import { applySublinearTf, type WeightedMatrix } from './matrices';

const MAX_SAMPLE_DOCUMENTS = 8000;
const MAX_SAMPLE_ENTRIES = 150_000;
/** Each candidate count is this fraction of the previous one. */
const CANDIDATE_RATIO = 0.87;
const ITERATIONS_PER_CANDIDATE = 4;
/** The mixture weight of the corpus-wide term distribution in every cluster. */
const BACKGROUND_WEIGHT = 0.15;
/** A count below the default must reach this fraction of the information at the default count. */
const MIN_INFORMATION_RATIO = 0.85;
/** The gain of one more cluster by chance, in nats summed over documents. It matters only for a few dozen documents. */
const CHANCE_GAIN_PER_CLUSTER = 1.5;

/** The leave-one-out log-likelihood ratio of a document's terms under its cluster against the corpus, in mean nats. */
function computeInformationGain(rows: WeightedMatrix, clusterCount: number, assignments: Int32Array): number {
  const { offsets, terms, weights, termCount } = rows;
  const clusterTotals = new Float32Array(termCount * clusterCount);
  const corpusTotals = new Float32Array(termCount);
  const clusterSizes = new Float64Array(clusterCount);
  for (let d = 0; d < assignments.length; d++) {
    clusterSizes[assignments[d]]++;
    for (let i = offsets[d]; i < offsets[d + 1]; i++) {
      clusterTotals[assignments[d] * termCount + terms[i]] += weights[i];
      corpusTotals[terms[i]] += weights[i];
    }
  }
  const unseenTermGain = Math.log(BACKGROUND_WEIGHT);
  let information = 0;
  for (let d = 0; d < assignments.length; d++) {
    const scale = ((1 - BACKGROUND_WEIGHT) * assignments.length) / Math.max(clusterSizes[assignments[d]] - 1, 1);
    for (let i = offsets[d]; i < offsets[d + 1]; i++) {
      const clusterWeight = clusterTotals[assignments[d] * termCount + terms[i]] - weights[i];
      const corpusWeight = corpusTotals[terms[i]] - weights[i];
      if (corpusWeight > 1e-6)
        information +=
          weights[i] *
          (clusterWeight > 0 ? Math.log(BACKGROUND_WEIGHT + (scale * clusterWeight) / corpusWeight) : unseenTermGain);
    }
  }
  return information / assignments.length;
}

/** Uses a fixed seed, so that the result depends only on `counts`. */
export function chooseTopicCount(runtime: KernelRuntime, counts: DocumentTermMatrix): Promise<number> {
  const documentCount = getDocumentCount(counts);
  const random = createRandom(DEFAULT_SEED);
  const [defaultCount, maxCount] = computeTopicCountRange(documentCount, countTotalTokens(counts)).map((bound) =>
    Math.min(bound, counts.termCount),
  );
  const sampleSize = Math.min(
    MAX_SAMPLE_DOCUMENTS,
    Math.max((documentCount * MAX_SAMPLE_ENTRIES) / counts.terms.length, 20 * maxCount),
  );
  const sample = selectDocuments(counts, sampleDocumentIndices(documentCount, sampleSize, random));
  return runtime.arena.runInScope(async () => {
    if (maxCount <= 2) return maxCount;
    const rows = applySublinearTf(sample, 1);
    const kMeans = new KMeans(runtime, await computeLexicalVectors(runtime, sample, maxCount / 2, random), random);
    await kMeans.addCentroids(Math.min(Math.ceil(1.3 * maxCount), getDocumentCount(sample)));
    await kMeans.runLloydIterations();
    const candidates: { count: number; information: number }[] = [];
    for (let count = maxCount; count >= 2; count = Math.min(count - 1, Math.round(CANDIDATE_RATIO * count))) {
      kMeans.mergeClusters(count);
      await kMeans.runLloydIterations(ITERATIONS_PER_CANDIDATE);
      candidates.push({ count, information: computeInformationGain(rows, count, kMeans.assignments) });
    }
    const scores = candidates.map(
      ({ count, information }) =>
        information -
        LOG_TOPIC_COUNT_PENALTY * Math.log(count) -
        (CHANCE_GAIN_PER_CLUSTER * count) / getDocumentCount(sample),
    );
    const best = candidates[argmax(scores)];
    // Documents with mixed topics form fewer clusters than there are topics, so a low count needs clear separation.
    const isWellSeparated = best.information >= LOG_TOPIC_COUNT_PENALTY * Math.log(best.count);
    const hasEnoughInformation = candidates.every(
      ({ count, information }) => count > defaultCount || best.information >= MIN_INFORMATION_RATIO * information,
    );
    return isWellSeparated && hasEnoughInformation ? best.count : Math.max(best.count, defaultCount);
  });
}
