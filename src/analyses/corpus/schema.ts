import type { DocumentLink } from '../../common/topics';

export interface RegistryRow extends DocumentLink {
  status: string;
  encoding?: string;
  /** Whether the file is a table that can be fitted as a separate corpus. */
  isFittable: boolean;
}

export interface RepeatedAnswer {
  /** The first spelling among the rows, which may differ in case, width and punctuation. */
  text: string;
  rowCount: number;
  isNonResponse: boolean;
}

export interface CorpusNotes {
  repeatedAnswers: RepeatedAnswer[];
  notices: string[];
  noticeCount: number;
  repeatedLines: { text: string; documents: number }[];
  phrases: { phrase: string; count: number }[];
  /** Each `word` may be a spelling variant of the more frequent `term`. */
  spellings: { word: string; term: string; count: number }[];
}
