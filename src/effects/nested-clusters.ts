/** Detects nested data, in which a tested covariate varies only between groups of correlated documents. */
import fCdf from '@stdlib/stats-base-dists-f-cdf';
import { memoize, range, sum } from '../common/collections';
import { getDocumentTags, type Covariate } from '../stats/covariate';
import type { EstimationContext } from './estimation-context';

const MIN_CLUSTER_COUNT = 4;
/** A column whose levels have fewer units than this on average, such as a title, identifies documents and not groups. */
const MIN_MEAN_CLUSTER_SIZE = 2;
/** The significance level of the test for intraclass correlation, over all topics. */
const CORRELATION_TEST_LEVEL = 0.05;

/** `covariate` is constant within each level of `cluster`. */
export interface Nesting {
  cluster: Covariate;
  covariate: Covariate;
}

function getValueKey(covariate: Covariate, document: number): number | string {
  return covariate.type === 'tags' ? getDocumentTags(covariate, document).join() : covariate.values[document];
}

/** Maps each level of `cluster` to its value of `covariate`. Returns undefined if that varies within a level. */
function mapLevelsToValues(
  { cluster, covariate }: Nesting,
  documents: Uint32Array,
): Map<number, number | string> | undefined {
  const valueByLevel = new Map<number, number | string>();
  const isNumeric = covariate.type === 'number' || covariate.type === 'date';
  let missingCount = 0;
  for (const document of documents) {
    const [level, value] = [cluster.values[document], getValueKey(covariate, document)];
    if (Number.isNaN(level) || (isNumeric && Number.isNaN(value))) missingCount++;
    else if (!valueByLevel.has(level)) valueByLevel.set(level, value);
    else if (!Object.is(valueByLevel.get(level), value)) return undefined;
  }
  // A column that most documents lack, such as a follow-up question, does not describe how they were sampled.
  return 2 * missingCount < documents.length ? valueByLevel : undefined;
}

/** Returns the weighted residual sum of squares of `means`, about a line in `values` or the mean of each value. */
function computeResidualSquares(
  means: number[],
  sizes: number[],
  values: (number | string)[],
  isLinear: boolean,
): number {
  const computeMean = (indices: number[], getValue: (index: number) => number): number =>
    sum(indices.map((i) => sizes[i] * getValue(i))) / sum(indices.map((i) => sizes[i]));
  const groups = Map.groupBy(range(means.length), (i) => (isLinear ? 0 : values[i]));
  return sum(
    Array.from(groups.values(), (indices) => {
      const centre = computeMean(indices, (i) => means[i]);
      const squares = sum(indices.map((i) => sizes[i] * (means[i] - centre) ** 2));
      if (!isLinear) return squares;
      const valueCentre = computeMean(indices, (i) => Number(values[i]));
      const deviations = values.map((value) => Number(value) - valueCentre);
      const crossProduct = sum(indices.map((i) => sizes[i] * deviations[i] * (means[i] - centre)));
      return squares - crossProduct ** 2 / sum(indices.map((i) => sizes[i] * deviations[i] ** 2));
    }),
  );
}

/**
 * Nested analysis of variance: tests whether topic proportions differ between the levels of `cluster` by more than
 * `covariate` and the variation between units explain. The smallest p over the topics gets a Bonferroni correction.
 *
 * @param unitsByLevel per level, its independent units, each a list of rows of the model
 */
