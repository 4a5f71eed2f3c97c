/** Document retrieval: by topic mixture, by sentence embedding, and by query likelihood. */
import { findTopIndices, sum } from '../../common/collections';
import type { Run } from '../../common/progress';
import type { DocumentLink, TopicId } from '../../common/topics';
import { getDocumentId, isPassage, type Corpus } from '../../corpus/corpus';
import { NGRAM_KEY_SEPARATOR } from '../../corpus/vectorization/ngram-counts';
import type { SentenceEncoder } from '../../embeddings/sentence-encoder';
import { createJobControl } from '../../parallel/job-control';
import { getBagOfWords, getTermFrequency, type BagOfWords } from '../../stats/document-term-matrix';
import type { FittedModel } from '../../study/fitted-model';
import type { LoadedStudy } from '../../study/loaded-study';
import type { FindRequest, Found, RelatedDocument } from './schema';

const DEFAULT_RESULT_COUNT = 20;
/** Number of the query mixture's largest topics that the topic similarity sums over. */
const COMPARED_TOPIC_COUNT = 12;
const RERANK_CANDIDATE_COUNT = 300;
/** Added to the word similarity, so that an item with shared topics and no shared word has a positive score. */
const WORD_SIMILARITY_OFFSET = 0.05;
/** Maximum number of topics listed with a result. */
const RESULT_TOPIC_COUNT = 2;
/** Minimum proportion of a listed topic, for a related document and for a search result. */
const MIN_SHARED_PROPORTION = 0.05;
const MIN_RESULT_PROPORTION = 0.15;
/** In query likelihood, the weight of a document's observed term frequencies against its topics' prediction. */
const OBSERVED_TERM_WEIGHT = 0.3;
/** Added to each document's length, so that a one-word document does not outrank all others. */
const LENGTH_SMOOTHING_TOKENS = 20;
/** Rows retrieved per requested result, since the passages of one file are then deduplicated. */
const OVERFETCH_FACTOR = 5;

function getResultTopics({ groupedTopics }: LoadedStudy, mixture: Float32Array, minProportion: number): TopicId[] {
  return groupedTopics.getTopProportions(mixture, RESULT_TOPIC_COUNT, minProportion).map(({ topic }) => topic);
}

function getItemLink(study: LoadedStudy, item: number): DocumentLink {
  const document = study.groupedTopics.getItems().firstDocuments[item];
  return {
    ...study.sources.getDocumentLink(document),
    ...(isPassage(study.fit.corpus, document) && { line: 1, isSegment: false }),
  };
}

/** Returns a function that computes the cosine similarity of an item's tf-idf vector with that of `bag`. */
function createWordSimilarity(study: LoadedStudy, bag: BagOfWords): (item: number) => number {
  const { counts } = study.fit.corpus;
  const toTfIdfVector = (termCounts: BagOfWords): Map<number, number> => {
    const weights = termCounts.map(
      ([term, count]) =>
        Math.sqrt(count) *
        Math.log(study.fit.modelledDocuments.length / (study.fit.getDocumentFrequencies()[term] || 1)),
    );
    const norm = Math.sqrt(sum(weights.map((weight) => weight * weight))) || 1;
    return new Map(termCounts.map(([term], i) => [term, weights[i] / norm]));
  };
  const queryVector = toTfIdfVector(bag);
  return (item) => {
    const itemTermCounts = new Map<number, number>();
    for (const document of study.groupedTopics.getItems().getDocuments(item))
      for (const [term, count] of getBagOfWords(counts, document))
        itemTermCounts.set(term, (itemTermCounts.get(term) ?? 0) + count);
    const itemVector = toTfIdfVector([...itemTermCounts]);
    return sum(Array.from(itemVector, ([term, weight]) => weight * (queryVector.get(term) ?? 0)));
  };
}

/**
 * Returns the items nearest to `mixture` by the Bhattacharyya coefficient, each with the topics that the two share. One
 * topic can dominate hundreds of documents, so the nearest are reranked by their word similarity to `bag`.
 */
