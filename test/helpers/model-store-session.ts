/** The functions that the editor's workers call, run in this thread on a workspace and a model store. */
import { createRandom } from '../../src/stats/random';
import { ModelStore } from '../../src/storage/model-store';
import { createAnnotationEdits } from '../../src/workers/annotation-edits';
import { loadStudyFromHandle } from '../../src/workers/model-handle';
import { fitIntoStore } from '../../src/workers/save-fit';
import { createFitRequest, createJobControl } from './workspace';

/** Four planted topics with disjoint vocabularies. Each half of a vocabulary is a planted subtopic. */
export const THEME_WORDS = [
  'garage ticket barrier meter bicycle scooter helmet pedal',
  'soup salad bread cheese coffee latte teapot sugar',
  'nurse doctor clinic surgeon tablet vaccine dose syrup',
  'laptop router cable modem printer toner scanner paper',
].map((words) => words.split(' '));

/** A word that occurs in every text of its topic, and so ties the two subtopics together. */
export const THEME_NAMES = ['parking', 'canteen', 'hospital', 'computer'];

/** Returns a text of the topic `index % 4`. */
export function generateThemeText(index: number, random: () => number): string {
  const theme = index % 4;
  const offset = index % 8 < 4 ? 0 : 4;
  const sampleWord = () => THEME_WORDS[theme][offset + Math.floor(random() * 4)];
  return [...Array.from({ length: 8 }, sampleWord), ...Array(4).fill(THEME_NAMES[theme])].join(' ');
}

export function createThemeFiles(): Record<string, string> {
  const random = createRandom(1);
  const rows = Array.from({ length: 120 }, (_, row) => generateThemeText(row, random));
  return { 'answers.csv': ['text', ...rows].join('\n') };
}

export async function openWindow(handle) {
  const study = await loadStudyFromHandle(handle);
  const edits = await createAnnotationEdits(study, handle);
  return { study, ...edits, getNames: () => study.annotations.topics.map(({ customName }) => customName) };
}

export function createStoreSession(directory: string, storageRoot: string) {
  const storageDirectory = `${storageRoot}/store`;
  const store = new ModelStore(storageDirectory, (message) => {
    throw new Error(message);
  });
  const getCurrentId = async () => (await store.readCurrentMetadata())!.id;
  return {
    store,
    getCurrentId,
    async fitModel(overrides = {}, context = {}) {
      await store.createDirectory(directory);
      const request = createFitRequest(directory, { topics: 4, text: 'text', ...overrides });
      return fitIntoStore(request, storageDirectory, { ...createJobControl(), ...context });
    },
    async openCurrentModel() {
      const id = await getCurrentId();
      return openWindow({
        path: store.getFilePath(id),
        annotationsPath: store.getFilePath(id, 'labels.json'),
        storageDirectory,
        workspaceRoots: [{ name: '', path: directory }],
        threads: 1,
        usesWorkspaceSettings: true,
      });
    },
  };
}
