import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { computeMeanDesignRow } from '../../src/effects/marginal-rows';
import { buildValidatedDesign } from '../../src/stats/validate-design';
import { parseFormula } from '../../src/stats/formula';
import { adjustBenjaminiHochberg, testEstimates } from '../../src/stats/intervals';
import { Regression } from '../../src/stats/regression';
import { computeReferenceCr2 } from '../helpers/reference-cr2';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';
import { readTestCorpus, readJson } from '../helpers/workspace';

const REFERENCE_DIRECTORY = 'test/fixtures/planted';
const { covariates } = await readTestCorpus(REFERENCE_DIRECTORY);
const buildRowDesign = (rows, formula = 'group + day') =>
  buildValidatedDesign(parseFormula(formula), covariates, Uint32Array.from(rows)).design;
const proportions = readJson(REFERENCE_DIRECTORY, 'fit.json').documentTopics;
const getOutcomes = (rows) => ({ outcomeCount: 4, values: Float32Array.from(rows.flatMap((d) => proportions[d])) });
const estimateCoefficient = (regression, column, columnCount = 4) =>
  regression.estimateCombination(range(columnCount).map((other) => Number(other === column)));
const allRows = range(240);

test('estimates match R’s', () => {
  const regression = new Regression(buildRowDesign(allRows), getOutcomes(allRows), {});
  for (const { topic, estimate } of readJson(REFERENCE_DIRECTORY, 'effects.json').pointMixtures)
    expect(
      computeMaxAbsoluteDifference(
        range(4).map((column) => estimateCoefficient(regression, column).estimates[topic - 1]),
        estimate,
      ),
    ).toBeLessThan(1e-6);
});

const rowsBySource = covariates[0].levels.map((_, level) => allRows.filter((d) => covariates[0].values[d] === level));
const unequalWeights = Float64Array.from(allRows, (d) => 0.5 + (d % 7));

test.each([
  ['unclustered rows', 'group + day', {}],
  ['weights', 'group * day', { weights: unequalWeights }],
  ['few clusters', 'group + s(day, 4)', { clusters: rowsBySource }],
  [
    'weighted clusters of any size',
    'group + day',
    {
      weights: unequalWeights,
      clusters: [
        [0],
        [1],
        range(100).map((d) => d + 2),
        ...range(46).map((cluster) => [102, 103, 104].map((d) => d + 3 * cluster)),
      ],
    },
  ],
])('standard errors and degrees of freedom match the reference CR2, for %s', (_, formula, surveyDesign) => {
  const design = buildRowDesign(allRows, formula);
  const rows = allRows.map((row) => [...computeMeanDesignRow(design, [row])]);
  const combination = range(design.columnCount).map((column) => [0, 1, -0.5, 0.01][column] ?? 0);
  const actual = new Regression(design, getOutcomes(allRows), surveyDesign).estimateCombination(combination);
  const expected = computeReferenceCr2(
    rows,
    allRows.map((d) => Math.fround(proportions[d][1])),
    combination,
    surveyDesign,
  );
  expect(
    computeMaxAbsoluteDifference(
      [actual.estimates[1], actual.standardErrors[1], actual.degreesOfFreedom],
      [expected.estimate, expected.standardError, expected.degreesOfFreedom],
    ),
  ).toBeLessThan(1e-7);
});

test('a weight of 2 is equivalent to a duplicated row', () => {
  const doubledRows = [...allRows, ...range(100)];
  const weighted = new Regression(buildRowDesign(allRows), getOutcomes(allRows), {
    weights: Float64Array.from(allRows, (d) => (d < 100 ? 2 : 1)),
  });
  expect(
    computeMaxAbsoluteDifference(
      weighted.coefficients,
      new Regression(buildRowDesign(doubledRows), getOutcomes(doubledRows), {}).coefficients,
    ),
  ).toBeLessThan(1e-9);
});

test('a level with one document has a large standard error despite its zero residual', () => {
  const group = covariates[1].values;
  const rows = [...allRows.filter((d) => group[d] === 0), allRows.find((d) => group[d] === 1)];
  expect(
    estimateCoefficient(new Regression(buildRowDesign(rows, 'group'), getOutcomes(rows), {}), 1, 2).standardErrors[0],
  ).toBeGreaterThan(0.15);
});

test('intervals, p values and q values match R’s qt, pt and p.adjust', () => {
  const [{ lower, upper, p }] = testEstimates([2], [1], 10);
  expect(computeMaxAbsoluteDifference([lower, upper, p], [-0.2281389, 4.2281389, 0.07338803])).toBeLessThan(1e-6);
  expect(
    computeMaxAbsoluteDifference(adjustBenjaminiHochberg([0.01, 0.04, 0.03, 0.5]), [0.04, 0.0533333, 0.0533333, 0.5]),
  ).toBeLessThan(1e-6);
});
