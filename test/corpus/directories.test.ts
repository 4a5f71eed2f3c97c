import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { LIMITS } from '../../src/common/limits';
import { readCorpus } from '../../src/corpus/read-corpus';
import { createScanner } from '../../src/corpus/vectorization/scanner';
import { toDocumentPath, resolveDocumentPath } from '../../src/io/roots';
import {
  COOKING_WORDS,
  createNoteFiles,
  generateSentence,
  createTableFiles,
  TRAIN_WORDS,
} from '../helpers/synthetic-texts';
import {
  createJobControl,
  readTestCorpus,
  fitTestStudy,
  inspectFiles,
  createFitRequest,
  createWorkspace,
  writeFiles,
} from '../helpers/workspace';

const getExclusionReasons = ({ documents }) => Object.fromEntries(documents.map(({ id, reason }) => [id, reason]));

test('every discovered file is read, or listed with its exclusion reason', async () => {
  const directory = createWorkspace({
    'news/1001': 'soup',
    'news/2024/b.md': 'train',
    'news/.gitignore': 'draft*\n!draft-kept.md',
    'news/draft.md': 'junk',
    'news/draft-kept.md': 'oven',
    '.gitignore': 'build/',
    'build/a.md': 'junk',
    'LICENSE.txt': 'junk',
    'node_modules/x/readme.md': 'junk',
    '.obsidian/x.md': 'junk',
    'blob.txt': readFileSync('media/icon.png'),
    'photo.jpg': 'junk',
    'main.py': 'junk',
    'huge.txt': '',
    ...createTableFiles(),
  });
  symlinkSync(directory, join(directory, 'loop'));
  truncateSync(join(directory, 'huge.txt'), LIMITS.fileBytes + 1);
  const inspection = await inspectFiles(directory);
  const matchSubstring = (text) => expect.stringContaining(text);
  expect(getExclusionReasons(inspection)).toEqual({
    '.obsidian/': matchSubstring('hidden'),
    'LICENSE.txt': matchSubstring('licence'),
    'b.csv': matchSubstring('fit it on its own'),
    'blob.txt': matchSubstring('binary'),
    'build/': matchSubstring('.gitignore'),
    'huge.txt': matchSubstring('larger than'),
    loop: matchSubstring('symbolic link'),
    'main.py': 'source code',
    'news/1001': null,
    'news/2024/b.md': null,
    'news/draft-kept.md': null,
    'news/draft.md': matchSubstring('.gitignore'),
    'node_modules/': matchSubstring('dependency'),
    'photo.jpg': matchSubstring('not a format'),
  });
  expect(inspection.documents.find(({ path }) => path === 'news/2024/b.md').covariates).toEqual({
    folder: 'news',
    folder2: '2024',
  });
});

test('a file that is deleted between discovery and scanning is listed as unreadable', async () => {
  const { scans } = await createScanner({})({
    files: [
      { path: 'gone.md', absolutePath: join(createWorkspace(), 'gone.md'), size: 9, modifiedMs: 0, isTable: false },
    ],
    isShortText: false,
  });
  expect(scans[0].reason).toBe('unreadable');
});

test('an archive whose declared uncompressed size exceeds the limit is not extracted', async () => {
  const archive = Buffer.from(zipSync({ 'word/document.xml': randomBytes(1_100_000) }));
  archive.writeUInt32LE(LIMITS.unpackedBytes + 1, archive.lastIndexOf('PK\x01\x02') + 24);

  expect((await inspectFiles({ 'a.docx': archive })).documents[0].reason).toMatch('unpacked');
});

test('a directory of source code is refused with an `include` hint, and `include` and `exclude` select files', async () => {
  const files = { 'a.py': generateSentence(COOKING_WORDS, 1), 'b.py': generateSentence(TRAIN_WORDS, 2), 'c.png': 'x' };
  await expect(fitTestStudy(files)).rejects.toThrow('{"include": ["*.py"]}');
  expect((await fitTestStudy(files, { include: ['*.py'] })).summary.documents).toBe(2);
  expect(getExclusionReasons(await inspectFiles({ 'a/x.md': 'soup', 'b/y.md': 'oven' }, { exclude: ['b/'] }))).toEqual({
    'a/x.md': null,
    'b/': expect.stringContaining('exclude'),
  });
});

