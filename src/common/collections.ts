/** Orders strings by UTF-16 code unit, so that no result depends on the locale. */
export function compareCodeUnits(a: string, b: string): number {
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

export function range(length: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < length; index++) indices.push(index);
  return indices;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** Returns the index of the first maximum. */
export function argmax(values: ArrayLike<number>): number {
  let maxIndex = 0;
  let maxValue = values[0];
  for (let i = 1; i < values.length; i++) {
    if (values[i] > maxValue) {
      maxValue = values[i];
      maxIndex = i;
    }
  }
  return maxIndex;
}

/**
 * Returns the `count` indices below `length` with the highest scores, in descending order of score and then ascending
 * order of index. An index whose score is −∞ or NaN is excluded.
 */
export function findTopIndices(length: number, count: number, getScore: (index: number) => number): number[] {
  let candidates: { index: number; value: number }[] = [];
  let threshold = -Infinity;
  const pruneCandidates = (): void => {
    candidates = candidates.sort((a, b) => b.value - a.value || a.index - b.index).slice(0, count);
    if (count > 0 && candidates.length === count) threshold = candidates[count - 1].value;
  };
  for (let index = 0; index < length; index++) {
    const value = getScore(index);
    if (!(value > threshold)) continue;
    candidates.push({ index, value });
    if (candidates.length > 4 * count) pruneCandidates();
  }
  pruneCandidates();
  return candidates.map(({ index }) => index);
}

/** In-place prefix sum. If `offsets[i + 1]` is the length of row `i`, `offsets[i]` becomes the start of that row. */
export function accumulateOffsets(offsets: Uint32Array): Uint32Array {
  for (let i = 1; i < offsets.length; i++) offsets[i] += offsets[i - 1];
  return offsets;
}

/** Returns the value of `key` in `cache`, after storing the result of `createValue` there if the key is absent. */
export function memoize<K, V>(
  cache: Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown },
  key: K,
  createValue: () => V,
): V {
  const cachedValue = cache.get(key);
  if (cachedValue !== undefined) return cachedValue;
  if (!cache.has(key)) cache.set(key, createValue());
  return cache.get(key) as V;
}

/** Returns a getter that calls `createValue` on first use and caches its result. */
export function createLazyGetter<T>(createValue: () => T): () => T {
  let cache: { value: T } | undefined;
  return () => (cache ??= { value: createValue() }).value;
}

/** Whether every value is in [0, `limit`). False if any is NaN. */
export function areAllBelow(values: ArrayLike<number>, limit: number): boolean {
  for (let i = 0; i < values.length; i++) if (!(values[i] >= 0 && values[i] < limit)) return false;
  return true;
}
