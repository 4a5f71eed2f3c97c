/** Returns a uniform random number in [0, 1). */
export type Random = () => number;

/** MurmurHash3's 32-bit finaliser. */
function mixBits(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

/** Returns the seed of a stream that is independent of the stream of `seed`, and of those for other `stream` values. */
export function deriveSeed(seed: number, stream: number): number {
  return mixBits(mixBits(seed + 0x9e3779b9) + stream);
}

/** A Weyl sequence passed through a mixing function (SplitMix, at 32 bits). */
export function createRandom(seed: number): Random {
  let state = mixBits(seed + 1) | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return mixBits(state) / 2 ** 32;
  };
}

/** A standard normal draw, by the Box-Muller transform. */
export function sampleNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** The Fisher-Yates shuffle, in place. */
export function shuffle<T>(items: T[], random: Random): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}
