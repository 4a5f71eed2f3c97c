/** Filters documents by their covariate values. */
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import { normalizeName, resolveNameIndex } from '../../common/name-matching';
import type { Condition, Options } from '../../config/options-schema';
import { assertCovariateValid, listObservedLevels } from '../../stats/basis';
import { getDocumentTags, getLevelName, type Covariate } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import { overrideExclusionReason, type DocumentRegistry, type SourceFile } from '../corpus';
import { parseBound } from './recode';

type DocumentPredicate = (document: number) => boolean;

function createLevelsPredicate(covariate: Covariate, levels: string[]): DocumentPredicate {
  const selectedLevels = new Set(levels.map(normalizeName));
  const cache = new Map<number, boolean>();
  const isSelected = (value: number): boolean =>
    memoize(cache, value, () => selectedLevels.has(normalizeName(getLevelName(covariate, value))));
  if (covariate.type !== 'tags') return (document) => isSelected(covariate.values[document]);
  return (document) => {
    const tags = getDocumentTags(covariate, document);
    return tags.length > 0 ? tags.some(isSelected) : isSelected(NaN);
  };
}

/** Returns a predicate for the documents that satisfy all `conditions`. Range bounds are inclusive. */
export function createConditionsPredicate(conditions: Condition[], covariates: Covariate[]): DocumentPredicate {
  const predicates = conditions.flatMap(({ name, levels, without, from, to }): DocumentPredicate[] => {
    const covariate = findCovariate(name, covariates);
    assertCovariateValid(covariate);
    const [min = -Infinity, max = Infinity] = [from, to].map((bound) =>
      bound === undefined || bound === '' ? undefined : parseBound(covariate, bound),
    );
    const isExcluded = without && createLevelsPredicate(covariate, without);
    return [
      ...(levels?.length ? [createLevelsPredicate(covariate, levels)] : []),
      ...(isExcluded ? [(document: number) => !isExcluded(document)] : []),
      ...(min > -Infinity || max < Infinity
        ? [(document: number) => covariate.values[document] >= min && covariate.values[document] <= max]
        : []),
    ];
  });
  return (document) => predicates.every((predicate) => predicate(document));
}

/** Converts the `rows` setting to conditions. An unknown level throws, because a typo would silently drop rows. */
export function parseRowConditions(rows: Options['rows'] = {}, covariates: Covariate[]): Condition[] {
  return Object.entries(rows).map(([name, selection]) => {
    if (!Array.isArray(selection)) return { name, ...selection };
    const covariate = findCovariate(name, covariates);
    const levelNames = covariate.type === 'tags' ? covariate.levels : listObservedLevels(covariate);
    const resolveLevel = (level: string): string =>
      levelNames[resolveNameIndex(level, levelNames, (hint) => t('`{0}` has no level “{1}”. {2}', name, level, hint))];
    return { name, levels: selection.map(String).map(resolveLevel) };
  });
}

/** Marks the documents that fail the `rows` conditions as `filtered`, overriding any other exclusion reason. */
export function applyRowFilter(
  { registry, files }: { registry: DocumentRegistry; files: SourceFile[] },
  covariates: Covariate[],
  { rows }: Options,
): DocumentRegistry {
  const conditions = parseRowConditions(rows, covariates);
  if (conditions.length === 0) return registry;
  const matchesConditions = createConditionsPredicate(conditions, covariates);
  return overrideExclusionReason(
    registry,
    'filtered',
    (document) => files[registry.file[document]].kind !== 'skipped' && !matchesConditions(document),
  );
}
