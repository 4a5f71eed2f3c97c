import { describeIntervalScope } from '../../common/captions';
import { joinSentences } from '../../common/formatting';
import { formatPValue } from '../../rendering/format';
import { createOverview } from '../../study/overview';
import { defineCommand } from '../analysis';
import { formatPercentCell } from '../terminal-format';
import { createRowNamer } from '../topic-numbers';
import { describeCountDesign } from './design-note';
import { countByCategory, flattenCounts } from './query';
import { countsRequestSchema, type Count } from './schema';

export const countsCommand = defineCommand({
  name: 'counts',
  description: 'count the documents under each topic and code',
  flags: countsRequestSchema,
  execute({ study, flags }) {
    const table = countByCategory(study, flags);
    const counts = flattenCounts(table);
    const { outOf = 'answered' } = flags;
    const getRowName = createRowNamer(study);
    const formatRow = (row: Count): string[] => [
      row.level ?? '',
      ...[row.documents, row.answered, row.everyone, ...(table.weights ? [Math.round(row.effectiveBase)] : [])].map(
        String,
      ),
      ...[row.share, row.lower, row.upper].map(formatPercentCell),
      row.q === null ? '' : formatPValue(row.q),
      getRowName(row),
    ];
    const header = [
      'Level',
      'Answers',
      'Answered',
      'Everyone',
      ...(table.weights ? ['Effective base'] : []),
      'Share',
      'Lower',
      'Upper',
      'q',
      'Topic or code',
    ];
    const denominatorLabel = outOf === 'everyone' ? 'everyone' : 'those who answered';
    const note = joinSentences(
      `Shares are of ${denominatorLabel}, with 95% intervals. An answer can count for two topics, or for none.`,
      describeCountDesign(createOverview(study), table),
      describeIntervalScope(),
    );
    return { result: counts, formatText: () => ({ table: [header, ...counts.map(formatRow)], note }) };
  },
});
