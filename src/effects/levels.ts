/** The contrast between the levels of a covariate. */
import { t } from '@vscode/l10n';
import { accumulateOffsets, range } from '../common/collections';
import { createBasisCoder, findReferenceLevel, listObservedLevels, type Basis, type BasisCode } from '../stats/basis';
import { MISSING_LEVEL, type Covariate } from '../stats/covariate';
import { predictRow, type DesignMatrix } from '../stats/design-matrix';
import { Regression } from '../stats/regression';
import type { Predictor } from './predictor';
import type { LevelsContrast } from './types';

export interface ContrastLevel {
  name: string;
  documentCount: number;
  /** Returns this level's code under `basis`. */
  getCode: (basis: Basis) => BasisCode;
  rows: number[];
  /** Whether this is the level of the documents that have none of the tags. */
  isUntagged: boolean;
}

/**
 * Returns the levels of a category, the values of a two-valued number, or the usable tags followed by a level for
 * untagged documents.
 */
export function listContrastLevels(covariate: Covariate, bases: Basis[], rowCount: number): ContrastLevel[] {
  const tagBasis = bases.find((basis) => basis.name === covariate.name && basis.kind === 'tags');
  const names = tagBasis && 'levels' in tagBasis ? tagBasis.levels : listObservedLevels(covariate);
  const getLevelCode = createBasisCoder(
    { kind: tagBasis ? 'tags' : 'levels', name: '', label: '', levels: names },
    covariate,
  );
  const rowsByLevel: number[][] = range(names.length + 1).map(() => []);
  for (let row = 0; row < rowCount; row++) {
    const rowLevels = [getLevelCode(row)].flat();
    for (const level of rowLevels.length > 0 ? rowLevels : [names.length]) rowsByLevel[level].push(row);
  }
  const hasUntaggedRows = tagBasis && rowsByLevel[names.length].length > 0;
  return (hasUntaggedRows ? [...names, t('(none of these)')] : names).map((name, level) => ({
    name,
    documentCount: rowsByLevel[level].length,
    rows: rowsByLevel[level],
    isUntagged: level === names.length,
    getCode: (basis) =>
      tagBasis
        ? range(names.length).filter((tag) => tag === level)
        : createBasisCoder(basis, covariate)(rowsByLevel[level][0]),
  }));
}

/**
 * Returns the largest non-reference level and the reference level, so that their difference has the sign of the
 * coefficient. For a two-valued number, returns the higher and the lower value.
 */
function chooseDefaultPair(levels: ContrastLevel[], covariate: Covariate): [ContrastLevel, ContrastLevel] {
  if (covariate.type === 'tags') return [levels[0], levels[levels.length - 1]];
  const isTwoValued = covariate.type !== 'category' && levels.length === 2;
  const referenceName = isTwoValued ? levels[0].name : findReferenceLevel(covariate);
  const getPriority = ({ name, documentCount }: ContrastLevel): number => {
    if (name === referenceName) return Infinity;
    return name === MISSING_LEVEL ? 0 : documentCount;
  };
  const [reference, other] = levels.toSorted((a, b) => getPriority(b) - getPriority(a));
  return [other, reference];
}

/** @param pair the names of the two levels to compare, as first minus second. An unknown name takes its default. */
export function compareLevels(
  predictor: Predictor,
  covariate: Covariate,
  levels: ContrastLevel[],
  pair?: [string, string],
): Pick<LevelsContrast, 'kind' | 'pair' | 'differences' | 'levels'> {
  const computeLevelRow = (level: ContrastLevel): Float64Array => {
    const row = predictor.computeMarginalRow([covariate.name, level.getCode]);
    if (covariate.type !== 'tags') return row;
    // The tag columns take their observed means, because a tag's documents may also have other tags.
    const observedRow = predictor.computeMeanRow(level.rows);
    return row.map((value, column) =>
      predictor.isMainEffectColumn(column, covariate.name) ? observedRow[column] : value,
    );
  };
  const [first, second] = chooseDefaultPair(levels, covariate).map(
    (defaultLevel, side) => levels.find((level) => level.name === pair?.[side]) ?? defaultLevel,
  );
  return {
    kind: 'levels',
    pair: [first.name, second.name],
    differences: predictor.estimateProportionDifference(computeLevelRow(first), computeLevelRow(second)),
    levels: levels.map((level) => ({
      name: level.name,
      documentCount: level.documentCount,
      where: level.isUntagged
        ? { name: covariate.name, without: levels.filter((other) => other !== level).map(({ name }) => name) }
        : { name: covariate.name, levels: [level.name] },
      proportions: predictor.predictProportions(predictor.computeMeanRow(level.rows)),
    })),
  };
}

/**
 * Appends an indicator column for `rows`, so that their mean is fitted exactly. Returns `design` unchanged if its
 * columns already span that indicator.
 */
export function appendIndicatorColumn(design: DesignMatrix, rows: number[]): DesignMatrix {
  const { offsets, columns, values, columnCount } = design;
  const indicators = new Float32Array(offsets.length - 1);
  for (const row of rows) indicators[row] = 1;
  const { coefficients } = new Regression(design, { outcomeCount: 1, values: indicators }, {});
  const prediction = new Float64Array(1);
  const isPredictedExactly = (indicator: number, row: number): boolean => {
    predictRow(design, row, coefficients, prediction);
    return Math.abs(prediction[0] - indicator) < 1e-6;
  };
  if (indicators.every(isPredictedExactly)) return design;
  const addedEntryCounts = accumulateOffsets(Uint32Array.from([0, ...indicators]));
  const extendedDesign = {
    columnCount: columnCount + 1,
    offsets: offsets.map((start, row) => start + addedEntryCounts[row]),
    columns: new Uint32Array(columns.length + rows.length).fill(columnCount),
    values: new Float64Array(values.length + rows.length).fill(1),
  };
  indicators.forEach((_, row) => {
    extendedDesign.columns.set(columns.subarray(offsets[row], offsets[row + 1]), extendedDesign.offsets[row]);
    extendedDesign.values.set(values.subarray(offsets[row], offsets[row + 1]), extendedDesign.offsets[row]);
  });
  return extendedDesign;
}
