/** Edits of the `variables`, `rows` and `codes` settings. Each is validated against the corpus before it is saved. */
import { t } from '@vscode/l10n';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import type { CodeRule, Defined, SettingChange, VariableOptions } from '../../config/options-schema';
import { listObservedLevels } from '../../stats/basis';
import { findCovariate } from '../../stats/design-matrix';
import type { Definitions } from '../../study/sample/definitions';
import type { RowFilter } from '../../study/sample/row-filters';
import { editDefinition, parseValue, type DefinitionEdit } from './definition-edits';
import { translateRowFilter } from './filter-translation';

export type VariableEdit =
  | DefinitionEdit
  | { kind: 'deriveVariable'; text: string }
  | { kind: 'resetVariable' }
  | { kind: 'keepLevels'; levels: string[] }
  | { kind: 'setRowBound'; bound: 'from' | 'to'; text: string }
  | { kind: 'removeRowFilter' };

export type VariableOperation = VariableEdit & { variable: string };

export type CodeOperation =
  { kind: 'saveCode'; name: string; savedName?: string; rule: CodeRule } | { kind: 'deleteCode'; name: string };

/** Returns the key of `entries` that refers to the variable `name`, and its value. Names match after normalization. */
function findEntry<T>(entries: Record<string, T> | undefined, name: string): [string, T | undefined] {
  return (
    Object.entries(entries ?? {}).findLast(([key]) => normalizeName(key) === normalizeName(name)) ?? [name, undefined]
  );
}

/** Returns a copy of `defined` with the entry `name` of `setting` replaced, or removed if `value` is undefined. */
function setEntry(defined: Defined, setting: 'variables' | 'rows', name: string, value: unknown): Defined {
  const entries = Object.entries({ ...defined[setting], [name]: value });
  return { ...defined, [setting]: Object.fromEntries(entries.filter(([, entry]) => entry !== undefined)) };
}

/** Throws the first problem that `edited` has and `current` does not. */
function assertNoNewProblem(current: Definitions, edited: Definitions): void {
  const knownNotices = new Set(current.getVariables().notices);
  const notice = edited.getVariables().notices.find((message) => !knownNotices.has(message));
  if (notice) throw new Refusal(notice);
  const knownFailures = new Set(current.getRowFilters().failures.map(({ name, reason }) => `${name} ${reason}`));
  const failure = edited
    .getRowFilters()
    .failures.find(({ name, reason, requiresRefit }) => !requiresRefit && !knownFailures.has(`${name} ${reason}`));
  if (!failure) return;
  const isFilterEdited = current.defined.rows?.[failure.name] !== edited.defined.rows?.[failure.name];
  throw isFilterEdited ? new Refusal(failure.reason) : createFilterConflict(failure.name);
}

function createFilterConflict(name: string): Refusal {
  return new Refusal(
    t(
      'This would change which rows the filter on `{0}` keeps. Change that filter or choose Keep All Rows first, or make a new variable.',
      name,
    ),
  );
}

/** Returns the definitions of `edited`, with each valid row filter rewritten to keep the rows it keeps in `current`. */
function carryRowFilters(current: Definitions, edited: Definitions): Defined {
  const { failures } = current.getRowFilters();
  const [oldCovariates, newCovariates] = [current, edited].map((side) => side.getVariables().covariates);
  return Object.entries(edited.defined.rows ?? {}).reduce((defined, [name, filter]) => {
    if (failures.some((failure) => failure.name === name && !failure.requiresRefit)) return defined;
    const translated = translateRowFilter(current.fittedCorpus, name, filter, oldCovariates, newCovariates);
    if (!translated) throw createFilterConflict(name);
    return setEntry(defined, 'rows', name, translated);
  }, edited.defined);
}

