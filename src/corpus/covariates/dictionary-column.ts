/** Dictionary encoding of columns, so that each distinct value is processed once, however many rows repeat it. */
import type { FieldValue } from '../formats/types';

export interface DictionaryColumn {
  /** Distinct values in order of first occurrence. An empty cell is `''`. */
  values: FieldValue[];
  /** Per row, an index into `values`. */
  ids: Uint32Array;
}

/** Assigns consecutive ids to distinct values. Arrays are compared by identity. */
export class ValueDictionary {
  readonly values: FieldValue[] = [];
  private readonly ids = new Map<FieldValue, number>();

  add(value: FieldValue): number {
    const existingId = this.ids.get(value);
    if (existingId !== undefined) return existingId;
    this.ids.set(value, this.values.length);
    return this.values.push(value) - 1;
  }
}

export function encodeColumn(rowCount: number, getCell: (row: number) => FieldValue): DictionaryColumn {
  const dictionary = new ValueDictionary();
  const ids = new Uint32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const cell = getCell(row);
    ids[row] = row > 0 && cell === dictionary.values[ids[row - 1]] ? ids[row - 1] : dictionary.add(cell);
  }
  return { values: dictionary.values, ids };
}

/** Drops the unused entries of `allValues` and orders the rest by first occurrence. Rewrites `ids` in place. */
export function compactColumn(allValues: FieldValue[], ids: Uint32Array): DictionaryColumn {
  const values: FieldValue[] = [];
  const newIds = new Int32Array(allValues.length).fill(-1);
  for (let row = 0; row < ids.length; row++) {
    if (newIds[ids[row]] < 0) newIds[ids[row]] = values.push(allValues[ids[row]]) - 1;
    ids[row] = newIds[ids[row]];
  }
  return { values, ids };
}
