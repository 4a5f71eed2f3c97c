/** NFKC normalization that maps back to source offsets, and the character classification that tokenizers use. */

/** Ordered so that `>= digit` means "part of a word" and `>= kana` means "Japanese or Chinese". */
export const CharacterKind = { other: 1, digit: 2, letter: 3, unspaced: 4, kana: 5, han: 6 } as const;

const kindCache = new Uint8Array(0x10000);

function classifyCodeUnit(unit: number): number {
  // Outside the BMP, only supplementary kanji count as letters. Their low surrogates are handled with the high ones.
  if (unit >= 0xd840 && unit <= 0xd8bf) return CharacterKind.han;
  const character = String.fromCharCode(unit);
  if (/[\p{sc=Hiragana}\p{sc=Katakana}ー]/u.test(character)) return CharacterKind.kana;
  if (/[\p{sc=Han}〆]/u.test(character)) return CharacterKind.han;
  if (/\p{Nd}/u.test(character)) return CharacterKind.digit;
  if (/[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(character)) return CharacterKind.unspaced;
  return /[\p{L}\p{M}]/u.test(character) ? CharacterKind.letter : CharacterKind.other;
}

export function getCharacterKind(unit: number): number {
  return kindCache[unit] || (kindCache[unit] = classifyCodeUnit(unit));
}

/** Per code unit, its normalized code unit or one of the three negative codes below; 0 if not yet computed. */
const normalizationCache = new Int32Array(0x10000);
const DROPPED = -1;
const COMBINING = -2;
/** A surrogate, or a character that normalizes to several code units. */
const COMPLEX = -3;
const MAX_CLUSTER_LENGTH = 8;
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;

function normalizeCodeUnit(unit: number): number {
  const character = String.fromCharCode(unit);
  // NFKC would expand symbols such as ™ and № to letters, which would merge with the adjacent word.
  if (/[\p{Z}\p{Cc}\u200b™℠№℃℉]/u.test(character)) return 0x20;
  if (character.replace(IGNORABLE, '') === '') return DROPPED;
  if (/[\p{M}\uff9e\uff9f\u1160-\u11ff]/u.test(character)) return COMBINING;
  if (/[’‘ʼ´]/.test(character)) return 0x27;
  const normalized = character.normalize('NFKC');
  return normalized.length === 1 && (unit & 0xf800) !== 0xd800 ? normalized.charCodeAt(0) : COMPLEX;
}

function getNormalizedUnit(unit: number): number {
  return normalizationCache[unit] || (normalizationCache[unit] = normalizeCodeUnit(unit));
}

/** A reusable buffer of NFKC-normalized text, with white space as U+0020 and invisible characters removed. */
export class NormalizedLine {
  length = 0;
  units = new Uint16Array(0);
  /** Per code unit, the range of its source character in the original text. */
  starts = new Uint32Array(0);
  ends = new Uint32Array(0);
  /** The maximum `CharacterKind` in the line. */
  highestKind = 0;

  load(text: string, from: number, to: number): void {
    // U+FDFA has the longest NFKC expansion, 18 code units.
    const capacity = 18 * (to - from);
    if (this.units.length < capacity) {
      this.units = new Uint16Array(capacity);
      this.starts = new Uint32Array(capacity);
      this.ends = new Uint32Array(capacity);
    }
    this.length = this.highestKind = 0;
    for (let offset = from; offset < to; offset++) {
      const unit = getNormalizedUnit(text.charCodeAt(offset));
      if (unit > 0) this.push(unit, offset, offset + 1);
      else if (unit !== DROPPED) offset = this.loadCluster(text, offset, to, unit === COMBINING) - 1;
    }
  }

  slice(from: number, to: number): string {
    return String.fromCharCode.apply(null, this.units.subarray(from, to) as unknown as number[]);
  }

  private push(unit: number, start: number, end: number): void {
    const kind = getCharacterKind(unit);
    if (kind > this.highestKind) this.highestKind = kind;
    this.units[this.length] = unit;
    this.starts[this.length] = start;
    this.ends[this.length++] = end;
  }

  /** Normalizes a character together with its combining marks, and returns the end offset of the cluster. */
  private loadCluster(text: string, offset: number, to: number, isCombining: boolean): number {
    const extendsLastUnit =
      isCombining &&
      this.length > 0 &&
      getNormalizedUnit(text.charCodeAt(offset - 1)) > 0x20 &&
      this.starts[this.length - 1] === offset - 1;
    const start = extendsLastUnit ? this.starts[--this.length] : offset;
    let end = Math.min(to, offset + ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1));
    while (end < to && end - start < MAX_CLUSTER_LENGTH && getNormalizedUnit(text.charCodeAt(end)) === COMBINING) end++;
    const normalized = text.slice(start, end).normalize('NFKC').replace(IGNORABLE, '');
    for (let i = 0; i < normalized.length; i++) this.push(normalized.charCodeAt(i), start, end);
    return end;
  }
}
