import { defineCommand } from '../analysis';
import { findDocuments } from './query';
import { findRequestSchema } from './schema';

export const findCommand = defineCommand({
  name: 'find',
  description: 'list the documents that are most similar to a query',
  operands: [['<query>']],
  flags: findRequestSchema,
  async execute({ study, flags, operands: [query], run }) {
    const documents = await findDocuments(study, query, flags, run);
    const isEncoderMissing = !!study.fit.options.meaning && documents.at(0)?.foundBy !== 'meaning';
    const rows = documents.map(({ score, id, title }) => [score.toFixed(2), id, title]);
    return {
      result: documents,
      warning:
        isEncoderMissing &&
        'The model’s encoder is not installed, so the search used words instead of embeddings. Pass --meaning to download it.',
      formatText: () =>
        rows.length > 0
          ? { table: [['Score', 'Document', 'Opening'], ...rows] }
          : { note: 'The model knows none of these words.' },
    };
  },
});
