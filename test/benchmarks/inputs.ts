/** Large inputs, excerpted from real text or sampled from synthetic topics. Each is generated once and cached. */
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { range } from '../../src/common/collections';
import { createRandom } from '../../src/stats/random';
import { getSharedPath } from '../helpers/shared-data';
import { getScratchPath } from './measure';

const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));
const getSyntheticWord = (term) =>
  `${SYLLABLES[term % 52]}${SYLLABLES[Math.floor(term / 52) % 52]}${SYLLABLES[Math.floor(term / 2704) % 52]}${term < 140_608 ? '' : 'x'}`;

/** Returns a generator of documents of `length` tokens: 85% from three unequally weighted topics, 15% background. */
export function createSyntheticGenerator({ length, topics = 50, terms = 20_000 }) {
  const random = createRandom(1);
  const words = range(terms).map(getSyntheticWord);
  const sampleZipf = (size) => Math.floor(size ** random());
  return (document) => {
    const documentTopics = range(3).map((i) =>
      i === 0 && random() < 0.3 ? document % topics : Math.floor(random() * topics),
    );
    const sampleTerm = () =>
      random() < 0.15
        ? sampleZipf(terms) - 1
        : (documentTopics[Math.floor(3 * random() ** 2)] * Math.floor(terms / topics) + sampleZipf(terms / 10)) % terms;
    return range(length)
      .map(() => words[sampleTerm()])
      .join(' ');
  };
}

/** Returns a generator of excerpts of `length` words, from random offsets in the BBC articles. */
export function createExcerptGenerator({ length }) {
  const random = createRandom(1);
  const words = readdirSync(getSharedPath('corpora/bbc'), { recursive: true })
    .filter((path) => /\d\.txt$/.test(path))
    .sort()
    .flatMap((path) => readFileSync(getSharedPath('corpora/bbc', path), 'utf8').replaceAll('"', '').split(/\s+/));
  return () => {
    const start = Math.floor(random() * (words.length - length));
    return words.slice(start, start + length).join(' ');
  };
}

/** Returns the path of the input `name`, and calls `write` to create it unless an earlier run did. */
export function ensureCachedInput(name, write) {
  if (!existsSync(getScratchPath(name))) {
    write(getScratchPath(`${name}.draft`));
    renameSync(getScratchPath(`${name}.draft`), getScratchPath(name));
  }
  return getScratchPath(name);
}

/** Returns a directory with one CSV file, which has a two-level, a fifty-level and a date covariate. */
export function ensureTableCorpus(documentCount, shape, createGenerator = createSyntheticGenerator) {
  return ensureCachedInput(
    `${createGenerator.name}-${documentCount}-${Object.values(shape).join('-')}`,
    (directory) => {
      mkdirSync(directory, { recursive: true });
      const [descriptor, generateText] = [openSync(`${directory}/rows.csv`, 'w'), createGenerator(shape)];
      writeSync(descriptor, 'arm,region,date,text\n');
      for (let document = 0; document < documentCount; document++)
        writeSync(
          descriptor,
          `${'ab'[document % 2]},r${(document >> 1) % 50},${2000 + (document % 23)}-0${1 + (document % 9)}-15,"${generateText(document)}"\n`,
        );
      closeSync(descriptor);
    },
  );
}

export function ensureFileCorpus(name, fileCount, createFile) {
  return ensureCachedInput(name, (directory) => {
    mkdirSync(directory, { recursive: true });
    for (let i = 0; i < fileCount; i++) {
      const [fileName, data] = createFile(i);
      writeFileSync(`${directory}/${fileName}`, data);
    }
  });
}
