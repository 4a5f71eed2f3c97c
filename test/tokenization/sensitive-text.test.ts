import { expect, test } from 'vitest';
import { maskSensitiveText } from '../../src/tokenization/contact-masking';
import { createFakeCardNumber, FAKE_PASSWORD, FAKE_SECRETS } from '../helpers/fake-secrets';

/** Asserts that exactly the parts of `template` between « and » are masked. */
function expectMasked(template: string): void {
  const expected = template.replace(/«([^»]*)»/g, (_, part: string) => part.replace(/[^\n]/g, '•'));
  expect.soft(maskSensitiveText(template.replace(/[«»]/g, ''))).toBe(expected);
}

test('masks phone numbers, card numbers and e-mail addresses in any notation', () => {
  const card = createFakeCardNumber(7);
  for (const template of [
    'tel «202/555/0143» now',
    'I am on «202/555/0143» all day',
    'reach «202 - 555 - 0143».',
    'or «(202) 555 - 0143»',
    'or «+44 (0)20 - 7946 - 0958»',
    'tel «600000123» now',
    'call me on «600 100 200»',
    'TEL«03-1234-5678»',
    '電話番号は«12345678»です',
    '夜は«０９０／１２３４／５６７８»まで',
    '«090・1234・5678»へ',
    ...['/', ' - ', '.', '_', ''].map((separator) => `card «${card.match(/.{4}/g)?.join(separator)}» expired`),
    'mail «山田@example.com» now',
    '連絡は«山田@example.com»まで',
    '連絡先«taro@example.com»まで',
    '«taro@例え.jp»まで',
    'mail «zq@exämple.com» now',
    'mail «иван@пример.рф» now',
    'mail «zq [at] example [dot] com» now',
    'mail «zq(at)example.com» now',
  ])
    expectMasked(template);
});

test('masks keys and tokens at any offset, also between Japanese letters', () => {
  const { database, ...keys } = FAKE_SECRETS;
  for (const key of Object.values(keys)) {
    for (let offset = 0; offset < 21; offset++) expectMasked(`${' '.repeat(offset)}«${key}», then`);
    expectMasked(`鍵は«${key}»です`);
    expectMasked(`{"value":"«${key}»","next":1}`);
  }
  expectMasked(`use «${database}» here`);
});

test('masks labelled values and private key blocks', () => {
  const createBoundary = (word: string): string => ['-----', word, ' PRIVATE ', 'KEY-----'].join('');
  for (const template of [
    'password: «VALUE» then',
    'My password is «VALUE».',
    'DB_PASSWORD=«zebra» make',
    '"apiKey": "«VALUE»",',
    'aws_secret_access_key = «VALUE»',
    'Authorization: Bearer «VALUE»',
    'パスワードは«VALUE»です',
    'APIキー：«VALUE»',
    'PIN: «0000»',
    'redis://«:VALUE@»localhost',
    `«${createBoundary('BEGIN')}\n  zebra\n${createBoundary('END')}» then`,
  ])
    expectMasked(template.replace('VALUE', FAKE_PASSWORD));
});

test('leaves amounts, dates, versions, identifiers and talk about secrets unchanged', () => {
  for (const text of [
    'paid 1,250,000 on 2024-03-01, or $1234567890, for 10000-19999 people of 123456789',
    '2024/03/01, 03/01/2024, 01/03/24, 2024/03/01 - 2024/04/01, 1990 - 2000 - 2010, 2023/2024',
    '100/200/300, 1920/1080, 1000 - 2000, 250 / 500 / 1000, 0.125 / 0.250 / 0.500',
    'Windows 10.0.19041.1234, Chrome 120.0.6099.109, react@18.2.0, gopls@v0.14.2',
    'CVE-2024-12345, #1234567890, order 1234-5678, ISBN 978-4-00-310101-8, INV-2024-000123',
    'commit 3f786850e387550fdab836ed7e6dc881de23001b, AbstractSingletonProxyFactoryBean2024Impl',
    'src/main/java/Http2ServerConnectionHandlerTest.java',
    'The password is required. Token: expired. password: ${DB_PASSWORD}, token = getToken(), max_token: 4096',
    'api_key=process.env.API_KEY, a bearer instrument, Basic HTML5Tutorial',
    '会議@渋谷。明日は@taroと、その時@requireでOAuth.jsを',
  ])
    expectMasked(text);
});
