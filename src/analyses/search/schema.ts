import * as z from 'zod';
import type { DocumentLink, TopicId } from '../../common/topics';
import type { DocumentEntry } from '../../study/corpus-summary';
import { defineCountFlag, encoderFlag } from '../flags';

export interface Found extends Pick<DocumentEntry, 'id' | 'path' | 'line'> {
  /** The start of the document's text. */
  title: string;
  score: number;
  foundBy: 'meaning' | 'words';
}

export interface RelatedDocument extends DocumentLink {
  /** From 0 to 1. */
  score: number;
  topics: TopicId[];
}

export const findRequestSchema = z
  .object({
    count: defineCountFlag(10_000, 'The number of documents to list (default: 20).'),
    meaning: encoderFlag,
  })
  .partial();

export type FindRequest = z.infer<typeof findRequestSchema>;