test('a README is excluded if its siblings are all directories, and modelled if it has sibling documents', async () => {
  const inspectReadme = async (files) =>
    (await inspectFiles({ ...createNoteFiles(100, 5), 'README.md': 'About these soup notes.', ...files })).documents[0];
  expect(await inspectReadme({})).toMatchObject({
    path: 'README.md',
    reason: 'README or similar file that describes the corpus',
  });
  expect(await inspectReadme({ 'todo.md': 'More soup.' })).toMatchObject({ path: 'README.md', status: 'modelled' });
});

test('excerpts omit repeated lines, and a saved chart is not counted as excluded', async () => {
  const signedNotes = Object.entries(createNoteFiles()).map(([path, text]) => [
    path,
    `${text}\nSubscribe for weekly recipes\n${text}`,
  ]);
  const { fit, summary } = await fitTestStudy(
    { ...Object.fromEntries(signedNotes), 'a.chart.png': 'x' },
    { topics: 2 },
  );
  expect([fit.excerpts.length, summary.excluded]).toEqual([10, 0]);
  expect(fit.excerpts.filter(({ text }) => text.includes('Subscribe'))).toEqual([]);
});

test('in a directory with one table and a README, the table is fitted', async () => {
  expect((await fitTestStudy({ ...createTableFiles(), 'README.md': 'About this survey.' })).summary).toMatchObject({
    documents: 12,
    excluded: 1,
  });
});

test('boilerplate lines are removed and listed, and duplicate files are reported but modelled', async () => {
  const files = Object.fromEntries(
    range(20).map((i) => [
      `${i}.md`,
      `# Weekly meeting ${i}\n\n## Agenda\n\n${generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i)}\n\nPlease send corrections to the secretary.\n`,
    ]),
  );
  const directory = createWorkspace({ ...files, 'copy.md': files['3.md'] });
  const [corpus, { notices, documents }] = [await readTestCorpus(directory), await inspectFiles(directory)];
  expect(corpus.terms.toSorted()).toEqual([...COOKING_WORDS, ...TRAIN_WORDS].sort());
  expect(corpus.repeatedLines.map(({ text }) => text)).toEqual([
    'Weekly meeting 0',
    'Agenda',
    'Please send corrections to the secretary.',
  ]);
  expect([notices, documents.at(-1).status]).toEqual([['copy.md is a duplicate of 3.md.'], 'modelled']);
});

test('collocations are suggested as phrases, with their counts', async () => {
  const files = Object.fromEntries(
    range(6).map((i) => [
      `${i}.md`,
      `${generateSentence(COOKING_WORDS, i)} ${COOKING_WORDS[i]}, health care. ${'猫犬駅空海山'[i]}と再生可能エネルギーを使う。`,
    ]),
  );
  expect((await inspectFiles(files, { compounds: false })).suggestedPhrases).toEqual(
    expect.arrayContaining([
      { phrase: 'health care', count: 6 },
      { phrase: '再生可能エネルギー', count: 6 },
    ]),
  );
});

test('files are split by section or paragraph, and each segment has its line number', async () => {
  const files = { 'a.md': '# Soup\n\nonion\ngarlic\n\nbutter\n\n## Trains\n\nticket\n' };
  const describeSegments = async (split) =>
    (await inspectFiles(files, { split })).documents.map(
      ({ id, line, terms }) => `${id} ${line} ${Object.keys(terms)}`,
    );
  expect(await describeSegments('section')).toEqual(['a.md#1 1 butter,garlic,onion,soup', 'a.md#2 8 ticket,trains']);
  expect(await describeSegments('paragraph')).toEqual([
    'a.md#1 1 garlic,onion,soup',
    'a.md#2 6 butter',
    'a.md#3 8 ticket,trains',
  ]);
  expect(await describeSegments('auto')).toHaveLength(1);
});

test('one long line is split into passages, whose token-weighted mean is the file’s mixture', async () => {
  const study = await fitTestStudy(
    {
      'address.txt': range(150)
        .map((i) => generateSentence(i < 100 ? COOKING_WORDS : TRAIN_WORDS, i))
        .join(' '),
    },
    { topics: 2 },
  );
  expect(study.summary.documents).toBeGreaterThan(7);
  expect(study.summary.tokens).toBe(1200);
  expect(study.groupedTopics.getItems().getMixture(0)[0]).toBeCloseTo(2 / 3, 1);
});

