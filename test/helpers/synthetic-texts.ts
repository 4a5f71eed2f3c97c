/** Generates short texts on two topics, cooking and trains, from model-written word lists. */
import { range } from '../../src/common/collections';
import { createRandom } from '../../src/stats/random';

export const COOKING_WORDS = 'soup onion garlic butter oven recipe flour pepper kitchen sauce'.split(' ');
export const TRAIN_WORDS = 'train station ticket platform railway carriage engine signal tunnel timetable'.split(' ');

/** Returns a sentence of `length` words drawn from `words`. The result is deterministic for a `seed`. */
export function generateSentence(words, seed, length = 8) {
  const random = createRandom(seed);
  return `The ${range(length)
    .map(() => words[Math.floor(random() * words.length)])
    .join(' and ')}.`;
}

/** Twelve rows: six about cooking and six about trains, with `group` alternating. */
export const TABLE_ROWS = range(12).map((i) => ({
  id: i + 1,
  text: generateSentence(i < 6 ? COOKING_WORDS : TRAIN_WORDS, i),
  group: 'ab'[i % 2],
  date: `2024-01-${String(i + 10)}`,
}));

export function toCsv(rows, delimiter = ',', lineEnding = '\n') {
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(delimiter) + lineEnding).join('');
}

/** Returns `b.csv` with `TABLE_ROWS`. `getOverrides(row, index)` returns the cells to replace or add in a row. */
export const createTableFiles = (getOverrides = (_row, _index) => ({})) => ({
  'b.csv': toCsv(TABLE_ROWS.map((row, i) => ({ ...row, ...getOverrides(row, i) }))),
});

/** Returns `count` Markdown files of `length` content words, alternating between `cooking/` and `trains/`. */
export function createNoteFiles(count = 24, length = 20) {
  return Object.fromEntries(
    range(count).map((i) => [
      `${i % 2 ? 'trains' : 'cooking'}/note-${i}.md`,
      `${generateSentence(i % 2 ? TRAIN_WORDS : COOKING_WORDS, i, length)}\n`,
    ]),
  );
}

/** The vocabularies of two cooking subtopics, then two train subtopics. */
export const SUBTOPIC_WORDS = {
  tea: 'kettle teapot oolong jasmine saucer'.split(' '),
  cake: 'icing sponge vanilla almond cherry'.split(' '),
  steam: 'boiler coal piston whistle chimney'.split(' '),
  metro: 'escalator turnstile commuter subway interchange'.split(' '),
};

/** Returns 30 Markdown files per subtopic, each with 16 words of the parent topic and 8 of the subtopic. */
export function createSubtopicNoteFiles() {
  return Object.fromEntries(
    Object.entries(SUBTOPIC_WORDS).flatMap(([subtopic, words], subtopicIndex) =>
      range(30).map((i) => [
        `${subtopic}-${i}.md`,
        `---\npart: ${subtopic}\n---\n${generateSentence(subtopicIndex < 2 ? COOKING_WORDS : TRAIN_WORDS, 100 * subtopicIndex + i, 16)} ${generateSentence(words, 1000 * subtopicIndex + i + 500, 8)}\n`,
      ]),
    ),
  );
}
