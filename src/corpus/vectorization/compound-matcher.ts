/** Matches the compounds of a corpus against a token sequence, using a trie of word keys. */
import { memoize } from '../../common/collections';
import { TokenRole, type SurfaceFormTable } from '../../tokenization/surface-forms';
import type { Compound } from '../corpus';
import { NGRAM_KEY_SEPARATOR } from './ngram-counts';

interface TrieNode {
  children?: Map<number, TrieNode>;
  compound?: number;
}

export class CompoundMatcher {
  /** Per compound, its id in `formTable`. */
  readonly compoundFormIds: number[];
  /** Trie roots, indexed by the string id of a compound's first key. */
  private readonly roots: (TrieNode | undefined)[];
  /** The token index after the last match; one past `from` if nothing matched. */
  matchEnd = 0;

  /** @param formTable the table that token form ids refer to. The compounds are added to it, and it may grow later. */
  constructor(
    readonly compounds: Compound[],
    private readonly formTable: SurfaceFormTable,
  ) {
    this.compoundFormIds = compounds.map(({ key, label }) => formTable.add({ key, label, role: TokenRole.term }));
    const keyIdsByCompound = compounds.map(({ key }) =>
      key.split(NGRAM_KEY_SEPARATOR).map((wordKey) => formTable.internString(wordKey)),
    );
    this.roots = new Array<undefined>(formTable.strings.length).fill(undefined);
    keyIdsByCompound.forEach(([firstKeyId, ...otherKeyIds], compound) => {
      this.roots[firstKeyId] ??= {};
      let node = this.roots[firstKeyId];
      for (const keyId of otherKeyIds) {
        node.children ??= new Map();
        node = memoize(node.children, keyId, () => ({}));
      }
      node.compound = compound;
    });
  }

  /** Returns the index of the longest compound that starts at `tokens[from]` and ends by `to`, or −1. */
  matchLongest(tokens: ArrayLike<number>, from: number, to: number): number {
    let longestCompound = -1;
    this.matchEnd = from + 1;
    if (from + 1 === to || (tokens[from + 1] & 1) === 0) return longestCompound;
    const { keyIds } = this.formTable;
    let node = this.roots[keyIds[tokens[from] >>> 1]];
    for (let index = from + 1; node?.children && index < to && tokens[index] & 1; index++) {
      node = node.children.get(keyIds[tokens[index] >>> 1]);
      if (node?.compound === undefined) continue;
      longestCompound = node.compound;
      this.matchEnd = index + 1;
    }
    return longestCompound;
  }
}
