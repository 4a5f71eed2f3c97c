/** A term's non-zero topic counts as a compact list, and conversions between such lists and dense rows. */
import { CountRowsArguments } from './count-rows';
import { Span } from './span';

const HEADER_BYTES: usize = 16;
/** The byte offset of an entry's count from its topic. */
export const COUNT_OFFSET_BYTES: usize = 16;

/**
 * Layout: the length, then groups of four entries. A group is four topics, each stored as its byte offset in a dense
 * row, followed by their four counts. The padding entries of the last group have a count of zero.
 */
@unmanaged
export class CountList {
  length!: i32;

  @inline
  getEntryAddress(index: i32): usize {
    return changetype<usize>(this) + HEADER_BYTES + <usize>(((index & ~3) << 3) + ((index & 3) << 2));
  }

  @inline
  getTopic(index: i32): i32 {
    return load<i32>(this.getEntryAddress(index)) >> 2;
  }

  @inline
  getCount(index: i32): f32 {
    return load<f32>(this.getEntryAddress(index), COUNT_OFFSET_BYTES);
  }

  @inline
  addCount(index: i32, amount: f32): void {
    store<f32>(this.getEntryAddress(index), this.getCount(index) + amount, COUNT_OFFSET_BYTES);
  }

  @inline
  setEntry(index: i32, topic: i32, count: f32): void {
    store<i32>(this.getEntryAddress(index), topic << 2);
    store<f32>(this.getEntryAddress(index), count, COUNT_OFFSET_BYTES);
  }

  /** Returns the index of the entry for `topic`, appending one with a count of zero if there is none. */
  findOrAppendEntry(topic: i32): i32 {
    for (let index = 0; index < this.length; index++) if (this.getTopic(index) == topic) return index;
    this.setEntry(this.length, topic, 0);
    return this.length++;
  }
}

@unmanaged
export class CountListsArguments {
  rows!: CountRowsArguments;
  /** Per row, the address of its `CountList`. */
  lists!: Span<usize>;
}

/** Fills the lists from the dense rows. The lists must be empty. */
export function convertRowsToLists(args: CountListsArguments, task: i32, _thread: i32): void {
  const rows = args.rows;
  for (let rowIndex = rows.taskOffsets[task]; rowIndex < rows.taskOffsets[task + 1]; rowIndex++) {
    const row = rows.cells.subarray(rowIndex * rows.stride);
    const list = changetype<CountList>(args.lists[rowIndex]);
    for (let k = 0; k < rows.stride; k++) {
      const count = nearest(row[k] - rows.priors[k]);
      if (count > 0) list.setEntry(list.length++, k, count);
    }
  }
}

export function convertListsToRows(args: CountListsArguments, task: i32, _thread: i32): void {
  const rows = args.rows;
  const priors = rows.priors;
  for (let rowIndex = rows.taskOffsets[task]; rowIndex < rows.taskOffsets[task + 1]; rowIndex++) {
    const row = rows.cells.subarray(rowIndex * rows.stride);
    const list = changetype<CountList>(args.lists[rowIndex]);
    for (let k = 0, stride = rows.stride; k < stride; k += 4) row.setVector(k, priors.getVector(k));
    for (let index = 0; index < list.length; index++) row[list.getTopic(index)] += list.getCount(index);
  }
}

/** Compacts the lists, because the sampler does not remove an entry whose count falls to zero. */
export function removeZeroEntries(args: CountListsArguments, task: i32, _thread: i32): void {
  const rows = args.rows;
  for (let rowIndex = rows.taskOffsets[task]; rowIndex < rows.taskOffsets[task + 1]; rowIndex++) {
    const list = changetype<CountList>(args.lists[rowIndex]);
    for (let index = list.length - 1; index >= 0; index--) {
      if (list.getCount(index) != 0) continue;
      const last = --list.length;
      list.setEntry(index, list.getTopic(last), list.getCount(last));
      list.setEntry(last, 0, 0);
    }
  }
}
