/** The registry merges the parts of all analyses by name, so a duplicate name would silently replace another. */
import { expect, test } from 'vitest';
import { ANALYSES, loadReports } from '../../src/analyses/registry';
import { composeReport } from '../../src/report/compose';
import { createNoteFiles } from '../helpers/synthetic-texts';
import { createJobControl, fitTestStudy } from '../helpers/workspace';

const sectionKinds = (await loadReports()).flatMap(({ sections }) => Object.keys(sections));

const listKeys = (part) => ANALYSES.flatMap((analysis) => Object.keys(analysis[part] ?? {}));

test.each([
  ['query name', [...listKeys('queries'), ...listKeys('concurrentQueries')]],
  ['library method name', listKeys('methods')],
  ['command name', ANALYSES.flatMap(({ commands = [] }) => commands.map(({ name }) => name))],
  ['view name', ANALYSES.flatMap(({ views = [] }) => views)],
  ['section kind', sectionKinds],
])('every %s is unique across analyses', (_, names) => {
  expect(names.length).toBeGreaterThan(1);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test.each(['histogram', 'constructor'])(
  'a section with the unknown `show` “%s” has a problem that lists the valid kinds, and the others are rendered',
  async (show) => {
    const report = [{ show: 'topics' }, { show }, { show: 'words', topic: 1 }];
    const study = await fitTestStudy(createNoteFiles(), { topics: 2, report });
    const { sections } = await composeReport(study, {}, createJobControl());
    expect(sections.map(({ index, problem }) => [index, problem])).toEqual([
      [0, undefined],
      [1, `Section 2 could not be made. \`show\` is “${show}”, and must be one of: ${sectionKinds.join(', ')}.`],
      [2, undefined],
    ]);
  },
);
