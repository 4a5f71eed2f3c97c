/** No text is dropped or misclassified without a notice. */
import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { getInputPath } from '../helpers/input-fixtures';
import { COOKING_WORDS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { runCliJson, fitTestStudy, inspectFiles } from '../helpers/workspace';

test.each(['bmw.txt', 'id3.txt', 'mz.txt', 'bmi.csv'])(
  '%s starts with a binary format’s signature, and is read as text',
  (name) => {
    expect(
      new Set(runCliJson('inspect', getInputPath('looks-binary', name)).documents.map(({ status }) => status)),
    ).toEqual(new Set(['modelled']));
  },
);

test('text with a binary signature is read in a legacy encoding too, and an image is excluded', async () => {
  const files = {
    'a.txt': iconv.encode('BMW’s café sold crème brûlée for £5 at the show.', 'cp1252'),
    'b.txt': readFileSync('media/icon.png'),
  };
  expect((await inspectFiles(files)).documents).toMatchObject([
    { terms: { BMW: 1, café: 1 } },
    { reason: expect.stringContaining('binary') },
  ]);
});

test.each([
  ['cut.csv', '保育園'],
  ['en.csv', 'café'],
])('%s is decoded as UTF-8 despite one invalid byte, whose line is reported', (name, word) => {
  const path = getInputPath('one-bad-byte', name);
  const lineNumber =
    readFileSync(path, 'utf8')
      .split('\n')
      .findIndex((lineText) => lineText.includes('\ufffd')) + 1;
  const { documents, notices } = runCliJson('inspect', path);
  expect([documents[0].encoding, documents[0].terms[word]]).toEqual(['UTF-8', 1]);
  expect(notices).toContainEqual(expect.stringContaining(`${name}, line ${lineNumber}: a character is damaged`));
});

test('repeated answers are retained, and a repeated line in a table of articles is removed as boilerplate', async () => {
  const { documents } = await inspectFiles(getInputPath('repeats-eat-answers'), { text: ['likes', 'dislikes'] });
  expect(documents.filter(({ terms }) => terms.expensive)).toHaveLength(20);
  const articles = range(20).map((i) => ({
    text: `"${generateSentence(COOKING_WORDS, i, 80)}\nSubscribe to our newsletter."`,
  }));
  expect((await inspectFiles({ 'a.csv': toCsv(articles) })).documents.filter(({ terms }) => terms.newsletter)).toEqual(
    [],
  );
});

test('a term in half the answers is retained, and terms pruned as too common are reported', async () => {
  expect((await fitTestStudy(getInputPath('common-words-silent'))).fit.corpus.terms).toContain('price cost fee');
  const { summary } = await fitTestStudy({
    'a.csv': toCsv(
      range(40).map((i) => ({ text: `Survey ${generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i)}` })),
    ),
  });
  expect([summary.commonTerms, summary.notices]).toEqual([
    ['survey'],
    expect.arrayContaining([expect.stringContaining('“survey”')]),
  ]);
});

test.each([
  ['names', 'Any other comments?'],
  ['address', 'ご意見'],
  ['ticks', 'Anything else?'],
])('an optional comment column is selected as the text, and not the %s column', async (name, column) => {
  const { summary } = await fitTestStudy(getInputPath(`wrong-text-column-${name}`));
  // The notice that a fit has no topic structure precedes those of reading.
  const firstReadingNotice = summary.notices[summary.hasStructure ? 0 : 1];
  expect([summary.text, firstReadingNotice]).toEqual([[column], `The text was read from “${column}”.`]);
});

test('a table with names but no free-text column is refused until `text` is set', async () => {
  const csv = readFileSync(getInputPath('wrong-text-column-names/survey.csv'), 'utf8').replace(/,[^,]*$/gm, ',yes');
  await expect(inspectFiles({ 'a.csv': csv })).rejects.toMatchObject({ remedy: { kind: 'chooseText' } });
});
