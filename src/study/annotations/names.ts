/** Topic names: automatic, custom, and configured by the `names` setting. */
import { findBestWordListMatch } from '../../config/top-words';
import type { Corpus } from '../../corpus/corpus';
import { NGRAM_KEY_SEPARATOR } from '../../corpus/vectorization/ngram-counts';
import type { TopicMatrices } from '../../metrics/topic-matrices';
import { computeAutomaticNames } from '../../metrics/topic-names';
import type { WordRanker } from '../../metrics/word-ranker';
import type { Annotations, Subtopics } from '../../storage/annotation-types';

const NAMING_WORD_COUNT = 10;

export function listCustomNames(annotations: Pick<Annotations, 'topics' | 'groups'>): string[] {
  return [...annotations.topics, ...annotations.groups].flatMap(({ customName }) => customName ?? []);
}

/** The custom names of one topic's subtopics. */
export function listSubtopicNames(topicSubtopics?: Subtopics): string[] {
  return topicSubtopics?.subtopics.flatMap(({ customName }) => customName ?? []) ?? [];
}

/** Returns a function from a topic to the words that identify it in the `names` setting. */
export function createNamingWordsGetter(ranker: WordRanker, terms: string[]): (topic: number) => string[] {
  return (topic) => ranker.getTopTerms(topic, 'relevance', NAMING_WORD_COUNT).map((term) => terms[term]);
}

/**
 * Assigns each of `names` to the topic that best matches its words, unless that topic has a custom name. A name that
 * matches no topic is added to `unmatchedNames`.
 */
export function applyConfiguredNames(
  annotations: Annotations,
  names: Record<string, string[]>,
  getNamingWords: (topic: number) => string[],
): Annotations {
  const topics = [...annotations.topics];
  const unmatchedNames = new Set(annotations.unmatchedNames);
  const wordLists = topics.map((_, topic) => getNamingWords(topic));
  for (const [name, words] of Object.entries(names).filter(([name]) => !listCustomNames(annotations).includes(name))) {
    const topic = findBestWordListMatch(words, wordLists);
    if (topic < 0) unmatchedNames.add(name);
    else if (topics[topic].customName === undefined) topics[topic] = { ...topics[topic], customName: name };
  }
  return {
    ...annotations,
    topics,
    unmatchedNames: [...unmatchedNames].filter((name) => !listCustomNames({ ...annotations, topics }).includes(name)),
  };
}

export function generateTopicNames(topics: TopicMatrices, { terms, keys }: Pick<Corpus, 'terms' | 'keys'>): string[] {
  return computeAutomaticNames(topics, terms, (term) =>
    keys[term].split(NGRAM_KEY_SEPARATOR).flatMap((key) => key.split(' ')),
  );
}
