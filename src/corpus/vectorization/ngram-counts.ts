/** Counts the n-grams of adjacent words in a corpus. */
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import type { SurfaceForm, SurfaceFormTable } from '../../tokenization/surface-forms';
import { forEachTokenRange, type TokenizedDocument } from './documents';

const MAX_NGRAM_LENGTH = 4;
const MIN_NGRAM_FREQUENCY = 2;
/** No n-gram is inserted beyond this count. An n-gram that is frequent enough to matter occurs well before then. */
const MAX_NGRAM_COUNT = 400_000;
const MAX_SLOT_BITS = 20;

/** Field offsets within a trie node. `LAST_DOCUMENT` is 1 + the index of the last document that contained the node. */
const PARENT = 0;
const WORD = 1;
const FREQUENCY = 2;
const DOCUMENT_FREQUENCY = 3;
const LAST_DOCUMENT = 4;
const NODE_STRIDE = 5;

/** A hashed trie of n-grams and their frequencies. The first `wordCount` nodes are the unigrams. */
class NgramTrie {
  /** Allocated at maximum capacity. Memory pages that are never written are not committed. */
  readonly nodes: Int32Array;
  /** Open-addressing hash table from (parent, word) to node; 0 marks a free slot. */
  private readonly slots: Int32Array;
  private readonly shift: number;
  size = 0;

  constructor(
    private readonly wordCount: number,
    private readonly maxNgramCount: number,
  ) {
    this.nodes = new Int32Array(NODE_STRIDE * (wordCount + maxNgramCount));
    this.shift = Math.max(Math.clz32(2 * maxNgramCount + 1), 32 - MAX_SLOT_BITS);
    this.slots = new Int32Array(2 ** (32 - this.shift));
    for (let word = 0; word < wordCount; word++) this.createNode(-1, word);
  }

  /**
   * Returns the child of `parent` for `word`. A missing child is inserted if `canInsert` and capacity allow; else −1.
   */
  findChild(parent: number, word: number, canInsert: boolean): number {
    const { slots, nodes } = this;
    let slot = Math.imul(Math.imul(parent, 40_507) + word, 0x9e3779b1) >>> this.shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const offset = NODE_STRIDE * slots[slot];
      if (nodes[offset + WORD] === word && nodes[offset + PARENT] === parent) return slots[slot];
    }
    if (!canInsert || this.size - this.wordCount >= this.maxNgramCount) return -1;
    slots[slot] = this.createNode(parent, word);
    return slots[slot];
  }

  getField(node: number, field: number): number {
    return this.nodes[NODE_STRIDE * node + field];
  }

  getWordIds(node: number): number[] {
    const words: number[] = [];
    for (let ancestor = node; ancestor >= 0; ancestor = this.getField(ancestor, PARENT))
      words.push(this.getField(ancestor, WORD));
    return words.reverse();
  }

  private createNode(parent: number, word: number): number {
    this.nodes[NODE_STRIDE * this.size + PARENT] = parent;
    this.nodes[NODE_STRIDE * this.size + WORD] = word;
    return this.size++;
  }
}

/** Counts the n-grams of `documents`, with label ids as words. */
function buildLabelTrie({ labelIds, strings }: SurfaceFormTable, documents: TokenizedDocument[]): NgramTrie {
  const labelIdByForm = Int32Array.from(labelIds);
  const wordCount = strings.length;
  const trie = new NgramTrie(wordCount, MAX_NGRAM_COUNT);
  const { nodes } = trie;
  let document = 0;
  const countNgrams = (tokens: Uint32Array, from: number, to: number): void => {
    for (let first = from; first < to; first++) {
      let node = labelIdByForm[tokens[first] >>> 1];
      for (let next = first + 1; node >= 0; next++) {
        const offset = NODE_STRIDE * node;
        nodes[offset + FREQUENCY]++;
        // Once the trie is a quarter full, an n-gram is inserted only if its prefix has occurred before.
        const canInsert = nodes[offset + FREQUENCY] > 1 || trie.size - wordCount < MAX_NGRAM_COUNT / 4;
        if (nodes[offset + LAST_DOCUMENT] !== document) nodes[offset + DOCUMENT_FREQUENCY]++;
        nodes[offset + LAST_DOCUMENT] = document;
        if (next === to || next - first === MAX_NGRAM_LENGTH || (tokens[next] & 1) === 0) break;
        node = trie.findChild(node, labelIdByForm[tokens[next] >>> 1], canInsert);
      }
    }
  };
  while (document < documents.length) forEachTokenRange(documents[document++], countNgrams);
  return trie;
}

/** Selects one form per label id, by role and then key. Form ids depend on thread scheduling, so they cannot decide. */
function selectRepresentativeForms({ list, labelIds, strings }: SurfaceFormTable): Int32Array {
  const representatives = new Int32Array(strings.length).fill(-1);
  list.forEach(({ role, key }, form) => {
    const representative = representatives[labelIds[form]];
    if (
      representative < 0 ||
      role > list[representative].role ||
      (role === list[representative].role && key < list[representative].key)
    )
      representatives[labelIds[form]] = form;
  });
  return representatives;
}

