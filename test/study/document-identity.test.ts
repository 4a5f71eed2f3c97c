/** Corrections follow their documents through edits and refits, or are listed. Each test knows the true document. */
import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { NO_TOPIC } from '../../src/common/topics';
import { getDocumentId } from '../../src/corpus/corpus';
import { estimateSimilarity, sketchHashes } from '../../src/corpus/identity/sketch';
import { fit, open } from '../../src/index';
import { createRandom } from '../../src/stats/random';
import { writeAnnotationsFile } from '../../src/storage/annotations-file';
import { readStudy } from '../../src/storage/model-file';
import { ModelStore } from '../../src/storage/model-store';
import { annotateStudy } from '../../src/study/annotations/apply-change';
import { DocumentIdentities, migrateAnnotations } from '../../src/study/identity/document-identities';
import { LoadedStudy } from '../../src/study/loaded-study';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { fitIntoStore } from '../../src/workers/save-fit';
import {
  createFitRequest,
  createJobControl,
  createWorkspace,
  fitTestStudy,
  readTestCorpus,
  writeFiles,
} from '../helpers/workspace';

const RUN = { threads: 1 };
const TICKETS = readFileSync('test/fixtures/inputs/correction-moves/tickets.csv', 'utf8');
const SYLLABLES = ['ba', 'ko', 'mi', 'ru', 'te', 'zo', 'ni', 'pa'];
const WORDS = SYLLABLES.flatMap((a) => SYLLABLES.map((b) => `${a}${b}x`));

function generateText(seed, wordCount = 6) {
  const random = createRandom(seed + 1);
  return range(wordCount)
    .map(() => WORDS[Math.floor(random() * WORDS.length)])
    .join(' ');
}
const toTable = (header, rows) => [header, ...rows, ''].join('\n');
const generateRows = (formatRow, firstSeed = 0) => range(12).map((i) => formatRow(generateText(firstSeed + i), i));
const createNotes = () => Object.fromEntries(range(6).map((i) => [`${i}.md`, generateText(i, 60)]));
const deleteRow = (table, rowId) => table.replace(new RegExp(`^${rowId},.*\n`, 'm'), '');

/** Corrects the documents `ids` of the files `before`, and returns where each correction is in the files `after`. */
async function carryOver(before, ids, after, options = {}, { hasHashes = true } = {}) {
  const readFiles = (files, extraOptions = {}) =>
    readTestCorpus(createWorkspace(files), { minDocuments: 1, ...options, ...extraOptions });
  const previous = { ...(await readFiles(before)), ...(!hasHashes && { hashes: undefined }) };
  const corpus = await readFiles(after);
  const previousIds = range(previous.registry.file.length).map((document) => getDocumentId(previous, document));
  const identities = new DocumentIdentities(previous);
  const corrections = ids.map((id) => ({ ...identities.identifyDocument(previousIds.indexOf(id)), topic: 0 }));
  return new DocumentIdentities(corpus)
    .carryOverCorrections(corrections)
    .map(({ document }) => (document === undefined ? 'unplaced' : getDocumentId(corpus, document)));
}

