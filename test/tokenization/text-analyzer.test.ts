import { expect, test } from 'vitest';
import { TextAnalyzer } from '../../src/tokenization/text-analyzer';
import { stemEnglishWord } from '../../src/tokenization/english';
import { inspectFiles } from '../helpers/workspace';

const extractLabels = (text, rules = {}) => new TextAnalyzer(rules).extractTerms(text).map(({ label }) => label);

test.each([
  'policy policies',
  'tax taxes taxed taxing',
  'hope hopes hoped hoping',
  'stop stops stopped stopping',
  'create creates created creating',
  'study studies studied studying',
  'movie movies',
  'child children',
  'try tries tried trying',
  'control controls controlled',
  'class classes',
  'virus viruses',
  'agree agrees agreed',
  'play plays played',
  'building buildings',
])('inflections share a key: %s', (words) => {
  expect(new Set(words.split(' ').map(stemEnglishWord)).size).toBe(1);
});

test.each([
  'new news',
  'hop hope',
  'plan plane',
  'unit united',
  'universe university',
  'car care',
  'economy economic',
  'ring red',
])('different words have different keys: %s', (words) => {
  expect(new Set(words.split(' ').map(stemEnglishWord)).size).toBe(2);
});

test('a term’s label is a surface form, and not its stem', async () => {
  expect(
    (await inspectFiles({ 'a.txt': 'The policy, Policies and the policy’s aims. Studies studied.' })).documents[0]
      .terms,
  ).toEqual({ policy: 3, aims: 1, studies: 2 });
});

test('a short hyphenated prefix is part of its word, also in Japanese text and in rules', async () => {
  expect(extractLabels('Wi-Fi, x-rays, US-led, up-to-date, long-term')).toEqual([
    'Wi-Fi',
    'x-rays',
    'US',
    'led',
    'date',
    'long',
    'term',
  ]);
  expect((await inspectFiles({ 'a.txt': 'e-mail, E-mails and email' })).documents[0].terms).toEqual({ email: 3 });
  expect(extractLabels('自宅のWi-Fiと電波')).toEqual(['自宅', 'Wi-Fi', '電波']);
  expect(extractLabels('WiFi router, Wi-Fi, e-mail', { phrases: ['Wi-Fi router'], stopWords: ['e-mail'] })).toEqual([
    'Wi-Fi router',
    'Wi-Fi',
  ]);
});

test('stop words, numbers and serial numbers are dropped, and an acronym is distinguished by its case', () => {
  expect(extractLabels("They don't give us 1,200 or £5m in the US for mp3 files, 3f9a21c7 or covid19.")).toEqual([
    'US',
    'mp3',
    'files',
    'covid19',
  ]);
  expect(extractLabels('GIVE US THE SOUP AND IT IS DONE')).toEqual(['soup']);
});

test('a phrase is one term, by longest match, in any inflection and across a line break', () => {
  const phrases = ['再生可能エネルギー', '再生可能', 'power plant', 'nuclear power plant', 'state of the union'];
  expect(extractLabels('再生可能エネルギーと再生可能な資源', { phrases })).toEqual([
    '再生可能エネルギー',
    '再生可能',
    '資源',
  ]);
  expect(
    extractLabels('Power plants, a nuclear power\nplant, power. Plant the State of the Union', { phrases }),
  ).toEqual(['power plant', 'nuclear power plant', 'power', 'plant', 'state of the union']);
});

test('`stopWords`, `keepWords` and `synonyms` apply to every inflection, and to phrases', () => {
  const rules = {
    stopWords: ['soups', '再生可能エネルギー'],
    keepWords: ['R', 'first'],
    synonyms: { car: ['automobile', 'motor vehicle'] },
  };
  expect(extractLabels('First soup in R: automobiles, motor vehicles, cars', rules)).toEqual([
    'first',
    'R',
    'car',
    'car',
    'car',
  ]);
  expect(extractLabels('再生可能エネルギーの再生', rules)).toEqual(['再生']);
});

test.each([
  ['猫が好きです。The trains are late. 駅で待つ。', ['猫', 'trains', 'late', '駅']],
  [
    "Le gouvernement a présenté l'économie dans les régions et nous sommes avec eux.",
    ['gouvernement', 'présenté', 'économie', 'régions'],
  ],
  [
    'Die Regierung war mit der Wirtschaft und den Ländern nicht zufrieden.',
    ['regierung', 'wirtschaft', 'ländern', 'zufrieden'],
  ],
  ['我们的经济和教育是这个国家的问题。', ['经济', '教育', '国家', '问题']],
  ['Soldiers die in the war.', ['soldiers', 'die', 'war']],
])('each language is tokenized with its stop words: %s', (text, expected) => {
  expect(extractLabels(text)).toEqual(expected);
});

test('a short row uses the language detected for its table', async () => {
  const rows = [
    'Die Regierung war mit der Wirtschaft nicht zufrieden',
    'Der Zug ist auch heute zu spät und voll',
    'die Steuern',
  ];
  expect(
    (await inspectFiles({ 'a.csv': `id,text\n${rows.map((text, i) => `${i},${text}`).join('\n')}` })).documents[2]
      .terms,
  ).toEqual({ steuern: 1 });
});

test('the property names of Object.prototype are valid terms, columns and levels', async () => {
  const { documents } = await inspectFiles({
    'a.csv':
      'text,__proto__,constructor\nthe constructor and valueOf of a prototype,constructor,__proto__\nplain words here,toString,x\n',
  });
  expect(Object.entries(documents[0].terms)).toEqual([
    ['constructor', 1],
    ['prototype', 1],
    ['valueOf', 1],
  ]);
  expect(Object.entries(documents[0].covariates)).toEqual([
    ['__proto__', 'constructor'],
    ['constructor', '__proto__'],
  ]);
});
