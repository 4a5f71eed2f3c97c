/** Rewrites a row filter after its variable has been recoded, so that it keeps exactly the same rows. */
import { range } from '../../common/collections';
import { tryOrUndefined } from '../../common/refusal';
import type { Corpus } from '../../corpus/corpus';
import { getDocumentTags, getLevelName, type Covariate } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import { createRowPredicate, type RowFilter } from '../../study/sample/row-filters';

/** Returns the filters on `covariate` that could select `keptRows` from `rows`, the simplest first. */
function listCandidateFilters(covariate: Covariate, rows: number[], keptRows: Set<number>): RowFilter[] {
  const [keptValues, droppedValues] = [new Set<number>(), new Set<number>()];
  for (const row of rows) {
    const values = covariate.type === 'tags' ? getDocumentTags(covariate, row) : [covariate.values[row]];
    for (const value of values) (keptRows.has(row) ? keptValues : droppedValues).add(value);
  }
  const values = [...Float64Array.from(keptValues.difference(droppedValues)).sort()];
  if (values.length === 0) return [];
  const levels = values.map((value) => getLevelName(covariate, value));
  if (covariate.type === 'category' || covariate.type === 'tags') return [levels];
  const [from, to] = [0, values.length - 1].map((i) => (covariate.type === 'number' ? values[i] : levels[i]));
  return [{ from }, { to }, { from, to }, levels];
}

/** Returns a filter that keeps the same rows under `newCovariates` as `filter` did, or undefined if there is none. */
export function translateRowFilter(
  { registry, files }: Corpus,
  name: string,
  filter: RowFilter,
  oldCovariates: Covariate[],
  newCovariates: Covariate[],
): RowFilter | undefined {
  const covariate = tryOrUndefined(() => findCovariate(name, newCovariates));
  if (!covariate) return undefined;
  if (covariate === findCovariate(name, oldCovariates)) return filter;
  const rows = range(registry.file.length).filter((row) => files[registry.file[row]].kind !== 'skipped');
  const keptRows = new Set(rows.filter(createRowPredicate(name, filter, oldCovariates)));
  return [filter, ...listCandidateFilters(covariate, rows, keptRows)].find((candidate) => {
    const isKept = tryOrUndefined(() => createRowPredicate(name, candidate, newCovariates));
    return isKept && rows.every((row) => isKept(row) === keptRows.has(row));
  });
}
