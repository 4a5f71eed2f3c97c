/** The stored form of annotations: `labels` in a `.topics` file, `ID.labels.json`, and `.topic-tasks` files. */
import * as z from 'zod';
import { anchorRecordSchema, descriptionRecordSchema } from './anchor';
import { index, number, text, texts } from './primitives';

const taskKindSchema = z.enum(['word', 'topic', 'coding']);
const codersSchema = z.array(z.object({ name: text, answers: z.array(index.nullable()) }));

export const annotationsRecordSchema = z.object({
  topics: z.array(
    z.object({
      automatic: text,
      seeded: z.boolean().optional(),
      custom: text.optional(),
      writtenBy: text.optional(),
      hidden: z.boolean().optional(),
      status: z.enum(['new', 'doubtful']).optional(),
    }),
  ),
  groups: z.array(z.object({ members: z.array(index).min(2), custom: text.optional(), writtenBy: text.optional() })),
  lostNames: texts,
  sampling: z.object({ cluster: text.optional(), weights: text.optional() }).optional(),
  corrections: z
    .array(
      z.object({
        print: text,
        id: text.optional(),
        document: index.optional(),
        description: descriptionRecordSchema.optional(),
        anchor: anchorRecordSchema.optional(),
        topic: z.int().min(-1).optional(),
        lostName: text.optional(),
        wasRight: z.boolean().optional(),
      }),
    )
    .optional(),
  subtopics: z
    .array(
      z.object({
        members: z.array(index).min(1),
        ofDocument: text,
        parts: z.array(
          z.object({
            automatic: text,
            custom: text.optional(),
            words: texts,
            profile: z.array(z.tuple([text, number])),
          }),
        ),
      }),
    )
    .optional(),
  comparison: z
    .object({
      kind: z.enum(['lda', 'ctm', 'sage', 'stm']),
      basis: text,
      asked: z.array(index),
      results: z.array(
        z.object({
          topics: index,
          heldOut: number,
          heldOutError: number,
          coherence: number,
          exclusivity: number,
          dispersion: number.nullish(),
        }),
      ),
      suggested: index.optional(),
      reason: text.optional(),
    })
    .optional(),
  validation: z
    .object({
      id: text,
      codebook: z.array(z.object({ name: text, words: texts, members: z.array(index) })),
      tasks: z.array(
        z.object({
          kind: taskKindSchema,
          about: index,
          key: index,
          document: index.optional(),
          choices: texts.optional(),
        }),
      ),
      coders: codersSchema,
    })
    .optional(),
  stability: z.object({ runs: index, returns: z.array(index) }).optional(),
});

export const taskFileRecordSchema = z.object({
  id: text,
  codebook: z.array(z.object({ name: text, words: texts, numbers: z.array(z.int().min(1)).min(1).optional() })),
  tasks: z.array(z.object({ kind: taskKindSchema, text: text.optional(), choices: texts.optional() })),
  coders: codersSchema,
});

export type AnnotationsRecord = z.infer<typeof annotationsRecordSchema>;
export type TaskFileRecord = z.infer<typeof taskFileRecordSchema>;
