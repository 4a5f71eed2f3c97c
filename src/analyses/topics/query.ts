import { range } from '../../common/collections';
import type { TopicId } from '../../common/topics';
import type { Ranking } from '../../config/top-words';
import { computeTopicsGivenTerm } from '../../metrics/topic-matrices';
import type { LoadedStudy } from '../../study/loaded-study';
import { computeDiagnostics } from '../diagnostics/query';
import type { Topic, TopicWords, WordFrequency, WordsRequest, WordTopics } from './schema';

const DEFAULT_LISTED_WORD_COUNT = 10;
/** Bounds on the topics that are listed for a searched word. */
const MAX_WORD_TOPIC_COUNT = 10;
const MIN_WORD_TOPIC_PROPORTION = 0.02;

/** Looks up `query` as a term, or else as a prefix of the most frequent matching term. Returns null if none matches. */
export function searchWord({ fit, groupedTopics }: LoadedStudy, query: string): WordTopics | null {
  const prefix = query.trim().toLowerCase();
  const completions = fit.corpus.terms.flatMap((word, term) =>
    prefix && word.toLowerCase().startsWith(prefix) ? [term] : [],
  );
  const term =
    fit.lexicon.lookUpTerms(query).at(0) ??
    completions.sort((a, b) => groupedTopics.topics.termFrequencies[b] - groupedTopics.topics.termFrequencies[a]).at(0);
  if (term === undefined) return null;
  const topicsGivenTerm = computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts());
  return {
    word: fit.corpus.terms[term],
    proportions: groupedTopics.getTopProportions(topicsGivenTerm, MAX_WORD_TOPIC_COUNT, MIN_WORD_TOPIC_PROPORTION),
  };
}

export function rankTopicWords(
  { groupedTopics, fit }: LoadedStudy,
  topic: TopicId,
  ranking: Ranking,
  relevanceWeight: number,
  wordCount: number,
): WordFrequency[] {
  const column = groupedTopics.getColumn(topic);
  return groupedTopics.inSample
    .getRanker()
    .getUsedTerms(column, ranking, wordCount, relevanceWeight)
    .map((term) => {
      const corpusFrequency = groupedTopics.inSample.getTermFrequencies()[term];
      return {
        word: fit.corpus.terms[term],
        corpusFrequency,
        topicFrequency:
          corpusFrequency * computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts())[column],
      };
    });
}

export function listTopicWords(
  { groupedTopics, fit }: LoadedStudy,
  { words = DEFAULT_LISTED_WORD_COUNT, ranking = 'relevance' }: WordsRequest = {},
): TopicWords[] {
  return groupedTopics
    .getSummaries()
    .map(({ id, name, hasCustomName, proportion, members, hidden, subtopics, writtenBy }, column) => ({
      topic: id + 1,
      name,
      named: hasCustomName,
      share: proportion,
      ...(fit.isTabular() && { answerShare: groupedTopics.inSample.getAnswerShares()[column] }),
      words: groupedTopics.inSample
        .getRanker()
        .getUsedTerms(column, ranking, words)
        .map((term) => fit.corpus.terms[term]),
      members: members.map((member) => member + 1),
      hidden,
      ...(subtopics && { parts: subtopics }),
      ...(writtenBy && { writtenBy }),
    }));
}

export function listTopics(study: LoadedStudy, request?: WordsRequest): Topic[] {
  const topics = listTopicWords(study, request);
  return computeDiagnostics(study, range(topics.length)).topics.map(
    ({ coherence, npmi, exclusivity, flags }, column) => ({
      ...topics[column],
      coherence,
      npmi,
      exclusivity,
      flags: flags.map(({ kind }) => kind),
    }),
  );
}
