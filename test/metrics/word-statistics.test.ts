/** Word statistics compared with R, and the topic dendrogram. */
import { expect, test } from 'vitest';
import { buildDendrogram } from '../../src/metrics/dendrogram';
import { computeCorrespondenceAnalysis, computeLogOddsScores } from '../../src/metrics/word-statistics';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';

test('correspondence coordinates match R’s MASS::corresp on Greenacre’s smokers table', () => {
  const { rows, columns, inertia } = computeCorrespondenceAnalysis([
    [4, 2, 3, 2],
    [4, 3, 7, 4],
    [25, 10, 12, 4],
    [18, 24, 33, 13],
    [10, 6, 7, 2],
  ]);
  // The expected values are R's scores times its correlations. R's first axis has the opposite sign.
  const alignSigns = (points) => points.flatMap(([x, y]) => [-x, y * Math.sign(-rows[0][1])]);
  const expectedRows = [
    -0.0657684, -0.193737, 0.2589584, -0.2433046, -0.3805949, -0.0106599, 0.2329519, 0.0577439, -0.2010891, 0.0789112,
  ];
  expect(computeMaxAbsoluteDifference(alignSigns(rows), expectedRows)).toBeLessThan(1e-6);
  expect(
    computeMaxAbsoluteDifference(
      alignSigns(columns),
      [-0.3933084, -0.0304921, 0.0994559, 0.1410643, 0.196321, 0.0073591, 0.293776, -0.1977657],
    ),
  ).toBeLessThan(1e-6);
  expect(computeMaxAbsoluteDifference(inertia, [0.8775587, 0.1175865])).toBeLessThan(1e-6);
});

test('log-odds scores match Monroe, Colaresi and Quinn’s equations, as computed in R', () => {
  const scores = computeLogOddsScores(Float64Array.of(120, 30, 5, 0, 45), Float64Array.of(200, 120, 6, 12, 445));
  expect(computeMaxAbsoluteDifference(scores, [8.889669, -0.0952736, 1.8516761, -1.2052152, -9.8219765])).toBeLessThan(
    1e-6,
  );
});

test('the dendrogram uses average linkage', () => {
  const root = buildDendrogram(
    [
      [1, 0.1, 0.8, 0.3],
      [0.1, 1, 0.2, 0.6],
      [0.8, 0.2, 1, 0.2],
      [0.3, 0.6, 0.2, 1],
    ],
    [5, 6, 7, 8],
  );
  expect(root.children.map(({ topics, similarity }) => [topics, similarity])).toEqual([
    [[5, 7], 0.8],
    [[6, 8], 0.6],
  ]);
  expect(root.similarity).toBeCloseTo(0.2, 10);
});
