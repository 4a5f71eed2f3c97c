/** Selects the text columns of a table, and extracts each row's text. */
import { t } from '@vscode/l10n';
import { resolveNameIndex } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import { MAX_ANSWER_CHARACTERS } from '../../config/defaults';
import { maskNonProse } from '../formats/non-prose-masking';
import { maskStrayHtml } from '../formats/plain-text';
import { getCellText, type Row, type Table } from '../formats/types';
import { profileColumn, sampleEvenly, type ColumnProfile } from './column-kind';
import { encodeColumn } from './dictionary-column';

const TEXT_HEADER = /^(?:text|body|contents?|documents?|本文|テキスト|自由記述)$/i;

/** Columns are ranked on an evenly spaced sample of at most this many rows. */
const MAX_SAMPLED_ROW_COUNT = 100_000;

export function listNonEmptyCells({ rows }: Pick<Table, 'rows'>, column: number): string[] {
  return rows.map(({ cells }) => getCellText(cells[column]).trim()).filter(Boolean);
}

/** Whether more than half of the sampled non-empty cells of `column` have at most `MAX_ANSWER_CHARACTERS`. */
export function hasShortAnswers(table: Table, column: number): boolean {
  const cells = sampleEvenly(listNonEmptyCells(table, column), 500);
  return 2 * cells.filter(({ length }) => length <= MAX_ANSWER_CHARACTERS).length > cells.length;
}

/** Profiles the columns that contain words, in descending order of word count. */
export function rankColumnsByWordCount(table: Table): (ColumnProfile & { column: number })[] {
  const rows = sampleEvenly(table.rows, MAX_SAMPLED_ROW_COUNT);
  return table.columns
    .map((name, column) => {
      const { values, ids } = encodeColumn(rows.length, (row) => rows[row].cells[column] ?? '');
      const { kind, wordCount } = profileColumn(
        name,
        values.map((value) => getCellText(value).trim()),
        ids,
      );
      return { column, kind, wordCount: (wordCount * table.rows.length) / rows.length };
    })
    .filter(({ wordCount }) => wordCount > 0)
    .sort((a, b) => b.wordCount - a.wordCount);
}

/** Returns the indices of `requestedNames`, or else of the detected text column. Throws if detection is ambiguous. */
export function findTextColumns(path: string, table: Table, requestedNames: string | string[] | undefined): number[] {
  const { columns } = table;
  if (requestedNames !== undefined) {
    return [requestedNames]
      .flat()
      .map((name) => resolveNameIndex(name, columns, (hint) => t('{0} has no column `{1}`. {2}', path, name, hint)));
  }
  const profiles = rankColumnsByWordCount(table);
  if (profiles.length === 0)
    throw new Refusal(t('{0} has no column of text to model. Select a table that has a free-text column.', path));
  const freeTextProfiles = profiles.filter(({ kind, column }) => kind === 'text' || TEXT_HEADER.test(columns[column]));
  // Name, contact and id columns are dropped in favour of a free-text column, but never of a categorical one.
  const ranked =
    freeTextProfiles.length > 0
      ? profiles.filter((profile) => freeTextProfiles.includes(profile) || profile.kind === 'covariate')
      : profiles;
  const listColumnsAbove = (fractionOfLargest: number): number[] =>
    ranked.filter(({ wordCount }) => wordCount > fractionOfLargest * ranked[0].wordCount).map(({ column }) => column);
  const conventionalColumns = listColumnsAbove(1 / 4).filter((column) => TEXT_HEADER.test(columns[column]));
  if (conventionalColumns.length === 1) return conventionalColumns;
  const isImpersonal = freeTextProfiles.length > 0 || ranked[0].kind === 'covariate' || columns.length === 1;
  if (listColumnsAbove(1 / 2).length === 1 && isImpersonal) return [ranked[0].column];

  const candidateNames = ranked
    .filter((profile) => freeTextProfiles.includes(profile) || listColumnsAbove(1 / 2).includes(profile.column))
    .map(({ column }) => columns[column]);
  throw new Refusal(
    t(
      'Which column of {0} holds the text: {1}? Name it with --text, or with "text" in topic-lens.json.',
      path,
      candidateNames.join(', '),
    ),
    { kind: 'chooseText', columns: candidateNames },
  );
}

/** Returns the concatenated text cells of a row, with HTML and other non-prose masked. */
export function getRowText({ cells }: Row, textColumns: number[]): string {
  const text =
    textColumns.length === 1
      ? getCellText(cells[textColumns[0]])
      : textColumns.map((column) => getCellText(cells[column])).join('\n\n');
  return maskNonProse(maskStrayHtml(text));
}
