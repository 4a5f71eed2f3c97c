/** Tag Files preserves the user's front matter, recognizes its own values, and reads each file's current text. */
import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { readDocumentHeader } from '../../src/corpus/formats/front-matter';
import { spliceGeneratedTags } from '../../src/export/tagging/front-matter-edit';
import { planTags } from '../../src/export/tagging/plan-tags';
import { fit } from '../../src/index';
import { applyAnnotationChange } from '../../src/study/annotations/apply-change';
import { COOKING_WORDS, createNoteFiles, generateSentence, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createWorkspace, fitTestStudy, writeFiles } from '../helpers/workspace';

function applyTags(text, lists, legacyRecords?) {
  const splice = spliceGeneratedTags(text, lists, legacyRecords);
  return text.slice(0, splice.start) + splice.text + text.slice(splice.end);
}

test.each([
  ['tags: ruby rails jekyll', 'tags: ruby rails jekyll new'],
  ['tags: ruby, rails # c', 'tags: ruby, rails, new # c'],
  ['tags: null', 'tags: ["new"]'],
  ['tags: # c', 'tags: ["new"] # c'],
  ['tags:', 'tags: ["new"]'],
  ['Tags: 007', 'Tags: [007, "new"]'],
  ['tags: ["Smith, John"]', 'tags: ["Smith, John", "new"]'],
  ['tags:\n  - travel # c\n  - food\n# d\nx: 1', 'tags:\n  - travel # c\n  - food\n  - "new"\n# d\nx: 1'],
])('%j is edited in place', (before, after) => {
  const expected = `---\n${after}\ntopic-lens: ["tags: new"]\n---\nSoup`;
  expect(applyTags(applyTags(`---\n${before}\n---\nSoup`, { tags: ['old'] }), { tags: ['new'] })).toBe(expected);
  expect(applyTags(expected, { tags: ['new'] })).toBe(expected);
});

test.each([
  'Soup\r\nmore',
  'Note: one line of prose\n\nmore',
  '%% an Obsidian comment %%\n',
  'https://example.org\nb: c',
])('%j gets new front matter', (text) => {
  const header = '---\ntopics: ["A: \\"b\\""]\ntopic-lens: ["topics: A: \\"b\\""]\n---\n';
  const expected = header.replaceAll('\n', text.includes('\r') ? '\r\n' : '\n') + text;
  expect(applyTags(text, { topics: ['A: "b"'] })).toBe(expected);
});

test.each([
  ['% A Pandoc title\n% 2024-03-01\n\nSoup', 'not YAML or TOML'],
  ['Title: A Pelican post\n\nSoup', 'not YAML or TOML'],
  ['Date: 2024-03-01\nTitle: A Pelican post\n\nSoup', 'not YAML or TOML'],
  ['---\ntags: "machine learning"\n---\n', 'one value or several'],
  ['+++\ntags = "a, b"\n+++\n', 'one value or several'],
  ['---\ntitle: [\n---\n', 'safely'],
  ['---\ntags: {a: 1}\n---\n', 'safely'],
  ['---\ntags: &shared [a]\ncategories: *shared\n---\n', 'safely'],
  ['---\ntopic-lens: mine\n---\n', 'safely'],
  ['+++\n[tags]\na = 1\n+++\n', 'safely'],
  ['---\nnever closed\n', 'safely'],
  ['---js\n{}\n---\n', 'safely'],
  ['{"a": 1}\nSoup', 'safely'],
])('%j is declined', (text, reason) => {
  expect(() => applyTags(text, { tags: ['new'] })).toThrow(reason);
});

