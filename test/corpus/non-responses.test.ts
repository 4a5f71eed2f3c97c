import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { getCorpusNotes } from '../../src/analyses/corpus/query';
import { range } from '../../src/common/collections';
import { addWordRule } from '../../src/workers/word-rules';
import { fit } from '../../src/index';
import { createNonResponseMatcher } from '../../src/tokenization/non-answers';
import { COOKING_WORDS, generateSentence, TRAIN_WORDS } from '../helpers/synthetic-texts';
import { createWorkspace, fitTestStudy, readJson } from '../helpers/workspace';

const LONG_PLACEHOLDER = 'The respondent closed the questionnaire before reaching this question of the survey.';
const TEXTS = [
  ...range(40).map((i) => generateSentence(i % 2 ? COOKING_WORDS : TRAIN_WORDS, i, 6)),
  ...range(12).map((i) => (i % 2 ? 'DID NOT ANSWER.' : 'Did not answer')),
  ...range(5).map(() => 'Withheld (code 9)'),
  ...range(4).map(() => '特になし'),
  LONG_PLACEHOLDER,
  `${LONG_PLACEHOLDER} Later she wrote about the soup.`,
  '',
];
const FILES = { 'a.csv': Papa.unparse(TEXTS.map((text, id) => ({ id, text }))) };
const OPTIONS = { text: 'text', topics: 2 };

test('only a whole answer is a non-response, in English and Japanese', () => {
  const isNonResponse = createNonResponseMatcher();
  const nonResponses = [
    'Ｎ／Ａ',
    'No, nothing.',
    'Can’t think of anything',
    '-',
    '特に ありません。',
    '無回答',
    'なし 未記入',
  ];
  const answers = [
    'No parking',
    'Staff did not answer',
    'Same as above',
    '同上',
    'トイレがない',
    '回答が遅い',
    '👍',
    '10',
  ];
  expect([...nonResponses, ...answers].filter(isNonResponse)).toEqual(nonResponses);
});

test.each([
  [undefined, 47],
  [['withheld, code 9', LONG_PLACEHOLDER], 41],
])('with nonResponses %j, %i rows are answers, and the others are not fitted', async (nonResponses, answered) => {
  const study = await fit(createWorkspace(FILES), { ...OPTIONS, nonResponses }, { threads: 1 });
  expect((await study.counts())[0]).toMatchObject({ answered, everyone: TEXTS.length });
  expect((await study.topicWords()).flatMap(({ words }) => words)).not.toContain('answer');
  expect(study.summary.notices).toContainEqual(expect.stringContaining(`Left out ${63 - answered}: non-response`));
});

test('the most repeated answers are listed, and one with punctuation can be marked', async () => {
  expect(getCorpusNotes(await fitTestStudy(FILES, OPTIONS)).repeatedAnswers.slice(0, 3)).toEqual([
    { text: 'Did not answer', rowCount: 12, isNonResponse: true },
    { text: 'Withheld (code 9)', rowCount: 5, isNonResponse: false },
    { text: '特になし', rowCount: 4, isNonResponse: true },
  ]);
  const directory = createWorkspace({ 'topic-lens.json': '{}' });
  await addWordRule(`${directory}/topic-lens.json`, ['nonResponses'], 'Withheld (code 9)');
  expect(readJson(directory, 'topic-lens.json')).toEqual({ nonResponses: ['Withheld (code 9)'] });
});

test('infer gives no mixture to a blank text, a non-response or unknown words', async () => {
  const study = await fit(createWorkspace(FILES), { ...OPTIONS, nonResponses: ['No soup'] }, { threads: 1 });
  const results = await study.infer(['', 'No soup!', 'zeppelin', 'soup'].map((text) => ({ text })));
  expect(results.map(({ mixture }) => mixture?.length ?? mixture)).toEqual([null, null, null, 2]);
});
