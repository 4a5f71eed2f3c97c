import * as z from 'zod';
import { defineFlag } from '../../config/flags';
import { defineCommand } from '../analysis';
import { measureStability } from './query';
import { stabilityRequestSchema } from './schema';

export const stabilityCommand = defineCommand({
  name: 'stability',
  description: 'refit with other seeds, and report which topics recur',
  flags: stabilityRequestSchema
    .extend({ save: defineFlag(z.boolean(), undefined, 'Store the result in the model, for its reports.') })
    .partial(),
  async execute({ study, flags, run, saveStudy }) {
    const result = await measureStability(study, flags, run);
    if (flags.save) await saveStudy();
    const rows = result.topics.map(({ topic, returns, name }) => [String(topic), `${returns} of ${result.runs}`, name]);
    return { result, formatText: () => ({ table: [['Topic', 'Came back', 'Name'], ...rows] }) };
  },
});
