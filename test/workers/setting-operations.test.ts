/** The panel's edits of topic-lens.json, and the queries that must answer whatever that file holds. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { bindQueries, loadReports } from '../../src/analyses/registry';
import { range } from '../../src/common/collections';
import { ignoreRefusal } from '../../src/common/refusal';
import { findOptionsError } from '../../src/config/config-file';
import { createJobControl } from '../../src/parallel/job-control';
import { listSections } from '../../src/rendering/section-identity';
import { composeReport } from '../../src/report/compose';
import { createRandom } from '../../src/stats/random';
import { LoadedStudy } from '../../src/study/loaded-study';
import { createOverview } from '../../src/study/overview';
import { reloadDefinitions } from '../../src/workers/model-handle';
import { applySettingOperation } from '../../src/workers/setting-operations';
import { SURVEY_ROWS } from '../helpers/synthetic-survey';
import { toCsv } from '../helpers/synthetic-texts';
import { createWorkspace, fitTestStudy, writeFiles } from '../helpers/workspace';

const directory = createWorkspace({ 'a.csv': toCsv(SURVEY_ROWS) });
const configPath = join(directory, 'topic-lens.json');
const openInPanel = (fitted) =>
  new LoadedStudy(fitted.toStudyData(), { ...fitted.environment, skipsInvalidDefinitions: true });
let fitted, yorkFitted, study;
beforeAll(async () => {
  fitted = await fitTestStudy(directory, { topics: 2 });
  yorkFitted = await fitTestStudy(directory, { topics: 2, rows: { town: ['York'] } });
  study = openInPanel(fitted);
});

const readSettings = () => JSON.parse(readFileSync(configPath, 'utf8'));
const writeSettings = (settings) => writeFiles(directory, { 'topic-lens.json': JSON.stringify(settings) });
const reloadStudy = () =>
  reloadDefinitions(study, { usesWorkspaceSettings: true, workspaceRoots: study.environment.roots } as never);
async function applyOperations(...operations) {
  for (const operation of operations) await applySettingOperation(study, configPath, operation);
  await reloadStudy();
}
const listKeptRows = () => [...study.definitions.getAllDocuments()];
const findRows = (predicate) => range(SURVEY_ROWS.length).filter((row) => predicate(SURVEY_ROWS[row]));

const NORTH = { town: { merge: { north: ['Leeds', 'York'] } } };
const isNorthern = ({ town }) => town === 'Leeds' || town === 'York';

test.each([
  {
    name: 'merging kept levels',
    settings: { rows: { town: ['Leeds', 'York'] } },
    operation: { kind: 'mergeLevels', variable: 'town', levels: ['Leeds', 'York'], text: 'north' },
    expected: { town: ['north'] },
    isKept: isNorthern,
  },
  {
    name: 'merging other levels',
    settings: { rows: { town: ['Leeds', 'York'] } },
    operation: { kind: 'mergeLevels', variable: 'town', levels: ['Bath', 'Kent'], text: 'south' },
    expected: { town: ['Leeds', 'York'] },
    isKept: isNorthern,
  },
  ...[{ kind: 'unmergeLevel', level: 'north' }, { kind: 'resetVariable' }].map((edit) => ({
    name: edit.kind,
    settings: { variables: NORTH, rows: { town: ['north'] } },
    operation: { ...edit, variable: 'town' },
    expected: { town: expect.arrayContaining(['Leeds', 'York']) },
    isKept: isNorthern,
  })),
  {
    name: 'cutting at the bounds of a range',
    settings: { rows: { nps: { from: 7 } } },
    operation: { kind: 'setCuts', variable: 'nps', text: '7, 9' },
    expected: { nps: ['7 – 8', '≥ 9'] },
    isKept: ({ nps }) => nps >= 7,
  },
  {
    name: 'removing the cuts',
    settings: { variables: { nps: { cut: [7] } }, rows: { nps: ['≥ 7'] } },
    operation: { kind: 'setCuts', variable: 'nps', text: '' },
    expected: { nps: { from: 7 } },
    isKept: ({ nps }) => nps >= 7,
  },
  {
    name: 'naming the bands',
    settings: { variables: { nps: { cut: [7], reference: '≥ 7' } }, rows: { nps: ['≥ 7'] } },
    operation: { kind: 'setBandNames', variable: 'nps', text: 'low, high' },
    expected: { nps: ['high'] },
    isKept: ({ nps }) => nps >= 7,
  },
  {
    name: 'moving the bound of a named band',
    settings: { variables: { nps: { cut: [7], levels: ['low', 'high'] } }, rows: { nps: ['high'] } },
    operation: { kind: 'setCuts', variable: 'nps', text: '5' },
    expected: { nps: ['high'] },
    isKept: ({ nps }) => nps >= 5,
  },
  {
    name: 'merging the source of a filtered variable',
    settings: { variables: { area: { from: 'town' } }, rows: { area: ['Leeds', 'York'] } },
    operation: { kind: 'mergeLevels', variable: 'town', levels: ['Leeds', 'York'], text: 'north' },
    expected: { area: ['north'] },
    isKept: isNorthern,
  },
])('a row filter is carried over after $name', async ({ settings, operation, expected, isKept }) => {
  writeSettings(settings);
  await applyOperations(operation);
  expect(readSettings().rows).toEqual(expected);
  expect(listKeptRows()).toEqual(findRows(isKept));
  expect(createOverview(study).problems).toEqual([]);
});

test.each([
  [{ kind: 'setRowBound', variable: 'day', bound: 'from', text: '3/16' }, 'is not a date'],
  [{ kind: 'setRowBound', variable: 'day', bound: 'from', text: '2031-01-01' }, 'keeps no row'],
  [{ kind: 'setRowBound', variable: 'nps', bound: 'to', text: '2' }, 'keeps no row'],
  [{ kind: 'declareMissing', variable: 'town', levels: ['York'] }, 'the filter on `town`'],
  [{ kind: 'setMissingCodes', variable: 'town', text: 'york' }, 'the filter on `town`'],
  [{ kind: 'mergeLevels', variable: 'town', levels: ['York', 'Kent'], text: 'York' }, 'the filter on `town`'],
  [{ kind: 'setCuts', variable: 'nps', text: '5' }, 'the filter on `nps`'],
  [{ kind: 'setCuts', variable: 'nps', text: '7, 3' }, 'strictly increasing'],
  [{ kind: 'setCuts', variable: 'day', text: 'soon' }, 'is not a date'],
  [{ kind: 'setReference', variable: 'town', level: 'Hull' }, 'no longer has the level'],
  [{ kind: 'deriveVariable', variable: 'town', text: 'NPS' }, 'already a variable'],
  [{ kind: 'saveCode', name: 'a', rule: { any: ['the'] } }, 'not counted'],
])('%j is refused, and the file is unchanged', async (operation, message) => {
  const settings = { rows: { town: ['York'], nps: { from: 7 } } };
  writeSettings(settings);
  await expect(applyOperations(operation)).rejects.toThrow(message);
  expect(readSettings()).toEqual(settings);
});

test('a filter that keeps only rows that the fit left out is applied without a refit', async () => {
  const yorkStudy = openInPanel(yorkFitted);
  writeSettings({ rows: { town: ['York'] } });
  await applySettingOperation(yorkStudy, configPath, { kind: 'keepLevels', variable: 'town', levels: ['Kent'] });
  yorkStudy.setDefinitions(readSettings());
  expect(createOverview(yorkStudy)).toMatchObject({ problems: [], rowFilterVariables: ['town'] });
  expect(yorkStudy.sample.allDocuments).toHaveLength(SURVEY_ROWS.filter(({ town }) => town === 'Kent').length);
});

test('operations apply to the latest file, whatever the study last loaded', async () => {
  const report = [{ show: 'topics' }, { show: 'counts', code: 'food' }];
  const [, { id }] = listSections(report, ['text']);
  writeSettings({
    report: [{ show: 'map' }, report[0], { show: 'map', question: ['other'] }, report[1]],
    variables: { town: { missing: ['Bath'] } },
    codes: { food: { any: ['soup'] } },
  });
  await applyOperations(
    { kind: 'setNote', id, text: 'A note' },
    { kind: 'moveSection', id, offset: -1 },
    { kind: 'addSection', section: report[0] },
    { kind: 'declareMissing', variable: 'town', levels: ['Kent'] },
    { kind: 'saveCode', savedName: 'food', name: 'meals', rule: { any: ['soup'] } },
  );
  expect(readSettings()).toEqual({
    report: [
      { show: 'map' },
      { show: 'counts', code: 'meals', note: 'A note' },
      { show: 'map', question: ['other'] },
      report[0],
    ],
    variables: { town: { missing: ['Bath', 'Kent'] } },
    codes: { meals: { any: ['soup'] } },
  });
});

test.each(['{"rows": {', '{"rows": {"town": []}}'])('%s is reported once, until it is corrected', async (text) => {
  writeSettings({});
  await reloadStudy();
  writeFiles(directory, { 'topic-lens.json': text });
  expect([await reloadStudy(), await reloadStudy()]).toEqual([true, false]);
  expect(createOverview(study).problems).toEqual([expect.stringMatching(/^topic-lens.json, line 1/)]);
  writeSettings({});
  expect(await reloadStudy()).toBe(true);
  expect(createOverview(study).problems).toEqual([]);
});

test('outside the panel, an invalid filter is refused instead of skipped', () => {
  fitted.setDefinitions({ rows: { day: { from: '2031-01-01' } } });
  expect(() => fitted.definitions.getCorpus()).toThrow('keeps no row');
  fitted.setDefinitions({});
});

const VARIABLES = ['town', 'TOWN', 'age', 'day', 'agree', 'nps', 'band', 'absent', 'constructor'];
const VALUES = [
  'York',
  'Kent',
  'Leeds',
  'Bath',
  'Agree',
  'x',
  '3/16',
  '2024-03-15',
  '2031-01-01',
  -99,
  0,
  7,
  10,
  77,
  '≥ 7',
];
const WORDS = ['soup', 'the', 'zeppelins', 'tra*', '*', '(', 'train station'];

function createGenerators(seed) {
  const random = createRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const pickSeveral = (list) => range(1 + Math.floor(random() * 3)).map(() => pick(list));
  const pickFields = (fields, probability = 0.25) =>
    Object.fromEntries(Object.entries(fields).filter(() => random() < probability));
  const createRecord = (keys, createValue) => Object.fromEntries(pickSeveral(keys).map((key) => [key, createValue()]));
  return { random, pick, pickSeveral, pickFields, createRecord };
}

function generateDefinitions(seed, sectionKinds) {
  const { random, pick, pickSeveral, pickFields, createRecord } = createGenerators(seed);
  const createVariable = () =>
    pickFields({
      from: pick(VARIABLES),
      missing: pickSeveral(VALUES),
      cut: pickSeveral(VALUES),
      levels: pickSeveral(['a', 'b', 'c']),
      merge: createRecord(['x', 'York'], () => pickSeveral(VALUES)),
      rest: 'x',
      order: pickSeveral(VALUES),
      reference: pick(VALUES),
    });
  const createSection = () => ({
    show: pick([...sectionKinds, 'unknown']),
    ...pickFields({ by: pick(VARIABLES), of: pick(VARIABLES), topic: pick([0, 1, 2, 9]) }, 0.6),
    ...pickFields(
      {
        part: 3,
        code: pick(['a', 'z']),
        codes: true,
        level: String(pick(VALUES)),
        pair: [String(pick(VALUES)), String(pick(VALUES))],
        lines: pick(VARIABLES),
        controls: pickSeveral(VARIABLES),
        formula: pick(['town +', 's(age)', 'town * nps']),
        cluster: pick(VARIABLES),
        weights: pick(VARIABLES),
        measure: 'x',
        search: pick(WORDS),
        where: [{ name: pick(VARIABLES), from: pick(VALUES) }],
      },
      0.1,
    ),
  });
  const createFilter = () =>
    random() < 0.5 ? pickSeveral(VALUES) : pickFields({ from: pick(VALUES), to: pick(VALUES) }, 0.6);
  return pickFields(
    {
      variables: createRecord(VARIABLES, createVariable),
      rows: createRecord(VARIABLES, createFilter),
      codes: createRecord(['a', 'b'], () =>
        pickFields({ any: pickSeveral(WORDS), all: [pick(WORDS)], none: [pick(WORDS)] }, 0.5),
      ),
      report: range(4).map(createSection),
    },
    0.85,
  );
}

async function runPanelQueries() {
  const queries = bindQueries(study, () => createJobControl({ threads: 1 }));
  const overview = createOverview(study);
  expect(new Set(overview.problems).size).toBe(overview.problems.length);
  for (const { name } of queries.listCovariatesByPriority()) queries.getVariableDetail(name);
  for (const { name, ...rule } of [...overview.codes, ...overview.skippedCodes]) queries.matchCode(rule, name);
  const { sections } = await composeReport(study, {}, createJobControl({ threads: 1 }));
  expect(sections).toHaveLength(overview.report.length);
}

const SEED_COUNT = 70;
const OPERATION_COUNT = 150;

test('under random definitions, the queries of Variables, Codes and Report answer', async () => {
  const sectionKinds = (await loadReports()).flatMap(({ sections }) => Object.keys(sections));
  const failures = [];
  for (const seed of range(SEED_COUNT)) {
    const defined = generateDefinitions(seed, sectionKinds);
    expect(findOptionsError(defined)).toBeUndefined();
    study.setDefinitions(defined);
    await runPanelQueries().catch((error) => failures.push(`seed ${seed}: ${error.stack.slice(0, 500)}`));
  }
  expect(failures).toEqual([]);
});

test('the queries answer if a filter keeps a single row', async () => {
  const { age, day, town, nps } = SURVEY_ROWS[0];
  study.setDefinitions({
    variables: { age: { missing: [-99] } },
    rows: { age: [age], day: [day], town: [town], nps: [nps] },
  });
  expect(listKeptRows()).toEqual([0]);
  await runPanelQueries();
});

test('no sequence of operations causes a problem, or drops a filter that it was not asked to', async () => {
  const { pick, pickSeveral } = createGenerators(1);
  writeSettings({ variables: { age: { missing: [-99] } } });
  await reloadStudy();
  for (const step of range(OPERATION_COUNT)) {
    const queries = bindQueries(study, () => createJobControl({ threads: 1 }));
    const variable = pick(study.definitions.getVariables().covariates).name;
    const levelNames = queries.getVariableDetail(variable).levels.map(({ name }) => name);
    const [levels, text] = [pickSeveral(levelNames), pickSeveral(VALUES).join(', ')];
    const edit = pick([
      ...['setMissingCodes', 'setCuts', 'setBandNames'].map((kind) => ({ kind, text })),
      ...['unmergeLevel', 'setReference', 'moveLevel'].map((kind) => ({ kind, level: levels[0], offset: 1 })),
      ...['mergeLevels', 'declareMissing', 'keepLevels'].map((kind) => ({ kind, levels, text: pick(['x', 'York']) })),
      { kind: 'setRowBound', bound: pick(['from', 'to']), text: String(pick(VALUES)) },
      { kind: 'deriveVariable', text: 'band' },
      { kind: 'resetVariable' },
      { kind: 'removeRowFilter' },
    ]);
    const [filterNames, keptRows] = [Object.keys(readSettings().rows ?? {}), listKeptRows()];
    await applyOperations({ ...edit, variable }).catch(ignoreRefusal);
    const context = `step ${step}: ${JSON.stringify([variable, edit])}`;
    expect(createOverview(study).problems, context).toEqual([]);
    if (edit.kind !== 'removeRowFilter')
      expect(Object.keys(readSettings().rows ?? {}), context).toEqual(expect.arrayContaining(filterNames));
    if (['mergeLevels', 'unmergeLevel', 'setBandNames', 'moveLevel', 'resetVariable'].includes(edit.kind))
      expect(listKeptRows(), context).toEqual(keptRows);
  }
});
