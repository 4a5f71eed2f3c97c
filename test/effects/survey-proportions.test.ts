/** Design-based proportions, against recorded results of R's `survey` and against simulated truth. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mean, range } from '../../src/common/collections';
import { computeWilsonInterval, testEqualProportions } from '../../src/effects/binomial';
import {
  computeEffectiveBase,
  computeSurveyInterval,
  estimateDomain,
  testSurveyProportions,
} from '../../src/effects/survey-proportions';
import { createRandom } from '../../src/stats/random';

const DESIGNS = JSON.parse(readFileSync('test/fixtures/survey-design/expected.json', 'utf8'));
const parseDigits = (digits) => Array.from(digits, Number);
const estimateLevels = (response, levels) =>
  Array.from(Map.groupBy(range(levels.length), (row) => levels[row]).values(), (rows) =>
    estimateDomain(response, rows),
  );

test.each(DESIGNS)('shares, variances, intervals and tests match R’s survey, with $name', (design) => {
  const levels = parseDigits(design.levels);
  const response = {
    indicators: parseDigits(design.indicators),
    weights: parseDigits(design.weights),
    clusterIds: design.clusterSize > 1 ? levels.map((_, row) => Math.floor(row / design.clusterSize)) : undefined,
  };
  const domains = estimateLevels(response, levels);
  for (const [level, domain] of domains.entries()) {
    const [share, standardError, lower, upper] = design.estimates[level];
    const { proportion, size, independentSize, clusteredSize = independentSize } = domain;
    expect(proportion).toBeCloseTo(share, 9);
    expect(Math.sqrt((proportion * (1 - proportion) * size) / (size - 1) / clusteredSize)).toBeCloseTo(
      standardError,
      9,
    );
    // R's interval is of the Clopper-Pearson type, which is slightly wider than Wilson's.
    const interval = computeSurveyInterval(domain);
    expect(Math.max(Math.abs(interval.lower - lower), Math.abs(interval.upper - upper))).toBeLessThan(0.007);
  }
  // R's test uses the linearized variance, which is slightly smaller than the jackknife's.
  expect(Math.abs(Math.log(testSurveyProportions(response, domains)) / Math.log(design.p) - 1)).toBeLessThan(0.07);
});

test('equal weights give Wilson’s interval and Pearson’s test', () => {
  const response = { indicators: range(300).map((row) => Number(row % 100 < [30, 10, 20][Math.floor(row / 100)])) };
  const weighted = { ...response, weights: Array(300).fill(2.5) };
  const domains = estimateLevels(
    weighted,
    range(300).map((row) => Math.floor(row / 100)),
  );
  expect(computeSurveyInterval(domains[0]).upper).toBeCloseTo(computeWilsonInterval({ hits: 30, size: 100 }).upper, 10);
  expect(testSurveyProportions(weighted, domains)).toBeCloseTo(testEqualProportions(domains), 10);
});

test.each([0, 1])('one dominant weight widens the interval, if its indicator is %d', (indicator) => {
  const rows = range(200);
  const weights = rows.map((row) => (row === 0 ? 1000 : 1));
  const indicators = rows.map((row) => (row === 0 ? indicator : Number(row % 4 === 0)));
  const { lower, upper } = computeSurveyInterval(estimateDomain({ indicators, weights }, rows));
  expect(upper - lower).toBeGreaterThan(0.6);
  expect(computeEffectiveBase(rows, weights)).toBeCloseTo(1199 ** 2 / (1e6 + 199), 10);
});

/** Each cluster's rate is beta-distributed about `rate`, with intraclass correlation `correlation`, by Pólya's urn. */
function simulateClusters(random, clusterCounts, rate, correlation, isWeighted) {
  const [indicators, clusterIds, levels] = [[], [], []];
  const concentration = 1 / correlation - 1;
  for (const [level, clusterCount] of clusterCounts.entries())
    for (const cluster of range(clusterCount)) {
      let hits = 0;
      for (const row of range(15 + Math.floor(45 * random()))) {
        const indicator = Number(random() < (concentration * rate + hits) / (concentration + row));
        hits += indicator;
        indicators.push(indicator);
        clusterIds.push(100 * level + cluster);
        levels.push(level);
      }
    }
  const response = {
    indicators,
    clusterIds,
    weights: isWeighted ? levels.map(() => 0.3 + 3 * random() ** 2) : undefined,
  };
  return { response, domains: estimateLevels(response, levels) };
}

test.each([
  [[3, 3], 0.3, 0.1, false],
  [[4, 4], 0.15, 0.1, true],
  [[5, 5], 0.3, 0.3, false],
  [[3, 4, 5], 0.2, 0.05, true],
  [[3, 12], 0.3, 0.1, false],
  [[5, 5], 0.1, 0.2, false],
])(
  'with %j clusters a level, a rate of %d and a correlation of %d, intervals cover and tests keep their level',
  (clusterCounts, rate, correlation, isWeighted) => {
    const random = createRandom(1);
    const [coverage, rejections] = [[], []];
    for (let run = 0; run < 600; run++) {
      const { response, domains } = simulateClusters(random, clusterCounts, rate, correlation, isWeighted);
      const overall = estimateDomain(response, range(response.indicators.length));
      for (const { lower, upper } of domains.map((domain) => computeSurveyInterval(domain, overall)))
        coverage.push(Number(lower <= rate && rate <= upper));
      rejections.push(Number(testSurveyProportions(response, domains) < 0.05));
    }
    expect(mean(coverage)).toBeGreaterThan(0.93);
    expect(mean(rejections)).toBeLessThan(0.075);
  },
);
