import { expect, test } from 'vitest';
import { describeFinding } from '../../src/analyses/contrasts/figures/descriptions';

const overview = { topics: [{ members: [0], name: 'Talks' }], variableLabels: [] };
const createTrend = (proportions) => ({
  kind: 'trend',
  covariate: 'year',
  topics: [0],
  grid: [2010, 2011, 2012, 2013, 2014],
  endpoints: [2011, 2013],
  isOutOfRange: [false],
  overall: proportions.map((estimate) => [{ estimate, lower: estimate - 0.05, upper: estimate + 0.05 }]),
  differences: [{ estimate: -0.02, lower: -0.1, upper: 0.06, p: 0.6, q: 0.6 }],
});

test('a trend that returns to its initial value is described by its peak, if that exceeds both endpoints’ intervals', () => {
  const changeSentence =
    '“Talks” falls by 2.0 points as year goes from 2011 to 2013; 95% interval −6.0 to 10.0. This could be chance.';
  expect(describeFinding(overview, createTrend([0.9, 0.12, 0.4, 0.1, 0.1]), 0)).toBe(
    `${changeSentence} In between, it peaks at about 40% near 2012.`,
  );
  expect(describeFinding(overview, createTrend([0.9, 0.12, 0.2, 0.1, 0.1]), 0)).toBe(changeSentence);
});
