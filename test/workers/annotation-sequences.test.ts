/**
 * Runs random sequences of edits through the functions of the editor's workers. The expected state refers to planted
 * topics and to row keys, neither of which the product sees.
 */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { getDocumentId } from '../../src/corpus/corpus';
import { createRandom } from '../../src/stats/random';
import { listUnplacedCorrections } from '../../src/study/annotations/unplaced-corrections';
import { createStoreSession, generateThemeText, THEME_NAMES } from '../helpers/model-store-session';
import { createWorkspace, writeFiles } from '../helpers/workspace';

const SEEDS = range(Number(process.env.TOPIC_LENS_TEST_SEQUENCES ?? 4));
const STEP_COUNT = 60;
const THEMES = range(THEME_NAMES.length);
/** Few enough that two topics often have the same name. */
const NAMES = ['A', 'B', 'C'];

interface Row {
  key: number;
  theme: number;
  text: string;
}

interface ExpectedState {
  /** By planted topic. */
  names: (string | undefined)[];
  hidden: boolean[];
  groups: { themes: number[]; name?: string }[];
  /** The planted topic, by row key. */
  corrections: Map<number, number>;
  /** The row key, by document id. */
  rowKeys: Map<string, number>;
}

class SourceTables {
  readonly directory = createWorkspace();
  private rowCount = 0;
  private renameCount = 0;
  private readonly usedTexts = new Set<string>();
  private readonly tables: { name: string; rows: Row[] }[];

  constructor(
    private readonly random: () => number,
    private readonly hasIds: boolean,
  ) {
    this.tables = ['a.csv', 'b.csv'].map((name) => ({ name, rows: range(40).map(() => this.createRow()) }));
  }

  /** Writes the tables, and returns the row key of each document id. */
  writeTables(): Map<string, number> {
    for (const name of readdirSync(this.directory)) rmSync(join(this.directory, name));
    for (const { name, rows } of this.tables) {
      const lines = rows.map(({ key, text }) => (this.hasIds ? `R${key},${text}` : text));
      writeFiles(this.directory, { [name]: [this.hasIds ? 'id,text' : 'text', ...lines].join('\n') });
    }
    return new Map(this.tables.flatMap(({ name, rows }) => rows.map(({ key }, i) => [`${name}#${i + 1}`, key])));
  }

  /** Deletes, inserts, moves or rewrites a row. Half of the edits concern one of `correctedKeys`, if there is one. */
  editRow(correctedKeys: Map<number, number>): void {
    const { rows } = this.tables[this.pickIndex(2)];
    const correctedIndex = this.random() < 0.5 ? rows.findIndex(({ key }) => correctedKeys.has(key)) : -1;
    const index = correctedIndex >= 0 ? correctedIndex : this.pickIndex(rows.length);
    const rewriteRow = (): void => {
      // Without an id column, a rewritten row is another row.
      const row = this.createRow(rows[index].theme);
      rows[index] = this.hasIds ? { ...row, key: rows[index].key } : row;
    };
    const edits = [
      () => rows.splice(index, 1),
      () => rows.splice(index, 0, this.createRow()),
      () => rows.splice(this.pickIndex(rows.length), 0, ...rows.splice(index, 1)),
      rewriteRow,
    ];
    edits[this.pickIndex(edits.length)]();
  }

  renameFile(): void {
    this.tables[this.pickIndex(2)].name = `${'az'[this.pickIndex(2)]}-renamed-${this.renameCount++}.csv`;
  }

  private pickIndex(length: number): number {
    return Math.floor(this.random() * length);
  }

  /** The texts of a topic are distinct, but share their first 60 characters. */
  private createRow(theme = this.rowCount % THEMES.length): Row {
    const text = `${THEME_NAMES[theme]} `.repeat(8) + generateThemeText(theme + 4 * this.pickIndex(2), this.random);
    if (this.usedTexts.has(text)) return this.createRow(theme);
    this.usedTexts.add(text);
    return { key: this.rowCount++, theme, text };
  }
}

/** Per planted topic, the id of the topic in which its characteristic word is most probable. */
function findTopicIds({ fit: { corpus, model } }): number[] {
  return THEME_NAMES.map((word) => {
    const offset = corpus.terms.indexOf(word) * model.topicCount;
    const probabilities = [...model.topicTerms.subarray(offset, offset + model.topicCount)];
    return probabilities.indexOf(Math.max(...probabilities));
  });
}

function assertState(study, expected: ExpectedState, message: string): void {
  const topicIds = findTopicIds(study);
  expect(new Set(topicIds).size, `the fit recovers the planted topics; ${message}`).toBe(THEMES.length);
  const { topics, groups } = study.annotations;
  const formatGroup = (themes: number[], name?: string): string => `${themes.toSorted().join('+')}: ${name}`;
  const presentKeys = new Set(expected.rowKeys.values());
  const corrections = [...expected.corrections];
  expect(
    {
      names: topicIds.map((id) => topics[id].customName),
      hidden: topicIds.map((id) => !!topics[id].hidden),
      groups: new Set(
        groups.map(({ members, customName }) =>
          formatGroup(
            members.map((id) => topicIds.indexOf(id)),
            customName,
          ),
        ),
      ),
      placed: new Map(
        [...study.groupedTopics.corrected.correctedTopics].map(([document, topic]) => [
          expected.rowKeys.get(getDocumentId(study.fit.corpus, document)),
          topicIds.indexOf(topic),
        ]),
      ),
      unplaced: listUnplacedCorrections(study)
        .map(({ topic = -1 }) => topicIds.indexOf(topic))
        .sort(),
    },
    message,
  ).toEqual({
    names: expected.names,
    hidden: expected.hidden,
    groups: new Set(expected.groups.map(({ themes, name }) => formatGroup(themes, name))),
    placed: new Map(corrections.filter(([key]) => presentKeys.has(key))),
    unplaced: corrections.flatMap(([key, theme]) => (presentKeys.has(key) ? [] : [theme])).sort(),
  });
}

