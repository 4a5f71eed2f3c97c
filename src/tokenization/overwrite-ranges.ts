export type TextRange = readonly [start: number, end: number];

/** The filler that shows readers where a contact detail or secret was masked. */
export const BULLET = '•';

/** Overwrites `ranges`, which may overlap and be unsorted, with `fill`. Offsets and line breaks are preserved. */
export function overwriteRanges(text: string, ranges: TextRange[], fill = BULLET): string {
  if (ranges.length === 0) return text;
  const parts: string[] = [];
  let consumedOffset = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (end <= consumedOffset) continue;
    const from = Math.max(start, consumedOffset);
    parts.push(text.slice(consumedOffset, from), text.slice(from, end).replace(/[^\r\n]/g, fill));
    consumedOffset = end;
  }
  return parts.join('') + text.slice(consumedOffset);
}
