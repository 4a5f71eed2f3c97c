/** Applies the `variables` setting: recodes columns, and derives new variables from them. */
import { t } from '@vscode/l10n';
import { formatQuotedList } from '../../common/captions';
import { memoize } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import type { Options, VariableOptions } from '../../config/options-schema';
import type { Covariate } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import {
  applyMissingCodes,
  cutIntoBins,
  findUnknownLevels,
  mergeLevels,
  orderLevels,
  sortLevelsNaturally,
} from './recode';

export interface RecodedVariables {
  covariates: Covariate[];
  /** Warnings about definitions that are invalid, name unknown levels, or refer to an absent column. */
  notices: string[];
  /** Per notice, the name of the variable that causes it. */
  variableByNotice: Map<string, string>;
}

/** A recoded covariate and its warnings. */
type RecodingResult = [covariate: Covariate, notices: string[]];

/** Recent results by source covariate, so that editing one variable preserves the object identity of the others. */
const recodingCache = new WeakMap<Covariate, Map<string, RecodingResult>>();
const MAX_CACHED_RECODING_COUNT = 20;

/** An invalid definition yields a covariate with a `definition` issue, so that the error is raised where it is used. */
function recodeVariable(source: Covariate, name: string, options: VariableOptions): RecodingResult {
  const isDerived = name !== source.name;
  const renamed = {
    ...source,
    name,
    label: options.label ?? (isDerived ? undefined : source.label),
    levelLabels: options.labels,
    sourceColumn: source.sourceColumn ?? source.name,
  };
  try {
    const withoutMissingCodes = applyMissingCodes(renamed, options);
    const merged = mergeLevels(cutIntoBins(sortLevelsNaturally(withoutMissingCodes), options), options);
    const covariate = orderLevels(merged, options);
    const unknownLevels = findUnknownLevels(source, covariate, options);
    return [
      covariate,
      unknownLevels.length > 0
        ? [t('`{0}` names levels that no document has: {1}.', name, formatQuotedList(unknownLevels))]
        : [],
    ];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ ...renamed, issue: { kind: 'definition', value: error.message } }, [error.message]];
  }
}

export function defineVariables(columns: Covariate[], { variables = {} }: Options): RecodedVariables {
  const definitions = new Map(
    Object.entries(variables).map(([name, definition]) => [normalizeName(name), { name, definition }]),
  );
  const covariates: Covariate[] = [];
  const variableByNotice = new Map<string, string>();
  const createVariable = (source: Covariate, name: string, definition: VariableOptions = {}): Covariate => {
    const cache = memoize(recodingCache, source, () => new Map());
    if (cache.size > MAX_CACHED_RECODING_COUNT) cache.clear();
    const key = JSON.stringify([name, definition]);
    const [covariate, variableNotices] = memoize(cache, key, () => recodeVariable(source, name, definition));
    for (const notice of variableNotices) memoize(variableByNotice, notice, () => name);
    return covariate;
  };
  for (const column of columns) {
    const { definition } = definitions.get(normalizeName(column.name)) ?? {};
    covariates.push(createVariable(column, column.name, definition?.from === undefined ? definition : {}));
  }

  const findVariableIndex = (name: string): number =>
    covariates.findIndex((covariate) => normalizeName(covariate.name) === normalizeName(name));
  let pending = [...definitions.values()].filter(
    ({ name, definition }) => definition.from !== undefined || findVariableIndex(name) < 0,
  );
  // A variable may derive from one that is defined later, so definitions are resolved in dependency order.
  const findResolvable = (): (typeof pending)[number] | undefined =>
    pending.find(({ definition }) => definition.from !== undefined && findVariableIndex(definition.from) >= 0);
  for (let next = findResolvable(); next; next = findResolvable()) {
    const { name, definition } = next;
    const covariate = createVariable(findCovariate(definition.from as string, covariates), name, definition);
    const index = findVariableIndex(name);
    covariates[index < 0 ? covariates.length : index] = covariate;
    pending = pending.filter((other) => other.name !== name);
  }
  for (const { name, definition } of pending)
    variableByNotice.set(
      t('The variable `{0}` needs the column `{1}`, which this study does not have.', name, definition.from ?? name),
      name,
    );
  return { covariates, notices: [...variableByNotice.keys()], variableByNotice };
}

/** Returns the definitions of `names` and of their transitive `from` dependencies, without display labels. */
export function collectVariableDefinitions(names: string[], { variables = {} }: Options): [string, VariableOptions][] {
  const requiredNames = new Set(names.map(normalizeName));
  const entries = Object.entries(variables);
  for (const name of requiredNames)
    for (const [variableName, { from }] of entries)
      if (from && normalizeName(variableName) === name) requiredNames.add(normalizeName(from));
  return entries
    .map(([name, { label, labels, ...rest }]): [string, VariableOptions] => [name, rest])
    .filter(([name, rest]) => requiredNames.has(normalizeName(name)) && Object.keys(rest).length > 0);
}