test.each(SEEDS)('no annotation is lost or misplaced in sequence %i', async (seed) => {
  const random = createRandom(seed + 1);
  const pickItem = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const tables = new SourceTables(random, seed % 2 === 0);
  const session = createStoreSession(tables.directory, createWorkspace());
  let expected: ExpectedState = {
    names: THEMES.map(() => undefined),
    hidden: THEMES.map(() => false),
    groups: [],
    corrections: new Map(),
    rowKeys: tables.writeTables(),
  };
  await session.fitModel();
  const expectedById = new Map([[await session.getCurrentId(), expected]]);
  let window = await session.openCurrentModel();
  const getTopicId = (theme: number): number => findTopicIds(window.study)[theme];
  const findGroup = (theme: number) => expected.groups.find(({ themes }) => themes.includes(theme));
  const listStoredIds = async () => (await session.store.listStoredModels()).map(({ id }) => id);

  async function reloadModel() {
    expected = expectedById.get(await session.getCurrentId())!;
    window = await session.openCurrentModel();
  }
  async function renameTopic() {
    const [theme, name] = [pickItem(THEMES), pickItem([...NAMES, undefined])];
    await window.updateAnnotations({ kind: 'rename', topic: getTopicId(theme), name: name ?? '' });
    const group = findGroup(theme);
    if (group) group.name = name;
    else expected.names[theme] = name;
  }
  async function toggleHidden() {
    const theme = pickItem(THEMES);
    const hidden = !expected.hidden[theme];
    await window.updateAnnotations({ kind: 'hide', topic: getTopicId(theme), hidden });
    for (const member of findGroup(theme)?.themes ?? [theme]) expected.hidden[member] = hidden;
  }
  async function toggleGroup() {
    const themes = [pickItem(THEMES), pickItem(THEMES)];
    const group = findGroup(themes[0]) ?? findGroup(themes[1]);
    if (group) {
      await window.updateAnnotations({ kind: 'ungroup', topic: getTopicId(group.themes[0]) });
      expected.groups = expected.groups.filter((other) => other !== group);
      const members = group.themes.toSorted((a, b) => getTopicId(a) - getTopicId(b));
      const unnamedMember = members.find((theme) => !expected.names[theme]);
      if (unnamedMember !== undefined) expected.names[unnamedMember] = group.name;
      else if (group.name) expect(window.study.annotations.unmatchedNames).toContain(group.name);
    } else if (themes[0] !== themes[1]) {
      await window.updateAnnotations({ kind: 'group', topics: themes.map(getTopicId) });
      expected.groups.push({ themes });
      for (const theme of themes) expected.hidden[theme] = false;
    }
  }
  async function correctDocument() {
    const [document, theme] = [pickItem([...window.study.fit.modelledDocuments]), pickItem(THEMES)];
    await window.updateAnnotations({ kind: 'move', document, topic: getTopicId(theme) });
    expected.corrections.set(expected.rowKeys.get(getDocumentId(window.study.fit.corpus, document))!, theme);
  }
  async function refitModel() {
    const rowKeys = tables.writeTables();
    await session.fitModel({ seed: pickItem([1, 2]) });
    const id = await session.getCurrentId();
    // A fit that reproduces a stored model must retain what the user entered in that model.
    if (!expectedById.has(id)) expectedById.set(id, { ...structuredClone(expected), rowKeys });
    await reloadModel();
  }
  async function switchModel() {
    await session.store.setCurrentModel(pickItem(await listStoredIds()));
    await reloadModel();
  }
  const editRow = () => tables.editRow(expected.corrections);
  const renameFile = () => tables.renameFile();

  const actions = [renameTopic, toggleHidden, toggleGroup, renameFile, switchModel, reloadModel];
  actions.push(...[renameTopic, correctDocument, correctDocument, editRow, editRow, editRow, refitModel, refitModel]);
  const history: string[] = [];
  for (const action of [...range(STEP_COUNT).map(() => pickItem(actions)), refitModel]) {
    history.push(action.name);
    await action();
    assertState(window.study, expected, history.join(' '));
  }

  // A fit with fewer topics cannot place everything. It must list the names that it cannot, and retain all corrections.
  await session.fitModel({ topics: 2 });
  const { topics, groups, unmatchedNames, corrections = [] } = (await session.openCurrentModel()).study.annotations;
  const retainedNames = [...[...topics, ...groups].map(({ customName }) => customName), ...unmatchedNames];
  for (const name of [...expected.names, ...expected.groups.map((group) => group.name)].filter(Boolean))
    expect(retainedNames).toContain(name);
  expect(corrections).toHaveLength(expected.corrections.size);

  for (const id of (await listStoredIds()).filter((storedId) => expectedById.has(storedId))) {
    await session.store.setCurrentModel(id);
    await reloadModel();
    assertState(window.study, expected, `stored model ${id}`);
  }
});
