/** Finds the minimum-cost segmentation of Japanese: MeCab's Viterbi search (Kudo, Yamamoto and Matsumoto 2004). */
import { EndNodeList } from './end-node-list';
import { Span } from './span';

@unmanaged
export class LatticeArguments {
  /** The dictionary's tables, documented in `tokenization/japanese/dictionary.ts`. */
  units!: Span<u16>;
  links!: Span<i32>;
  initials!: Span<i32>;
  entries!: Span<i16>;
  contextCount!: i32;
  connections!: Span<i16>;
  classes!: Span<u16>;
  /**
   * Per character class, the rule for unknown words: its first entry, its entry count, whether it applies even after a
   * dictionary match, whether it groups a whole run of the class, and the maximum length of other candidates.
   */
  unknownRules!: Span<i32>;
  text!: Span<u16>;
  length!: i32;
  /** Storage for every candidate `Node`. The first node marks the beginning of the text. */
  nodes!: Span<i32>;
  /** Zeroed storage for the ring buffer of `EndNodeList`. */
  endNodeLists!: Span<i32>;
  /** Per entry of the current unknown-word rule, its best link, which is the same for every candidate length. */
  unknownLinks!: Span<i32>;
  /** Output: the number of words, and each word's dictionary entry, start and end. */
  wordCount!: Span<i32>;
  wordEntries!: Span<i32>;
  starts!: Span<i32>;
  ends!: Span<i32>;
}

@unmanaged
class Node {
  previous: usize;
  entry: i32;
  start: i32;
  end: i32;
}

const NODE_BYTES: usize = 16;
const ENTRY_FIELD_COUNT = 5;
const RULE_FIELD_COUNT = 5;
/** MeCab's limit, in characters, on a run of one class grouped as an unknown word. It also keeps the search linear. */
const MAX_UNKNOWN_WORD_LENGTH = 24;
const SPACE = 0x20;

/** Returns the minimum-cost link from `predecessors` to `entry`. */
function findBestLink(args: LatticeArguments, entry: i32, predecessors: EndNodeList): i32 {
  return predecessors.findMinimumLink(
    args.connections.subarray(<i32>args.entries[entry * ENTRY_FIELD_COUNT] * args.contextCount),
  );
}

/** Adds a node for each dictionary entry of one surface form, and returns the next free address. */
function addDictionaryNodes(
  args: LatticeArguments,
  freeAddress: usize,
  firstEntry: i32,
  entryCount: i32,
  start: i32,
  end: i32,
): usize {
  const predecessors = EndNodeList.getAtPosition(args.endNodeLists, start);
  const endNodes = EndNodeList.getAtPosition(args.endNodeLists, end);
  for (
    let entry = firstEntry, index = endNodes.reserveNodes(entryCount);
    entry < firstEntry + entryCount;
    entry++, freeAddress += NODE_BYTES
  ) {
    const fields = args.entries.subarray(entry * ENTRY_FIELD_COUNT);
    const link = inline.always(findBestLink(args, entry, predecessors));
    endNodes.setNode(index++, predecessors.getLinkCost(link) + fields[2], fields[1], freeAddress);
    v128.store(freeAddress, i32x4(<i32>predecessors.getLinkNode(link), entry, start, end));
  }
  return freeAddress;
}

/** Adds nodes for the entries of `rule`. Per entry and `end`, only the minimum-cost node can be on the best path. */
function addUnknownWordNodes(args: LatticeArguments, freeAddress: usize, rule: Span<i32>, start: i32, end: i32): usize {
  const predecessors = EndNodeList.getAtPosition(args.endNodeLists, start);
  const endNodes = EndNodeList.getAtPosition(args.endNodeLists, end);
  const isFirst = endNodes.unknownStart == 0;
  if (isFirst) endNodes.unknownStart = endNodes.reserveNodes(rule[1]) + 1;
  for (let ruleEntry = 0, index = endNodes.unknownStart - 1; ruleEntry < rule[1]; ruleEntry++, index++) {
    const fields = args.entries.subarray((rule[0] + ruleEntry) * ENTRY_FIELD_COUNT);
    const link = args.unknownLinks[ruleEntry];
    const cost = predecessors.getLinkCost(link) + fields[2];
    if (!isFirst && cost >= endNodes.costs[index]) continue;
    endNodes.setNode(index, cost, fields[1], freeAddress);
    v128.store(freeAddress, i32x4(<i32>predecessors.getLinkNode(link), rule[0] + ruleEntry, start, end));
    freeAddress += NODE_BYTES;
  }
  return freeAddress;
}

