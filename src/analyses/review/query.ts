/** Active learning: selects the next document to review, and estimates the accuracy of the topic assignments. */
import { argmax, range } from '../../common/collections';
import { NO_TOPIC } from '../../common/topics';
import { computeWilsonInterval } from '../../effects/binomial';
import { createRandom, deriveSeed } from '../../stats/random';
import { listUnplacedCorrections } from '../../study/annotations/unplaced-corrections';
import type { LoadedStudy } from '../../study/loaded-study';
import { getDocumentRow } from '../documents/query';
import type { ReviewState, Unplaced } from './schema';

/** One review in this number is a random draw. Only those give an unbiased estimate of accuracy. */
const RANDOM_DRAW_INTERVAL = 3;
/** Corrections improve the assignments, so accuracy is estimated from this number of the most recent draws. */
const ACCURACY_WINDOW_SIZE = 50;
const CANDIDATE_TOPIC_COUNT = 3;

/**
 * Scores each document by the uncertainty of its topic, times the mean log document frequency of its terms. A term's
 * weight is halved for each reviewed document that contains it.
 */
function selectMostInformativeDocument(study: LoadedStudy, unreviewedDocuments: Uint32Array): number {
  const { offsets, terms } = study.fit.corpus.counts;
  const { corrected, getItems } = study.groupedTopics;
  const termWeights = Float32Array.from(study.fit.getDocumentFrequencies(), Math.log);
  for (const document of corrected.correctedTopics.keys())
    for (const term of terms.subarray(offsets[document], offsets[document + 1])) termWeights[term] /= 2;
  const scores = Float32Array.from(unreviewedDocuments, (document) => {
    const documentTerms = terms.subarray(offsets[document], offsets[document + 1]);
    const mixture = getItems().getDocumentMixture(document);
    const margin = corrected.margins?.[document] ?? mixture?.[argmax(mixture)] ?? 1;
    const meanTermWeight =
      documentTerms.reduce((total, term) => total + termWeights[term], 0) / (documentTerms.length + 1);
    const uncertainty = 1.2 - Math.min(margin, 1);
    return meanTermWeight * uncertainty;
  });
  return unreviewedDocuments[argmax(scores)];
}

export async function getReviewState(study: LoadedStudy): Promise<ReviewState> {
  const { groupedTopics, fit } = study;
  const { correctedTopics } = groupedTopics.corrected;
  const unreviewedDocuments = study.definitions
    .getAnsweredDocuments()
    .filter((document) => !correctedTopics.has(document) && study.sources.hasDocument(document));
  const drawResults = (study.annotations.corrections ?? [])
    .flatMap(({ wasCorrect }) => wasCorrect ?? [])
    .slice(-ACCURACY_WINDOW_SIZE);
  const correctDraws = { hits: drawResults.filter(Boolean).length, size: drawResults.length };
  const accuracy =
    drawResults.length > 0
      ? { correctCount: correctDraws.hits, sampleSize: correctDraws.size, ...computeWilsonInterval(correctDraws) }
      : undefined;
  if (unreviewedDocuments.length === 0) return { reviewedCount: correctedTopics.size, accuracy };
  const isRandomDraw = correctedTopics.size % RANDOM_DRAW_INTERVAL === 0;
  const random = createRandom(deriveSeed(fit.options.seed, correctedTopics.size));
  const document = isRandomDraw
    ? unreviewedDocuments[Math.floor(random() * unreviewedDocuments.length)]
    : selectMostInformativeDocument(study, unreviewedDocuments);
  const mixture =
    groupedTopics.getItems().getDocumentMixture(document) ??
    range(groupedTopics.topics.topicCount).map((column) => groupedTopics.getPrevalences()[column]);
  const row = await getDocumentRow(study, document);
  return {
    next: {
      row,
      isRandomDraw,
      candidates: groupedTopics.getTopProportions(mixture, CANDIDATE_TOPIC_COUNT).map(({ topic }) => topic),
    },
    reviewedCount: correctedTopics.size,
    accuracy,
  };
}

export function listUnplaced(study: LoadedStudy): Unplaced[] {
  return listUnplacedCorrections(study).map(({ key, description, topic, unmatchedName, candidates }) => {
    const annotation = topic === undefined || topic === NO_TOPIC ? undefined : study.annotations.topics[topic];
    return {
      key,
      ...description,
      topic: topic === NO_TOPIC ? 'none' : annotation && (topic as number) + 1,
      topicName: annotation ? (annotation.customName ?? annotation.automaticName) : unmatchedName,
      candidates: candidates.map(({ document, ...candidate }) => candidate),
    };
  });
}