/** Separates the word keys within an n-gram key. No word key contains it. */
export const NGRAM_KEY_SEPARATOR = '+';

export function joinNgramKey(words: SurfaceForm[]): string {
  return words.map(({ key }) => key).join(NGRAM_KEY_SEPARATOR);
}

/** Joins the labels with spaces, except next to a kana or Han character. */
export function joinNgramLabel(words: SurfaceForm[]): string {
  return words
    .map(({ label }) => label)
    .reduce((phrase, label) => phrase + (/[^ぁ-鿿]$/.test(phrase) && /^[^ぁ-鿿]/.test(label) ? ' ' : '') + label);
}

/** Frequencies of words and n-grams by id, with inflections merged. An n-gram that occurs only once has the id −1. */
export class NgramCounts {
  /** Multi-word n-grams have the ids `[firstNgramId, endNgramId)`. Lower ids are single words. */
  readonly firstNgramId: number;
  readonly endNgramId: number;
  readonly tokenCount: number = 0;
  private readonly labelTrie: NgramTrie;
  /** The recurring n-grams of `labelTrie`, merged by key id. */
  private readonly keyTrie: NgramTrie;
  private readonly representativeForms: Int32Array;
  /** Per n-gram, the `labelTrie` node of its most frequent spelling. */
  private readonly dominantSpellings: Int32Array;

  constructor(
    private readonly forms: SurfaceFormTable,
    documents: TokenizedDocument[],
  ) {
    this.firstNgramId = forms.strings.length;
    this.labelTrie = buildLabelTrie(forms, documents);
    this.representativeForms = selectRepresentativeForms(forms);
    const recurringNodes = new DynamicTypedArray(Int32Array);
    for (let node = 0; node < this.labelTrie.size; node++) {
      const frequency = this.labelTrie.getField(node, FREQUENCY);
      if (frequency >= (node < this.firstNgramId ? 1 : MIN_NGRAM_FREQUENCY)) recurringNodes.push(node);
      if (node < this.firstNgramId) this.tokenCount += frequency;
    }
    this.keyTrie = new NgramTrie(this.firstNgramId, recurringNodes.length);
    this.dominantSpellings = new Int32Array(this.firstNgramId + recurringNodes.length).fill(-1);
    this.mergeInflections(recurringNodes.getView());
    this.endNgramId = this.keyTrie.size;
  }

  getFrequency(ngram: number): number {
    return ngram < 0 ? 0 : this.keyTrie.getField(ngram, FREQUENCY);
  }

  /** Returns the forms of the most frequent spelling of `ngram`. */
  getForms(ngram: number): SurfaceForm[] {
    return this.getNodeForms(this.dominantSpellings[ngram]);
  }

  /** Returns the document frequency of the most frequent spelling of `ngram`. */
  getDocumentFrequency(ngram: number): number {
    return this.labelTrie.getField(this.dominantSpellings[ngram], DOCUMENT_FREQUENCY);
  }

  /** Returns the unigram ids of the words of `ngram`. */
  getWordIds(ngram: number): number[] {
    return this.keyTrie.getWordIds(ngram);
  }

  /** Returns the id of `ngram` without its last word. */
  getPrefix(ngram: number): number {
    return this.keyTrie.getField(ngram, PARENT);
  }

  /** Returns the id of `ngram` without its first word, or −1 if that was not counted. */
  getSuffix(ngram: number): number {
    const parent = this.getPrefix(ngram);
    const word = this.keyTrie.getField(ngram, WORD);
    if (parent < this.firstNgramId) return word;
    const parentSuffix = this.getSuffix(parent);
    return parentSuffix < 0 ? parentSuffix : this.keyTrie.findChild(parentSuffix, word, false);
  }

  private getNodeForms(node: number): SurfaceForm[] {
    return this.labelTrie.getWordIds(node).map((label) => this.forms.list[this.representativeForms[label]]);
  }

  private mergeInflections(nodes: Int32Array): void {
    const { labelTrie, keyTrie, dominantSpellings } = this;
    const ngramByNode = new Int32Array(labelTrie.size);
    for (const node of nodes) {
      const key = this.forms.keyIds[this.representativeForms[labelTrie.getField(node, WORD)]];
      const ngram =
        node < this.firstNgramId ? key : keyTrie.findChild(ngramByNode[labelTrie.getField(node, PARENT)], key, true);
      const frequency = labelTrie.getField(node, FREQUENCY);
      ngramByNode[node] = ngram;
      keyTrie.nodes[NODE_STRIDE * ngram + FREQUENCY] += frequency;
      if (node < this.firstNgramId) continue;
      const frequencyMargin =
        dominantSpellings[ngram] < 0 ? 1 : frequency - labelTrie.getField(dominantSpellings[ngram], FREQUENCY);
      if (
        frequencyMargin > 0 ||
        (frequencyMargin === 0 &&
          joinNgramLabel(this.getNodeForms(node)) < joinNgramLabel(this.getNodeForms(dominantSpellings[ngram])))
      )
        dominantSpellings[ngram] = node;
    }
  }
}
