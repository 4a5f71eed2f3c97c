/** Adds `amount` to the count of `key`. An absent key counts as 0. */
export function incrementCount<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}
