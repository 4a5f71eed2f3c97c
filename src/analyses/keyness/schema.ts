import * as z from 'zod';
import { defineFlag } from '../../config/flags';
import type { WordGroup } from '../../study/sample/word-groups';
import { defineCountFlag, filterRequestSchema } from '../flags';

export interface Keyness {
  by?: string;
  groups: (WordGroup & { words: { term: string; count: number; score: number }[] })[];
}

export interface DistinctiveWord {
  /** A level of `by`. Without `by`, a topic number, or null if a filter's documents are compared with the rest. */
  level: string | null;
  term: string;
  count: number;
  score: number;
}

export const keynessRequestSchema = filterRequestSchema
  .extend({
    by: defineFlag(z.string(), '<name>', 'The variable whose levels are the groups (default: the topics).'),
    count: defineCountFlag(100_000, 'The number of words for each group.'),
  })
  .partial();

export type DistinctiveRequest = z.infer<typeof keynessRequestSchema>;