export function findRelatedDocuments(
  study: LoadedStudy,
  { mixture, bag }: { mixture: Float32Array; bag: BagOfWords },
  count: number,
  isSelf: (document: number) => boolean,
): RelatedDocument[] {
  const { groupedTopics } = study;
  const items = groupedTopics.getItems();
  const topicCount = groupedTopics.topics.topicCount;
  const topColumns = findTopIndices(topicCount, COMPARED_TOPIC_COUNT, (column) => mixture[column]);
  const computeTopicSimilarity = (item: number): number => {
    let total = 0;
    for (const column of topColumns) total += Math.sqrt(mixture[column] * items.mixtures[item * topicCount + column]);
    return isSelf(items.firstDocuments[item]) || !isSearchable(study, items.firstDocuments[item]) ? -Infinity : total;
  };
  const candidates = findTopIndices(items.firstDocuments.length, RERANK_CANDIDATE_COUNT, computeTopicSimilarity);
  const computeWordSimilarity = createWordSimilarity(study, bag);
  const scores = candidates.map(
    (item) =>
      (computeTopicSimilarity(item) * (WORD_SIMILARITY_OFFSET + computeWordSimilarity(item))) /
      (WORD_SIMILARITY_OFFSET + 1),
  );
  return findTopIndices(candidates.length, count, (index) => scores[index]).map((index) => {
    const item = candidates[index];
    const sharedMixture = items.getMixture(item).map((proportion, column) => Math.min(proportion, mixture[column]));
    return {
      ...getItemLink(study, item),
      score: scores[index],
      topics: getResultTopics(study, sharedMixture, MIN_SHARED_PROPORTION),
    };
  });
}

/** Returns the documents whose embeddings are nearest to `vector`, at most one for each file or table row. */
export function findNearestByEmbedding(
  study: LoadedStudy,
  vector: Float32Array,
  count: number,
  isSelf = (_document: number): boolean => false,
): RelatedDocument[] {
  const { embeddingIndex, groupedTopics, fit } = study;
  if (!embeddingIndex) return [];
  const { documents } = embeddingIndex;
  const similarities = embeddingIndex.computeSimilarities(vector);
  const rows = findTopIndices(documents.length, OVERFETCH_FACTOR * count, (row) =>
    isSearchable(study, documents[row]) && !isSelf(documents[row]) ? similarities[row] : -Infinity,
  );
  return deduplicateByFile(fit.corpus, rows, documents)
    .slice(0, count)
    .map((row) => ({
      ...study.sources.getDocumentLink(documents[row]),
      score: similarities[row],
      topics: getResultTopics(
        study,
        groupedTopics.getItems().getDocumentMixture(documents[row]) as Float32Array,
        MIN_RESULT_PROPORTION,
      ),
    }));
}

/** Keeps only the first passage of each file. `rows` are indices into `documents`. */
function deduplicateByFile(corpus: Corpus, rows: number[], documents: Uint32Array): number[] {
  const seenFiles = new Set<number>();
  return rows.filter((row) => {
    if (!isPassage(corpus, documents[row])) return true;
    const file = corpus.registry.file[documents[row]];
    if (seenFiles.has(file)) return false;
    seenFiles.add(file);
    return true;
  });
}

/** Searches by embedding if `encoder` is set and the study has embeddings, and otherwise by query likelihood. */
export async function searchDocuments(
  study: LoadedStudy,
  query: string,
  count: number,
  encoder?: SentenceEncoder,
): Promise<RelatedDocument[]> {
  if (!encoder || !study.embeddingIndex || query.trim() === '') return findByWords(study, query, count);
  return findNearestByEmbedding(study, (await study.embeddingIndex.embedTexts(encoder, [query], 'query'))[0], count);
}

