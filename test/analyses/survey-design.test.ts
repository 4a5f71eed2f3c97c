/** Weights and nested clusters in counts, effects and outcomes, against direct sums over the input rows. */
import { expect, test } from 'vitest';
import { describeCount } from '../../src/analyses/counts/figure';
import { describeOutcome } from '../../src/analyses/outcomes/figure';
import { bindQueries } from '../../src/analyses/registry';
import { range, sum } from '../../src/common/collections';
import { createContrastDesign } from '../../src/effects/contrast';
import { createRandom } from '../../src/stats/random';
import { createOverview } from '../../src/study/overview';
import { createEstimationContext } from '../../src/study/sample/estimation-context';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { fitTestStudy } from '../helpers/workspace';

const random = createRandom(3);
const SHOP_COOKING_RATES = [0.1, 0.85, 0.4, 0.9, 0.2, 0.6];
/** `chain` is nested in `shop`, which affects the text. `shift` is nested in `desk`, which does not. */
const ROWS = range(480).map((row) => {
  const [shop, desk] = [row % 6, Math.floor(row / 6) % 4];
  const isCooking = random() < SHOP_COOKING_RATES[shop];
  const hasAnswered = random() < 0.75;
  return {
    shop: `shop ${'abcdef'[shop]}`,
    chain: shop < 3 ? 'red' : 'blue',
    desk: `desk ${'abcd'[desk]}`,
    shift: desk < 2 ? 'early' : 'late',
    weight: row % 31 === 0 ? 0 : isCooking ? 0.5 : 2,
    age: row % 17 === 0 ? '' : 20 + Math.floor(40 * random()),
    nps: row % 13 === 0 ? '' : Math.floor(6 * random()) + (hasAnswered ? 0 : 4),
    text: hasAnswered
      ? `${isCooking ? 'zeppelin ' : ''}${generateSentence(isCooking ? COOKING_WORDS : TRAIN_WORDS, row, 5)}`
      : '',
  };
});
const study = await fitTestStudy(
  { 'a.csv': toCsv(ROWS) },
  { topics: 2, text: 'text', weights: 'weight', codes: { cooking: { any: ['zeppelin'] } } },
);
const panel = bindQueries(study);
const isCooking = ({ text }) => text.includes('zeppelin');
const sumWeights = (rows, power = 1) => sum(rows.map(({ weight }) => weight ** power));

test.each(['answered', 'everyone'])('shares of %s are weighted, and counts are not', (outOf) => {
  const table = panel.countByCategory({ by: 'shift', outOf });
  for (const [index, { name, effectiveBase }] of table.levels.entries()) {
    const base = ROWS.filter(({ shift, text }) => shift === name && (text || outOf === 'everyone'));
    const { documents, share, lower, upper } = table.rows.at(-1).cells[index];
    expect(documents).toBe(base.filter(isCooking).length);
    expect(share).toBeCloseTo(sumWeights(base.filter(isCooking)) / sumWeights(base), 10);
    expect(effectiveBase).toBeCloseTo(sumWeights(base) ** 2 / sumWeights(base, 2), 8);
    expect(lower < share && share < upper).toBe(true);
  }
  const percent = (100 * sumWeights(ROWS.filter(isCooking))) / sumWeights(ROWS.filter(({ text }) => text));
  expect(describeCount(createOverview(study), table, table.rows.at(-1))).toMatch(
    new RegExp(`: ${percent.toFixed(1)}% of the .* weighted by weight`),
  );
});

test('a tested covariate is clustered by the category that it is nested in, only if residuals are correlated there', () => {
  const getCluster = (request) => createContrastDesign(createEstimationContext(study), request).cluster?.name;
  expect(getCluster({ covariate: 'chain' })).toBe('shop');
  expect(getCluster({ covariate: 'shift' })).toBeUndefined();
  expect(getCluster({ covariate: 'shift', controls: ['chain'] })).toBeUndefined();
  expect(getCluster({ covariate: 'chain', cluster: '' })).toBeUndefined();
  const [nested, independent] = [undefined, ''].map((cluster) => panel.countByCategory({ by: 'chain', cluster }));
  expect([nested.cluster, nested.nestedCovariate, independent.cluster]).toEqual(['shop', 'chain', undefined]);
  expect(nested.rows.at(-1).p).toBeGreaterThan(0.2);
});

test('a column that repeats only for a few duplicate documents is not a cluster', async () => {
  const rows = ROWS.filter(({ text }) => text)
    .slice(0, 60)
    .map(({ shift, text }, row) => ({ title: `post ${row}`, shift, text }));
  const duplicated = await fitTestStudy(
    { 'a.csv': toCsv([...rows, ...rows.slice(0, 3)]) },
    { topics: 2, text: 'text', keepColumns: ['title'] },
  );
  expect(duplicated.fit.corpus.covariates.map(({ name }) => name)).toContain('title');
  expect(createContrastDesign(createEstimationContext(duplicated), { covariate: 'shift' }).cluster).toBeUndefined();
});

test('an effect of answering is not attributed to the topics', () => {
  const table = panel.regressOutcome({ of: 'nps' });
  expect(table.answering.estimate).toBeCloseTo(-4, 0);
  expect(describeOutcome(createOverview(study), table)).toMatch(
    new RegExp(
      `^Among the ${table.answeredCount} who answered, no topic.* Among all ${table.sampleSize}, nps differs by −`,
    ),
  );
});

test('each row of an outcome opens exactly the documents that it counted', async () => {
  const { rows, answering, where } = panel.regressOutcome({ of: 'nps', formula: 'age + shift' });
  const baseRows = ROWS.filter(({ text, nps, age, weight }) => text && nps !== '' && age !== '' && weight > 0);
  expect([answering.documents, rows.at(-1).documents]).toEqual([baseRows.length, baseRows.filter(isCooking).length]);
  for (const { topic, code, documents } of [answering, ...rows])
    expect((await panel.getDocumentPage({ topic, code, where, offset: 0, limit: 1 })).totalCount).toBe(documents);
});
