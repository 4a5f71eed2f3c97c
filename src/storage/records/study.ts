/** The stored form of a study: the body of a `.topics` file. `docs/model-format.md` describes each key. */
import * as z from 'zod';
import { LIMITS } from '../../common/limits';
import { MODEL_KINDS, SPACED_LANGUAGES } from '../../config/option-values';
import { optionsSchema } from '../../config/options-schema';
import { EXCLUSION_REASONS } from '../../corpus/exclusion-reasons';
import { annotationsRecordSchema } from './annotations';
import { f32, f64, i16, i32, index, number, text, texts, u16, u32, u8 } from './primitives';

const vocabularyFields = {
  counts: z.object({ termCount: index, offsets: u32, terms: u32, counts: u32 }),
  terms: texts,
  keys: texts,
};

const corpusSchema = z.object({
  files: z.array(
    z.object({
      path: text,
      kind: z.enum(['prose', 'table', 'counts', 'skipped']),
      title: text.optional(),
      encoding: text.optional(),
      sheet: text.optional(),
      byteHash: text.optional(),
      textHash: text.optional(),
      textColumns: texts.optional(),
      rowTitles: texts.optional(),
      rowIds: texts.optional(),
      columns: texts.optional(),
      columnsHash: number.optional(),
      idColumn: text.optional(),
      languages: z.object({ spaced: z.enum(SPACED_LANGUAGES), han: z.enum(['ja', 'zh']) }).optional(),
    }),
  ),
  ledger: z.object({
    file: u32,
    part: u32,
    line: u32,
    start: u32,
    end: u32,
    reason: u8,
    reasonNames: z.array(z.enum(EXCLUSION_REASONS)),
    unfilteredReason: u8.optional(),
  }),
  hashes: z.object({ contents: f64, rowIds: f64.optional(), sketches: u16 }).optional(),
  covariates: z.array(
    z.object({
      name: text,
      type: z.enum(['category', 'number', 'date', 'tags']),
      label: text.optional(),
      levels: texts,
      values: f64,
      tagOffsets: u32.optional(),
      doubt: z.object({ kind: z.enum(['ambiguous', 'stray', 'code', 'definition']), value: text }).optional(),
    }),
  ),
  ...vocabularyFields,
  pruned: z.object(vocabularyFields).optional(),
  commonTerms: texts,
  keptOut: z.array(z.object({ name: text, nature: z.enum(['text', 'name', 'contact', 'sensitive']) })),
  notices: z.array(
    z.object({
      kind: z.enum(['brokenHeader', 'badBytes', 'duplicate', 'otherSheets', 'noMetadata', 'unusedMetadata']),
      path: text,
      detail: text.optional(),
    }),
  ),
  repeatedLines: z.array(z.object({ text, documents: index })),
  repeatedHashes: f64,
  compounds: z.array(z.object({ key: text, label: text, beside: z.array(index.max(3)) })),
  suggestedPhrases: z.array(z.object({ phrase: text, count: index })),
});

const basisSchema = z.object({ name: text, label: text });
const planSchema = z.object({
  bases: z.array(
    z.union([
      basisSchema.extend({ kind: z.enum(['levels', 'tags']), levels: texts }),
      basisSchema.extend({ kind: z.literal('line'), origin: number, unit: number }),
      basisSchema.extend({ kind: z.literal('log') }),
      basisSchema.extend({
        kind: z.literal('spline'),
        spline: z.object({ degree: index.max(3), knots: z.array(number) }),
      }),
    ]),
  ),
  terms: z.array(
    z.object({
      factors: z.array(z.object({ basis: index, full: z.boolean(), width: index.min(1) })).max(50),
      offset: index,
      skipped: index,
    }),
  ),
  columns: texts,
});

const modelSchema = z.object({
  kind: z.enum(MODEL_KINDS),
  topics: index.min(1).max(LIMITS.topicCount),
  topicTerms: f32,
  mixtures: f32,
  parameters: z.union([
    z.object({ family: z.literal('lda'), alpha: f64, beta: number }),
    z.object({
      family: z.literal('stm'),
      gamma: f64,
      sigma: f64,
      meanPrior: f64,
      marginalSigma: f64,
      groupTopicTerms: f32.optional(),
      kappa: z.object({ topic: i32, level: i32, term: i32, value: f32 }).optional(),
    }),
  ]),
  leaning: z
    .object({
      profiles: f32,
      sizes: f32,
      evidence: f32,
      clusters: i32,
      isGuided: z.boolean(),
      base: number.positive(),
      perToken: number.min(0),
    })
    .optional(),
  iterations: index,
  converged: z.boolean(),
  trace: z.array(z.object({ iteration: index, value: number })).min(1),
});

export const studyRecordSchema = z.object({
  target: text,
  config: optionsSchema,
  overrides: optionsSchema,
  options: optionsSchema.required({ model: true, topics: true, seed: true, anchorShare: true }),
  defined: optionsSchema.optional(),
  corpus: corpusSchema,
  plan: planSchema,
  content: z
    .object({
      covariates: z.array(z.object({ name: text, levels: texts })),
      levelCount: index,
      levels: z.array(z.array(index)),
      ofDocument: u32,
    })
    .optional(),
  model: modelSchema,
  meaning: z.object({ encoder: text, centre: f32, directions: f32, vectors: i16 }).optional(),
  teaching: z.object({ examples: i32.optional(), described: i32.optional() }).optional(),
  inferred: z.object({ documents: u32, mixtures: f32 }),
  filtered: z.object({ documents: u32, mixtures: f32 }).optional(),
  excerpts: z.array(z.object({ topic: index, document: index, line: index, text })),
  labels: annotationsRecordSchema,
});

export type StudyRecord = z.infer<typeof studyRecordSchema>;
