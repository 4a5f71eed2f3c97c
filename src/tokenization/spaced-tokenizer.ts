import type { WordRules } from '../config/options-schema';
import { ACRONYMS, ENGLISH_STOP_WORDS, stemEnglishWord } from './english';
import { Interner } from './interner';
import { getStopWordLists, type SpacedLanguage } from './language';
import { CharacterKind, getCharacterKind, type NormalizedLine } from './normalized-line';
import { STEMMERS } from './stemmers';
import { TokenRole, type SurfaceForm, type SurfaceFormTable } from './surface-forms';
import type { TokenBuffer } from './token-buffer';

const APOSTROPHE = 0x27;
const HYPHEN = 0x2d;
/** Numbers and measurements, single letters, and probable hashes, serial numbers or repeated keystrokes. */
const NON_WORD = /^\p{Nd}|^[^\p{sc=Hangul}]$|^.{41}|\d.*\d.*\d.*\d.*\d|\d\D+\d+\D+\d|^(.)\1\1+$/u;

/** Capitalization beyond an initial capital, which the label preserves: NATO, iPhone, Wi-Fi. */
const DISTINCTIVE_CASE = /^\p{Lu}[\p{Lu}\d]+s?$|\p{Ll}-?\p{Lu}/u;

function getStopWords(language: SpacedLanguage): Set<string> {
  return language === 'en' ? ENGLISH_STOP_WORDS : getStopWordLists()[language];
}

/**
 * Whether `word` joins the word after its hyphen: 1–2 letters, not a stop word or acronym (e-mail, Wi-Fi, not US-led).
 */
export function isHyphenPrefix(word: string, language: SpacedLanguage): boolean {
  return /^\p{L}\p{Ll}?$/u.test(word) && !getStopWords(language).has(word.toLowerCase());
}

export function createSurfaceForm(
  word: string,
  language: SpacedLanguage,
  { mergeSpellings = true }: WordRules,
): SurfaceForm {
  const isEnglish = language === 'en';
  const withoutClitic = isEnglish
    ? word.replace(/'(?:s|re|ve|ll|d|m)$/i, '')
    : word.replace(/^\p{L}{1,6}'(?=\p{L}{2})/u, '');
  if (isEnglish && ACRONYMS.has(withoutClitic))
    return { key: withoutClitic, label: withoutClitic, role: TokenRole.term };
  const lowerCase = withoutClitic.toLowerCase();
  const isStop = getStopWords(language).has(lowerCase) || lowerCase.endsWith("n't") || NON_WORD.test(lowerCase);
  const unhyphenated = lowerCase.replace('-', '');
  let key = unhyphenated;
  if (isEnglish) {
    const isPluralAcronym = /^[A-Z]{2,}s$/.test(withoutClitic);
    key = stemEnglishWord(isPluralAcronym ? unhyphenated.slice(0, -1) : unhyphenated);
  } else if (mergeSpellings) {
    key = STEMMERS[language](unhyphenated);
  }
  return {
    key,
    label: DISTINCTIVE_CASE.test(withoutClitic) ? withoutClitic : lowerCase,
    role: isStop ? TokenRole.stop : TokenRole.term,
  };
}

/** Tokenizes a space-delimited language. */
export class SpacedTokenizer {
  private readonly wordInterner: Interner;
  private readonly allCapsInterner: Interner;
  private readonly prefixInterner: Interner;

  constructor(forms: SurfaceFormTable, language: SpacedLanguage, rules: WordRules) {
    const addForm = (word: string): number => {
      const form = createSurfaceForm(word, language, rules);
      return forms.add(form, form.key, true);
    };
    this.wordInterner = new Interner(addForm);
    this.allCapsInterner = new Interner((word) => addForm(word.toLowerCase()));
    this.prefixInterner = new Interner((word) => Number(isHyphenPrefix(word, language)));
  }

  tokenize(line: NormalizedLine, from: number, to: number, tokens: TokenBuffer): void {
    const { units } = line;
    const interner = isAllCapsLine(line) ? this.allCapsInterner : this.wordInterner;
    for (let offset = from; offset < to; offset++) {
      if (getCharacterKind(units[offset]) < CharacterKind.digit) continue;
      const start = offset;
      while (++offset < to) {
        if (getCharacterKind(units[offset]) >= CharacterKind.digit) continue;
        const isConnector =
          units[offset] === APOSTROPHE ||
          (units[offset] === HYPHEN && offset - start <= 2 && this.prefixInterner.get(line, start, offset));
        if (!isConnector || offset + 1 === to || getCharacterKind(units[offset + 1]) !== CharacterKind.letter) break;
      }
      tokens.add(interner.get(line, start, offset), line, start, offset);
    }
  }
}

/** Whether a line of several words has no lower-case ASCII letter, in which case capitals do not indicate acronyms. */
function isAllCapsLine({ units, length, highestKind }: NormalizedLine): boolean {
  if (highestKind > CharacterKind.letter || length < 12) return false;
  for (let offset = 0; offset < length; offset++) if (units[offset] >= 0x61 && units[offset] <= 0x7a) return false;
  return true;
}
