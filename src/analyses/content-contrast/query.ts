import { findTopIndices } from '../../common/collections';
import type { Passage, TopicId } from '../../common/topics';
import { computeTopicsGivenTerm, extractMatrixColumn } from '../../metrics/topic-matrices';
import { getGroupTopicTerms } from '../../models/topic-model';
import type { LoadedStudy } from '../../study/loaded-study';
import { getTopicExcerpts, toPassage } from '../../study/passages';
import type { ContentContrast } from './schema';

const WORDS_PER_GROUP = 12;
/** Minimum expected count of a term in the topic. The ratio of a rarer term is uninformative. */
const MIN_TOPIC_FREQUENCY = 3;
/** Normalizing each group's φ to sum to one moves every term's ratio slightly from 1, so smaller ratios are ignored. */
const MIN_PROBABILITY_RATIO = 1.2;

/** Returns the terms of `topic` whose probabilities (φ) differ most between two groups, and a passage of each. */
export function computeContentContrast(
  study: LoadedStudy,
  topic: TopicId,
  firstGroup: number,
  secondGroup: number,
): ContentContrast {
  const { groupedTopics, fit } = study;
  const { modelledDocuments } = fit;
  const column = groupedTopics.getColumn(topic);
  const [firstPhi, secondPhi] = [firstGroup, secondGroup].map((group) =>
    extractMatrixColumn(
      groupedTopics.mergeTopicTerms(getGroupTopicTerms(fit.model, group)),
      groupedTopics.topics.topicCount,
      column,
    ),
  );
  // Weighting the log ratio by the difference in probability favours terms that are both frequent and distinctive.
  const scoreTerm = (term: number): number =>
    (firstPhi[term] - secondPhi[term]) * Math.abs(Math.log(firstPhi[term] / secondPhi[term]));
  const topicFrequencies = groupedTopics.topics.termFrequencies.map(
    (corpusFrequency, term) =>
      corpusFrequency * computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts())[column],
  );
  // `sign` is 1 for the terms of the first group, and −1 for those of the second.
  const selectTerms = (sign: number): number[] =>
    findTopIndices(firstPhi.length, WORDS_PER_GROUP, (term) =>
      sign * Math.log(firstPhi[term] / secondPhi[term]) >= Math.log(MIN_PROBABILITY_RATIO) &&
      topicFrequencies[term] >= MIN_TOPIC_FREQUENCY
        ? sign * scoreTerm(term)
        : -Infinity,
    );
  const findPassage = (group: number): Passage | null => {
    const excerpt = getTopicExcerpts(study, column).find(
      ({ document }) => fit.content?.documentGroups[modelledDocuments.indexOf(document)] === group,
    );
    return excerpt ? toPassage(study, column, excerpt) : null;
  };
  return {
    words: [...selectTerms(1), ...selectTerms(-1)]
      .sort((a, b) => firstPhi[b] / secondPhi[b] - firstPhi[a] / secondPhi[a])
      .map((term) => ({
        word: fit.corpus.terms[term],
        frequency: topicFrequencies[term],
        score: scoreTerm(term),
        firstProbability: firstPhi[term],
        secondProbability: secondPhi[term],
      })),
    passages: [findPassage(firstGroup), findPassage(secondGroup)],
  };
}
