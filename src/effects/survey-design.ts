/** Resolves how documents are clustered and weighted when effects are estimated. */
import { t } from '@vscode/l10n';
import { memoize, range } from '../common/collections';
import { normalizeName } from '../common/name-matching';
import { Refusal } from '../common/refusal';
import { assertCovariateValid } from '../stats/basis';
import { getCovariateValue, type Covariate } from '../stats/covariate';
import { findCovariate } from '../stats/design-matrix';
import type { EstimationContext } from './estimation-context';
import { findNesting } from './nested-clusters';
import type { SurveyDesign } from './types';

/**
 * Throws a `Refusal` if one of `names` is a private column. Such a column exists in the user's table, so the message
 * for an unknown covariate would be misleading.
 */
export function assertColumnsStored(
  { privateColumns }: Pick<EstimationContext, 'privateColumns'>,
  names: (string | undefined)[],
): void {
  const privateColumn = privateColumns.find((column) =>
    names.some((name = '') => normalizeName(name) === normalizeName(column)),
  );
  if (privateColumn) {
    throw new Refusal(
      t(
        'Column `{0}` was kept out of the model because it contains free text or personal details. Add it to `keepColumns` and fit again.',
        privateColumn,
      ),
    );
  }
}

const MIN_DISTINCT_ID_COUNT = 4;
const ID_COLUMN_PATTERN =
  /(?:^|[\W_])(?:id|ID|Id)$|[a-z](?:Id|ID)$|ID$|番号$|^(?:[Rr]espondent|[Pp]articipant|回答者)$/;

/**
 * Finds an id column with repeated values within which one of `formulaCovariates` is constant. Rows that share such an
 * id are not independent observations. If there are several, returns the one with the fewest distinct values.
 */
function findRepeatedId(
  { covariates, modelledDocuments }: EstimationContext,
  formulaCovariates: Covariate[],
): Covariate | undefined {
  const candidates = covariates.flatMap((idColumn) => {
    if (!ID_COLUMN_PATTERN.test(idColumn.name) || idColumn.type === 'tags' || formulaCovariates.includes(idColumn))
      return [];
    const firstDocumentById = new Map<number, number>();
    const identifiedDocuments = modelledDocuments.filter((document) => !Number.isNaN(idColumn.values[document]));
    for (const document of identifiedDocuments) memoize(firstDocumentById, idColumn.values[document], () => document);
    const isConstantWithinId = (covariate: Covariate): boolean => {
      const getValueKey = (document: number): string => String(getCovariateValue(covariate, document));
      const isConstant = identifiedDocuments.every(
        (document) => getValueKey(document) === getValueKey(firstDocumentById.get(idColumn.values[document]) as number),
      );
      // An id that maps one-to-one to a category's levels would leave a single cluster per level.
      return (
        isConstant &&
        (covariate.type !== 'category' ||
          new Set(Array.from(firstDocumentById.values(), getValueKey)).size < firstDocumentById.size)
      );
    };
    const idCount = firstDocumentById.size;
    const isRepeated = idCount >= MIN_DISTINCT_ID_COUNT && idCount < identifiedDocuments.length;
    return isRepeated && formulaCovariates.some(isConstantWithinId) ? [{ idColumn, idCount }] : [];
  });
  return candidates.sort((a, b) => a.idCount - b.idCount).at(0)?.idColumn;
}

/**
 * Resolves the covariates in `surveyDesign`. Each defaults to the study's. `cluster` then defaults to a category that
 * one of `testedCovariates` is nested in, whose name is returned as `nestedCovariate`, or else to a repeated id.
 */
export function resolveSurveyCovariates(
  context: EstimationContext,
  surveyDesign: SurveyDesign,
  formulaCovariates: Covariate[],
  testedCovariates = formulaCovariates,
): { cluster?: Covariate; weights?: Covariate; nestedCovariate?: string } {
  assertColumnsStored(context, [surveyDesign.cluster, surveyDesign.weights]);
  const findOptionalCovariate = (name?: string): Covariate | undefined =>
    name ? findCovariate(name, context.covariates) : undefined;
  const clusterName = surveyDesign.cluster ?? context.surveyDesign.cluster;
  const unitCovariate =
    clusterName === undefined ? findRepeatedId(context, formulaCovariates) : findOptionalCovariate(clusterName);
  const findUnits = (documents: Uint32Array): number[][] | undefined => findClusters(context, documents, unitCovariate);
  const nesting =
    clusterName === undefined ? findNesting(context, testedCovariates, formulaCovariates, findUnits) : undefined;
  const cluster = nesting?.cluster ?? unitCovariate;
  const weights = findOptionalCovariate(surveyDesign.weights ?? context.surveyDesign.weights);
  if (cluster?.type === 'tags')
    throw new Refusal(
      t('`cluster` cannot be `{0}`, which holds tags. Choose a covariate with one value per document.', cluster.name),
    );
  if (cluster) assertCovariateValid(cluster);
  if (weights && (weights.type !== 'number' || weights.values.some((weight) => weight < 0))) {
    throw new Refusal(
      t('`weights` cannot be `{0}`. Choose a covariate whose values are all non-negative numbers.', weights.name),
    );
  }
  return { cluster, weights, nestedCovariate: nesting?.covariate.name };
}

/**
 * Returns each cluster's indices into `documents`. A document is clustered by its value of `cluster`, or else by its
 * file if that was split. Returns undefined if neither applies to any document.
 */
export function findClusters(
  { getSplitFileIndex }: Pick<EstimationContext, 'getSplitFileIndex'>,
  documents: Uint32Array,
  cluster?: Covariate,
): number[][] | undefined {
  if (!cluster && !documents.some((document) => getSplitFileIndex(document) !== undefined)) return undefined;
  const getClusterKey = (row: number): number | string => {
    const value = cluster?.values[documents[row]] ?? NaN;
    if (!Number.isNaN(value)) return value;
    const file = getSplitFileIndex(documents[row]);
    return file === undefined ? `row ${row}` : `file ${file}`;
  };
  return [...Map.groupBy(range(documents.length), getClusterKey).values()];
}