/** Returns the child of trie `node` for `unit`, or 0. Binary search narrows the range to one vector of 8 units. */
function findChild(args: LatticeArguments, node: i32, unit: i32): i32 {
  const units = args.units;
  let low = args.links[2 * node];
  let rangeLength = args.links[2 * node + 2] - low;
  while (rangeLength > 8) {
    const half = rangeLength >> 1;
    low += half & ((<i32>units[low + half] - unit - 1) >> 31);
    rangeLength -= half;
  }
  const index = ctz(i16x8.bitmask(i16x8.eq(units.getVector(low), i16x8.splat(<i16>unit))));
  return select(low + index, 0, index < rangeLength);
}

/** Returns the position after the character at `position`, which may be a surrogate pair. */
function skipCharacter(text: Span<u16>, position: i32, end: i32): i32 {
  return (text[position] & 0xfc00) == 0xd800 && position + 1 < end && (text[position + 1] & 0xfc00) == 0xdc00
    ? position + 2
    : position + 1;
}

/** Adds a node for every candidate word that begins at `start`, and returns the next free address. */
function addCandidateNodes(args: LatticeArguments, initialFreeAddress: usize, start: i32): usize {
  const text = args.text;
  const length = args.length;
  const links = args.links;
  const predecessors = EndNodeList.getAtPosition(args.endNodeLists, start);
  predecessors.packLinks();
  let freeAddress = initialFreeAddress;
  for (let end = start + 1, node = args.initials[text[start]]; node != 0; end++) {
    const firstEntry = links[2 * node + 1];
    const entryCount = links[2 * node + 3] - firstEntry;
    node = end < length ? findChild(args, node, text[end]) : 0;
    if (entryCount > 0) freeAddress = addDictionaryNodes(args, freeAddress, firstEntry, entryCount, start, end);
  }

  const characterClass = args.classes[text[start]];
  const rule = args.unknownRules.subarray(<i32>characterClass * RULE_FIELD_COUNT);
  if (freeAddress != initialFreeAddress && !rule[2]) return freeAddress;
  let isCovered = freeAddress != initialFreeAddress;
  for (let ruleEntry = 0; ruleEntry < rule[1]; ruleEntry++)
    args.unknownLinks[ruleEntry] = inline.always(findBestLink(args, rule[0] + ruleEntry, predecessors));
  for (
    let end = start, characterCount = 1;
    characterCount <= (rule[3] ? MAX_UNKNOWN_WORD_LENGTH : rule[4]);
    characterCount++
  ) {
    end = inline.always(skipCharacter(text, end, length));
    const isRunEnd = end == length || text[end] == SPACE || args.classes[text[end]] != characterClass;
    if (characterCount <= rule[4] || (isRunEnd && rule[3])) {
      freeAddress = addUnknownWordNodes(args, freeAddress, rule, start, end);
      isCovered = true;
    }
    if (isRunEnd) break;
  }
  return isCovered
    ? freeAddress
    : addUnknownWordNodes(args, freeAddress, rule, start, skipCharacter(text, start, length));
}

export function searchLattice(args: LatticeArguments, _task: i32, _thread: i32): void {
  const startNode = changetype<usize>(args.nodes);
  const startList = EndNodeList.getAtPosition(args.endNodeLists, 0);
  startList.setNode(startList.reserveNodes(1), 0, 0, startNode);
  let freeAddress = startNode + NODE_BYTES;
  for (let position = 0; position < args.length; position++) {
    const endNodes = EndNodeList.getAtPosition(args.endNodeLists, position);
    if (endNodes.count == 0) continue;
    if (args.text[position] == SPACE) endNodes.copyTo(EndNodeList.getAtPosition(args.endNodeLists, position + 1));
    else freeAddress = addCandidateNodes(args, freeAddress, position);
    endNodes.clear();
  }

  const finalList = EndNodeList.getAtPosition(args.endNodeLists, args.length);
  finalList.packLinks();
  const lastNode = finalList.getLinkNode(finalList.findMinimumLink(args.connections));
  finalList.clear();
  let wordCount = 0;
  for (let node = lastNode; node != startNode; node = changetype<Node>(node).previous) wordCount++;
  args.wordCount[0] = wordCount;
  for (let node = changetype<Node>(lastNode); wordCount > 0; node = changetype<Node>(node.previous)) {
    args.wordEntries[--wordCount] = node.entry;
    args.starts[wordCount] = node.start;
    args.ends[wordCount] = node.end;
  }
}
