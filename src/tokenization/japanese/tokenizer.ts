import type { PartOfSpeech } from '../../config/option-values';
import type { WordRules } from '../../config/options-schema';
import { Interner } from '../interner';
import { CharacterKind, getCharacterKind, type NormalizedLine } from '../normalized-line';
import { TokenRole, type SurfaceForm, type SurfaceFormTable } from '../surface-forms';
import type { TokenBuffer } from '../token-buffer';
import { ENTRY_STRIDE, loadDictionary, PosTag } from './dictionary';
import { getThreadLattice, type Morphemes } from './lattice';
import { modernizeKanjiInLine, normalizeLoanword } from './spellings';
import { JAPANESE_STOP_WORDS } from './stop-words';

const TAG_BY_PART_OF_SPEECH: Record<PartOfSpeech, number> = {
  noun: PosTag.noun,
  properNoun: PosTag.properNoun,
  adverbialNoun: PosTag.adverbialNoun,
  verb: PosTag.verb,
  adjective: PosTag.adjective,
  adverb: PosTag.adverb,
};

const NEGATION_SUFFIX = '(否定)';
/** A single kana or iteration mark, or a string that starts with a long-vowel mark or small kana. */
const KANA_FRAGMENT = /^(?:[ぁ-ヿ々〆ゝ]|[ーっッぁぃぅぇぉァィゥェォ].*)$/;
const HIRAGANA = /^[ぁ-ゟー]+$/;

const GENITIVE_PARTICLE = 'の'.charCodeAt(0);

type JapaneseRules = WordRules & Required<Pick<WordRules, 'partsOfSpeech' | 'negation'>>;

/** Applies the defaults to `rules`: nouns only for long texts; also verbs, adjectives and negation for short texts. */
export function resolveJapaneseRules(rules: WordRules, isShortText: boolean): JapaneseRules {
  const shortTextParts: PartOfSpeech[] = isShortText ? ['adverbialNoun', 'verb', 'adjective'] : [];
  return {
    ...rules,
    partsOfSpeech: rules.partsOfSpeech ?? ['noun', 'properNoun', ...shortTextParts],
    negation: rules.negation ?? isShortText,
  };
}

/** Tokenizes a line that contains Japanese. The ranges between Japanese words are passed to `tokenizeOther`. */
export class JapaneseTokenizer {
  private readonly dictionary = loadDictionary();
  /** Per dictionary entry, its form id + 1; 0 until the entry first occurs. */
  private readonly knownFormIds = new Int32Array(this.dictionary.entries.length / ENTRY_STRIDE);
  private readonly unknownWordInterners = new Map<number, Interner>();
  private readonly termTags: Set<number>;
  /** The form of の between two single kanji, as in 海の幸 and 道の駅, which can be part of a compound. */
  private readonly genitiveFormId: number;

  constructor(
    private readonly forms: SurfaceFormTable,
    private readonly rules: JapaneseRules,
  ) {
    this.termTags = new Set(rules.partsOfSpeech.map((part) => TAG_BY_PART_OF_SPEECH[part]));
    this.genitiveFormId = forms.add({ key: 'の', label: 'の', role: TokenRole.phrasePart }, 'の');
  }

  tokenize(line: NormalizedLine, tokens: TokenBuffer, tokenizeOther: (from: number, to: number) => void): void {
    if (this.rules.mergeSpellings !== false) modernizeKanjiInLine(line);
    const morphemes = getThreadLattice().tokenize(line.units, line.length);
    let consumedOffset = 0;
    for (let i = 0; i < morphemes.length; i++) {
      const start = morphemes.starts[i];
      const end = morphemes.ends[i];
      if (
        getCharacterKind(line.units[start]) < CharacterKind.kana &&
        getCharacterKind(line.units[end - 1]) < CharacterKind.kana
      )
        continue;
      if (start > consumedOffset) tokenizeOther(consumedOffset, start);
      consumedOffset = end;
      const form = this.getFormId(morphemes.entries[i], line, start, end);
      if (line.units[start] === GENITIVE_PARTICLE && isBetweenSingleKanji(morphemes, i, line))
        tokens.add(this.genitiveFormId, line, start, end);
      else tokens.add(this.rules.negation ? this.applyNegation(form, morphemes, i, tokens) : form, line, start, end);
    }
    if (line.length > consumedOffset) tokenizeOther(consumedOffset, line.length);
  }

