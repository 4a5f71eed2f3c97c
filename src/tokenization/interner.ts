import { DynamicTypedArray } from '../common/dynamic-typed-array';
import type { NormalizedLine } from './normalized-line';

/** Slot layout: hash, offset into `pool`, length (0 if the slot is free), value. */
const SLOT_STRIDE = 4;

/**
 * An open-addressing hash map from code unit ranges to numbers. A string is allocated only on a word's first lookup.
 */
export class Interner {
  private slots = new Int32Array(256 * SLOT_STRIDE);
  private readonly pool = new DynamicTypedArray(Uint32Array);
  private size = 0;

  constructor(private readonly createValue: (word: string) => number) {}

  /** Returns the value for `line.units[from..to)`, calling `createValue` if it is new. The hash is FNV-1a. */
  get(line: NormalizedLine, from: number, to: number): number {
    const { units } = line;
    const { slots } = this;
    const pool = this.pool.data;
    const length = to - from;
    let hash = 0x811c9dc5 | 0;
    for (let i = from; i < to; i++) hash = Math.imul(hash ^ units[i], 0x01000193);
    hash ^= hash >>> 15;

    const mask = slots.length - 1;
    let slot = (hash << 2) & mask;
    for (; slots[slot + 2] !== 0; slot = (slot + SLOT_STRIDE) & mask) {
      if (slots[slot] !== hash || slots[slot + 2] !== length) continue;
      let matchedCount = 0;
      while (matchedCount < length && pool[slots[slot + 1] + matchedCount] === units[from + matchedCount])
        matchedCount++;
      if (matchedCount === length) return slots[slot + 3];
    }

    const value = this.createValue(line.slice(from, to));
    slots.set([hash, this.pool.length, length, value], slot);
    this.pool.append(units.subarray(from, to));
    this.size++;
    if (this.size * 2 * SLOT_STRIDE > slots.length) this.grow();
    return value;
  }

  private grow(): void {
    const oldSlots = this.slots;
    const slots = new Int32Array(4 * oldSlots.length);
    this.slots = slots;
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += SLOT_STRIDE) {
      if (oldSlots[oldSlot + 2] === 0) continue;
      let slot = (oldSlots[oldSlot] << 2) & (slots.length - 1);
      while (slots[slot + 2] !== 0) slot = (slot + SLOT_STRIDE) & (slots.length - 1);
      for (let field = 0; field < SLOT_STRIDE; field++) slots[slot + field] = oldSlots[oldSlot + field];
    }
  }
}
