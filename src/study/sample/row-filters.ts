/** Evaluates each entry of the `rows` setting separately, so that an invalid one does not affect the others. */
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import type { Defined } from '../../config/options-schema';
import { getExclusionReason, type Corpus } from '../../corpus/corpus';
import { createConditionsPredicate, parseRowConditions } from '../../corpus/recoding/conditions';
import type { Covariate } from '../../stats/covariate';

export type RowFilter = NonNullable<Defined['rows']>[string];

export interface RowFilterFailure {
  name: string;
  reason: string;
  /** Whether the filter is valid, but keeps only rows that an earlier release filtered out of the fit. */
  requiresRefit?: boolean;
}

export interface ResolvedRowFilters {
  rows: Record<string, RowFilter>;
  failures: RowFilterFailure[];
}

/** Throws a `Refusal` if the variable `name`, a level or a bound is invalid. */
export function createRowPredicate(
  name: string,
  filter: RowFilter,
  covariates: Covariate[],
): (document: number) => boolean {
  return createConditionsPredicate(parseRowConditions({ [name]: filter }, covariates), covariates);
}

/** Accepts, in order, each filter that is valid and that leaves at least one of `fittedDocuments`. */
export function resolveRowFilters(
  { rows = {} }: Defined,
  covariates: Covariate[],
  { registry }: Corpus,
  fittedDocuments: Uint32Array,
): ResolvedRowFilters {
  const accepted: [string, RowFilter][] = [];
  const failures: RowFilterFailure[] = [];
  const predicates: ((document: number) => boolean)[] = [];
  for (const [name, filter] of Object.entries(rows)) {
    try {
      const predicate = createRowPredicate(name, filter, covariates);
      const isKept = (document: number): boolean => predicate(document) && predicates.every((other) => other(document));
      if (fittedDocuments.some(isKept)) {
        accepted.push([name, filter]);
        predicates.push(predicate);
      } else if (registry.file.some((_, d) => getExclusionReason(registry, d) === 'filtered' && isKept(d))) {
        const reason = t('The filter on `{0}` keeps only rows that were left out of this fit. Refit to use it.', name);
        failures.push({ name, reason, requiresRefit: true });
      } else {
        const reason = fittedDocuments.some(predicate)
          ? t('The filter on `{0}` keeps no row that the other filters keep. Widen one of them.', name)
          : t('The filter on `{0}` keeps no row that has text. Widen it.', name);
        failures.push({ name, reason });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failures.push({ name, reason: error.message });
    }
  }
  return { rows: Object.fromEntries(accepted), failures };
}
