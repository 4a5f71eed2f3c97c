/**
 * Default values and thresholds, with their reasons. Figures are from `npm run test:corpora` unless a source is cited.
 */

// Reading

/** A corpus with fewer files is too small to fit topics on whole files, so `split: "auto"` splits shorter files. */
export const SMALL_CORPUS_FILE_COUNT = 150;
/** `split: "auto"` splits a file with more tokens than this into passages. */
export const SMALL_CORPUS_SPLIT_TOKENS = 500;
export const LARGE_CORPUS_SPLIT_TOKENS = 10_000;
/** Long enough to estimate a mixture, and short enough to cover only one or two subjects. */
export const TARGET_PASSAGE_TOKENS = 100;
/** A line is boilerplate if it occurs in this many distinct texts, or in half of the texts of a smaller corpus. */
export const BOILERPLATE_TEXT_COUNT = 10;
/** A line in fewer texts is never boilerplate. */
export const MIN_BOILERPLATE_TEXT_COUNT = 5;
/** A line of one term may be a list item, so it is boilerplate only if it also occurs in this fraction of the texts. */
export const MIN_SINGLE_TERM_BOILERPLATE_FRACTION = 0.2;
/** A column with a greater median cell length holds articles or emails, which can contain boilerplate lines. */
export const MAX_ANSWER_CHARACTERS = 500;
/**
 * Up to this mean text length, verbs, adjectives and negation are retained, because a third of short complaints have
 * only one noun.
 */
export const MAX_SHORT_TEXT_CHARACTERS = 120;
/** Up to this mean length, documents are treated as short answers. News articles and blog posts have 150 or more. */
export const MAX_SHORT_TEXT_TOKENS = 50;
export const DEFAULT_MAX_TERMS = 50_000;

/**
 * The default `minDocuments`. A term needs enough documents to show its co-occurrences, and that minimum grows slowly
 * with `documentCount`.
 *
 * @param meanLength in tokens
 */
export function getDefaultMinDocuments(documentCount: number, meanLength: number): number {
  if (documentCount < 4) return 1;
  // The thresholds are lower for short answers, where a rare term may be the only content.
  if (meanLength <= MIN_INFORMATIVE_TOKENS) {
    if (documentCount < 5000) return 2;
    return documentCount < 50_000 ? 3 : 5;
  }
  if (documentCount < 500) return 2;
  if (documentCount < 2000) return 3;
  return documentCount < 50_000 ? 5 : 10;
}

/**
 * The default `maxDocumentShare`. It is higher for small corpora and for short answers, where the terms of the main
 * subject legitimately occur in most documents.
 *
 * @param meanLength in tokens
 */
export function getDefaultMaxDocumentShare(documentCount: number, meanLength: number): number {
  if (documentCount < 20) return 1;
  if (documentCount < 100 || meanLength <= MAX_SHORT_TEXT_TOKENS) return 0.9;
  return documentCount < 1000 ? 0.7 : 0.5;
}

// Fitting

export const DEFAULT_SEED = 1;
/**
 * The default `anchorShare` for raw text, where rarer terms are poor anchor words. An imported count matrix is already
 * pruned, so any of its terms may be an anchor, as in R's stm.
 */
export const DEFAULT_TEXT_ANCHOR_SHARE = 0.01;

/**
 * The information about a document's words that additional topics must gain, in nats per unit of log K. With this
 * value, the selected K is close to the number of classes in labelled corpora.
 */
export const LOG_TOPIC_COUNT_PENALTY = 0.19;

/** Returns the topic count to use if the documents form no clear clusters, and the largest count to try. */
export function computeTopicCountRange(
  documentCount: number,
  tokenCount: number,
): [defaultCount: number, maxCount: number] {
  const baseCount = Math.max(1.3 * Math.cbrt(documentCount), Math.min(Math.cbrt(tokenCount) / 4.5, documentCount / 10));
  // A count above five is limited by `tokenCount`.
  const supportedCount = Math.min(baseCount, Math.max(Math.sqrt(tokenCount) / 12, 5));
  const defaultCount = Math.max(Math.round(Math.min(supportedCount, 12)), 2);
  const maxCount = Math.round(Math.min(2.7 * supportedCount, documentCount / 4, 60));
  return [defaultCount, Math.max(defaultCount, maxCount)];
}

// Topic diagnostics

/** Topics of two fits are treated as the same topic at or above this profile similarity. */
export const SAME_TOPIC_SIMILARITY = 0.65;
/** Topics of two fits are treated as unrelated below this profile similarity. */
export const RELATED_TOPIC_SIMILARITY = 0.4;
/** Topics of one fit are flagged as duplicates at or above this profile similarity. */
export const DUPLICATE_TOPIC_SIMILARITY = 0.75;
/** Below this NPMI a topic's top words co-occur no more than by chance, and the topic is flagged as junk. */
export const JUNK_NPMI_THRESHOLD = 0.02;
/**
 * In short answers most word pairs never co-occur, even in a coherent topic. So a topic is not junk if its pooled
 * co-occurrence lift reaches `JUNK_LIFT_THRESHOLD`, or its top word's probability reaches `DOMINANT_WORD_PROBABILITY`.
 */
export const JUNK_LIFT_THRESHOLD = 1.3;
export const DOMINANT_WORD_PROBABILITY = 0.15;
/** A topic is flagged as tiny if its prevalence is below this multiple of 1 / K. */
export const TINY_TOPIC_RELATIVE_PROPORTION = 0.05;
/**
 * In a corpus with enough files, a topic with a greater fraction of its tokens in one file describes only that file.
 */
export const SINGLE_FILE_TOKEN_FRACTION = 0.5;
/** A mixture that is inferred from fewer in-vocabulary tokens is unreliable. */
export const MIN_INFORMATIVE_TOKENS = 8;
/** A level with fewer documents could identify its respondents, so reports suppress it by default. */
export const MIN_REPORTED_LEVEL_SIZE = 5;
export const DEFAULT_STABILITY_RUNS = 4;

// Assigning answers to topics

/** A short answer is assigned a topic only if p(topic | term) reaches this value for one of its terms. */
export const MIN_ASSIGNMENT_WORD_PROPORTION = 0.3;
/** An answer is also counted under its second topic if that topic's proportion reaches this value. */
export const MIN_SECOND_TOPIC_PROPORTION = 0.25;
/** In a short answer, that proportion is the fraction of its terms for which p(topic | term) reaches this value. */
export const MIN_SECOND_TOPIC_WORD_PROPORTION = 0.7;
