/**
 * The single declaration of the settings. Their types, flags and the JSON Schema of `topic-lens.json` derive from it.
 */
import * as z from 'zod';
import { LIMITS } from '../common/limits';
import { TOPIC_RESPONSES } from '../common/topics';
import { defineFlag } from './flags';
import { INIT_METHODS, LANGUAGES, MODEL_KINDS, PARTS_OF_SPEECH, SPLIT_UNITS } from './option-values';
import { RANKINGS } from './top-words';

const wordListSchema = z.array(z.string().min(1).max(200));
const nameSchema = z.string().min(1);
const proportionSchema = z.number().min(0).max(1);
const priorSchema = z.number().min(1e-6).max(1000);

const levelSchema = z.union([z.string(), z.number()]);
const levelListSchema = z.array(levelSchema);

const variableSchema = z
  .strictObject({
    from: nameSchema.describe('The source variable that this variable is derived from.'),
    missing: levelListSchema.describe(
      'The values to treat as missing, such as -99. An empty array declares that no value means missing.',
    ),
    label: nameSchema.describe('The display name of the variable in lists, charts and reports.'),
    labels: z
      .record(z.string(), nameSchema)
      .describe('The display names of the levels, such as {"0": "Control", "1": "Treated"}.'),
    cut: levelListSchema.describe('The cut points, as numbers or dates. Each is the inclusive lower bound of a band.'),
    levels: z.array(nameSchema).describe('The names of the bands. It must have one more entry than "cut".'),
    merge: z.record(z.string(), levelListSchema).describe('Maps each new level to the levels that are merged into it.'),
    rest: nameSchema.describe('The level for all values that "merge" does not list.'),
    order: levelListSchema.describe('The order of the levels. Unlisted levels come last.'),
    reference: levelSchema.describe('The reference level for comparisons. Defaults to the most frequent level.'),
  })
  .partial();

const codeRuleSchema = z
  .strictObject({
    any: wordListSchema.describe('A document must contain at least one of these words.'),
    all: wordListSchema.describe('A document must contain all of these words.'),
    none: wordListSchema.describe('A document must contain none of these words.'),
  })
  .partial();

const stringListSchema = z.array(z.string());
const conditionSchema = z.strictObject({
  name: nameSchema,
  levels: stringListSchema.optional(),
  without: stringListSchema.optional(),
  from: levelSchema.optional(),
  to: levelSchema.optional(),
});

/** The analysis registry, which depends on this module, checks that `show` names a section. */
export const sectionSchema = z
  .strictObject({
    show: nameSchema.describe('The kind of chart or table.'),
    note: z.string().describe('A note to print below the section.'),
    question: stringListSchema.describe('The text columns of the study that the section belongs to.'),
    topic: z.int().min(0),
    topicWords: stringListSchema,
    part: z.int().min(1),
    partWords: stringListSchema,
    code: nameSchema,
    codes: z.boolean(),
    by: nameSchema,
    level: z.string(),
    pair: z.tuple([z.string(), z.string()]),
    lines: nameSchema,
    controls: stringListSchema,
    formula: nameSchema,
    cluster: z.string(),
    weights: z.string(),
    of: nameSchema,
    outOf: z.enum(['answered', 'everyone']),
    response: z.enum(TOPIC_RESPONSES),
    ranking: z.enum(RANKINGS),
    relevance: proportionSchema,
    threshold: proportionSchema,
    measure: nameSchema,
    search: z.string(),
    where: z.array(conditionSchema),
  })
  .partial()
  .required({ show: true });

const definitionFields = {
  variables: z.record(z.string(), variableSchema).describe('Definitions of recoded columns and derived variables.'),
  rows: z
    .record(
      z.string(),
      z.union([levelListSchema.min(1), z.strictObject({ from: levelSchema, to: levelSchema }).partial()]),
    )
    .describe('Keep only the rows whose variables have these levels, or are in these ranges.'),
  codes: z
    .record(z.string(), codeRuleSchema)
    .describe('Keyword rules that assign codes to documents. Codes are counted alongside the topics.'),
  report: z.array(sectionSchema).max(LIMITS.sectionCount).describe('The sections of the report, in order.'),
};

