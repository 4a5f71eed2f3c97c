/** User-defined variables and row filters. */
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { range } from '../../src/common/collections';
import { findNaturalOrder } from '../../src/corpus/recoding/natural-order';
import { fit } from '../../src/index';
import { createRandom, shuffle } from '../../src/stats/random';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { SURVEY_ROWS } from '../helpers/synthetic-survey';
import { toCsv } from '../helpers/synthetic-texts';
import {
  computeTestContrast,
  computeTestEffects,
  createWorkspace,
  fitTestStudy,
  inspectFiles,
  writeFiles,
} from '../helpers/workspace';

const directory = createWorkspace({ 'a.csv': toCsv(SURVEY_ROWS) });

test.each([
  'Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree|Don’t know',
  'Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied',
  'Not at all likely|Not very likely|Somewhat likely|Very likely|Extremely likely',
  'Never|Rarely|Sometimes|Often|Always',
  'とても不満|不満|やや不満|どちらでもない|やや満足|満足|とても満足',
  '全くそう思わない|あまりそう思わない|どちらともいえない|ややそう思う|とてもそう思う',
  '10歳未満|10代|20代|70代|80歳以上',
  '使わない|1,000円未満|1,000円以上 3,000円未満|10,000円以上 20,000円未満|100,000円以上',
  'Under 18|18-24|25-34|65+|Prefer not to say',
  'Less than $5,000|$5,000 to $9,999|$10k-$50k',
  '初めて|2~5回目|6~10回目|11回目以上',
])('%s is the natural order', (expectedOrder) => {
  const levels = shuffle(expectedOrder.split('|'), createRandom(3));
  expect(
    findNaturalOrder(levels)
      .order.map((level) => levels[level])
      .join('|'),
  ).toBe(expectedOrder);
});

test('names have no natural order', () => {
  expect(
    [
      ['Bath', 'Goodwood', 'Fairford', 'York'],
      ['男', '女'],
      ['Support', 'Sales', 'Legal'],
    ].map(findNaturalOrder),
  ).toEqual([undefined, undefined, undefined]);
});

test('variables are merged, binned and recoded as missing in dependency order, and a cut point starts the upper bin', async () => {
  const variables = {
    old: { from: 'band', merge: { yes: ['≥ 60'] }, rest: 'no' },
    band: { from: 'age', cut: [30, 60] },
    age: { missing: [-99] },
    period: { from: 'day', cut: ['2024-04-13'], levels: ['before', 'after'] },
    town: { missing: ['bath'] },
  };
  const { documents } = await inspectFiles(directory, { variables });
  expect(documents.map(({ covariates }) => covariates)).toMatchObject(
    SURVEY_ROWS.map(({ age, day, town }) => ({
      band: age < 0 ? null : age < 30 ? '< 30' : age < 60 ? '30 – 59' : '≥ 60',
      old: age < 0 ? null : age < 60 ? 'no' : 'yes',
      period: day < '2024-04-13' ? 'before' : 'after',
      town: town === 'Bath' ? null : town,
    })),
  );
});

test('the most frequent level is the default reference, and changing the reference needs no refit', async () => {
  const study = await fitTestStudy(directory, { topics: 2 });
  const getTermsAndPair = async () => [
    (await computeTestEffects(study, { formula: 'town' })).slice(1, 4).map(({ term }) => term.slice(5)),
    (await computeTestContrast(study, { covariate: 'town' })).pair,
  ];
  expect(await getTermsAndPair()).toEqual([
    ['Bath', 'Leeds', 'York'],
    ['York', 'Kent'],
  ]);
  study.setDefinitions({ variables: { town: { reference: 'Bath', order: ['York', 'Leeds'] } } });
  expect(await getTermsAndPair()).toEqual([
    ['York', 'Leeds', 'Kent'],
    ['Kent', 'Bath'],
  ]);
  expect(
    bindQueries(study)
      .listCovariatesByPriority()
      .map(({ name }) => name)
      .slice(0, 2),
  ).toEqual(['town', 'nps']);
});

test('a fit can use a derived variable, and only a change that affects the fit makes it stale', async () => {
  const region = { from: 'town', merge: { north: ['Leeds', 'York'] }, rest: 'south' };
  const createSettingsFile = (overrides) => ({
    'topic-lens.json': JSON.stringify({ topics: 2, prevalence: 'region', variables: { region }, ...overrides }),
  });
  const corpusDirectory = createWorkspace({ 'a.csv': toCsv(SURVEY_ROWS), ...createSettingsFile() });
  const study = await fitTestStudy(corpusDirectory);
  const isStale = async (overrides) => {
    writeFiles(corpusDirectory, createSettingsFile(overrides));
    return (await createEditorQueries(study).detectChanges()).haveSettingsChanged;
  };
  expect(study.fit.plan.columns).toEqual(['(intercept)', 'region=north']);
  expect([
    await isStale({
      variables: { region: { ...region, label: 'Region' }, age: { cut: [40] } },
      codes: { a: { any: ['soup'] } },
    }),
    await isStale({ variables: { region, town: { missing: ['Bath'] } } }),
    await isStale({ rows: { town: ['York'] } }),
  ]).toEqual([false, true, false]);
  // `region` is derived from `town` and is in the fit, so the effects of `town` are calibrated too.
  expect((await computeTestContrast(study, { covariate: 'town' })).method.calibration).toBeGreaterThanOrEqual(1);
});

test('`rows` filters documents during or after a fit, and an unknown level is refused', async () => {
  const definitions = {
    variables: { age: { missing: [-99] } },
    rows: { town: ['York', 'kent'], age: { from: 20, to: 69 } },
  };
  const expectedRows = SURVEY_ROWS.filter(({ town, age }) => ['York', 'Kent'].includes(town) && age >= 20 && age <= 69);
  const [filteredInFit, filteredAfterFit] = [
    await fit(directory, { topics: 2, ...definitions }),
    await fit(directory, { topics: 2 }),
  ];
  await filteredAfterFit.define(definitions);
  for (const study of [filteredInFit, filteredAfterFit]) {
    expect((await study.counts())[0]).toMatchObject({
      everyone: expectedRows.length,
      answered: expectedRows.filter(({ text }) => text).length,
    });
    expect((await study.effects({ formula: 'town' }))[1]).toMatchObject({
      term: 'town=York',
      everyone: expectedRows.length,
      documents: filteredInFit.summary.documents,
    });
  }
  await expect(fit(directory, { rows: { town: ['Yorks'] } })).rejects.toThrow('Did you mean `York`?');
});

test('an invalid definition is reported, and refused where it is used', async () => {
  const study = await fit(directory, {
    topics: 2,
    variables: { a: { from: 'day', cut: ['soon'] }, b: { from: 'height' }, town: { merge: { x: ['Rome'] } } },
  });
  expect(await study.problems()).toEqual([
    expect.stringContaining('“Rome”'),
    expect.stringContaining('“soon” is not a date'),
    expect.stringContaining('`height`'),
  ]);
  await expect(study.counts({ by: 'a' })).rejects.toThrow('“soon” is not a date');
});

test('a variable’s detail lists all 700 of its levels', async () => {
  const study = await fitTestStudy(
    { 'a.csv': toCsv(range(1400).map((i) => ({ location: `p${i % 700}`, text: SURVEY_ROWS[i % 400].text }))) },
    { topics: 2 },
  );
  expect(bindQueries(study).getVariableDetail('location').levels).toHaveLength(700);
});
