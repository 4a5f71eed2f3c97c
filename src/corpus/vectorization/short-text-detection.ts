/** Detects short texts, for which Japanese tokenization keeps verbs and adjectives as well as nouns. */
import { mean, range } from '../../common/collections';
import { MAX_SHORT_TEXT_CHARACTERS } from '../../config/defaults';
import type { WordRules } from '../../config/options-schema';
import { resolveJapaneseRules } from '../../tokenization/japanese/tokenizer';
import type { DiscoveredFile } from '../discovery/discovered-file';
import type { FileScan } from './scanner';

/** The UTF-8 size of a Japanese character. */
const BYTES_PER_CHARACTER = 3;

export function areShortTexts(texts: string[]): boolean {
  return mean(texts.map((text) => text.trim().length).filter(Boolean)) <= MAX_SHORT_TEXT_CHARACTERS;
}

/** Uses file sizes, because the result is needed before the prose files are read and tokenized. */
export function areShortFiles(files: DiscoveredFile[]): boolean {
  const proseFiles = files.filter(({ isTable, reason }) => !reason && !isTable);
  return mean(proseFiles.map(({ size }) => size)) <= BYTES_PER_CHARACTER * MAX_SHORT_TEXT_CHARACTERS;
}

/** Returns the Japanese word rules that the corpus was tokenized with. They are stored, so that later texts match. */
export function resolveCorpusWordRules(files: DiscoveredFile[], scans: FileScan[], terms: string[]): WordRules {
  const tableIndices = range(scans.length).filter((file) => scans[file].table);
  // The largest table determines the rules for all tables.
  const [largestIndex] = tableIndices.sort((a, b) => (files.at(b)?.size ?? 0) - (files.at(a)?.size ?? 0));
  const table = scans[largestIndex]?.table;
  return terms.some((term) => /[ぁ-鿿]/.test(term))
    ? resolveJapaneseRules({}, table?.isShortText ?? areShortFiles(files))
    : {};
}