const wordRuleFields = {
  language: z.enum(LANGUAGES).describe('The language of all texts. By default it is detected for each text.'),
  stopWords: wordListSchema.describe('Words to ignore, in any inflection.'),
  keepWords: wordListSchema.describe('Words to keep even if they are stop words, too rare or too common.'),
  phrases: wordListSchema.describe('Word sequences to treat as one term, such as "health care".'),
  synonyms: z
    .record(z.string().max(200), wordListSchema)
    .describe('Maps each term to the words that are counted as it.'),
  partsOfSpeech: z
    .array(z.enum(PARTS_OF_SPEECH))
    .min(1)
    .describe('The Japanese parts of speech to keep. Defaults to nouns, plus verbs and adjectives for short texts.'),
  negation: z
    .boolean()
    .describe('Count negated Japanese words separately from affirmative ones. Defaults to true for short texts.'),
  mergeSpellings: z
    .boolean()
    .describe('Merge spelling variants and inflections that cannot differ in meaning. Defaults to true.'),
  keepLists: z.boolean().describe('Keep long lists of names, which are otherwise removed from the text.'),
};

const modelOptionFields = {
  model: defineFlag(
    z.enum(MODEL_KINDS),
    '<kind>',
    'The kind of model. Defaults to "lda", or to "stm" if covariates are specified.',
  ),
  topics: defineFlag(
    z.int().min(1).max(LIMITS.topicCount),
    '<k>',
    'The number of topics. By default it is estimated from the documents.',
  ),
  prevalence: defineFlag(
    z.string().max(10_000),
    '<formula>',
    'A formula of the covariates that affect topic prevalence, such as "party + s(date)".',
  ),
  content: defineFlag(
    z.union([nameSchema, z.array(nameSchema)]),
    '<name>',
    'The covariate, or covariates, that affect the word distribution of each topic.',
  ),
  seed: defineFlag(
    z
      .int()
      .min(0)
      .max(2 ** 31 - 1),
    '<n>',
    'The seed of the random number generator.',
  ),
  iterations: defineFlag(z.int().min(1).max(100_000), '<n>', 'Run exactly this many iterations.'),
  init: defineFlag(z.enum(INIT_METHODS), '<start>', 'The initialization method.'),
  starts: z.int().min(1).max(20).describe('The number of initializations to try. The best one is used.'),
  anchorShare: proportionSchema.describe(
    'The minimum fraction of documents that must contain a term for spectral initialization to use it as an anchor word.',
  ),
  alpha: defineFlag(priorSchema, '<a>', 'LDA: the Dirichlet prior on topic proportions. By default it is estimated.'),
  beta: defineFlag(priorSchema, '<b>', 'LDA: the Dirichlet prior on word probabilities. By default it is estimated.'),
  shrinkage: proportionSchema.describe(
    'The weight, from 0 to 1, that shrinks the topic covariance toward its diagonal.',
  ),
  cluster: z.string().describe('The covariate by which the standard errors of effects are clustered.'),
  weights: z.string().describe('The covariate that contains the survey weights of every figure.'),
};

