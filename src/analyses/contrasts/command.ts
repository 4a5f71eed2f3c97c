import * as z from 'zod';
import { describeIntervalScope } from '../../common/captions';
import { formatInteger, joinSentences } from '../../common/formatting';
import { defineFlag } from '../../config/flags';
import type { Effect } from '../../effects/types';
import { formatPValue } from '../../rendering/format';
import { LoadedStudy } from '../../study/loaded-study';
import { defineCommand } from '../analysis';
import { languageFlag } from '../flags';
import { estimateEffects } from './query';
import { effectsRequestSchema } from './schema';
import { writeRegressionTable } from './write-table';

/** A non-zero value that would round to 0.00 is written with an exponent. */
function formatPointsCell(difference: number): string {
  const points = 100 * difference;
  return Math.abs(difference) < 5e-5 && difference !== 0 ? points.toExponential(1) : points.toFixed(2);
}

function formatEffectsTable(study: LoadedStudy, effects: Effect[]): string[][] {
  const names = new Map(study.groupedTopics.getSummaries().map(({ id, name }) => [id + 1, name]));
  const rows = effects.map(({ topic, term, estimate, lower, upper, p, q }) => [
    String(topic),
    term,
    ...[estimate, lower, upper].map(formatPointsCell),
    formatPValue(p),
    formatPValue(q),
    names.get(topic) ?? '',
  ]);
  return [['Topic', 'Term', 'Points', 'Lower', 'Upper', 'p', 'q', 'Name'], ...rows];
}

function describeEffects(effects: Effect[]): string {
  const { documents, everyone, cluster, weights, response } = effects[0];
  const design = `${cluster ? `, clustered by ${cluster}` : ''}${weights ? `, weighted by ${weights}` : ''}`;
  const maxInflation = Math.max(...effects.map(({ calibration }) => calibration));
  return joinSentences(
    `Percentage points of ${response === 'assignment' ? 'the share of answers' : 'a document’s words'}, with 95% intervals, among ${formatInteger(documents)} of ${formatInteger(everyone)} documents${design}.`,
    ...new Set(
      effects.flatMap(({ term, unit }) =>
        unit.includes(' per ') && !unit.includes('spline')
          ? `${term} is in points${unit.slice(unit.indexOf(' per '))}.`
          : [],
      ),
    ),
    maxInflation > 1 && `Shuffled refits widened the errors by up to ${maxInflation.toFixed(2)} times.`,
    describeIntervalScope(),
  );
}

export const effectsCommand = defineCommand({
  name: 'effects',
  description: 'estimate how covariates shift each topic’s share',
  flags: effectsRequestSchema
    .extend({
      to: defineFlag(z.string(), '<file>', 'Also write the regression table, as .docx, .tex, .md or .csv.'),
      force: defineFlag(z.boolean(), undefined, 'Replace a file that is not such a table.'),
      language: languageFlag,
    })
    .partial(),
  async execute({ study, flags, run }) {
    const effects = await estimateEffects(study, flags, run);
    if (flags.to) await writeRegressionTable(study, flags.to, flags, run);
    return {
      result: effects,
      formatText: () => ({ table: formatEffectsTable(study, effects), note: describeEffects(effects) }),
    };
  },
});