const WORDS = ['ruby', 'food', '旅行', 'c++', 'a/b'];
const PHRASES = [...WORDS, 'Smith, John', 'a #b', 'x: y', ']', 'null', '007', 'say "hi"', "it's", 'back\\slash'];
const quoteItem = (value) => JSON.stringify(value);
const formatYamlItem = (value) => (WORDS.includes(value) ? value : quoteItem(value));
/** Each style has its fence, its pool of values, and a function that writes a `tags` entry with comments. */
const STYLES = [
  ['---', PHRASES, (items) => `tags: [${items.map(formatYamlItem).join(',')}] # c1\n`],
  [
    '---',
    PHRASES,
    (items) => `tags: [ # c1\n${items.map((item) => `  ${formatYamlItem(item)}, # c2\n`).join('')}  ]\n`,
  ],
  [
    '---',
    PHRASES,
    (items) => `tags: # c1\n${items.map((item) => `  - ${formatYamlItem(item)} # c2\n  # c3\n`).join('')}`,
  ],
  ['---', PHRASES, (items) => `"tags":\n${items.map((item) => `- '${item.replaceAll("'", "''")}'\n`).join('')}`],
  ['---', WORDS, (items) => `tags: ${items.join(' ')} # c1\n`],
  ['---', WORDS, (items) => `tags: ${items.join(', ')}\n`],
  ['---', [], () => ''],
  ['+++', PHRASES, (items) => `tags = [${items.map(quoteItem).join(', ')}] # c1\n`],
  [
    '+++',
    PHRASES,
    (items) => `'tags' = [ # c1 ]\n${items.map((item) => `  ${quoteItem(item)}, # c2 "\n`).join('')}]\n`,
  ],
  ['+++', [], () => ''],
] as const;
const OTHER_ENTRIES = {
  '---': ['title: x # c4\ntext: |\n  tags: [a]\n', '# c5\nnested:\n  tags: [b]\nlast: |+\n  kept\n\n'],
  '+++': ['text = """\ntags = ["a"]\n[x]\n""" # c4\n', '# c5\n[nested]\ntags = ["b"]\n'],
};

test('after any sequence of runs, the user’s values, other entries and comments are unchanged', async () => {
  const scenarios = fc.constantFrom(...STYLES).chain(([fence, pool, formatEntry]) =>
    fc.record({
      fence: fc.constant(fence),
      formatEntry: fc.constant(formatEntry),
      userTags: fc.shuffledSubarray([...pool]),
      runs: fc.array(fc.shuffledSubarray([...(pool === WORDS ? WORDS : PHRASES), 'n1', 'n2'], { maxLength: 2 }), {
        minLength: 1,
        maxLength: 3,
      }),
      eol: fc.constantFrom('\n', '\r\n'),
    }),
  );
  const property = fc.asyncProperty(scenarios, async ({ fence, formatEntry, userTags, runs, eol }) => {
    const [prefix, suffix] = OTHER_ENTRIES[fence];
    const original = `${fence}\n${prefix}${formatEntry(userTags)}${suffix}${fence}\nSoup\n`.replaceAll('\n', eol);
    const parseHeader = (text) => {
      const { tags, 'topic-lens': _, ...others } = (fence === '---' ? parseYaml : parseToml)(text.split(fence)[1]);
      return { others, tags: typeof tags === 'string' ? tags.split(/,? /) : (tags ?? []) };
    };
    const listFields = async (text) =>
      (await readDocumentHeader(text)).fields
        .map(([name, value]) => [name, String(value)])
        .filter(([, value]) => value);
    let text = original;
    for (const tags of runs) {
      text = applyTags(text, { tags });
      const header = parseHeader(text);
      expect(header.others).toEqual(parseHeader(original).others);
      expect(header.tags.slice(0, userTags.length)).toEqual(userTags);
      expect(header.tags.slice(userTags.length).sort()).toEqual(tags.filter((tag) => !userTags.includes(tag)).sort());
      expect(text.match(/# c\d.*/g)).toEqual(original.match(/# c\d.*/g));
      expect(new Set(text.match(/\r?\n/g))).toEqual(new Set([eol]));
      expect(applyTags(text, { tags })).toBe(text);
      expect(await listFields(text)).toEqual(await listFields(original));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('generated values are recognized after another program has reformatted the front matter', async () => {
  const text =
    '---\ntags:\n  - mine\n  - old # c\nkeywords: soup\ntopic-lens:\n  - "tags: old"\n  - "keywords: soup"\n---\n';
  expect((await readDocumentHeader(text)).fields).toEqual([['tags', ['mine']]]);
  expect(applyTags(text, { tags: [], keywords: [] })).toBe('---\ntags:\n  - mine\n  # c\n---\n');
});

/** Applies a plan to the files on disk, and returns it. */
async function tagFiles(study, request = {}) {
  const defaults = { key: 'topics', includeKeywords: true, writtenTags: [], unsavedTexts: {} } as const;
  const plan = await planTags(study, { ...defaults, ...request });
  for (const { absolutePath, edit } of plan.files) {
    const lines = readFileSync(absolutePath, 'utf8').split(/(?<=\n)/);
    lines.splice(edit.from[0], edit.to[0] - edit.from[0], edit.text);
    writeFiles('/', { [absolutePath]: lines.join('') });
  }
  return plan;
}
const readHeader = (directory, path) => parseYaml(readFileSync(join(directory, path), 'utf8').split('---\n')[1]);

test('tags are idempotent, are no covariates, and are replaced in a renamed file on another machine', async () => {
  const directory = createWorkspace(createNoteFiles());
  const study = await fitTestStudy(directory, { topics: 2 });
  await tagFiles(study);
  expect(await tagFiles(study)).toEqual({ files: [], skippedFiles: [], unchangedCount: 24 });
  const copy = createWorkspace();
  cpSync(directory, copy, { recursive: true });
  renameSync(join(copy, 'cooking/note-0.md'), join(copy, 'cooking/renamed.md'));
  const refitted = await fitTestStudy(copy, { topics: 2 });
  const listNames = ({ fit: { corpus } }) => corpus.covariates.map(({ name }) => name);
  expect(listNames(refitted)).toEqual(listNames(study));
  for (const topic of [0, 1])
    refitted.setAnnotations(
      applyAnnotationChange(refitted, refitted.annotations, { kind: 'rename', topic, name: 'New' }),
    );
  await tagFiles(refitted);
  expect(readHeader(copy, 'cooking/renamed.md').topics).toEqual(['New']);
});

test('values that version 0.2 wrote are replaced or recorded, also in a renamed file', async () => {
  const text = `---\ntopics: ["mine", "Old"]\ntags: ["old"]\n---\n${generateSentence(COOKING_WORDS, 77, 20)}`;
  const directory = createWorkspace({ ...createNoteFiles(), 'a.md': text });
  const study = await fitTestStudy(directory, { topics: 2 });
  renameSync(join(directory, 'a.md'), join(directory, 'b.md'));
  await tagFiles(study, { writtenTags: ['a.md\ntopics\nOld', 'a.md\ntags\nold', 'other.md\ntopics\nmine'] });
  expect(readHeader(directory, 'b.md').topics).toEqual(['mine', ...readHeader(directory, 'cooking/note-0.md').topics]);
  expect((await readDocumentHeader(readFileSync(join(directory, 'b.md'), 'utf8'))).fields).toEqual([
    ['topics', ['mine']],
  ]);
});

test('tags and the index follow edited, added, deleted and unsaved text, and name the files without a topic', async () => {
  const directory = createWorkspace({ ...createNoteFiles(), 'numbers.md': '1 2 3\n' });
  const [study, libraryStudy] = [await fitTestStudy(directory, { topics: 2 }), await fit(directory, { topics: 2 })];
  const createTrainText = (seed) => generateSentence(TRAIN_WORDS, seed, 30);
  writeFiles(directory, { 'cooking/note-0.md': `# Edited\n\n${createTrainText(1)}`, 'added.md': createTrainText(2) });
  rmSync(join(directory, 'cooking/note-2.md'));
  const indexPath = join(createWorkspace(), 'index.md');
  await libraryStudy.index(indexPath);
  const sections = readFileSync(indexPath, 'utf8').split('\n## ');
  expect(sections.find((section) => section.includes('/trains/'))).toMatch(/^(?=.*\[Edited\])(?=.*added\.md)/s);
  expect(sections.at(-1)).toMatch(/^No topic.*numbers\.md\): only stop words/s);
  expect(sections.join()).not.toContain('cooking/note-2.md');

  const plan = await tagFiles(study, { unsavedTexts: { [join(directory, 'cooking/note-4.md')]: createTrainText(3) } });
  expect(plan.skippedFiles).toEqual([{ path: 'numbers.md', reason: 'only stop words, numbers or symbols' }]);
  const trainTopics = readHeader(directory, plan.files.find(({ path }) => path.startsWith('trains/')).path).topics;
  for (const path of ['cooking/note-0.md', 'added.md', 'cooking/note-4.md']) {
    const { topics, keywords } = readHeader(directory, path);
    expect(topics).toEqual(trainTopics);
    expect(TRAIN_WORDS).toEqual(expect.arrayContaining(keywords.join(' ').split(' ')));
  }
});
