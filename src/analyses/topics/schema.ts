import * as z from 'zod';
import type { TopicProportion } from '../../common/topics';
import { defineFlag } from '../../config/flags';
import { RANKINGS } from '../../config/top-words';
import type { TopicFlag } from '../diagnostics/schema';
import { defineCountFlag } from '../flags';

export interface WordFrequency {
  word: string;
  /** The word's expected count in the topic. */
  topicFrequency: number;
  corpusFrequency: number;
}

export interface TopicWords {
  /** The topic's number, from 1. A group has the number of its first member. */
  topic: number;
  name: string;
  /** Whether the user set `name`. */
  named: boolean;
  /** The language model that generated `name`, if any. */
  writtenBy?: string;
  /** The topic's mean share of a document's words. */
  share: number;
  /** For a table, the share of the answers that are assigned to the topic. */
  answerShare?: number;
  words: string[];
  members: number[];
  hidden: boolean;
  parts?: { name: string; words: string[]; documents: number }[];
}

export interface Topic extends TopicWords {
  coherence: number;
  npmi: number;
  exclusivity: number;
  flags: TopicFlag['kind'][];
}

export const wordsRequestSchema = z
  .object({
    words: defineCountFlag(1000, 'The number of words for each topic (default: 10).'),
    ranking: defineFlag(z.enum(RANKINGS), '<name>', 'How to rank the words (default: relevance).'),
  })
  .partial();

export type WordsRequest = z.infer<typeof wordsRequestSchema>;

/** The distribution of a term's occurrences over the topics. `word` is the term that the query matched. */
export interface WordTopics {
  word: string;
  proportions: TopicProportion[];
}