describe.each([true, false])('from a model with hashes: %s', (hasHashes) => {
  const run = (before, ids, after) => carryOver(before, ids, after, { text: 'text' }, { hasHashes });
  const plainRows = generateRows((text, i) => `${text},${i % 2 ? 'north' : 'south'}`);
  const createTable = (...rows) => toTable('text,region', [...rows, ...plainRows]);

  test('a row follows its id through an edit, a reordering and a rename', async () => {
    const rows = generateRows((text, i) => `T${i},${text}`);
    const edited = rows.with(3, 'T3,something else entirely').toReversed();
    expect(
      await run({ 'a.csv': toTable('id,text', rows) }, ['a.csv#4'], { 'b.csv': toTable('id,text', edited) }),
    ).toEqual(['b.csv#9']);
  });

  test('row numbers that an export assigns anew are not ids', async () => {
    const number = (rows) => ({
      'a.csv': toTable(
        'id,text,region',
        rows.map((row, i) => `${i + 1},${row}`),
      ),
    });
    expect(await run(number(plainRows), ['a.csv#1'], number(plainRows.slice(1)))).toEqual(['unplaced']);
  });

  test('an id that each monthly file reuses stays in its file', async () => {
    const [jan, feb] = [0, 100].map((seed) =>
      toTable(
        'id,text',
        generateRows((text, i) => `R${i},${text}`, seed),
      ),
    );
    const before = { 'jan.csv': jan, 'feb.csv': feb };
    const ids = ['jan.csv#3', 'feb.csv#5'];
    expect(await run(before, ids, { 'feb.csv': deleteRow(feb, 'R0') })).toEqual(['unplaced', 'feb.csv#4']);
    expect(await run(before, ids, { 'jan.csv': feb })).toEqual(['unplaced', 'jan.csv#5']);
    expect(await run({ 'jan.csv': jan }, ['jan.csv#3'], { 'feb.csv': feb })).toEqual(['unplaced']);
  });

  test('rows with the same text are told apart by their other cells', async () => {
    const before = { 'a.csv': createTable('fine soup,north', 'fine soup,south') };
    const after = { 'a.csv': createTable('fine soup,south') };
    expect(await run(before, ['a.csv#2'], after)).toEqual(['a.csv#1']);
    expect(await run(before, ['a.csv#1'], after)).toEqual(['unplaced']);
  });

  test('identical rows are interchangeable only if their number is unchanged, or all are corrected', async () => {
    const repeat = (count, ...rows) => ({
      'a.csv': createTable(...rows, ...range(count).map(() => 'fine soup,north')),
    });
    expect(await run(repeat(2), ['a.csv#2'], repeat(2, 'new row,south'))).toEqual(['a.csv#3']);
    expect(await run(repeat(2), ['a.csv#2'], repeat(1))).toEqual(['unplaced']);
    expect(await run(repeat(2), ['a.csv#2'], repeat(3))).toEqual(['unplaced']);
    expect(await run(repeat(2), ['a.csv#1', 'a.csv#2'], repeat(1))).toEqual(['a.csv#1']);
    expect((await run(repeat(2), ['a.csv#1', 'a.csv#2'], repeat(3))).sort()).toEqual(['a.csv#1', 'a.csv#2', 'a.csv#3']);
  });

  test('deleting one monthly file does not affect an identical row in another', async () => {
    const feb = toTable('text,region', ['fine soup,north', ...generateRows((text) => `${text},south`, 100)]);
    const before = { 'jan.csv': createTable('fine soup,north'), 'feb.csv': feb };
    expect(await run(before, ['feb.csv#1'], { 'feb.csv': feb })).toEqual(['feb.csv#1']);
    expect(await run(before, ['jan.csv#1'], { 'feb.csv': feb })).toEqual(['unplaced']);
  });

  test('a row survives an added column', async () => {
    const after = toTable(
      'text,region,coder',
      plainRows.slice(1).map((row) => `${row},x`),
    );
    expect(await run({ 'a.csv': createTable() }, ['a.csv#5'], { 'a.csv': after })).toEqual(['a.csv#4']);
  });

  test('a file survives a rename, an edit, and both', async () => {
    const { '0.md': first, '1.md': second, '2.md': third, ...others } = createNotes();
    const after = { ...others, 'a.md': first, '1.md': `${second} harbour`, 'c.md': `lighthouse ${third} harbour` };
    expect(await run(createNotes(), ['0.md', '1.md', '2.md'], after)).toEqual(['a.md', '1.md', 'c.md']);
  });
});

test('a correction does not pass to a file that resembles its deleted file, or that took its name', async () => {
  const { '0.md': first, ...others } = createNotes();
  const nearCopy = { ...others, 'draft.md': `${first} harbour` };
  expect(await carryOver({ '0.md': first, ...nearCopy }, ['0.md'], nearCopy)).toEqual(['unplaced']);
  const copy = { ...others, 'copy.md': first };
  expect(await carryOver({ '0.md': first, ...copy }, ['0.md'], copy)).toEqual(['unplaced']);
  expect(await carryOver(createNotes(), ['0.md'], { ...others, '0.md': generateText(99, 60) })).toEqual(['unplaced']);
  const swapped = { ...others, '0.md': others['1.md'], '1.md': first };
  expect(await carryOver(createNotes(), ['0.md', '1.md'], swapped)).toEqual(['1.md', '0.md']);
});

test('a passage follows its text in a renamed and edited file, and a whole file gains its new passages', async () => {
  const paragraphs = range(6).map((i) => generateText(50 + i, 40));
  const before = { ...createNotes(), 'a.md': paragraphs.join('\n\n') };
  const edited = [generateText(70, 40), ...paragraphs.with(1, `${paragraphs[1]} harbour`).toSpliced(4, 1)];
  const run = (ids) =>
    carryOver(before, ids, { ...createNotes(), 'b.md': edited.join('\n\n') }, { split: 'paragraph' });
  expect(await run(['a.md#1', 'a.md#2', 'a.md#5'])).toEqual(['b.md#2', 'b.md#3', 'unplaced']);
  expect(await run(range(6).map((i) => `a.md#${i + 1}`))).toEqual(range(6).map((i) => `b.md#${i + 1}`));
});

