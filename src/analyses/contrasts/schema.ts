/** The result types are those of the estimator, in `effects/types.ts`. */
import * as z from 'zod';
import { TOPIC_RESPONSES } from '../../common/topics';
import { defineFlag } from '../../config/flags';
import { surveyDesignFlags } from '../flags';

export const effectsRequestSchema = z
  .object({
    formula: defineFlag(z.string(), '<formula>', 'The covariates (default: those that the model was fitted with).'),
    response: defineFlag(
      z.enum(TOPIC_RESPONSES),
      '<name>',
      'Regress a topic’s share of words (proportion, the default) or of answers (assignment).',
    ),
    ...surveyDesignFlags,
  })
  .partial();
