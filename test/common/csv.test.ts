import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { formatCsv } from '../../src/common/csv';
import { createRandom } from '../../src/stats/random';

test.each([7, 9] as const)('proportions of any magnitude and sign are written with %i significant digits', (digits) => {
  const random = createRandom(1);
  const randomValues = range(5000).map(() => (random() - 0.5) * 10 ** (2 - 14 * random()));
  const values = Float32Array.from([0, 1, -1, 0.1, 0.01, 0.99999997, 0.099999999, 1e-8, 1e-40, ...randomValues]);
  const [, line] = formatCsv([], [[{ values, digits }]]).split('\r\n');
  expect(line.trim().split(',').map(Number)).toEqual(Array.from(values, (value) => Number(value.toPrecision(digits))));
});
