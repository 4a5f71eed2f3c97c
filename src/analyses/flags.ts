/** The request fields that several commands share. */
import * as z from 'zod';
import { LIMITS } from '../common/limits';
import { defineFlag } from '../config/flags';
import { optionsSchema, type Options } from '../config/options-schema';
import { parseRowConditions } from '../corpus/recoding/conditions';
import { LoadedStudy } from '../study/loaded-study';
import type { DocumentFilter } from '../study/sample/filter';
import { toTopicId } from './topic-numbers';

export function defineCountFlag(max: number, description: string): z.ZodInt {
  return defineFlag(z.int().min(1).max(max), '<n>', description);
}

export const surveyDesignFlags = {
  cluster: defineFlag(z.string(), '<name>', 'Cluster the standard errors by this covariate.'),
  weights: defineFlag(z.string(), '<name>', 'Weight the documents by this covariate.'),
};

export const languageFlag = defineFlag(z.enum(['en', 'ja']), '<code>', 'The language of the file that is written.');

export const encoderFlag = defineFlag(
  z.union([z.boolean(), z.string()]),
  '[directory]',
  'Download the model’s encoder if it is not installed, or name its directory.',
);

function parseTopic(text: string): number | 'none' {
  if (text === 'none') return text;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LIMITS.topicCount) return Number(text);
  throw new Error(`It must be "none" or an integer from 1 to ${LIMITS.topicCount}.`);
}

/** Adds `name=level` or `name=from..to` to the conditions parsed so far. Repeated levels of one variable accumulate. */
function parseCondition(text: string, conditions: Options['rows'] = {}): Options['rows'] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new Error('It must be a variable, "=" and a level, or a range such as age=20..69.');
  const [from, to] = value.split('..');
  const previous = conditions[name];
  const previousLevels = Array.isArray(previous) ? previous : [];
  return { ...conditions, [name]: to === undefined ? [...previousLevels, value] : { from, to } };
}

export const filterRequestSchema = z
  .object({
    topic: defineFlag(
      z.union([z.int(), z.literal('none')]),
      '<k>',
      'Only the documents that are counted under this topic, or under "none".',
      parseTopic,
    ),
    code: defineFlag(z.string(), '<name>', 'Only the documents with this code.'),
    words: defineFlag(z.string(), '<words>', 'Only the documents with all these words.'),
    where: defineFlag(
      optionsSchema.shape.rows.unwrap(),
      '<name=value>',
      'Only the documents with this level, or in a range such as age=20..69. It can be repeated.',
      parseCondition,
    ),
  })
  .partial();

export type AnswersRequest = z.infer<typeof filterRequestSchema>;

export function resolveFilter(study: LoadedStudy, { topic, code, words, where }: AnswersRequest): DocumentFilter {
  return {
    topic: toTopicId(topic),
    code,
    text: words,
    where: parseRowConditions(where, study.definitions.getCorpus().covariates),
  };
}
