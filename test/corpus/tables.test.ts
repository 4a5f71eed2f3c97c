import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { createXlsx } from '../helpers/office-files';
import { TABLE_ROWS, createTableFiles, toCsv } from '../helpers/synthetic-texts';
import { runCliJson, fitTestStudy, inspectFiles, createWorkspace } from '../helpers/workspace';

const SCORED_ROWS = TABLE_ROWS.map((row, i) => ({ ...row, score: i + 0.5 }));
const getDocumentContents = ({ documents }) =>
  documents.map(({ covariates, terms, status }) => ({ covariates, terms, status }));
const expectedContents = getDocumentContents(await inspectFiles({ 'b.csv': toCsv(SCORED_ROWS) }));
const parseColumn = async (name, cells) =>
  (await inspectFiles(createTableFiles((_, i) => ({ [name]: cells[i % cells.length] })))).documents
    .slice(0, cells.length)
    .map(({ covariates }) => covariates[name]);

describe('variants of a table give the same documents and covariates', () => {
  test.each([
    [
      'semicolons and decimal commas',
      'b.csv',
      toCsv(
        SCORED_ROWS.map((row) => ({ ...row, score: String(row.score).replace('.', ',') })),
        ';',
      ),
    ],
    ['tabs', 'b.tsv', toCsv(SCORED_ROWS, '\t')],
    ['CRLF and a byte order mark', 'b.csv', `\ufeff${toCsv(SCORED_ROWS, ',', '\r\n')}`],
    ['UTF-16', 'b.tsv', iconv.encode(toCsv(SCORED_ROWS, '\t', '\r\n'), 'utf16le', { addBOM: true })],
    ['a title above the header', 'b.csv', `Survey of 2024,,,,\nExported in May\n\n${toCsv(SCORED_ROWS)}`],
    ['a sep= line', 'b.csv', `sep=;\n${toCsv(SCORED_ROWS, ';')}`],
    ['empty rows and columns', 'b.csv', toCsv(SCORED_ROWS, ',', ',,\n\n,,,,\n')],
    ['JSON Lines', 'b.jsonl', SCORED_ROWS.map((row) => JSON.stringify(row)).join('\n')],
  ])('%s', async (_, name, content) => {
    expect(getDocumentContents(await inspectFiles({ [name]: content }))).toEqual(expectedContents);
  });

  test('Excel', () => {
    const rows = [
      ['A title'],
      Object.keys(SCORED_ROWS[0]),
      ...SCORED_ROWS.map((row) => Object.values({ ...row, date: new Date(row.date) })),
    ];
    expect(getDocumentContents(runCliJson('inspect', createWorkspace({ 'b.xlsx': createXlsx(rows) })))).toEqual(
      expectedContents,
    );
  });
});

test('rows keep their line numbers after a multiline cell and an unescaped quote', async () => {
  const { documents } = await inspectFiles(
    createTableFiles((_, i) => [{}, { text: '"soup\nonion ""garlic"""' }, { text: 'a 5" disk of butter' }][i]),
  );
  expect(documents.map(({ line }) => line)).toEqual([2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]);
  expect([documents[1].terms, documents[2].terms]).toEqual([
    { soup: 1, onion: 1, garlic: 1 },
    { disk: 1, butter: 1 },
  ]);
});

test('an unclosed quote is refused with its line number, and a row with too many cells is excluded', async () => {
  await expect(inspectFiles(createTableFiles((_, i) => (i === 3 ? { text: '"soup' } : {})))).rejects.toThrow(
    'b.csv, line 5',
  );
  expect(
    (await inspectFiles(createTableFiles((_, i) => (i === 3 ? { text: 'soup, onion' } : {})))).documents[3].reason,
  ).toMatch('does not match');
});

test('a single column of sentences is not split at its commas', async () => {
  const { documents } = await inspectFiles({
    'a.csv':
      'answer\nsoup, onion and garlic in the big pot\ntrains, tickets and stations all day\nbutter, flour and a very hot oven\n',
  });
  expect(documents.map(({ terms }) => Object.keys(terms).length)).toEqual([5, 4, 4]);
});

test('an ambiguous text column is refused with its candidates, and `text` selects one', async () => {
  const files = {
    'b.csv': toCsv(TABLE_ROWS.map(({ id, text }, i) => ({ id, likes: text, dislikes: TABLE_ROWS[11 - i].text }))),
  };
  await expect(inspectFiles(files)).rejects.toMatchObject({
    remedy: { kind: 'chooseText', columns: ['likes', 'dislikes'] },
  });
  expect((await inspectFiles(files, { text: 'dislikes' })).documents[0].terms).toEqual(expectedContents[11].terms);
  await expect(inspectFiles(files, { text: 'like' })).rejects.toThrow('Did you mean `likes`?');
});

test('the row limit counts rows, and not line breaks inside a cell', async () => {
  await expect(inspectFiles({ 'b.csv': `text\n${'a\n'.repeat(5_000_001)}` })).rejects.toThrow(
    'b.csv has more than 5,000,000 rows',
  );
  await expect(inspectFiles({ 'b.jsonl': '{}\n'.repeat(5_000_002) })).rejects.toThrow('more than 5,000,000 rows');
  const multilineCsv = toCsv(
    TABLE_ROWS.map((row, i) => (i === 0 ? { ...row, text: `"${row.text}${'\n'.repeat(5_000_009)}end"` } : row)),
  );
  expect((await inspectFiles({ 'b.csv': multilineCsv })).documents).toHaveLength(TABLE_ROWS.length);
});

