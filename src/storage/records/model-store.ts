/** The stored form of the small files beside each model in the editor's storage. */
import * as z from 'zod';
import { optionsSchema } from '../../config/options-schema';
import { index, number, text, texts } from './primitives';

/** `ID.card.json`. The optional keys are absent from files that version 0.1 wrote. */
export const metadataRecordSchema = z.object({
  id: text,
  readAt: number,
  target: text,
  kind: text,
  topics: index,
  documents: index,
  material: z.object({ text: texts, paths: texts, contents: texts }).optional(),
  choices: optionsSchema.optional(),
  names: texts.optional(),
});

/** `ID.profiles.json`: each topic's top term keys, with their weights. */
export const profilesRecordSchema = z.array(z.array(z.tuple([text, number])));

export type MetadataRecord = z.infer<typeof metadataRecordSchema>;