/** Returns the fraction of the content words of `query` that `terms` cover. Words pruned as too common are ignored. */
function computeQueryCoverage({ corpus, lexicon }: FittedModel, query: string, terms: number[]): number {
  const coveredKeys = new Set(terms.flatMap((term) => corpus.keys[term].split(NGRAM_KEY_SEPARATOR)));
  const words = lexicon.analyzer
    .extractTerms(query, lexicon.languages)
    .filter(({ label }) => !corpus.commonTerms.includes(label));
  const unknownWords = words.filter(
    ({ key, label }) => !coveredKeys.has(key) && lexicon.lookUpTerms(label).length === 0,
  );
  const knownCount = Math.max(words.length - unknownWords.length, 1);
  return knownCount / (knownCount + unknownWords.length);
}

/**
 * Ranks documents by the likelihood of `query` (Wei and Croft 2006), at most one for each file. A document that has
 * none of the terms is listed only if its topics predict them better than the corpus frequencies do.
 *
 * The score is the geometric mean, over the terms, of a term's probability in the document relative to its maximum in
 * any document, times the query's coverage. It is 1 only for a document that is the best match for every word.
 */
function findByWords(study: LoadedStudy, query: string, count: number): RelatedDocument[] {
  const { groupedTopics, fit } = study;
  const { modelledDocuments, lexicon } = fit;
  const { counts, mixtures, topicTerms, documentLengths, termFrequencies, topicCount } = groupedTopics.topics;
  const terms = lexicon.lookUpTerms(query).filter((term) => termFrequencies[term] > 0);
  if (terms.length === 0) return [];
  const tokenCount = sum(documentLengths);
  const corpusLogLikelihood = sum(terms.map((term) => Math.log(termFrequencies[term] / tokenCount)));
  const maxProbabilities = terms.map(() => 0);
  const logLikelihoods = Float64Array.from(modelledDocuments, (document, row) => {
    let logLikelihood = 0;
    let hasTerm = false;
    for (let i = 0; i < terms.length; i++) {
      let predicted = 0;
      for (let k = 0; k < topicCount; k++)
        predicted += mixtures[row * topicCount + k] * topicTerms[terms[i] * topicCount + k];
      const frequency = getTermFrequency(counts, row, terms[i]);
      const probability =
        (OBSERVED_TERM_WEIGHT * frequency) / (documentLengths[row] + LENGTH_SMOOTHING_TOKENS) +
        (1 - OBSERVED_TERM_WEIGHT) * predicted;
      hasTerm ||= frequency > 0;
      maxProbabilities[i] = Math.max(maxProbabilities[i], probability);
      logLikelihood += Math.log(probability);
    }
    const hasEvidence = hasTerm || logLikelihood > corpusLogLikelihood;
    return hasEvidence && isSearchable(study, document) ? logLikelihood : -Infinity;
  });
  const maxLogLikelihood = sum(maxProbabilities.map(Math.log));
  const coverage = computeQueryCoverage(fit, query, terms);
  const rows = findTopIndices(modelledDocuments.length, OVERFETCH_FACTOR * count, (row) => logLikelihoods[row]);
  return deduplicateByFile(fit.corpus, rows, modelledDocuments)
    .slice(0, count)
    .map((row) => ({
      ...study.sources.getDocumentLink(modelledDocuments[row]),
      score: coverage * Math.exp((logLikelihoods[row] - maxLogLikelihood) / terms.length),
      topics: getResultTopics(
        study,
        mixtures.subarray(row * topicCount, (row + 1) * topicCount),
        MIN_RESULT_PROPORTION,
      ),
    }));
}

export async function findDocuments(
  study: LoadedStudy,
  query: string,
  { count = DEFAULT_RESULT_COUNT, meaning }: FindRequest = {},
  run?: Run,
): Promise<Found[]> {
  const encoder = await study.embeddingIndex?.resolveEncoder(meaning, createJobControl(run));
  return (await searchDocuments(study, query, count, encoder)).map(({ document, path, line, title, score }) => ({
    id: getDocumentId(study.fit.corpus, document),
    path,
    line,
    title,
    score,
    foundBy: encoder ? 'meaning' : 'words',
  }));
}

/** Whether `document` still exists, and passes the row filter. */
function isSearchable({ sources, sample }: LoadedStudy, document: number): boolean {
  return sources.hasDocument(document) && sample.includes(document);
}
