import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { sum } from '../../common/collections';
import { flattenFields } from './front-matter';
import { createTableFromRecords } from './json';
import { checkHeapCapacity, checkRowCount } from './table-limits';
import type { Table } from './types';

export async function readParquet(bytes: Buffer): Promise<Table> {
  const file = new Uint8Array(bytes).buffer;
  const { num_rows, row_groups, schema } = parquetMetadata(file);
  const rowCount = Number(num_rows);
  const characterCount = sum(row_groups.map((group) => Number(group.total_byte_size)));
  checkRowCount('Parquet', rowCount);
  // Each cell is in memory twice: as an object property and as a `Field` pair.
  checkHeapCapacity('Parquet', { characterCount, rowCount, cellCount: 4 * rowCount * schema.length });
  const records = await parquetReadObjects({ file, compressors });
  return createTableFromRecords(records.map((record, row) => ({ fields: flattenFields(record), line: row + 1 })));
}
