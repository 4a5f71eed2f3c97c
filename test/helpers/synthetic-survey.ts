/** A model-written survey, in which the cooking topic is more prevalent in northern towns and lowers `nps`. */
import { range } from '../../src/common/collections';
import { createRandom } from '../../src/stats/random';
import { COOKING_WORDS, generateSentence, TRAIN_WORDS } from './synthetic-texts';

const random = createRandom(5);
const pickRandom = (list) => list[Math.floor(random() * list.length)];

function generateAnswer(row, hasAnswered, isCooking) {
  if (row === 0) return '=1+1 soup and zeppelins';
  if (!hasAnswered) return '';
  if (row % 40 === 1) return 'Same as above';
  if (row % 20 === 2) return `${generateSentence(COOKING_WORDS, row, 3)} ${generateSentence(TRAIN_WORDS, row, 3)}`;
  return generateSentence(isCooking ? COOKING_WORDS : TRAIN_WORDS, row, 4);
}

export const SURVEY_ROWS = range(400).map((i) => {
  const town = pickRandom(['Leeds', 'York', 'York', 'Bath', 'Kent', 'Kent', 'Kent']);
  const hasAnswered = random() < 0.7;
  const isCooking = random() < (['Leeds', 'York'].includes(town) ? 0.7 : 0.3);

  return {
    town,
    age: i % 50 === 7 ? -99 : 18 + Math.floor(random() * 60),
    day: `2024-0${1 + (i % 6)}-1${i % 10}`,
    agree: pickRandom(['Agree', 'Strongly disagree', 'Neither agree nor disagree', 'Strongly agree', 'Disagree']),
    nps: Math.round(8 * random()) + (hasAnswered && isCooking ? 0 : 2),
    text: generateAnswer(i, hasAnswered, isCooking),
  };
});
