/** The stored form of what a correction records about its document. */
import * as z from 'zod';
import { SKETCH_LENGTH } from '../../corpus/identity/sketch';
import { index, number, text, texts } from './primitives';

const sketchFields = { sketch: z.array(index).length(SKETCH_LENGTH), neighborSimilarity: number };
const occurrenceSchema = z.object({ index, count: index, isShared: z.boolean() });
const hasValidIndex = (occurrence: { index: number; count: number }): boolean => occurrence.index < occurrence.count;

export const descriptionRecordSchema = z.object({ id: text, rowId: text.optional(), title: text, words: texts });

export const anchorRecordSchema = z.object({
  file: z.object({
    path: text,
    hash: text.optional(),
    hasCopy: z.boolean(),
    ...sketchFields,
    textColumns: texts.optional(),
    columnsHash: number.optional(),
    passageCount: index.optional(),
  }),
  part: index,
  line: index,
  length: z.int(),
  rowId: z.object({ hash: number, isShared: z.boolean(), isGlobal: z.boolean() }).optional(),
  content: occurrenceSchema.extend({ hash: number }).refine(hasValidIndex).optional(),
  stored: occurrenceSchema
    .extend({ rowTitle: text, wordsHash: number, covariateHashes: z.array(z.tuple([text, number])) })
    .refine(hasValidIndex)
    .optional(),
  passage: z.object(sketchFields).optional(),
});

export type DescriptionRecord = z.infer<typeof descriptionRecordSchema>;
export type AnchorRecord = z.infer<typeof anchorRecordSchema>;
