/** IPADIC, in the layout that `scripts/build-dictionary.ts` writes. */
import { readFileSync } from 'node:fs';
import { getAssetUrl } from '../../common/asset-url';
import { createLazyGetter } from '../../common/collections';
import { deserializeBinary } from '../../common/serialization';

/** IPADIC's parts of speech, reduced to the distinctions that term selection needs. */
export const PosTag = {
  other: 0,
  noun: 1,
  properNoun: 2,
  verb: 3,
  adjective: 4,
  adverb: 5,
  affix: 6,
  auxiliary: 7,
  negation: 8,
  adverbialNoun: 9,
} as const;

/** Entry layout: left context id, right context id, cost, `PosTag`, index into `lemmas`. */
export const ENTRY_STRIDE = 5;

/** MeCab's rules for unknown words that begin with a character of one class. */
interface UnknownWordRule {
  firstEntry: number;
  entryCount: number;
  /** Generate candidates even where a dictionary word matches (MeCab's INVOKE). */
  alwaysInvoke: boolean;
  /** Generate one candidate for the whole run of characters of the class (GROUP). */
  groupsCharacters: boolean;
  /** Generate a candidate of each length up to this (LENGTH). */
  maxLength: number;
}

export interface JapaneseDictionary {
  /**
   * The trie of spellings in breadth-first order, so that a node's children are contiguous and sorted by code unit.
   * Per node, `units` has its code unit and `links` the pair (first child, first entry). Each range ends where the
   * next node's starts.
   */
  units: Uint16Array;
  links: Int32Array;
  /** Per code unit, the root's child, or 0. */
  rootChildren: Int32Array;
  entries: Int16Array;
  /** Per entry, the hash of its reading. */
  readingHashes: Int32Array;
  /** Entries below this index are templates for unknown words. */
  firstKnownEntry: number;
  /** Dictionary forms of verbs and adjectives. The first is empty, for words that do not inflect. */
  lemmas: string[];
  contextCount: number;
  /** `contextCount` × `contextCount`, indexed by a word's left context and the previous word's right context. */
  connectionCosts: Int16Array;
  /** The class of each UTF-16 code unit. */
  characterClasses: Uint8Array;
  unknownWordRules: UnknownWordRule[];
  /** Upper bound on the number of lattice nodes that start at one position. */
  maxCandidatesPerPosition: number;
}

/** Returns the reading hashes of the entries for `spelling`; empty if it is not in the dictionary. */
export function lookUpReadingHashes(dictionary: JapaneseDictionary, spelling: string): Int32Array {
  let node = dictionary.rootChildren[spelling.charCodeAt(0)];
  for (let offset = 1; offset < spelling.length && node > 0; offset++) {
    const firstChild = dictionary.links[2 * node];
    const endChild = dictionary.links[2 * node + 2];
    const childIndex = dictionary.units.subarray(firstChild, endChild).indexOf(spelling.charCodeAt(offset));
    node = childIndex < 0 ? 0 : firstChild + childIndex;
  }
  return node > 0
    ? dictionary.readingHashes.subarray(dictionary.links[2 * node + 1], dictionary.links[2 * node + 3])
    : new Int32Array();
}

export const loadDictionary = createLazyGetter(
  () => deserializeBinary(readFileSync(getAssetUrl('ipadic.bin'))) as JapaneseDictionary,
);
