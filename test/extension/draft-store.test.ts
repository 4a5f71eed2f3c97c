import { expect, test } from 'vitest';
import { DraftStore } from '../../src/extension/panel/draft-store';

function createFixture() {
  const stored = new Map();
  const memento = { get: (key) => stored.get(key), update: async (key, value) => void stored.set(key, value) };
  const savedTexts = [];
  const openStore = () =>
    new DraftStore(memento, 'drafts', async (operation) => {
      const { text } = operation as { text: string };
      if (text === 'invalid') throw new Error('Refused.');
      savedTexts.push(text);
    });
  return { openStore, savedTexts };
}
const createDraft = (text) => ({ text, operation: { kind: 'setNote', id: 'a', text } as const });

test('closing saves each draft once, and keeps those that are refused or have no operation', async () => {
  const { openStore, savedTexts } = createFixture();
  const store = openStore();
  store.setDraft('note', createDraft('valid'));
  store.setDraft('bound', createDraft('invalid'));
  store.setDraft('code', { text: 'soup' });
  await Promise.all([store.commitDraft('note'), store.commitAllDrafts()]);
  expect(savedTexts).toEqual(['valid']);
  expect(await openStore().listDrafts()).toEqual([
    ['bound', { ...createDraft('invalid'), error: 'Refused.' }],
    ['code', { text: 'soup' }],
  ]);
});

test('text that is typed during a commit is kept', async () => {
  const store = createFixture().openStore();
  store.setDraft('note', createDraft('a'));
  const commit = store.commitDraft('note');
  store.setDraft('note', createDraft('ab'));
  await commit;
  expect(await store.listDrafts()).toEqual([['note', createDraft('ab')]]);
});
