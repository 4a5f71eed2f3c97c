import { Interner } from './interner';
import { getStopWordLists } from './language';
import { CharacterKind, getCharacterKind, type NormalizedLine } from './normalized-line';
import { TokenRole, type SurfaceFormTable } from './surface-forms';
import type { TokenBuffer } from './token-buffer';

/** In code units. The running time of `Intl.Segmenter` is quadratic in the length of its input. */
const MAX_RUN_LENGTH = 200;

/** Tokenizes Chinese, Thai and similar scripts with ICU's dictionaries. Other ranges are passed to `tokenizeOther`. */
export class UnspacedTokenizer {
  private readonly segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
  private readonly wordInterner: Interner;

  constructor(forms: SurfaceFormTable) {
    this.wordInterner = new Interner((word) => {
      const isStop = getStopWordLists().zh.has(word) || /^[一二三四五六七八九十百千万亿两]+$/.test(word);
      return forms.add({ key: word, label: word, role: isStop ? TokenRole.stop : TokenRole.term }, word, false);
    });
  }

  tokenize(line: NormalizedLine, tokens: TokenBuffer, tokenizeOther: (from: number, to: number) => void): void {
    const isUnspaced = (offset: number): boolean => getCharacterKind(line.units[offset]) >= CharacterKind.unspaced;
    const isLowSurrogateInRun = (offset: number): boolean =>
      (line.units[offset] & 0xfc00) === 0xdc00 && isUnspaced(offset - 1);
    for (let offset = 0; offset < line.length;) {
      const otherStart = offset;
      while (offset < line.length && !isUnspaced(offset)) offset++;
      if (offset > otherStart) tokenizeOther(otherStart, offset);
      const start = offset;
      while (
        offset < line.length &&
        (isLowSurrogateInRun(offset) || (isUnspaced(offset) && offset - start < MAX_RUN_LENGTH))
      )
        offset++;
      for (const { index, segment } of this.segmenter.segment(line.slice(start, offset))) {
        const from = start + index;
        const to = start + index + segment.length;
        tokens.add(this.wordInterner.get(line, from, to), line, from, to);
      }
    }
  }
}
