/** Converts kuromoji's copy of IPADIC into the typed arrays that `src/tokenization/japanese` searches. */
import { writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import kuromoji from 'kuromoji';
import { argmax, compareCodeUnits, findTopIndices } from '../src/common/collections';
import { serializeBinary } from '../src/common/serialization';
import { ENTRY_STRIDE, PosTag, type JapaneseDictionary } from '../src/tokenization/japanese/dictionary';
import { hashReading } from '../src/tokenization/japanese/spellings';

interface KuromojiLexicon {
  dictionary: { getShort(offset: number): number };
  target_map: Record<string, number[]>;
  getFeatures(id: number): string;
}

interface CharacterClass {
  class_id: number;
  class_name: string;
  is_always_invoke: number;
  is_grouping: number;
  max_length: number;
}

/** The private data members of kuromoji 0.1.2's tokenizer. The version is pinned because they are not a public API. */
interface KuromojiTokenizer {
  token_info_dictionary: KuromojiLexicon;
  unknown_dictionary: KuromojiLexicon & {
    character_definition: { character_category_map: Uint8Array; invoke_definition_map: { map: CharacterClass[] } };
  };
  viterbi_searcher: { connection_costs: { backward_dimension: number; get(right: number, left: number): number } };
}

/** Maps the feature columns of an IPADIC entry to a `PosTag`. */
function toPosTag([, partOfSpeech, subcategory, , , , , lemma]: string[]): number {
  if (partOfSpeech === '名詞') {
    if (subcategory === '固有名詞') return PosTag.properNoun;
    if (['一般', 'サ変接続', '形容動詞語幹', 'ナイ形容詞語幹'].includes(subcategory)) return PosTag.noun;
    if (subcategory === '接尾') return PosTag.affix;
    return subcategory === '副詞可能' ? PosTag.adverbialNoun : PosTag.other;
  }
  if (partOfSpeech === '接頭詞') return subcategory === '名詞接続' ? PosTag.affix : PosTag.other;
  if ((partOfSpeech === '助動詞' || partOfSpeech === '形容詞') && ['ない', '無い', 'ぬ', 'ん'].includes(lemma))
    return PosTag.negation;
  if (partOfSpeech === '動詞')
    return subcategory === '自立' && !['する', 'できる', 'ある'].includes(lemma) ? PosTag.verb : PosTag.auxiliary;
  if (partOfSpeech === '形容詞')
    return subcategory === '自立' || ['にくい', 'づらい', 'やすい'].includes(lemma) ? PosTag.adjective : PosTag.other;
  if (partOfSpeech === '副詞') return PosTag.adverb;
  return partOfSpeech === '助動詞' || (partOfSpeech === '助詞' && ['て', 'で', 'は', 'じゃ'].includes(lemma))
    ? PosTag.auxiliary
    : PosTag.other;
}

/** Corrects kuromoji's table, which classifies every unlisted character as SPACE and the middle dot as KATAKANA. */
function correctCharacterClasses(table: Uint8Array, classes: CharacterClass[]): Uint8Array {
  const getClassId = (name: string): number =>
    classes.findIndex((characterClass) => characterClass.class_name === name);
  return table.map((classId, unit) => {
    // High surrogates of the supplementary ideographic planes.
    if (unit >= 0xd840 && unit <= 0xd8bf) return getClassId('KANJI');
    if (unit === '・'.charCodeAt(0)) return getClassId('SYMBOL');
    return classId === getClassId('SPACE') ? getClassId('DEFAULT') : classId;
  });
}

/**
 * Orders the context ids by estimated frequency, so that the hot corner of the connection matrix stays in the CPU
 * cache. Short hiragana words are far more frequent than others. Context 0, the sentence boundary, stays at index 0.
 */
function orderContexts(contextCount: number, words: [spelling: string, contexts: number[]][]): number[] {
  const weights = new Float64Array(contextCount).fill(Number.MAX_VALUE, 0, 1);
  for (const [spelling, contexts] of words) {
    for (const context of contexts)
      weights[context] += (/^[ぁ-ん、。]+$/.test(spelling) ? 200 : 1) / 20 ** spelling.length;
  }
  return findTopIndices(contextCount, contextCount, (context) => weights[context]);
}

export async function buildDictionary(outputPath: string): Promise<void> {
  const builder = kuromoji.builder({ dicPath: 'node_modules/kuromoji/dict' });
  const tokenizer = (await promisify(builder.build.bind(builder))()) as unknown as KuromojiTokenizer;
  const entries: number[] = [];
  const readingHashes: number[] = [];
  const lemmaIds = new Map<string, number>([['', 0]]);

  /**
   * Appends the entries of one spelling, keeping only the cheapest for each (left, right) context pair.
   *
   * @returns the index of the first appended entry, and the entry count
   */
  const addEntries = (lexicon: KuromojiLexicon, ids: number[]): [number, number] => {
    const firstEntry = entries.length / ENTRY_STRIDE;
    const cheapestByContexts = new Map<string, number>();
    // Field 0 is the left context, 1 the right context and 2 the cost.
    const readField = (id: number, index: number): number => lexicon.dictionary.getShort(id + 2 * index);
    for (const id of ids) {
      const contextPair = `${readField(id, 0)} ${readField(id, 1)}`;
      const cheapestId = cheapestByContexts.get(contextPair);
      if (cheapestId === undefined || readField(id, 2) < readField(cheapestId, 2))
        cheapestByContexts.set(contextPair, id);
    }
    for (const id of cheapestByContexts.values()) {
      const features = lexicon.getFeatures(id).split(',');
      const tag = toPosTag(features);
      const lemma = (tag === PosTag.verb || tag === PosTag.adjective) && features[7] !== '*' ? features[7] : '';
      if (!lemmaIds.has(lemma)) lemmaIds.set(lemma, lemmaIds.size);
      entries.push(readField(id, 0), readField(id, 1), readField(id, 2), tag, lemmaIds.get(lemma) ?? 0);
      readingHashes.push(hashReading(features[8] ?? ''));
    }
    return [firstEntry, cheapestByContexts.size];
  };

  const { character_category_map, invoke_definition_map } = tokenizer.unknown_dictionary.character_definition;
  // The table's zero padding is parsed as additional classes with empty names.
  const classes = invoke_definition_map.map.filter((characterClass) => characterClass.class_name !== '');
  const unknownWordRules = classes.map((characterClass) => {
    // IPADIC tags an unknown symbol as a noun, which turns the next word into a suffix. After NFKC most symbols are
    // unknown, so they use the entries of the default class.
    const effectiveClass = characterClass.class_name === 'SYMBOL' ? classes[0] : characterClass;
    const [firstEntry, entryCount] = addEntries(
      tokenizer.unknown_dictionary,
      tokenizer.unknown_dictionary.target_map[effectiveClass.class_id],
    );
    return {
      firstEntry,
      entryCount,
      alwaysInvoke: characterClass.is_always_invoke === 1,
      groupsCharacters: characterClass.is_grouping === 1,
      maxLength: characterClass.max_length,
    };
  });
  const firstKnownEntry = entries.length / ENTRY_STRIDE;

  const knownLexicon = tokenizer.token_info_dictionary;
  const words = Object.values(knownLexicon.target_map)
    .map((ids) => ({ spelling: knownLexicon.getFeatures(ids[0]).split(',')[0], ids }))
    .sort((a, b) => compareCodeUnits(a.spelling, b.spelling));
  // Each trie node is the range of words that share a prefix. Appending during iteration gives breadth-first order.
  const nodes = [{ unit: 0, depth: 0, from: 0, to: words.length }];
  const links: number[] = [];
  for (const { depth, from, to } of nodes) {
    links.push(nodes.length, entries.length / ENTRY_STRIDE);
    let wordIndex = from;
    while (wordIndex < to && words[wordIndex].spelling.length === depth)
      addEntries(knownLexicon, words[wordIndex++].ids);
    while (wordIndex < to) {
      const firstWordIndex = wordIndex;
      const unit = words[wordIndex].spelling.charCodeAt(depth);
      while (wordIndex < to && words[wordIndex].spelling.charCodeAt(depth) === unit) wordIndex++;
      nodes.push({ unit, depth: depth + 1, from: firstWordIndex, to: wordIndex });
    }
  }
  links.push(nodes.length, entries.length / ENTRY_STRIDE);
  const rootChildren = new Int32Array(0x10000);
  for (let node = links[0]; node < links[2]; node++) rootChildren[nodes[node].unit] = node;

  // Per node, the number of entries on the path from the root, including the node itself.
  const pathEntryCounts = new Int32Array(nodes.length);
  nodes.forEach((_, node) => {
    pathEntryCounts[node] += links[2 * node + 3] - links[2 * node + 1];
    pathEntryCounts.fill(pathEntryCounts[node], links[2 * node], links[2 * node + 2]);
  });

  const costs = tokenizer.viterbi_searcher.connection_costs;
  const contextCount = costs.backward_dimension;
  const contextOrder = orderContexts(
    contextCount,
    words.map(({ spelling, ids }) => [spelling, ids.map((id) => knownLexicon.dictionary.getShort(id))]),
  );
  const newContextIds = new Int16Array(contextCount);
  contextOrder.forEach((context, newId) => (newContextIds[context] = newId));
  const dictionary: JapaneseDictionary = {
    units: Uint16Array.from(nodes, ({ unit }) => unit),
    links: Int32Array.from(links),
    rootChildren,
    entries: Int16Array.from(entries, (value, index) => (index % ENTRY_STRIDE < 2 ? newContextIds[value] : value)),
    readingHashes: Int32Array.from(readingHashes),
    firstKnownEntry,
    lemmas: [...lemmaIds.keys()],
    contextCount,
    connectionCosts: Int16Array.from({ length: contextCount ** 2 }, (_, i) =>
      costs.get(contextOrder[i % contextCount], contextOrder[Math.floor(i / contextCount)]),
    ),
    characterClasses: correctCharacterClasses(character_category_map, classes),
    unknownWordRules,
    maxCandidatesPerPosition:
      pathEntryCounts[argmax(pathEntryCounts)] +
      Math.max(...unknownWordRules.map(({ entryCount, maxLength }) => entryCount * (maxLength + 1))),
  };
  await writeFile(outputPath, serializeBinary(dictionary));
}
