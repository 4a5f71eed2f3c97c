import { describeIntervalScope } from '../../common/captions';
import { formatInteger, joinSentences } from '../../common/formatting';
import { formatPValue } from '../../rendering/format';
import { defineCommand } from '../analysis';
import { createRowNamer } from '../topic-numbers';
import { listOutcomes } from './query';
import { outcomeRequestSchema, type Outcome } from './schema';

export const outcomeCommand = defineCommand({
  name: 'outcome',
  description: 'driver analysis: estimate how a rating differs when a topic or code is mentioned',
  flags: outcomeRequestSchema,
  execute({ study, flags }) {
    const outcomes = listOutcomes(study, flags);
    const getRowName = createRowNamer(study);
    const formatRow = (row: Outcome): string[] => [
      String(row.documents),
      ...[row.estimate, row.lower, row.upper].map((value) => value.toFixed(2)),
      formatPValue(row.p),
      formatPValue(row.q),
      row.base === 'everyone' ? '(Answered at all)' : getRowName(row),
    ];
    const header = ['Answers', 'Difference', 'Lower', 'Upper', 'p', 'q', 'Topic or code'];
    const { base, answered = 0, everyone = 0 } = outcomes.at(0) ?? {};
    const note = joinSentences(
      `Each topic or code is against those who did not raise it, among the ${formatInteger(answered)} who answered.`,
      base === 'everyone' && `Having answered is against not having answered, among all ${formatInteger(everyone)}.`,
      'This is association, not cause.',
      describeIntervalScope(),
    );
    return { result: outcomes, formatText: () => ({ table: [header, ...outcomes.map(formatRow)], note }) };
  },
});