  private getTag(entry: number): number {
    return this.dictionary.entries[entry * ENTRY_STRIDE + 3];
  }

  private getFormId(entry: number, line: NormalizedLine, start: number, end: number): number {
    if (entry >= this.dictionary.firstKnownEntry) {
      this.knownFormIds[entry] ||= 1 + this.addForm(entry, line.slice(start, end));
      return this.knownFormIds[entry] - 1;
    }
    let interner = this.unknownWordInterners.get(entry);
    if (!interner) {
      interner = new Interner((spelling) => this.addForm(entry, spelling));
      this.unknownWordInterners.set(entry, interner);
    }
    return interner.get(line, start, end);
  }

  private addForm(entry: number, spelling: string): number {
    const { entries, lemmas, firstKnownEntry } = this.dictionary;
    const tag = this.getTag(entry);
    const label = lemmas[entries[entry * ENTRY_STRIDE + 4]] || spelling;
    const isNominal =
      tag === PosTag.noun || tag === PosTag.properNoun || tag === PosTag.affix || tag === PosTag.adverbialNoun;
    const isUnknownHiragana = entry < firstKnownEntry && HIRAGANA.test(label);
    const isTerm =
      this.termTags.has(tag) && !isUnknownHiragana && !KANA_FRAGMENT.test(label) && !JAPANESE_STOP_WORDS.has(label);
    const nonTermRole = isNominal && !HIRAGANA.test(label) ? TokenRole.phrasePart : TokenRole.stop;
    const role = isTerm ? TokenRole.term : nonTermRole;
    const key = this.rules.mergeSpellings === false ? label : normalizeLoanword(label);
    return this.forms.add(
      { key, label, role },
      spelling.toLowerCase(),
      false,
      tag === PosTag.verb || tag === PosTag.adjective,
    );
  }

  /** Whether the auxiliaries after the morpheme at `index` negate it: 食べ・られ・ませ・ん, 満足・し・て・い・ない. */
  private isNegated(morphemes: Morphemes, index: number): boolean {
    let negationCount = 0;
    for (let i = index + 1; i < morphemes.length; i++) {
      const tag = this.getTag(morphemes.entries[i]);
      if (tag === PosTag.negation) negationCount++;
      else if (tag !== PosTag.auxiliary) break;
    }
    return negationCount % 2 === 1;
  }

  /** Maps a negated term to a separate form. This includes verbs that are otherwise stop words: 分からない, 行けない. */
  private applyNegation(form: number, morphemes: Morphemes, index: number, tokens: TokenBuffer): number {
    const { list, spellings } = this.forms;
    const tag = this.getTag(morphemes.entries[index]);
    const { key, label, role } = list[form];
    if (tag === PosTag.negation) {
      // ない is a term where it expresses absence (バス・が・ない), but not in 特に・ない.
      const [subject, particle] = [2, 1].map(
        (distance): SurfaceForm | undefined => list[tokens.formIds[tokens.length - distance]],
      );
      const expressesAbsence =
        this.termTags.has(PosTag.adjective) && /^[がも]$/.test(particle?.label ?? '') && subject?.role;
      return expressesAbsence
        ? this.forms.add({ key: 'ない', label: 'ない', role: TokenRole.term }, spellings[form], false, true)
        : form;
    }
    const isNegatable =
      role === TokenRole.term || (tag === PosTag.verb && this.termTags.has(tag) && !HIRAGANA.test(label));
    if (!isNegatable || !this.isNegated(morphemes, index)) return form;
    return this.forms.add(
      { key: key + NEGATION_SUFFIX, label: label + NEGATION_SUFFIX, role: TokenRole.term },
      spellings[form],
      false,
      true,
    );
  }
}

function isBetweenSingleKanji({ starts, ends, length }: Morphemes, index: number, { units }: NormalizedLine): boolean {
  const isSingleKanji = (neighbour: number): boolean =>
    ends[neighbour] - starts[neighbour] === 1 && getCharacterKind(units[starts[neighbour]]) === CharacterKind.han;
  return (
    index > 0 &&
    index + 1 < length &&
    ends[index] - starts[index] === 1 &&
    isSingleKanji(index - 1) &&
    isSingleKanji(index + 1)
  );
}
