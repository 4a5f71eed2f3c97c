/** Aligns the current rows of a table with the fitted ones, by the same id and content hashes as identify them. */
import { createLazyGetter, memoize } from '../../common/collections';
import type { Corpus, SourceFile } from '../../corpus/corpus';
import { getRowText } from '../../corpus/covariates/text-columns';
import type { Table } from '../../corpus/formats/types';
import { hashRowIds, hashRows, listRowIds } from '../../corpus/identity/row-hashes';
import { createTitle } from '../../corpus/vectorization/scanner';

type RowKey = string | number | undefined;

class RowAlignment {
  /** Per current row, the index of its fitted row, or −1. */
  readonly fittedRows: Int32Array;
  private readonly isMatched: Uint8Array;

  constructor(fittedCount: number, currentCount: number) {
    this.fittedRows = new Int32Array(currentCount).fill(-1);
    this.isMatched = new Uint8Array(fittedCount);
  }

  /** Matches the unmatched rows that have equal keys. Rows that share a key are matched in order. */
  matchKeys(getFittedKey: (row: number) => RowKey, getCurrentKey: (row: number) => RowKey): void {
    const { fittedRows, isMatched } = this;
    const candidatesByKey = new Map<RowKey, number[]>();
    for (let row = isMatched.length - 1; row >= 0; row--)
      if (!isMatched[row]) memoize(candidatesByKey, getFittedKey(row), () => []).push(row);
    candidatesByKey.delete(undefined);
    if (candidatesByKey.size === 0) return;
    const keys = Array.from(fittedRows, (fittedRow, row) => (fittedRow < 0 ? getCurrentKey(row) : undefined));
    const remainingCounts = new Map<RowKey, number>();
    for (const key of keys) remainingCounts.set(key, (remainingCounts.get(key) ?? 0) + 1);
    let lastMatch = -1;
    keys.forEach((key, row) => {
      const candidates = candidatesByKey.get(key) ?? [];
      const remainingCount = remainingCounts.get(key) ?? 0;
      remainingCounts.set(key, remainingCount - 1);
      // If rows with this key were deleted, they are taken to be the candidates that precede the last match.
      while (candidates.length > remainingCount && candidates[candidates.length - 1] < lastMatch) candidates.pop();
      if (candidates.length > 0) isMatched[(fittedRows[row] = candidates.pop() as number)] = 1;
      if (fittedRows[row] >= 0) lastMatch = fittedRows[row];
    });
  }

  /** Takes an unmatched row in the position of an unmatched fitted row to be that row, edited. */
  matchPositions(canMatch: (fittedRow: number, row: number) => boolean): void {
    const { fittedRows, isMatched } = this;
    fittedRows.forEach((fittedRow, row) => {
      const expectedRow = row === 0 ? 0 : fittedRows[row - 1] + 1;
      const hasMatchedPredecessor = row === 0 || expectedRow > 0;
      if (fittedRow < 0 && hasMatchedPredecessor && isMatched[expectedRow] === 0 && canMatch(expectedRow, row))
        isMatched[(fittedRows[row] = expectedRow)] = 1;
    });
  }
}

export function listRowTexts({ textColumns = [] }: SourceFile, { columns, rows }: Table): string[] {
  const columnIndices = textColumns.map((name) => columns.indexOf(name));
  return rows.map((row) => (row.isMalformed ? '' : getRowText(row, columnIndices)));
}

/**
 * Matches rows by id, then by all their fitted cells. An edited row without an id is matched by its title or position.
 *
 * @returns per current row, the index of its fitted row or −1; and its text
 */
export function alignRows({ files, registry, hashes }: Corpus, file: number, table: Table): [Int32Array, string[]] {
  const { rowTitles = [], columns, idColumn } = files[file];
  const firstDocument = registry.file.indexOf(file);
  const texts = listRowTexts(files[file], table);
  const alignment = new RowAlignment(rowTitles.length, texts.length);
  const fittedIds = hashes?.rowIds?.subarray(firstDocument);
  const currentIds = idColumn === undefined ? undefined : hashRowIds(listRowIds(table, idColumn), idColumn);
  const hasIds = !!currentIds?.some(Boolean);
  const hasComparableHashes = !!hashes && !!columns?.every((name) => table.columns.includes(name));
  // Content includes the id. It is matched first, so that a copy of a row with the same id cannot displace that row.
  if (hasComparableHashes) {
    const currentHashes = hashRows(table, columns);
    alignment.matchKeys(
      (row) => hashes.contents[firstDocument + row],
      (row) => currentHashes[row],
    );
  }
  if (hasIds)
    alignment.matchKeys(
      (row) => fittedIds?.[row] || undefined,
      (row) => currentIds?.[row],
    );
  const lacksId = (fittedRow: number): boolean => !hasIds || !fittedIds?.[fittedRow];
  // Where content can be compared, a title that several rows share is no evidence.
  const getRowsByTitle = createLazyGetter(() => Map.groupBy(rowTitles, (title) => title));
  const hasUsableTitle = (row: number): boolean =>
    !hasComparableHashes || getRowsByTitle().get(rowTitles[row])?.length === 1;
  alignment.matchKeys(
    (row) => (lacksId(row) && hasUsableTitle(row) ? rowTitles[row] : undefined),
    (row) => createTitle(texts[row]),
  );
  alignment.matchPositions((fittedRow, row) => lacksId(fittedRow) || !currentIds?.[row]);
  return [alignment.fittedRows, texts];
}
