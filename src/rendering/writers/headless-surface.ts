/** A drawing surface for Node, which has no DOM. Charts are set in Arial, whose glyph widths are tabulated here. */
import { parseHTML } from 'linkedom';
import { FONT_SIZE_PX, setDrawingSurface } from '../charts/chart';

/** In thousandths of an em, for U+0020 (space) to U+007E (tilde). */
// prettier-ignore
const ARIAL_ADVANCE_WIDTHS = [
  278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556, 556,
  556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
  667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556,
  556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

/** Outside ASCII, a narrow character is taken to be 0.64 em wide, and a CJK character 1 em. */
function estimateTextWidth(text: string): number {
  let width = 0;
  for (const character of text)
    width +=
      ARIAL_ADVANCE_WIDTHS[character.charCodeAt(0) - 32] ??
      (character < '\u1100' || /[‘-”−]/.test(character) ? 640 : 1000);
  return (width * FONT_SIZE_PX) / 1000;
}

export function installHeadlessSurface(): void {
  const fontFamily =
    'Arial, "Liberation Sans", Helvetica, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif';
  setDrawingSurface({ document: parseHTML('<html></html>').document, fontFamily, measureTextWidth: estimateTextWidth });
}
