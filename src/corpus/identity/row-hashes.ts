/** Identifies the rows of a table by their id column, and by all their cells. */
import { normalizeName } from '../../common/name-matching';
import { getCellText, type Table } from '../formats/types';
import { hashText, SetHasher } from './hash';

/** Headers that name an id of the row itself, unlike `user id` or `store id`. They are matched without separators. */
const ROW_ID_HEADER =
  /^(?:row|record|response|respondent|answer|submission|ticket|case|issue|document|doc|entry|message|comment|review|post|article)?(?:id|uuid|guid)$|^(?:回答|回答者|受付|管理|チケット|レコード)(?:id|番号)$/;
/** A detected id column can lack an id in this fraction of the rows. */
const MAX_MISSING_ID_FRACTION = 0.1;

export function isRowIdHeader(name: string): boolean {
  return ROW_ID_HEADER.test(normalizeName(name).replace(/[ _.-]/g, ''));
}

/** Whether `ids` are distinct, and are not merely row numbers, which an export assigns anew after a deletion. */
export function areStableIds(ids: string[]): boolean {
  const presentIds = ids.filter(Boolean);
  const firstNumber = Number(presentIds[0]);
  const areRowNumbers =
    (firstNumber === 0 || firstNumber === 1) && presentIds.every((id, row) => Number(id) === firstNumber + row);
  return (
    !areRowNumbers &&
    presentIds.length >= (1 - MAX_MISSING_ID_FRACTION) * ids.length &&
    new Set(presentIds).size === presentIds.length
  );
}

/** Returns the trimmed cells of a column. They are empty if the table lacks the column, or the row is malformed. */
export function listRowIds({ columns, rows }: Table, name: string): string[] {
  const column = columns.indexOf(name);
  return rows.map(({ cells, isMalformed }) => (isMalformed ? '' : getCellText(cells[column]).trim()));
}

/** Returns the column that the setting `id` names, or by default the first that clearly holds row ids. */
export function findIdColumn(table: Table, requestedName?: string): string | undefined {
  return table.columns.find((name) =>
    requestedName === undefined
      ? isRowIdHeader(name) && areStableIds(listRowIds(table, name))
      : normalizeName(name) === normalizeName(requestedName),
  );
}

/** An empty id has the hash 0. The ids of different columns never match. */
export function hashRowIds(ids: string[], columnName: string): Float64Array {
  const seed = hashText(normalizeName(columnName)) | 0;
  const hasher = new SetHasher();
  const hashes = new Float64Array(ids.length);
  for (let row = 0; row < ids.length; row++) if (ids[row]) hashes[row] = hasher.add(ids[row], seed).digest();
  return hashes;
}

/** Hashes the cells of each row in `columnNames`. The order of the columns, and empty cells, have no effect. */
export function hashRows({ columns, rows }: Table, columnNames = columns): Float64Array {
  const hashedNames = new Set(columnNames);
  const seeds = columns.map((name) => (hashedNames.has(name) ? hashText(name) | 0 : undefined));
  const hasher = new SetHasher();
  const hashes = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    const { cells } = rows[row];
    for (let column = 0; column < seeds.length; column++) {
      const text = getCellText(cells[column]).trim();
      if (text !== '' && seeds[column] !== undefined) hasher.add(text, seeds[column]);
    }
    hashes[row] = hasher.digest();
  }
  return hashes;
}
