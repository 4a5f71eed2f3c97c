import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { Refusal } from '../../src/common/refusal';
import { buildValidatedDesign } from '../../src/stats/validate-design';
import { parseFormula, quoteFormulaName } from '../../src/stats/formula';
import { FUZZ_PARAMETERS } from '../helpers/fuzz';
import { computeMaxAbsoluteDifference } from '../helpers/synthetic-corpus';
import { createTableFiles } from '../helpers/synthetic-texts';
import { readTestCorpus, fitTestStudy, readJson } from '../helpers/workspace';

const { covariates } = await readTestCorpus('test/fixtures/planted');
const rows = Uint32Array.from(range(240));
const buildFormulaDesign = (formula) => buildValidatedDesign(parseFormula(formula), covariates, rows);

test('factors and splines give R’s design matrix', () => {
  const { formula, design: expected } = readJson('test/fixtures/planted/fit.json');
  const { offsets, columns, values, columnCount } = buildFormulaDesign(formula).design;
  expected.forEach((row, d) => {
    const denseRow = new Float64Array(columnCount);
    for (let i = offsets[d]; i < offsets[d + 1]; i++) denseRow[columns[i]] = values[i];
    expect(computeMaxAbsoluteDifference(row, denseRow)).toBeLessThan(1e-6);
  });
});

test.each([
  ['~ group * day', 'group=b group=c day group=b:day group=c:day'],
  ['group + group:day', 'group=b group=c group=a:day group=b:day group=c:day'],
  ['(day ＋ 1):group + day', 'group=b group=c day day:group=b day:group=c'],
  ['s(`Day`, df = 3)', 's(day)1 s(day)2 s(day)3'],
])('%s gives the same columns as in R', (formula, columns) => {
  expect(buildFormulaDesign(formula).plan.columns.slice(1).join(' ')).toBe(columns);
});

test('any text is parsed or refused, and any name can be quoted', () => {
  const arbitraryToken = fc.constantFrom(
    ...'+*:(),~`1 -^',
    'group',
    'day',
    's(',
    'factor(',
    'log(',
    '5',
    'df=',
    '政党',
    '__proto__',
  );
  fc.assert(
    fc.property(fc.array(arbitraryToken, { maxLength: 12 }), (tokens) => {
      try {
        expect(buildFormulaDesign(tokens.join('')).design.values.every(Number.isFinite)).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    FUZZ_PARAMETERS,
  );
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme', minLength: 1 }).filter((name) => !name.includes('`')),
      (name) => void expect(parseFormula(quoteFormulaName(name))).toEqual([[{ name }]]),
    ),
    FUZZ_PARAMETERS,
  );
});

describe('a formula that cannot be estimated is refused before the fit', () => {
  const files = createTableFiles(({ group }) => ({ team: group === 'a' ? 'x' : 'y', country: 'JP' }));
  test.each([
    ['group + team', '`team` is collinear with `group`: every "a" is "x"'],
    ['country', '`country` is constant'],
    ['id', '`id` has a different value in every document'],
    ['grop', 'Did you mean `group`?'],
    ['s(group)', 'needs numbers or dates'],
    ['group; process.exit()', 'unexpected “;”'],
    [`${'('.repeat(5000)}group`, 'nests more than'],
    [
      range(30)
        .map((i) => `v${i}`)
        .join('*'),
      'more than 500 columns',
    ],
  ])('%#', async (prevalence, message) => {
    await expect(fitTestStudy(files, { prevalence })).rejects.toThrow(message);
  });
});
