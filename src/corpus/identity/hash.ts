/** Non-cryptographic 53-bit hashes, which fit a `Float64Array`. Model files store them, so they must never change. */

const CARRIAGE_RETURN = 0x0d;

/** A bijection of 32-bit integers in which every input bit affects every output bit. */
export function mixBits(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** Hashes several strings, each with its own seed. It sums their hashes, so their order does not matter. */
export class SetHasher {
  private low = 0;
  private high = 0;

  /** Carriage returns are ignored, since an editor or Git may convert line endings. */
  add(text: string, seed = 0): this {
    let low = seed ^ 0x811c9dc5;
    let high = seed + 1;
    for (let offset = 0; offset < text.length; offset++) {
      const unit = text.charCodeAt(offset);
      if (unit === CARRIAGE_RETURN) continue;
      low = Math.imul(low ^ unit, 0x01000193);
      high = Math.imul(high + unit, 0x5bd1e995) ^ (high >>> 13);
    }
    this.low = (this.low + mixBits(low ^ mixBits(high))) | 0;
    this.high = (this.high + mixBits(high)) | 0;
    return this;
  }

  /** Returns a positive integer, so that 0 can mean "no hash", and resets the hasher. */
  digest(): number {
    const hash = (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
    this.low = this.high = 0;
    return hash || 1;
  }
}

export function hashText(text: string, seed = 0): number {
  return new SetHasher().add(text, seed).digest();
}
