import type { DocumentLink, TopicId, TopicProportion } from '../../common/topics';
import type { DocumentEntry } from '../../study/corpus-summary';
import type { DocumentFilter } from '../../study/sample/filter';

export interface DocumentQuery extends DocumentFilter {
  /** Sorts by this topic's proportion, in descending order. The default is corpus order. */
  sortBy?: TopicId;
  /** The files whose passages are listed, each identified by its top-level document. */
  expanded?: number[];
  offset: number;
  limit: number;
}

export interface DocumentRow extends DocumentLink {
  tokenCount: number;
  /** The largest topic proportions, in descending order. */
  mixture: TopicProportion[];
  /** The text of a table row, truncated if it is long. */
  text?: string;
  /** The topics that the document is counted under. */
  assignedTopics: Omit<TopicProportion, 'proportion'>[];
  /** Whether the user assigned its topic. */
  isCorrected: boolean;
  codes: string[];
  /** The most distinctive terms of a file. Empty for a table row. */
  keywords: string[];
  /** The number of passages nested under this row. */
  passageCount: number;
  /** Whether the row is a passage under its file's row. */
  isNested: boolean;
  /** Whether the document was excluded from the fit, and its mixture inferred afterwards. */
  isInferred: boolean;
}

export interface DocumentMixture extends DocumentEntry {
  mixture: number[] | null;
  keywords: string[];
}