test('three rows are excluded for three reasons, and the others keep their ids and line numbers', async () => {
  const { documents } = await inspectFiles(
    createTableFiles((_, i) => ({ 1: { text: '' }, 4: { text: 'the of and' }, 7: { text: 'zeppelin' } })[i]),
  );
  expect(documents.filter(({ status }) => status === 'modelled')).toHaveLength(9);
  expect([1, 4, 7].map((row) => documents[row].reason)).toEqual([
    'empty: no text',
    'only stop words, numbers or symbols',
    'all its words are too rare or too common',
  ]);
  expect(documents[8]).toMatchObject({ id: 'b.csv#9', line: 10, covariates: { id: 9 } });
});

describe('covariates', () => {
  test('dates are parsed from many formats, with no time zone conversion', async () => {
    const dates = [
      '2024-01-05',
      '2024/2/9',
      '2024年3月1日',
      '令和6年4月1日',
      '5 Jan 2024',
      '2024-06-30T23:59:00-11:00',
      '"March 3rd, 2024"',
      '31.12.2024',
    ];
    expect(await parseColumn('date', dates)).toEqual([
      '2024-01-05',
      '2024-02-09',
      '2024-03-01',
      '2024-04-01',
      '2024-01-05',
      '2024-06-30',
      '2024-03-03',
      '2024-12-31',
    ]);
    expect(await parseColumn('date', ['03/04/2024', '25/04/2024'])).toEqual(['2024-04-03', '2024-04-25']);
    expect(await parseColumn('date', ['03/04/2024', '04/25/2024'])).toEqual(['2024-03-04', '2024-04-25']);
  });

  test('ambiguous dates and non-numeric values are refused by column, but only if the formula uses them', async () => {
    const ambiguousFiles = createTableFiles((_, i) => ({ date: `03/${String(i + 1).padStart(2, '0')}/2024` }));
    await expect(fitTestStudy(ambiguousFiles, { prevalence: 'date' })).rejects.toThrow(
      'The dates in `date` are ambiguous',
    );
    expect((await fitTestStudy(ambiguousFiles, { prevalence: 'group' })).summary.documents).toBe(12);
    await expect(
      fitTestStudy(
        createTableFiles((_, i) => ({ age: i === 3 ? 'refused' : 20 + i })),
        { prevalence: 'age' },
      ),
    ).rejects.toThrow('`age` holds numbers, but “refused” is not one');
  });

  test('levels and numbers are normalized for case, width, separators and units', async () => {
    expect(await parseColumn('group', ['"a "', 'A', 'a', 'ａ', 'b', 'NA'])).toEqual(['a', 'a', 'a', 'a', 'b', null]);
    expect(await parseColumn('size', ['１２', '"1,200"', 'NA', '−3.5', '$40', '15%'])).toEqual([
      12,
      1200,
      null,
      -3.5,
      40,
      15,
    ]);
    expect(await parseColumn('ticks', ['1', '"1,2"', '"2,3"'])).toEqual([['1'], ['1', '2'], ['2', '3']]);
    expect(await parseColumn('code', ['007', '12'])).toEqual(['007', '12']);
  });

  test('a metadata table is joined by file name, and not by row numbers that also match', async () => {
    const { documents } = await inspectFiles(
      { '1.txt': 'soup', '2.txt': 'train', 'm.csv': ',name,party\n1,2.txt,right\n2,1.txt,left\n' },
      { metadata: 'm.csv' },
    );
    expect(documents.slice(0, 2).map(({ covariates }) => covariates.party)).toEqual(['left', 'right']);
  });

  test('a header with pandas’s unnamed index is detected, and kanji-only answers are tokenized as Japanese', async () => {
    const { documents } = await inspectFiles(
      { 'a.csv': ',answer\n0,経済的な理由\n1,総合的判断\n' },
      { text: 'answer' },
    );
    expect(documents.map(({ terms }) => Object.keys(terms))).toEqual([
      ['理由', '経済'],
      ['判断', '総合'],
    ]);
  });

  test('a metadata table is joined by path, and unmatched rows and files are reported', async () => {
    const files = {
      'x/a.txt': 'soup',
      'x/b.txt': 'train',
      'c.txt': 'oven',
      'meta.csv': 'party,file\nleft,x\\a.txt\nright,b\nleft,gone.txt\n',
    };
    const { documents, notices } = await inspectFiles(files, { metadata: 'meta.csv' });
    expect(documents.map(({ path, covariates }) => [path, covariates.party, covariates.folder])).toEqual([
      ['c.txt', null, null],
      ['meta.csv', null, null],
      ['x/a.txt', 'left', 'x'],
      ['x/b.txt', 'right', 'x'],
    ]);
    expect(notices).toEqual(['meta.csv, line 4: the row matches no file.', 'c.txt has no row in the metadata table.']);
  });
});
