/** The similarity of topics' word distributions, within one fit or between two. */
import { linearSumAssignment } from 'linear-sum-assignment';
import { findTopIndices, memoize, range, sum } from '../common/collections';
import type { TopicMatrices } from './topic-matrices';

/** A topic's most probable words, weighted by the square roots of their probabilities and scaled to unit length. */
export type TopicProfile = [word: string, weight: number][];

const PROFILE_WORD_COUNT = 100;

export function computeTopicProfiles(
  { topicCount, topicTerms }: Pick<TopicMatrices, 'topicCount' | 'topicTerms'>,
  words: string[],
): TopicProfile[] {
  return range(topicCount).map((topic) => {
    const getProbability = (term: number): number => topicTerms[term * topicCount + topic];
    const terms = findTopIndices(words.length, PROFILE_WORD_COUNT, getProbability);
    const total = sum(terms.map(getProbability));
    return terms.map((term) => [words[term], Math.sqrt(getProbability(term) / total)]);
  });
}

/** Returns the Bhattacharyya coefficient of each pair, from 0 to 1, as a `left` × `right` matrix. */
export function computeProfileSimilarities(left: TopicProfile[], right: TopicProfile[]): number[][] {
  const rightWeightsByWord = new Map<string, [topic: number, weight: number][]>();
  right.forEach((profile, topic) =>
    profile.forEach(([word, weight]) => memoize(rightWeightsByWord, word, () => []).push([topic, weight])),
  );
  return left.map((profile) => {
    const row = right.map(() => 0);
    for (const [word, weight] of profile)
      for (const [topic, rightWeight] of rightWeightsByWord.get(word) ?? []) row[topic] += weight * rightWeight;
    return row;
  });
}

export interface TopicMatch {
  topic: number;
  similarity: number;
}

/** Returns, per topic of `left`, its match in `right` under the optimal one-to-one assignment, or undefined. */
export function matchTopics(left: TopicProfile[], right: TopicProfile[]): (TopicMatch | undefined)[] {
  const scores = computeProfileSimilarities(left, right);
  const size = Math.max(left.length, right.length);
  // Squaring the similarities makes one strong match preferable to two weak ones.
  const costs = range(size).map((i) => range(size).map((j) => 1 - (scores[i]?.[j] ?? 0) ** 2));
  const { rowAssignments } = linearSumAssignment(costs, { maximaze: false });
  return scores.map((row, i) =>
    row[rowAssignments[i]] === undefined ? undefined : { topic: rowAssignments[i], similarity: row[rowAssignments[i]] },
  );
}