test('a cached read rescans changed files, and equals an uncached read', async () => {
  const directory = createWorkspace(createNoteFiles());
  const cachedContext = { ...createJobControl(), cachePath: join(createWorkspace(), 'cache') };
  const { source } = createFitRequest(directory);
  await readCorpus(source, {}, cachedContext);
  writeFiles(directory, {
    'cooking/note-0.md': generateSentence(TRAIN_WORDS, 99, 20),
    'new.md': 'zeppelin soup zeppelin',
  });
  expect(await readCorpus(source, {}, cachedContext)).toEqual(await readCorpus(source, {}, createJobControl()));
  expect((await readCorpus(source, { stopWords: ['soup'] }, cachedContext)).corpus.terms).not.toContain('soup');
  writeFileSync(cachedContext.cachePath, 'damaged');
  expect((await readCorpus(source, {}, cachedContext)).corpus.terms).toContain('soup');
});

test('over many rounds of edits, the cache rescans no unchanged file and never changes the result', async () => {
  const [directory, cacheDirectory] = [createWorkspace(createNoteFiles()), createWorkspace()];
  const { source } = createFitRequest(directory);
  let scanEventCount = 0;
  const cachedContext = {
    threads: 1,
    progress: (phase) => (scanEventCount += phase === 'reading'),
    cachePath: join(cacheDirectory, 'cache'),
  };
  const cacheFileCounts = new Set();
  for (let round = 0; round < 12; round++) {
    writeFiles(directory, {
      [`new/${round % 7}.md`]: `${generateSentence(TRAIN_WORDS, round, 60)} zeppelin${'abc'[round % 3]}`,
    });
    if (round % 5 === 4) rmSync(join(directory, `new/${(round - 1) % 7}.md`));
    const uncached = await readCorpus(source, {}, createJobControl());
    expect(await readCorpus(source, {}, cachedContext)).toEqual(uncached);
    scanEventCount = 0;
    expect(await readCorpus(source, {}, cachedContext)).toEqual(uncached);
    expect(scanEventCount).toBe(0);
    if (round > 0) cacheFileCounts.add(readdirSync(cacheDirectory).length);
  }
  expect([...cacheFileCounts].sort()).toEqual([1, 2]);
});

test('neither settings nor symbolic links give access to files outside the workspace', async () => {
  const outsideDirectory = createWorkspace({
    'secret.csv': 'file,secret\nnote-0.md,zeppelin',
    'secret.md': 'zeppelin',
    'config.json': '{"topics": 7}',
  });
  const directory = createWorkspace(createNoteFiles());
  for (const [name, target] of [
    ['link.csv', 'secret.csv'],
    ['link.md', 'secret.md'],
    ['linked', ''],
    ['topic-lens.json', 'config.json'],
  ])
    symlinkSync(join(outsideDirectory, target), join(directory, name));
  for (const metadata of [
    join(outsideDirectory, 'secret.csv'),
    `../${outsideDirectory.split('/').at(-1)}/secret.csv`,
    'link.csv',
    'linked/secret.csv',
  ]) {
    await expect(inspectFiles(directory, { metadata })).rejects.toThrow('outside the workspace');
  }
  const study = await fitTestStudy(directory, { include: ['../**', '**/*.md'], minDocuments: 1 });
  expect(study.fit.corpus.terms).not.toContain('zeppelin');
  expect(study.fit.model.topicCount).not.toBe(7);
});

test('Windows paths and drive letters of either case give the same document paths', () => {
  const roots = [
    { name: 'notes', path: 'c:\\Users\\me\\Notes' },
    { name: 'news', path: 'D:\\news' },
  ];
  const paths = ['C:\\Users\\me\\Notes\\a\\b.md', 'd:\\news\\c.txt', 'C:\\Users\\me\\Notes2\\x.md', 'E:\\x.md'];
  expect(paths.map((path) => toDocumentPath(roots, path, win32))).toEqual([
    'notes/a/b.md',
    'news/c.txt',
    undefined,
    undefined,
  ]);
});

test('file names in NFD, as on macOS, give the same model as in NFC, and are resolved on disk', async () => {
  const createNormalizedWorkspace = (form) =>
    createWorkspace(
      Object.fromEntries(
        Object.entries(createNoteFiles()).map(([path, text]) => [
          path.replace('cooking', 'ごはん').replace('note', 'データ').normalize(form),
          text,
        ]),
      ),
    );
  const nfdDirectory = createNormalizedWorkspace('NFD');
  expect((await fitTestStudy(nfdDirectory)).id).toBe((await fitTestStudy(createNormalizedWorkspace('NFC'))).id);
  expect(resolveDocumentPath([{ name: '', path: nfdDirectory }], 'ごはん/データ-0.md')).toBe(
    join(nfdDirectory, 'ごはん/データ-0.md'.normalize('NFD')),
  );
});
