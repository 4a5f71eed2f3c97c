/** Converts the stored excerpts of a topic to passages for display. */
import { argmax, findTopIndices } from '../common/collections';
import type { Passage, TopicColumn, TopicId } from '../common/topics';
import { getDocumentTitle, getSourceFile } from '../corpus/corpus';
import { computeTopicsGivenTerm } from '../metrics/topic-matrices';
import type { Excerpt } from '../storage/study-data';
import { maskSensitiveText } from '../tokenization/contact-masking';
import type { LoadedStudy } from './loaded-study';

const DEFAULT_PASSAGE_COUNT = 5;
const HIGHLIGHTED_WORD_COUNT = 80;

/** Highlights each top word of `column` for which `column` is the most probable topic over the whole corpus. */
export function toPassage(study: LoadedStudy, column: TopicColumn, excerpt: Excerpt): Passage {
  const { document, line } = excerpt;
  // A model from an earlier release stores passages in which less is masked.
  const text = maskSensitiveText(excerpt.text);
  const { groupedTopics } = study;
  const { lexicon } = study.fit;
  const topTerms = new Set(groupedTopics.ranker.getUsedTerms(column, 'relevance', HIGHLIGHTED_WORD_COUNT));
  const words = lexicon
    .findTermOccurrences(text)
    .filter(
      ({ term }) =>
        topTerms.has(term) &&
        argmax(computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts())) === column,
    );
  return {
    ...study.sources.getDocumentLink(document),
    line,
    text,
    highlights: words.map(({ start, end }) => [start, end]),
    proportion: groupedTopics.getItems().getDocumentMixture(document)?.[column],
  };
}

/** Whether `document` is in the sample, and no correction has moved it out of `column`. */
function isQuotable({ sample, groupedTopics }: LoadedStudy, column: TopicColumn, document: number): boolean {
  const { correctedTopics, propagatedTopics } = groupedTopics.corrected;
  const topic = correctedTopics.get(document) ?? propagatedTopics.get(document);
  return sample.includes(document) && (topic === undefined || groupedTopics.columnByTopic[topic] === column);
}

/** Quotes the stored text of the `count` table rows of the sample that have the most of `column`. */
function selectRowExcerpts(study: LoadedStudy, column: TopicColumn, count: number): Excerpt[] {
  const { groupedTopics, sample } = study;
  const { corpus } = study.fit;
  const { primary } = groupedTopics.getAssignment();
  const documents = sample.analyzedDocuments.filter(
    (document) =>
      primary[document] === column &&
      getSourceFile(corpus, document).kind === 'table' &&
      getDocumentTitle(corpus, document) !== '' &&
      study.sources.hasDocument(document),
  );
  const getProportion = (index: number): number =>
    groupedTopics.getItems().getDocumentMixture(documents[index])?.[column] ?? 0;
  return findTopIndices(documents.length, count, getProportion).map((index) => ({
    topic: groupedTopics.getTopicId(column),
    document: documents[index],
    line: corpus.registry.line[documents[index]],
    text: getDocumentTitle(corpus, documents[index]),
  }));
}

/**
 * The excerpts of `column`, at most one for each document, omitting those of deleted documents. Those that a row filter
 * or a correction removes are replaced with rows of the sample.
 */
export function getTopicExcerpts(study: LoadedStudy, column: TopicColumn): Excerpt[] {
  const storedExcerpts = study.fit.excerpts.filter(
    ({ topic, document }) => study.groupedTopics.columnByTopic[topic] === column && study.sources.hasDocument(document),
  );
  const excerpts = storedExcerpts.filter(({ document }) => isQuotable(study, column, document));
  if (excerpts.length < storedExcerpts.length)
    excerpts.push(...selectRowExcerpts(study, column, storedExcerpts.length));
  return excerpts.filter(({ document }, i) => excerpts.findIndex((other) => other.document === document) === i);
}

export function getTopicPassages(study: LoadedStudy, topic: TopicId, count = DEFAULT_PASSAGE_COUNT): Passage[] {
  const column = study.groupedTopics.getColumn(topic);
  return getTopicExcerpts(study, column)
    .slice(0, count)
    .map((excerpt) => toPassage(study, column, excerpt));
}