test('the setting `id` works for a column that is kept out of the model, and refuses an unknown one', async () => {
  const rows = generateRows((text, i) => `person${i}@example.com,${text}`);
  const before = { 'a.csv': toTable('email,text', rows) };
  const after = { 'a.csv': toTable('email,text', rows.with(4, 'person4@example.com,other words').slice(1)) };
  expect(await carryOver(before, ['a.csv#5'], after, { id: 'email' })).toEqual(['a.csv#4']);
  expect(await carryOver(before, ['a.csv#5'], after)).toEqual(['unplaced']);
  const out = join(createWorkspace(), 'm.topics');
  const study = await fit(createWorkspace(before), { id: 'email', topics: 2, minDocuments: 1 }, RUN);
  await study.label({ kind: 'correct', id: 'person4@example.com', topic: 1 });
  await study.save(out);
  expect(readFileSync(out, 'latin1')).not.toContain('person4');
  await expect(readTestCorpus(createWorkspace(before), { id: 'mail' })).rejects.toThrow('Did you mean `email`?');
});

test('the similarity of large sets is estimated without saturation', () => {
  const sketchRange = (start) => sketchHashes(new Int32Array(2e6).map((_, i) => start + i));
  expect(estimateSimilarity(sketchRange(0), sketchRange(2e6))).toBeLessThan(0.1);
});

describe('correction-moves', () => {
  const listCorrected = async (path) => {
    const study = new LoadedStudy((await readStudy(path)).data, { roots: [] });
    const { correctedTopics } = study.groupedTopics.corrected;
    return [...correctedTopics].map(([document, topic]) => [
      study.fit.identities.describeDocument(document).rowId,
      topic,
    ]);
  };

  test.each([2, 3])(
    'T009 keeps the correction of a format %i model, which is listed once it is deleted',
    async (format) => {
      const directory = createWorkspace({ 'tickets.csv': TICKETS });
      const out = join(createWorkspace(), 'm.topics');
      const refit = (table) =>
        fit(join(writeFiles(directory, { 'tickets.csv': table }), 'tickets.csv'), { topics: 3 }, { ...RUN, out });
      if (format === 2) {
        copyFileSync('test/fixtures/format-2/corrected-tickets.topics', out);
      } else {
        const study = await refit(TICKETS);
        await study.label({ kind: 'correct', id: 'tickets.csv#10', topic: 'none' });
        await study.save(out);
      }
      expect(await listCorrected(out)).toEqual([['T009', NO_TOPIC]]);
      expect((await refit(deleteRow(TICKETS, 'T000'))).summary.warnings).toEqual([]);
      expect(await listCorrected(out)).toEqual([['T009', NO_TOPIC]]);

      const { summary } = await refit(TICKETS.replace('T009', 'T999'));
      expect(summary.warnings).toEqual([expect.stringContaining('1 of your corrections could not be placed')]);
      expect(await listCorrected(out)).toEqual([]);
      const [placing, discarding] = [await open(out), await open(out)];
      const [{ key, candidates, ...unplaced }] = await placing.unplaced();
      expect(unplaced).toMatchObject({ rowId: 'T009', topic: 'none', words: expect.arrayContaining(['courier']) });
      expect(candidates[0].rowId).toBe('T999');
      await discarding.label({ kind: 'discard', key });
      expect(await discarding.problems()).toEqual([]);
      await expect(discarding.label({ kind: 'discard', key })).rejects.toThrow('No unplaced correction');
      await placing.label({ kind: 'place', key, id: 'T999' });
      const placedPath = join(createWorkspace(), 'placed.topics');
      await placing.save(placedPath);
      expect([await listCorrected(placedPath), await placing.unplaced()]).toEqual([[['T999', NO_TOPIC]], []]);

      await refit(TICKETS);
      expect(await listCorrected(out)).toEqual([['T009', NO_TOPIC]]);
    },
  );

  test('a format 2 labels file carries over to a refit of the renamed and edited table', async () => {
    const fixturePath = resolve('test/fixtures/format-2/corrected-tickets.topics');
    const directory = createWorkspace({ 'tickets.csv': TICKETS });
    const store = new ModelStore(createWorkspace(), () => {});
    const fitTable = async (target) => {
      await fitIntoStore(createFitRequest(directory, { topics: 3 }, target), store.directory, createJobControl());
      return (await store.readCurrentMetadata()).id;
    };
    const previousId = await fitTable('tickets.csv');
    copyFileSync(fixturePath, store.getFilePath(previousId));
    await writeAnnotationsFile(
      store.getFilePath(previousId, 'labels.json'),
      (await readStudy(fixturePath)).data.annotations,
    );
    rmSync(join(directory, 'tickets.csv'));
    writeFiles(directory, { 'renamed.csv': deleteRow(TICKETS, 'T000') });
    expect(await listCorrected(store.getFilePath(await fitTable('renamed.csv')))).toEqual([['T009', NO_TOPIC]]);
  });
});

