/** A document link resolves to its passage in every format, and after the file is edited. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { toPassageRequest } from '../../src/common/captions';
import { range } from '../../src/common/collections';
import { getTopicPassages } from '../../src/study/passages';
import { createEditorQueries } from '../../src/workers/editor-queries';
import { getInputPath } from '../helpers/input-fixtures';
import { COOKING_WORDS, TABLE_ROWS, generateSentence, toCsv, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { fitTestStudy, createWorkspace, writeFiles } from '../helpers/workspace';

const PARAGRAPHS = range(16).map((i) =>
  range(8)
    .map((j) => generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, 8 * i + j, 12))
    .join(' '),
);
const extractWords = (text) => text.match(/\p{L}+/gu).join(' ');

async function fitFile(name, content) {
  const directory = createWorkspace({ [name]: content });
  const study = await fitTestStudy(directory, { topics: 2 });
  const editor = createEditorQueries(study);
  const getSelectedText = async (request) => {
    const { from, to, plainText } = await editor.locatePassage(request);
    const lines = (plainText?.text ?? request.unsavedText ?? readFileSync(join(directory, name), 'utf8'))
      .split(/\r?\n/)
      .slice(from[0], to[0] + 1);
    lines.push(lines.pop().slice(0, to[1]));
    return lines.join('\n').slice(from[1]);
  };
  return {
    directory,
    study,
    editor,
    getSelectedText,
    passages: [0, 1].flatMap((topic) => getTopicPassages(study, topic)),
  };
}

test.each([
  ['a.md', PARAGRAPHS.join('\r\n\r\n')],
  ['one-line.txt', PARAGRAPHS.join(' ')],
  ['legacy.txt', iconv.encode(`${PARAGRAPHS.join('\n\n')}\n駅前の駐車場が満車でした。`, 'shift_jis')],
  ['a.ipynb', JSON.stringify({ cells: PARAGRAPHS.map((source) => ({ cell_type: 'markdown', source })) })],
  ['a.eml', `From: Ann <a@example.org>\nSubject: Notes\n\n${PARAGRAPHS.join('\n\n')}`],
  ['a.csv', toCsv(TABLE_ROWS)],
  ['wide.csv', toCsv(TABLE_ROWS.map((row) => ({ ...Object.fromEntries(range(30).map((i) => [`q${i}`, i])), ...row })))],
  ['a.json', JSON.stringify({ rows: TABLE_ROWS })],
  ['a.jsonl', TABLE_ROWS.map((row) => JSON.stringify(row)).join('\n')],
  ['a.xlsx', readFileSync(getInputPath('xlsx-chart-sheet/chart.xlsx'))],
  [
    'a.parquet',
    Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'text', data: TABLE_ROWS.map(({ text }) => text) }] })),
  ],
  ['a.sav', readFileSync('test/fixtures/spss/survey.sav')],
  [
    'a.mbox',
    TABLE_ROWS.map(
      ({ text }) => `From a@example.org Mon Jan 1 00:00:00 2024\nFrom: Ann <a@example.org>\n\n${text}\n`,
    ).join('\n'),
  ],
  [
    'a.vtt',
    `WEBVTT\n\n${TABLE_ROWS.map(({ text }, i) => `00:0${i % 10}.000 --> 00:10.000\n<v ${['Ann', 'Bo'][i % 2]}>${text}\n`).join('\n')}`,
  ],
])('in %s, each passage’s selection contains its text', async (name, content) => {
  const { getSelectedText, passages } = await fitFile(name, content);
  expect(passages.length).toBeGreaterThan(3);
  for (const passage of passages)
    expect(extractWords(await getSelectedText(toPassageRequest(passage, passage.text)))).toContain(
      extractWords(passage.text),
    );
});

test('Word and PDF passages come with extracted text, and UTF-8 passages do not', async () => {
  const files = { 'a.docx': getInputPath('docx-ruby-lost/fld.docx'), 'b.pdf': getInputPath('pdf-spacing/hy.pdf') };
  const directory = createWorkspace({
    ...Object.fromEntries(Object.entries(files).map(([name, path]) => [name, readFileSync(path)])),
    'c.md': PARAGRAPHS.join('\n\n'),
  });
  const editor = createEditorQueries(await fitTestStudy(directory, { topics: 2 }));
  const locations = await Promise.all([0, 1, 2].map((document) => editor.locatePassage({ document, line: 1 })));
  expect(locations.map(({ plainText }) => plainText?.text)).toEqual([
    expect.stringContaining('onion garlic'),
    expect.stringContaining('long-term'),
    undefined,
  ]);
});

test('a passage is located after saved or unsaved edits insert lines and change its words', async () => {
  const { directory, study, getSelectedText } = await fitFile('a.md', PARAGRAPHS.join('\n\n'));
  const request = toPassageRequest(study.sources.getDocumentLink(5));
  const originalWords = extractWords(await getSelectedText(request)).slice(4, 200);
  const editedText = `New lines.\n\n\n${PARAGRAPHS.join('\n\n').replaceAll('. The', '; so the')}`;
  const getUneditedWords = async (passageRequest) =>
    extractWords(await getSelectedText(passageRequest)).replaceAll('so the', 'The');
  expect(await getUneditedWords({ ...request, unsavedText: editedText })).toContain(originalWords);
  writeFiles(directory, { 'a.md': editedText });
  expect(await getUneditedWords(request)).toContain(originalWords);
});

test('a deleted row has no location, and a later row resolves to its new line', async () => {
  const { directory, study, editor, getSelectedText } = await fitFile('a.csv', toCsv(TABLE_ROWS));
  writeFiles(directory, { 'a.csv': toCsv(TABLE_ROWS.slice(1)) });
  expect([
    await editor.locatePassage(toPassageRequest(study.sources.getDocumentLink(0))),
    await getSelectedText(toPassageRequest(study.sources.getDocumentLink(4))),
  ]).toEqual([undefined, TABLE_ROWS[4].text]);
});
