/** Edits of the `report` setting. Each addresses a section by its id, and is planned against the latest settings. */
import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';
import type { Section, SettingChange } from '../config/options-schema';
import { getSectionKey, listSections } from '../rendering/section-identity';

export type SectionOperation =
  | { kind: 'addSection'; section: Section }
  | { kind: 'removeSection'; id: string }
  | { kind: 'moveSection'; id: string; offset: -1 | 1 }
  | { kind: 'setNote'; id: string; text: string };

export function planSectionOperation(
  report: Section[],
  textColumns: string[],
  operation: SectionOperation,
): SettingChange[] {
  if (operation.kind === 'addSection') {
    const key = getSectionKey(operation.section);
    return report.some((other) => getSectionKey(other) === key) ? [] : [[['report', report.length], operation.section]];
  }
  const sections = listSections(report, textColumns);
  const listIndex = sections.findIndex(({ id }) => id === operation.id);
  if (listIndex < 0) {
    if (operation.kind === 'removeSection') return [];
    throw new Refusal(t('This section has been changed or removed in topic-lens.json.'));
  }
  const { index, section } = sections[listIndex];
  if (operation.kind === 'removeSection') return [[['report', index]]];
  if (operation.kind === 'setNote') return [[['report', index, 'note'], operation.text.trim() || undefined]];
  if (!(listIndex + operation.offset in sections)) return [];
  const neighbor = sections[listIndex + operation.offset];
  return [
    [['report', index], neighbor.section],
    [['report', neighbor.index], section],
  ];
}
