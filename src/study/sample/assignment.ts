/** Hard assignment of each document to zero, one or two topics, under which it is counted. */
import { argmax } from '../../common/collections';
import { NO_TOPIC, type TopicColumn } from '../../common/topics';
import {
  MIN_ASSIGNMENT_WORD_PROPORTION,
  MIN_SECOND_TOPIC_PROPORTION,
  MIN_SECOND_TOPIC_WORD_PROPORTION,
} from '../../config/defaults';
import { getDocumentTitle, getSourceFile } from '../../corpus/corpus';
import { computeTopicsGivenTerm, type TopicMatrices } from '../../metrics/topic-matrices';
import type { FitResult } from '../../storage/study-data';
import { isNonAnswer } from '../../tokenization/non-answers';
import type { CorrectedMixtures } from '../annotations/corrected-mixtures';
import type { ItemIndex } from './items';

/** The members of `GroupedTopics` that assignment reads. */
interface AssignmentInput {
  topics: TopicMatrices;
  corrected: CorrectedMixtures;
  columnByTopic: TopicColumn[];
  getItems(): ItemIndex;
  getTokenCounts(): Float64Array;
}

/** Per document of the registry, a column or `NO_TOPIC`. */
export interface Assignment {
  primary: Int16Array;
  secondary: Int16Array;
}

export function isAssigned({ primary, secondary }: Assignment, document: number, column: TopicColumn): boolean {
  return primary[document] === column || (secondary[document] === column && column !== NO_TOPIC);
}

/** A document with more distinct terms than this is assigned by its mixture alone. */
const MAX_SHORT_DOCUMENT_TERMS = 25;

export function assignTopics({ corpus, model }: FitResult, groupedTopics: AssignmentInput): Assignment {
  const { offsets, terms } = corpus.counts;
  const { correctedTopics, propagatedTopics } = groupedTopics.corrected;
  const items = groupedTopics.getItems();
  const [primary, secondary] = [0, 1].map(() => new Int16Array(offsets.length - 1).fill(NO_TOPIC));
  const dominantTopicByTerm = corpus.terms.map((_, term) => {
    const posterior = computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts());
    const column = argmax(posterior);
    return { column, probability: posterior[column] };
  });
  const secondaryScores = new Float32Array(groupedTopics.topics.topicCount);
  for (let d = 0; d < primary.length; d++) {
    const overrideTopic = correctedTopics.get(d) ?? propagatedTopics.get(d);
    const mixture = items.getDocumentMixture(d);
    if (correctedTopics.has(d) || overrideTopic === NO_TOPIC)
      primary[d] = groupedTopics.columnByTopic[overrideTopic as number] ?? NO_TOPIC;
    if (correctedTopics.has(d) || overrideTopic === NO_TOPIC || !mixture) continue;
    if (getSourceFile(corpus, d).kind === 'table' && isNonAnswer(getDocumentTitle(corpus, d))) continue;
    const dominantColumn = argmax(mixture);
    const isShort = offsets[d + 1] - offsets[d] <= MAX_SHORT_DOCUMENT_TERMS;
    const words = isShort
      ? Array.from(terms.subarray(offsets[d], offsets[d + 1]), (term) => dominantTopicByTerm[term])
      : [];
    // A short document with no topic-specific word stays unassigned, unless embeddings or examples informed the fit.
    if (
      isShort &&
      overrideTopic === undefined &&
      !model.clusterPrior?.usesSideInformation &&
      !words.some(({ probability }) => probability >= MIN_ASSIGNMENT_WORD_PROPORTION)
    )
      continue;
    primary[d] = dominantColumn;
    // The cluster prior concentrates a short document's mixture on one topic, so its words decide the secondary topic.
    if (isShort) secondaryScores.fill(0);
    else secondaryScores.set(mixture);
    for (const { column, probability } of words)
      if (probability >= MIN_SECOND_TOPIC_WORD_PROPORTION) secondaryScores[column] += 1 / words.length;
    secondaryScores[dominantColumn] = 0;
    const runnerUp = argmax(secondaryScores);
    if (overrideTopic === undefined && secondaryScores[runnerUp] >= MIN_SECOND_TOPIC_PROPORTION)
      secondary[d] = runnerUp;
  }
  return { primary, secondary };
}