test.each(['annotated', 'lda'])('migration keeps the corrections of %s.topics on their documents', async (name) => {
  const { corpus, annotations } = (await readStudy(`test/fixtures/format-2/${name}.topics`)).data;
  const identities = new DocumentIdentities(corpus);
  const expected = identities.resolveCorrections(annotations.corrections);
  const migrated = migrateAnnotations(annotations, corpus).corrections;
  expect(expected.size).toBeGreaterThan(0);
  expect(identities.resolveCorrections(migrated)).toEqual(expected);
  expect(identities.resolveCorrections(identities.carryOverCorrections(migrated))).toEqual(expected);
});

describe.each([true, false])('a renamed and edited file, in a model with hashes: %s', (hasHashes) => {
  async function renameAndEdit(files, target, [path, newPath], text) {
    const directory = createWorkspace(files);
    const fitted = await fitTestStudy(directory, { topics: 2, minDocuments: 1 }, { target });
    const data = fitted.toStudyData();
    const study = new LoadedStudy(
      hasHashes ? data : { ...data, corpus: { ...data.corpus, hashes: undefined } },
      fitted.environment,
    );
    const editor = createEditorQueries(study, Date.now());
    renameSync(join(directory, path), join(directory, newPath));
    writeFiles(directory, { [newPath]: text });
    const changes = await editor.detectChanges();
    await editor.setText('key', { absolutePath: join(directory, newPath), name: newPath, text, isDirty: false });
    return { study, editor, changes };
  }
  const EXPECTED_CHANGES = { addedCount: 0, removedCount: 0, renamedCount: 1, changedCount: 1 };

  test('stays in Find', async () => {
    const files = { ...createNotes(), '2.md': `lighthouse ${generateText(2, 60)}` };
    const { editor, changes } = await renameAndEdit(files, '', ['2.md', 'new.md'], `${files['2.md']} harbour wall`);
    expect(changes).toMatchObject(EXPECTED_CHANGES);
    expect((await editor.searchDocuments('lighthouse', 1))[0].path).toBe('new.md');
  });

  test('is not confused with an unrelated new file', async () => {
    const text = range(60)
      .map((i) => `other${SYLLABLES[i % 8]}`)
      .join(' ');
    const { changes } = await renameAndEdit(createNotes(), '', ['2.md', 'new.md'], text);
    expect(changes).toMatchObject({ addedCount: 1, removedCount: 1, renamedCount: 0 });
  });

  test.each(['', 'a.csv'])('keeps the lenses and corrections of its rows (target “%s”)', async (target) => {
    const rows = generateRows((text, i) => `T${i},${text}`);
    const text = toTable('id,text', rows.slice(1).toReversed());
    const { study, editor, changes } = await renameAndEdit(
      { 'a.csv': toTable('id,text', rows) },
      target,
      ['a.csv', 'b.csv'],
      text,
    );
    annotateStudy(study, { kind: 'move', document: 11, topic: 1 });
    expect(changes).toMatchObject(EXPECTED_CHANGES);
    expect(await editor.getLenses('key', 1, 20)).toHaveLength(11);
    expect(await editor.getDocumentsAtLine('key', 2)).toEqual([11]);
  });
});

test('rows with the same first 60 characters are aligned with their own fitted rows', async () => {
  const withoutIds = TICKETS.replace(/^\w+,/gm, '');
  const directory = createWorkspace({ 'a.csv': withoutIds });
  const study = await fitTestStudy(directory, { topics: 3 });
  const lines = withoutIds.split('\n');
  writeFiles(directory, { 'a.csv': lines.toSpliced(1, 1).join('\n') });
  await createEditorQueries(study).detectChanges();
  expect([0, 9].map((document) => study.sources.diff.rowLines.get(document))).toEqual([0, 10]);
  expect(lines[10]).toContain(await study.sources.fullTexts.readDocument(9));
});
