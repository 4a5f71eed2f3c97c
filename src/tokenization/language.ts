/** Stop word lists, and language detection based on them. */
import { stopwords as da } from '@orama/stopwords/danish';
import { stopwords as nl } from '@orama/stopwords/dutch';
import { stopwords as fi } from '@orama/stopwords/finnish';
import { stopwords as fr } from '@orama/stopwords/french';
import { stopwords as de } from '@orama/stopwords/german';
import { stopwords as id } from '@orama/stopwords/indonesian';
import { stopwords as it } from '@orama/stopwords/italian';
import { stopwords as zh } from '@orama/stopwords/mandarin';
import { stopwords as no } from '@orama/stopwords/norwegian';
import { stopwords as pt } from '@orama/stopwords/portuguese';
import { stopwords as ru } from '@orama/stopwords/russian';
import { stopwords as es } from '@orama/stopwords/spanish';
import { stopwords as sv } from '@orama/stopwords/swedish';
import { argmax, createLazyGetter, memoize } from '../common/collections';
import { SPACED_LANGUAGES, type Language } from '../config/option-values';
import { ENGLISH_STOP_WORDS } from './english';

export type SpacedLanguage = (typeof SPACED_LANGUAGES)[number];

/** A text can mix scripts, so it has one language for space-delimited words and another for Han characters. */
export interface Languages {
  spaced: SpacedLanguage;
  han: 'ja' | 'zh';
}

export const DEFAULT_LANGUAGES: Languages = { spaced: 'en', han: 'ja' };

/** Content words to remove from the published Spanish list. */
const SPANISH_CONTENT_WORD = /^(?:trabaj|emple|estados?$|poder$|pais$|verdad|valor$|tiempo$|acuerdo$|general$|horas$)/;

/** Returns the published stop word lists, extended with common function words that they omit. */
export const getStopWordLists = createLazyGetter((): Record<SpacedLanguage | 'zh', Set<string>> => {
  const createList = (words: string[], additionalWords = ''): Set<string> =>
    new Set([...words, ...additionalWords.split(' ')]);
  return {
    en: ENGLISH_STOP_WORDS,
    fr: createList(
      fr,
      'être avoir plus tout tous toute toutes comme aussi très bien fait faire peut dont donc car si ni entre après avant chez sous vers alors encore depuis quand elles celui celle ceux autre autres deux puis chaque',
    ),
    de: createList(
      de,
      'dass beim mehr schon immer wurde wurden worden sowie seit gibt konnte müssen soll sollen zwei ganz dabei',
    ),
    es: createList(es.filter((word) => !SPANISH_CONTENT_WORD.test(word))),
    it: createList(it, 'essere avere molto dopo ogni può tra fra'),
    pt: createList(pt, 'é ser ter são está sobre ainda pode'),
    nl: createList(nl, 'we wij onze hebben'),
    sv: createList(sv),
    da: createList(da),
    no: createList(no),
    fi: createList(fi),
    ru: createList(ru, 'это также который которые которая'),
    id: createList(id),
    zh: createList(zh, '很多 没有 进行 非常 一种 会 说 中 上 下 年 月 日'),
  };
});

/** Calls `visit` with the hash of each run of lower-case Latin or Cyrillic letters, without allocating strings. */
function hashWords(text: string, visit: (hash: number) => void): void {
  let hash = 0;
  for (let offset = 0; offset <= text.length; offset++) {
    const unit = offset < text.length ? text.charCodeAt(offset) : 0;
    if (unit < 0xe0 ? unit >= 0x61 && unit <= 0x7a : unit <= 0xff || (unit >= 0x430 && unit <= 0x451)) {
      hash = Math.imul(hash ^ unit, 0x01000193);
    } else if (hash !== 0) {
      visit(hash >>> 2);
      hash = 0;
    }
  }
}

/** Maps the hash of a stop word to the indices in `SPACED_LANGUAGES` of the languages that list it. */
const getLanguagesByWordHash = createLazyGetter(() => {
  const index = new Map<number, number[]>();
  SPACED_LANGUAGES.forEach((language, i) => {
    for (const word of getStopWordLists()[language])
      if (/^[a-zà-ÿа-яё]{2,}$/.test(word)) hashWords(word, (hash) => memoize(index, hash, () => []).push(i));
  });
  return index;
});

/** Counts the distinct stop words of each space-delimited language in `text`. */
function countStopWords(text: string): Int32Array {
  const stopWordCounts = new Int32Array(SPACED_LANGUAGES.length);
  const index = getLanguagesByWordHash();
  const seenEntries: number[][] = [];
  hashWords(text, (hash) => {
    const languages = index.get(hash);
    if (!languages || seenEntries.includes(languages)) return;
    seenEntries.push(languages);
    for (const language of languages) stopWordCounts[language]++;
  });
  return stopWordCounts;
}

const DEFAULT_SAMPLE_LENGTH = 600;

/**
 * Detects the languages of `text` from its stop words, and falls back to `defaults` if the evidence is inconclusive.
 * Han characters are classified as Chinese if the text has Chinese particles and almost no kana.
 */
export function detectLanguages(text: string, defaults: Languages, sampleLength = DEFAULT_SAMPLE_LENGTH): Languages {
  // Masked markup, such as the head of a web page, can make up most of a text, so the prefix is extended if necessary.
  const getPrefix = (length: number): string => text.slice(0, length).replace(/[\s\u2060]{2,}/g, ' ');
  const shortPrefix = getPrefix(2 * sampleLength);
  const sample = (
    shortPrefix.length > sampleLength || text.length <= 2 * sampleLength ? shortPrefix : getPrefix(2000 * sampleLength)
  )
    .slice(0, sampleLength)
    .toLowerCase();
  const stopWordCounts = countStopWords(sample);
  const bestLanguage = argmax(stopWordCounts);
  const isConclusive =
    stopWordCounts[bestLanguage] >= 2 + 1.5 * stopWordCounts[SPACED_LANGUAGES.indexOf(defaults.spaced)];
  const spaced = isConclusive ? SPACED_LANGUAGES[bestLanguage] : defaults.spaced;

  if (!/[ぁ-鿿]/.test(sample)) return { spaced, han: defaults.han };
  const countMatches = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const chineseParticleCount = countMatches(
    /[们这个为说们吗很没這們]|(?<![目端])的(?![中確ぁ-ゖ])|(?<![終完修魅])了(?![解承ぁ-ゖ])|是(?![非正])/g,
  );
  if (4 * countMatches(/[ぁ-ゖァ-ヺ]+/g) > chineseParticleCount) return { spaced, han: 'ja' };
  // A short string of only kanji, such as 総合的判断, is equally likely to be Japanese.
  return {
    spaced,
    han:
      chineseParticleCount > 1 || (chineseParticleCount > 0 && countMatches(/\p{sc=Han}/gu) > 10) ? 'zh' : defaults.han,
  };
}

/** Converts the `language` setting, which overrides detection for every text. */
export function toLanguages(language: Language): Languages {
  return language === 'ja' || language === 'zh' ? { spaced: 'en', han: language } : { spaced: language, han: 'ja' };
}
