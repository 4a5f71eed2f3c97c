/** Identifies report sections by their content, so that an id survives reordering and a change to the note. */
import { compareCodeUnits } from '../common/collections';
import type { Section } from '../config/options-schema';

export interface ListedSection {
  id: string;
  /** The index in the `report` setting. */
  index: number;
  section: Section;
}

/** Returns a string that is equal for sections that differ only in `note`, key order or undefined fields. */
export function getSectionKey({ note, ...fields }: Section): string {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return JSON.stringify(entries.sort(([a], [b]) => compareCodeUnits(a, b)));
}

/** Lists the sections of `report` that belong to a study of `textColumns`. Equal sections are numbered in order. */
export function listSections(report: Section[], textColumns: string[]): ListedSection[] {
  const keys = report.map(getSectionKey);
  return report.flatMap((section, index) => {
    if ((section.question ?? textColumns).join('\n') !== textColumns.join('\n')) return [];
    const occurrence = keys.slice(0, index).filter((key) => key === keys[index]).length;
    return { id: `${occurrence} ${keys[index]}`, index, section };
  });
}
