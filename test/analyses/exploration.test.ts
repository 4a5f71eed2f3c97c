/** The document map, subtopics and word analyses, on a corpus of two topics with two subtopics each. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bindQueries } from '../../src/analyses/registry';
import { fit, open } from '../../src/index';
import { computeNeighbourPurity } from '../helpers/labelled';
import { createSubtopicNoteFiles, SUBTOPIC_WORDS } from '../helpers/synthetic-texts';
import { runCli, runCliJson, createJobControl, fitTestStudy, createWorkspace } from '../helpers/workspace';

const directory = createWorkspace(createSubtopicNoteFiles());
const loadedStudy = await fitTestStudy(directory, { topics: 2 });
const queries = bindQueries(loadedStudy);

test('the document map is independent of the thread count, and neighbours have the same subtopic', async () => {
  const [map, multithreadedMap] = [
    await queries.getDocumentMap(),
    await bindQueries(await fitTestStudy(directory, { topics: 2 }), () => createJobControl(2)).getDocumentMap(),
  ];
  expect(multithreadedMap).toEqual(map);
  expect(
    computeNeighbourPurity(map, (document) => loadedStudy.sources.getDocumentLink(document).path.split('-')[0]),
  ).toBeGreaterThan(0.95);
});

test('a group’s keywords come from its vocabulary, and have the correct counts', async () => {
  const modelPath = join(createWorkspace(), 'm.topics');
  runCli('fit', directory, '--topics', 2, '--out', modelPath);
  const words = runCliJson('words', modelPath, '--by', 'part', '--count', 3);
  expect(words).toHaveLength(12);
  for (const { level, term, count } of words) {
    expect(SUBTOPIC_WORDS[level]).toContain(term);
    expect(count).toBe(
      Object.values(createSubtopicNoteFiles())
        .join()
        .split(new RegExp(`\\b${term}\\b`)).length - 1,
    );
  }
  const { groups } = await queries.computeKeyness({ filter: { text: SUBTOPIC_WORDS.tea[0] } });
  expect(SUBTOPIC_WORDS.tea).toEqual(expect.arrayContaining(groups[0].words.slice(0, 3).map(({ term }) => term)));
});

test('no network community spans both topics, and correspondence analysis places a word near its group', async () => {
  const { words, links } = await queries.buildWordNetwork({});
  const getCommunities = (...subtopics) =>
    words
      .filter(({ term }) => subtopics.some((subtopic) => SUBTOPIC_WORDS[subtopic].includes(term)))
      .map(({ community }) => community);
  expect(links.length).toBeGreaterThan(20);
  expect(
    getCommunities('tea', 'cake').filter((community) => getCommunities('steam', 'metro').includes(community)),
  ).toEqual([]);
  const correspondence = await queries.computeWordCorrespondence({ by: 'part' });
  const [word, group] = [
    correspondence.words.find(({ term }) => term === SUBTOPIC_WORDS.tea[0]),
    correspondence.groups.find(({ level }) => level === 'tea'),
  ];
  expect(word.x * group.x + word.y * group.y).toBeGreaterThan(
    0.9 * Math.hypot(word.x, word.y) * Math.hypot(group.x, group.y),
  );
  await expect(queries.computeWordCorrespondence({})).rejects.toThrow('needs three groups');
});

test('a concordance lists collocates', async () => {
  const { collocates } = await queries.buildConcordance(SUBTOPIC_WORDS.tea[0]);
  expect(SUBTOPIC_WORDS.tea).toContain(collocates[0].term);
});

test('a topic’s true subtopics are recovered, counted and saved, and keep their names through a refit', async () => {
  const modelPath = join(createWorkspace(), 'm.topics');
  const study = await fit(directory, { topics: 2 });
  await study.subtopics(1, { count: 2 });
  await study.label({ kind: 'rename', topic: 1, part: 2, name: 'Custom' });
  await study.save(modelPath);
  const [{ parts: savedSubtopics }] = await (await open(modelPath)).topicWords();
  const counts = (await study.counts({ by: 'part' })).filter(({ part }) => part);
  expect(counts.map(({ documents }) => documents).sort((a, b) => a - b)).toEqual([0, 0, 0, 0, 0, 0, 30, 30]);
  const refittedSubtopics = (
    await (await fit(directory, { topics: 2, seed: 7 }, { out: modelPath })).topicWords()
  ).flatMap((topic) => topic.parts ?? []);
  expect(
    refittedSubtopics
      .find(({ name }) => name === 'Custom')
      .words.slice(0, 4)
      .sort(),
  ).toEqual(savedSubtopics[1].words.slice(0, 4).sort());
});
