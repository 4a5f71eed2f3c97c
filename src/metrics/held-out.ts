/** Held-out likelihood by document completion (Wallach et al. 2009), and the selection of a topic count by it. */
import { argmax, mean, range, sum } from '../common/collections';
import { LOG_TOPIC_COUNT_PENALTY } from '../config/defaults';
import { getDocumentMixture, getGroupTopicTerms, type TopicModel } from '../models/topic-model';
import {
  computeDocumentLengths,
  computeTermFrequencies,
  getBagOfWords,
  getDocumentCount,
  type BagOfWords,
  type DocumentTermMatrix,
} from '../stats/document-term-matrix';
import { createRandom, shuffle } from '../stats/random';

/** A fifth of the documents are sampled, within these bounds. The minimum is capped at half of the documents. */
const MIN_HELD_OUT_DOCUMENTS = 200;
const MAX_HELD_OUT_DOCUMENTS = 2000;

export interface HeldOutSplit {
  training: DocumentTermMatrix;
  heldOutDocuments: { document: number; bag: BagOfWords }[];
}

/**
 * Holds out half of the tokens of a random sample of documents. A term's last training token is never held out, so
 * that every term can be learnt.
 */
export function createHeldOutSplit(matrix: DocumentTermMatrix, seed: number): HeldOutSplit {
  const random = createRandom(seed);
  const documentCount = getDocumentCount(matrix);
  const lengths = computeDocumentLengths(matrix);
  const trainingFrequencies = computeTermFrequencies(matrix);
  const sampleSize = Math.min(
    Math.max(documentCount / 5, Math.min(MIN_HELD_OUT_DOCUMENTS, documentCount / 2)),
    MAX_HELD_OUT_DOCUMENTS,
  );
  const counts = matrix.counts.slice();
  const heldOutDocuments: HeldOutSplit['heldOutDocuments'] = [];
  const eligibleDocuments = range(documentCount).filter((d) => lengths[d] >= 2);
  for (const document of shuffle(eligibleDocuments, random).slice(0, sampleSize)) {
    // Selection sampling: each token is held out with probability `remainingQuota / remainingTokenCount`.
    let remainingQuota = Math.floor(lengths[document] / 2);
    let remainingTokenCount = lengths[document];
    const bag = getBagOfWords(matrix, document).map(([term, count], i): BagOfWords[number] => {
      let heldOutCount = 0;
      for (let token = 0; token < count; token++) {
        const isSelected = random() * remainingTokenCount < remainingQuota;
        remainingTokenCount--;
        if (!isSelected || trainingFrequencies[term] <= 1) continue;
        heldOutCount++;
        remainingQuota--;
        trainingFrequencies[term]--;
      }
      counts[matrix.offsets[document] + i] -= heldOutCount;
      return [term, heldOutCount];
    });
    const heldOutBag = bag.filter(([, count]) => count > 0);
    if (heldOutBag.length > 0) heldOutDocuments.push({ document, bag: heldOutBag });
  }
  let entryCount = 0;
  const offsets = matrix.offsets.map((end, d) => {
    for (let i = matrix.offsets[d - 1] ?? 0; i < end; i++) if (counts[i] > 0) entryCount++;
    return entryCount;
  });
  return {
    training: {
      ...matrix,
      offsets,
      terms: matrix.terms.filter((_, i) => counts[i] > 0),
      counts: counts.filter((count) => count > 0),
    },
    heldOutDocuments,
  };
}

function computeMeanLogProbability(bag: BagOfWords, getProbability: (term: number) => number): number {
  return sum(bag.map(([term, count]) => count * Math.log(getProbability(term)))) / sum(bag.map(([, count]) => count));
}

/** Returns, per document, the mean log probability of its held-out tokens. */
export function scoreHeldOut(
  model: TopicModel,
  heldOutDocuments: HeldOutSplit['heldOutDocuments'],
  groups?: ArrayLike<number>,
): number[] {
  return heldOutDocuments.map(({ document, bag }) => {
    const mixture = getDocumentMixture(model, document);
    const topicTerms = getGroupTopicTerms(model, groups?.[document]);
    return computeMeanLogProbability(bag, (term) =>
      mixture.reduce((total, proportion, k) => total + proportion * topicTerms[term * model.topicCount + k], 0),
    );
  });
}

/** Returns the mean held-out score of a unigram model of the training tokens. */
export function computeBaselineScore({ training, heldOutDocuments }: HeldOutSplit): number {
  const frequencies = computeTermFrequencies(training);
  const tokenCount = sum(frequencies);
  return mean(
    heldOutDocuments.map(({ bag }) => computeMeanLogProbability(bag, (term) => frequencies[term] / tokenCount)),
  );
}

/** Returns the standard error of the mean of `values`. */
export function computeStandardError(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / Math.max(values.length - 1, 1) / values.length);
}

/** A score difference within this many standard errors is treated as noise. */
const STANDARD_ERROR_MARGIN = 2;
/** A score difference within this fraction of the best model's gain over the baseline is negligible. */
const NEGLIGIBLE_GAIN_FRACTION = 0.03;

/**
 * Selects the entry of `topicCounts` that is nearest to `defaultTopicCount`, unless a larger count gains more than the
 * `LOG_TOPIC_COUNT_PENALTY` on its additional topics, or a smaller count predicts about as well.
 *
 * @param topicCounts in ascending order
 * @param scores per topic count, the held-out score of each document
 * @returns indices into `topicCounts`
 */
export function selectTopicCount(
  topicCounts: number[],
  scores: number[][],
  baselineScore: number,
  defaultTopicCount: number,
): { selectedIndex: number; defaultIndex: number } {
  const means = scores.map(mean);
  const defaultIndex = argmax(topicCounts.map((count) => -Math.abs(Math.log(count / defaultTopicCount))));
  const negligibleGain = NEGLIGIBLE_GAIN_FRACTION * (Math.max(...means) - baselineScore);
  /** A lower confidence bound on the paired score difference between two models. */
  const computeGainLowerBound = (index: number, otherIndex: number): number =>
    means[index] -
    means[otherIndex] -
    STANDARD_ERROR_MARGIN * computeStandardError(scores[index].map((score, d) => score - scores[otherIndex][d]));
  const penalizedGains = topicCounts.map((count, index) =>
    index > defaultIndex
      ? computeGainLowerBound(index, defaultIndex) -
        LOG_TOPIC_COUNT_PENALTY * Math.log(count / topicCounts[defaultIndex])
      : 0,
  );
  if (Math.max(...penalizedGains) > 0) return { selectedIndex: argmax(penalizedGains), defaultIndex };
  const smallerIndex = topicCounts.findIndex(
    (_, index) => index < defaultIndex && computeGainLowerBound(index, defaultIndex) >= -negligibleGain,
  );
  return { selectedIndex: smallerIndex < 0 ? defaultIndex : smallerIndex, defaultIndex };
}
