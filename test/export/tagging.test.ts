/** Topic tags in front matter, and the topic index. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { planTags } from '../../src/export/tagging/plan-tags';
import { fit } from '../../src/index';
import { applyAnnotationChange } from '../../src/study/annotations/apply-change';
import { COOKING_WORDS, createNoteFiles, generateSentence } from '../helpers/synthetic-texts';
import { fitTestStudy, inspectFiles, createWorkspace, writeFiles } from '../helpers/workspace';

test('a file that an editor cannot round-trip is skipped, and a renamed topic replaces only its own tag', async () => {
  const text = `${generateSentence(COOKING_WORDS, 1, 20)}\n`;
  const directory = createWorkspace({
    ...createNoteFiles(),
    'legacy.md': iconv.encode(`${text}これは古い文字コードで書かれた文章です。`, 'shift_jis'),
    'mixed.md': `a\r\n${generateSentence(COOKING_WORDS, 2, 20)}\n`,
    'plain.txt': generateSentence(COOKING_WORDS, 3, 20),
    'tagged.md': `---\ntopics: [manual]\n---\n${generateSentence(COOKING_WORDS, 4, 20)}`,
  });
  const study = await fitTestStudy(directory, { topics: 2 });
  const createPlan = () =>
    planTags(study, { key: 'topics', includeKeywords: false, writtenTags: [], unsavedTexts: {} });
  const getEditText = ({ files }) => files.find(({ path }) => path === 'tagged.md')?.edit.text;
  const firstPlan = await createPlan();
  expect(firstPlan.skippedFiles.map(({ path, reason }) => `${path}: ${reason}`)).toEqual([
    'legacy.md: not UTF-8',
    'mixed.md: mixed line ends',
    'plain.txt: not Markdown',
  ]);
  writeFiles(directory, {
    'tagged.md': `---\n${getEditText(firstPlan)}---\n${generateSentence(COOKING_WORDS, 4, 20)}`,
  });
  expect(getEditText(await createPlan())).toBeUndefined();
  for (const topic of [0, 1])
    study.setAnnotations(applyAnnotationChange(study, study.annotations, { kind: 'rename', topic, name: 'New' }));
  expect(getEditText(await createPlan())).toBe('topics: [manual, "New"]\ntopic-lens: ["topics: New"]\n');
});

test('the index links every file under its topic, escapes names, and is not read as a document', async () => {
  const directory = createWorkspace({ ...createNoteFiles(), 'a [b] (c).md': generateSentence(COOKING_WORDS, 99, 20) });
  const study = await fit(directory, { topics: 2 });
  await study.label({ kind: 'rename', topic: 1, name: '<b>[x](y)' });
  await study.index(join(directory, 'index.md'));
  const indexText = readFileSync(join(directory, 'index.md'), 'utf8');
  const directoriesBySection = indexText
    .split('\n## ')
    .slice(1)
    .map((section) => [...new Set(section.match(/(?<=\]\()\w+(?=\/)/g))]);
  expect(directoriesBySection.sort()).toEqual([['cooking'], ['trains']]);
  expect(indexText.match(/^- /gm)).toHaveLength(25);
  expect(indexText).toContain('(a%20%5Bb%5D%20%28c%29.md)');
  expect(indexText).not.toMatch(/<b>|\[x\]\(y\)/);
  expect((await inspectFiles(directory)).documents.filter(({ status }) => status === 'modelled')).toHaveLength(25);
  await expect(study.index(join(directory, 'cooking/note-0.md'))).rejects.toThrow();
});