export const optionsSchema = z
  .strictObject({
    $schema: z.string(),
    $comment: z.string(),
    include: z
      .array(z.string().max(500))
      .describe('Read only the files that match one of these .gitignore-style patterns.'),
    exclude: z.array(z.string().max(500)).describe('Skip the files that match one of these .gitignore-style patterns.'),
    text: defineFlag(
      z.union([nameSchema, z.array(nameSchema).min(1)]),
      '<column>',
      'The column, or columns, of a table that contain the text.',
    ),
    id: defineFlag(
      nameSchema,
      '<column>',
      'The column that identifies the rows of a table, so that corrections follow them. By default it is detected.',
    ),
    sheet: nameSchema.describe('The sheet of an Excel file to read. Defaults to the visible sheet with the most text.'),
    encoding: nameSchema.describe(
      'The encoding of files that are not Unicode, such as "shift_jis". By default it is detected for each file.',
    ),

    metadata: z.string().describe('The path of a covariate table with one row per file and a column of file names.'),
    covariateTypes: z
      .record(z.string(), z.enum(['category', 'tags']))
      .describe('Covariates to treat as categories or tags, overriding their inferred type.'),
    keepColumns: defineFlag(
      z.array(nameSchema),
      '<name>',
      'Columns to store and export even though they contain free text, personal details or credentials.',
    ),
    split: defineFlag(
      z.enum(SPLIT_UNITS),
      '<unit>',
      'The unit of a document. "auto" treats each file as one document, but splits long files into passages.',
    ),
    nonResponses: z
      .array(z.string().min(1).max(1000))
      .describe('Whole answers that count as no answer, in addition to those that are detected, such as "N/A".'),
    keepRepeatedLines: z.boolean().describe('Keep lines that occur in many documents, such as boilerplate.'),
    compounds: z
      .boolean()
      .describe('Join words that usually occur together, such as "health care", into one term. Defaults to true.'),
    minDocuments: z.int().min(1).describe('Drop terms that occur in fewer than this many documents.'),
    maxDocumentShare: proportionSchema.describe('Drop terms that occur in more than this fraction of the documents.'),
    maxTerms: z
      .int()
      .min(2)
      .describe('The maximum vocabulary size. The terms in the most documents are kept. Defaults to 50,000.'),
    seedWords: z
      .record(z.string().max(200), wordListSchema.min(1))
      .describe('Maps the name of each predefined topic to its seed words.'),
    names: z
      .record(z.string().max(200), wordListSchema.min(1))
      .describe('Maps each topic name to the top words that identify the topic to apply it to.'),
    meaning: defineFlag(
      z.union([z.boolean(), nameSchema.max(1000)]),
      '[encoder]',
      'Cluster documents with a sentence encoder: true for the default encoder, a Hugging Face model name, or a directory in the workspace.',
    ),
    examples: defineFlag(
      nameSchema,
      '<table>',
      'A table of labelled documents in the workspace, with the columns id and topic.',
    ),
    ...definitionFields,
    ...wordRuleFields,
    ...modelOptionFields,
  })
  .partial();

type PartialSettings<Shape extends z.ZodRawShape> = Partial<z.infer<z.ZodObject<Shape>>>;

/** The settings of `topic-lens.json`. `docs/configuration.md` describes each. */
export type Options = z.infer<typeof optionsSchema>;
/** The settings with the defaults that a fit resolved. Format 1 stores only the defaults that are required here. */
export type FitOptions = Options & Required<Pick<Options, 'model' | 'topics' | 'seed' | 'anchorShare'>>;
/** The settings that determine which terms a text yields. */
export type WordRules = PartialSettings<typeof wordRuleFields>;
/** The settings that determine how a model is fitted to term counts. */
export type ModelOptions = PartialSettings<typeof modelOptionFields>;
/** The settings that take effect without a refit. */
export type Defined = PartialSettings<typeof definitionFields> & Pick<Options, 'cluster' | 'weights'>;
export type VariableOptions = z.infer<typeof variableSchema>;
export type CodeRule = z.infer<typeof codeRuleSchema>;
/** A variable has one of `levels`, or none of `without`, or lies in a range. Dates are written as YYYY-MM-DD. */
export type Condition = z.infer<typeof conditionSchema>;
/** A chart or table of a report, with its parameters. `docs/reports.md` describes each. */
export type Section = z.infer<typeof sectionSchema>;
/** The path of a setting within `Defined`, and its new value. Without a value, the setting is removed. */
export type SettingChange = [path: [keyof Defined, ...(string | number)[]], value?: unknown];

export function pickDefinitions({ variables, rows, codes, report, cluster, weights }: Defined): Defined {
  return { variables, rows, codes, report, cluster, weights };
}

export function pickWordRules(options: Options): WordRules {
  return Object.fromEntries(Object.entries(options).filter(([key]) => key in wordRuleFields));
}

export function pickModelOptions(options: Options): ModelOptions {
  return Object.fromEntries(Object.entries(options).filter(([key]) => key in modelOptionFields));
}
