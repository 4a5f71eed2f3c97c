/** Lists the table columns that the user can select as the text column. */
import { memoize } from '../../common/collections';
import type { Options } from '../../config/options-schema';
import type { Source } from '../../io/roots';
import { maskSensitiveText } from '../../tokenization/contact-masking';
import { findFiles } from '../discovery/find-files';
import { cleanMaskedText } from '../formats/mask';
import { readRequiredTable } from './metadata-table';
import { listNonEmptyCells, rankColumnsByWordCount } from './text-columns';

export interface TextColumnCandidate {
  name: string;
  /** Number of non-empty cells. */
  answerCount: number;
  /** A value of median length, with contact details masked. */
  example: string;
  /** Whether it contains free text, as opposed to categorical levels or names. */
  isFreeText: boolean;
}

const MAX_EXAMPLE_LENGTH = 120;

/** Returns the columns that contain words: free-text columns first, then by descending word count. */
export async function listTextColumnCandidates(source: Source, options: Options): Promise<TextColumnCandidate[]> {
  const files = findFiles(source, { ...options, text: [] }).filter(({ isTable, reason }) => !reason && isTable);
  const candidates = new Map<string, TextColumnCandidate & { wordCount: number }>();
  for (const { path, absolutePath } of files.sort((a, b) => b.size - a.size)) {
    const table = await readRequiredTable(path, absolutePath, options).catch(() => ({ columns: [], rows: [] }));
    for (const { column, kind, wordCount } of rankColumnsByWordCount(table)) {
      const name = table.columns[column];
      const cells = listNonEmptyCells(table, column);
      const candidate = memoize(candidates, name, () => {
        const valuesByLength = [...new Set(cells)].sort((a, b) => a.length - b.length);
        const example = maskSensitiveText(cleanMaskedText(valuesByLength[valuesByLength.length >> 1])).slice(
          0,
          MAX_EXAMPLE_LENGTH,
        );
        return { name, answerCount: 0, example, isFreeText: kind === 'text', wordCount: 0 };
      });
      candidate.answerCount += cells.length;
      candidate.wordCount += wordCount;
    }
  }
  return [...candidates.values()]
    .sort((a, b) => Number(b.isFreeText) - Number(a.isFreeText) || b.wordCount - a.wordCount)
    .map(({ name, answerCount, example, isFreeText }) => ({ name, answerCount, example, isFreeText }));
}
