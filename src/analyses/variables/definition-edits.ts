/** Computes a variable's new definition from its current one and an edit. */
import { t } from '@vscode/l10n';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import type { VariableOptions } from '../../config/options-schema';
import { parseCommaList } from '../../rendering/format';

export type DefinitionEdit =
  | { kind: 'setLabel' | 'setMissingCodes' | 'setCuts' | 'setBandNames'; text: string }
  | { kind: 'mergeLevels'; levels: string[]; text: string }
  | { kind: 'labelLevel'; level: string; text: string }
  | { kind: 'declareMissing'; levels: string[] }
  | { kind: 'unmergeLevel' | 'setReference'; level: string }
  | { kind: 'moveLevel'; level: string; offset: -1 | 1 };

/** Returns the names of the levels that the variable has under `definition`, in order. */
export type LevelLister = (definition: VariableOptions) => string[];

type Level = string | number;

const includesLevel = (levels: Level[], level: Level): boolean =>
  levels.some((other) => normalizeName(String(other)) === normalizeName(String(level)));
const omitIfEmpty = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);

/** Returns `text` as a number if the conversion is lossless, and otherwise as a normalized string. */
export function parseValue(text: string): Level {
  const value = text.normalize('NFKC').trim();
  return Number.isFinite(Number(value)) && String(Number(value)) === value ? Number(value) : value;
}

/** Replaces each level that `order` and `reference` name by the levels that it has become. */
function redirectLevels(definition: VariableOptions, getNewLevels: (level: string) => string[]): VariableOptions {
  const { order, reference } = definition;
  const references = reference === undefined ? [] : getNewLevels(String(reference));
  return {
    ...definition,
    order: order && omitIfEmpty([...new Set(order.map(String).flatMap(getNewLevels))]),
    reference: references.length === 1 ? references[0] : undefined,
  };
}

export function editDefinition(
  definition: VariableOptions,
  edit: DefinitionEdit,
  listLevels: LevelLister,
): VariableOptions {
  const { from, missing, cut, rest } = definition;
  const merges = new Map(Object.entries(definition.merge ?? {}));
  const listUnmergedLevels = (levels?: string[]): string[] => listLevels({ from, missing, cut, levels });
  const listMembers = (level: string): string[] => {
    const members = merges.get(level)?.map(String) ?? (level === rest ? [] : [level]);
    if (level !== rest) return members;
    const mergedLevels = [...merges.values()].flat();
    return [...members, ...listUnmergedLevels(definition.levels).filter((name) => !includesLevel(mergedLevels, name))];
  };
  const setMissingCodes = (codes: Level[]): VariableOptions => {
    const changed = { ...definition, missing: omitIfEmpty(codes) };
    const levels = listLevels({ ...changed, order: undefined, reference: undefined });
    return redirectLevels(changed, (level) => (includesLevel(levels, level) ? [level] : []));
  };
  const editedLevels = 'levels' in edit ? edit.levels : 'level' in edit ? [edit.level] : [];
  const levels = editedLevels.length > 0 ? listLevels(definition) : [];
  const unknownLevel = editedLevels.find((level) => !levels.includes(level));
  if (unknownLevel !== undefined) throw new Refusal(t('This variable no longer has the level “{0}”.', unknownLevel));

  switch (edit.kind) {
    case 'setLabel':
      return { ...definition, label: edit.text.trim() || undefined };
    case 'labelLevel':
      return { ...definition, labels: { ...definition.labels, [edit.level]: edit.text.trim() } };
    case 'setReference':
      return { ...definition, reference: edit.level };
    case 'setMissingCodes':
      return setMissingCodes(parseCommaList(edit.text).map(parseValue));
    case 'declareMissing':
      return setMissingCodes([...(missing ?? []), ...edit.levels.flatMap(listMembers)]);
    case 'moveLevel': {
      const index = Math.max(levels.indexOf(edit.level) + edit.offset, 0);
      return { ...definition, order: levels.filter((level) => level !== edit.level).toSpliced(index, 0, edit.level) };
    }
    case 'mergeLevels': {
      const name = edit.text.trim();
      const mergedLevels = levels.filter((level) => edit.levels.includes(level) || includesLevel([name], level));
      const members = mergedLevels.flatMap(listMembers);
      const otherMerges = [...merges].filter(([level]) => level !== name && !mergedLevels.includes(level));
      const rename = (level: string): string => (includesLevel(mergedLevels, level) ? name : level);
      const merge = Object.fromEntries([...otherMerges, [name, members]]);
      return redirectLevels({ ...definition, merge, rest: rest && rename(rest) }, (level) => [rename(level)]);
    }
    case 'unmergeLevel': {
      const merge = omitIfEmpty(Object.fromEntries([...merges].filter(([level]) => level !== edit.level)));
      const newLevels = listLevels({ ...definition, merge, order: undefined, reference: undefined });
      return redirectLevels({ ...definition, merge }, (level) =>
        (level === edit.level ? listMembers(level) : [level]).filter((member) => includesLevel(newLevels, member)),
      );
    }
    case 'setCuts': {
      const newCut = omitIfEmpty(parseCommaList(edit.text).map(parseValue));
      const changed = { ...definition, cut: newCut };
      // Named bands keep their identity if only their bounds move.
      if (JSON.stringify(newCut) === JSON.stringify(cut) || (definition.levels && newCut?.length === cut?.length))
        return changed;
      return redirectLevels({ ...changed, levels: undefined, merge: undefined, rest: undefined }, () => []);
    }
    case 'setBandNames': {
      const names = omitIfEmpty(parseCommaList(edit.text));
      const [oldNames, newNames] = [definition.levels, names].map(listUnmergedLevels);
      const rename = (level: Level): string => newNames[oldNames.indexOf(String(level))] ?? String(level);
      const merge = omitIfEmpty(Object.fromEntries([...merges].map(([name, members]) => [name, members.map(rename)])));
      return redirectLevels({ ...definition, levels: names, merge }, (level) => [
        merges.has(level) ? level : rename(level),
      ]);
    }
  }
}
