import { defineCommand } from '../analysis';
import { listDistinctiveWords } from './query';
import { keynessRequestSchema } from './schema';

const DEFAULT_WORD_COUNT = 20;

export const wordsCommand = defineCommand({
  name: 'words',
  description: `list the words that distinguish each group, ${DEFAULT_WORD_COUNT} by default`,
  flags: keynessRequestSchema,
  async execute({ study, flags }) {
    const words = await listDistinctiveWords(study, { count: DEFAULT_WORD_COUNT, ...flags });
    const rows = words.map(({ level, count, score, term }) => [level ?? '', String(count), score.toFixed(2), term]);
    return { result: words, formatText: () => ({ table: [['Level', 'Count', 'Score', 'Term'], ...rows] }) };
  },
});