function applyVariableOperation(current: Definitions, operation: VariableOperation): Defined {
  const { defined } = current;
  const [name, definition = {}] = findEntry(defined.variables, operation.variable);
  const [filterName, filter] = findEntry(defined.rows, operation.variable);
  const withDefinition = (options?: VariableOptions): Definitions =>
    current.withDefined(setEntry(defined, 'variables', name, options));
  const validate = (edited: Defined): Defined => {
    assertNoNewProblem(current, current.withDefined(edited));
    return edited;
  };
  const withFilter = (newFilter?: RowFilter): Defined => setEntry(defined, 'rows', filterName, newFilter);
  switch (operation.kind) {
    case 'removeRowFilter': {
      const exactName = Object.hasOwn(defined.rows ?? {}, operation.variable) ? operation.variable : filterName;
      return setEntry(defined, 'rows', exactName, undefined);
    }
    case 'keepLevels':
      return validate(withFilter(operation.levels));
    case 'setRowBound': {
      const bound = operation.text.trim() ? parseValue(operation.text) : undefined;
      if (bound === undefined && Array.isArray(filter)) return defined;
      const range = { ...(Array.isArray(filter) ? {} : filter), [operation.bound]: bound };
      return (range.from ?? range.to) === undefined ? withFilter() : validate(withFilter(range));
    }
    case 'deriveVariable': {
      const newName = operation.text.trim();
      if (!newName) return defined;
      const names = [
        ...current.getVariables().covariates.map(({ name }) => name),
        ...Object.keys(defined.variables ?? {}),
      ];
      if (names.some((other) => normalizeName(other) === normalizeName(newName)))
        throw new Refusal(t('There is already a variable named `{0}`.', newName));
      return validate(setEntry(defined, 'variables', newName, { from: operation.variable }));
    }
    case 'resetVariable': {
      const edited = withDefinition();
      // The removal of an invalid definition is never refused, because it may be the only way to repair the settings.
      const isInvalid = [...current.getVariables().variableByNotice.values()].some(
        (variable) => normalizeName(variable) === normalizeName(name),
      );
      const isInert = !current
        .getVariables()
        .covariates.some((other) => normalizeName(other.name) === normalizeName(name));
      if (isInert) return edited.defined;
      const carried = carryRowFilters(current, edited);
      return isInvalid ? carried : validate(carried);
    }
    default: {
      const newDefinition = editDefinition(definition, operation, (options) => {
        const covariate = findCovariate(name, withDefinition(options).getVariables().covariates);
        return covariate.type === 'category' || covariate.type === 'tags'
          ? covariate.levels
          : listObservedLevels({ ...covariate, values: covariate.values.filter(Number.isFinite) });
      });
      const isEmpty = Object.values(newDefinition).every((value) => value === undefined);
      const edited = withDefinition(isEmpty ? undefined : newDefinition);
      // These edits leave the meaning of a filter unchanged, although the rows that satisfy it may change.
      const keepsFilters =
        operation.kind === 'setMissingCodes' ||
        operation.kind === 'declareMissing' ||
        (operation.kind === 'setCuts' && newDefinition.levels !== undefined);
      if (keepsFilters) return validate(edited.defined);
      // An invalid entry is reported before its effect on the filters.
      assertNoNewProblem(current, edited.withDefined({ ...edited.defined, rows: undefined }));
      return validate(carryRowFilters(current, edited));
    }
  }
}

/** Throws a `Refusal` if the result would be invalid, or if a row filter cannot be carried over. */
export function planVariableOperation(current: Definitions, operation: VariableOperation): SettingChange[] {
  const edited = applyVariableOperation(current, operation);
  return (['variables', 'rows'] as const).flatMap((setting) => {
    const [before, after] = [current.defined, edited].map(
      (side) => new Map<string, unknown>(Object.entries(side[setting] ?? {})),
    );
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((name) => before.get(name) !== after.get(name))
      .map((name): SettingChange => [[setting, name], after.get(name)]);
  });
}

export function planCodeOperation(current: Definitions, operation: CodeOperation): SettingChange[] {
  if (operation.kind === 'deleteCode') return [[['codes', operation.name]]];
  const { name, savedName, rule } = operation;
  const { codes = {}, report = [] } = current.defined;
  if (name !== savedName && Object.hasOwn(codes, name)) throw new Refusal(t('There is already a code of that name.'));
  const { problem } = current.evaluateRule(rule, name);
  if (problem) throw new Refusal(problem);
  if (savedName === undefined || savedName === name) return [[['codes', name], rule]];
  return [
    [['codes', savedName]],
    [['codes', name], rule],
    ...report.flatMap(({ code }, index): SettingChange[] =>
      code === savedName ? [[['report', index, 'code'], name]] : [],
    ),
  ];
}