function hasCorrelatedResiduals(
  { mixtures, topicCount }: EstimationContext['model'],
  unitsByLevel: number[][][],
  values: (number | string)[],
  isLinear: boolean,
): boolean {
  const sizes = unitsByLevel.map((units) => units.length);
  const betweenDegrees = sizes.length - (isLinear ? 2 : new Set(values).size);
  const withinDegrees = sum(sizes) - sizes.length;
  if (betweenDegrees < 1 || sum(sizes) < MIN_MEAN_CLUSTER_SIZE * sizes.length) return false;
  return range(topicCount).some((topic) => {
    let withinSquares = 0;
    const means = unitsByLevel.map((units) => {
      const unitMeans = units.map(
        (rows) => rows.reduce((total, row) => total + mixtures[row * topicCount + topic], 0) / rows.length,
      );
      const levelMean = sum(unitMeans) / units.length;
      for (const unitMean of unitMeans) withinSquares += (unitMean - levelMean) ** 2;
      return levelMean;
    });
    const betweenSquares = computeResidualSquares(means, sizes, values, isLinear);
    const statistic = betweenSquares / betweenDegrees / (withinSquares / withinDegrees);
    return 1 - fCdf(statistic, betweenDegrees, withinDegrees) < CORRELATION_TEST_LEVEL / topicCount;
  });
}

/**
 * Finds the category with the fewest levels within which one of `testedCovariates` is constant and the residuals of
 * the topic proportions are correlated. The result does not depend on the response, so all figures agree on it.
 *
 * @param formulaCovariates the covariates of the regression, which cannot be its clusters
 * @param findDefaultClusters returns the clusters that would be used otherwise, as indices into its argument
 */
export function findNesting(
  { covariates, model, mixtureDocuments, includedDocuments }: EstimationContext,
  testedCovariates: Covariate[],
  formulaCovariates: Covariate[],
  findDefaultClusters: (documents: Uint32Array) => number[][] | undefined,
): Nesting | undefined {
  const getSourceColumn = ({ name, sourceColumn = name }: Covariate): string => sourceColumn;
  // The levels of a scale, or of the column that a covariate was recoded from, are not a sample of groups.
  const formulaColumns = formulaCovariates.map(getSourceColumn);
  const candidates = covariates
    .filter(({ type, isScale, issue }) => type === 'category' && !isScale && !issue)
    .filter(
      (cluster) => cluster.levels.length >= MIN_CLUSTER_COUNT && !formulaColumns.includes(getSourceColumn(cluster)),
    )
    .flatMap((cluster) =>
      testedCovariates.flatMap((covariate) => {
        const valueByLevel = mapLevelsToValues({ cluster, covariate }, includedDocuments);
        const isUsable =
          valueByLevel && valueByLevel.size >= MIN_CLUSTER_COUNT && new Set(valueByLevel.values()).size > 1;
        return isUsable ? { cluster, covariate, valueByLevel } : [];
      }),
    )
    .sort((a, b) => a.valueByLevel.size - b.valueByLevel.size);
  if (candidates.length === 0) return undefined;

  const includedSet = new Set(includedDocuments);
  const modelRows = range(mixtureDocuments.length).filter((row) => includedSet.has(mixtureDocuments[row]));
  const defaultUnits = findDefaultClusters(Uint32Array.from(modelRows, (row) => mixtureDocuments[row]))?.map(
    (indices) => indices.map((index) => modelRows[index]),
  );
  return candidates.find(({ cluster, covariate, valueByLevel }) => {
    const getLevel = (row: number): number => cluster.values[mixtureDocuments[row]];
    // Default clusters that cut across the levels, as a transcript does its speakers, are not units within a level.
    const areUnitsNested = defaultUnits?.every((rows) =>
      rows.every((row) => Object.is(getLevel(row), getLevel(rows[0]))),
    );
    const unitsByLevel = new Map<number, number[][]>();
    for (const rows of defaultUnits && areUnitsNested ? defaultUnits : modelRows.map((row) => [row]))
      if (valueByLevel.has(getLevel(rows[0]))) memoize(unitsByLevel, getLevel(rows[0]), () => []).push(rows);
    const values = Array.from(unitsByLevel.keys(), (level) => valueByLevel.get(level) as number | string);
    const isLinear = covariate.type === 'number' || covariate.type === 'date';
    return hasCorrelatedResiduals(model, [...unitsByLevel.values()], values, isLinear);
  });
}
