import type { DocumentLink } from '../../common/topics';

export interface Concordance {
  /** The number of distinct documents in `lines`. */
  quotedDocumentCount: number;
  /** The number of searched documents whose source is missing or has changed since the fit. */
  unreadableCount: number;
  /** The number of documents that contain all the query's terms. */
  matchingDocumentCount: number;
  lines: (DocumentLink & { before: string; match: string; after: string })[];
  /** The terms that are over-represented within five terms of a match. `score` is a log-likelihood ratio. */
  collocates: { term: string; leftCount: number; rightCount: number; score: number }[];
}
