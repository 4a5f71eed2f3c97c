import { expect, test } from 'vitest';
import { range } from '../../src/common/collections';
import { profileColumn } from '../../src/corpus/covariates/column-kind';
import { createFakeCardNumber, FAKE_PASSWORD, FAKE_SECRETS } from '../helpers/fake-secrets';

type ColumnCase = [headers: string, createCell: (row: number) => string];

function listKinds([headers, createCell]: ColumnCase): [string, string][] {
  const cells = range(40).map(createCell);
  const texts = [...new Set(cells)];
  const ids = Uint32Array.from(cells, (cell) => texts.indexOf(cell));
  return headers.split('|').map((header) => [header, profileColumn(header, texts, ids).kind]);
}

const createDate = (row: number): string => `${1950 + row}-03-${10 + (row % 18)}`;

test.each<ColumnCase>([
  [
    'password|Passwd|user.pwd|password_hash|Password (required)|pass|パスワード|初期パスワード',
    (row) => FAKE_PASSWORD + row,
  ],
  ['password|wifi_password', () => 'zebra'],
  ['passphrase|秘密の質問の答え', (row) => `fake zebra number ${row}`],
  [
    'api_key|APIKey|accessToken|token|client_secret|key|APIキー|アクセストークン',
    (row) => `invented-key-${1000 + row}-zzzzzzzz`,
  ],
  ['PIN|cvv|暗証番号', (row) => String(1000 + (row % 5))],
  ['cc|Card Number|credit_card|カード番号', (row) => `40000100000000${10 + row}`],
  ['ssn|passport_no|NHS number|national_id|マイナンバー|免許証番号|口座番号', (row) => `9000000${10 + row}`],
  ['date_of_birth|DOB|birthDate|born|生年月日', createDate],
  ['Birthday', (row) => `March ${1 + (row % 28)}, 1980`],
  ['生年月日', (row) => `昭和${10 + row}年3月4日`],
  ['生年月日（8桁）', (row) => createDate(row).replaceAll('-', '')],
  ['zip|ZIP Code|postal_code|郵便番号', (row) => String(10_000 + (row % 4))],
  ['postcode|Q1', (row) => `ZZ${row % 10} ${row % 3}ZZ`],
  ['Q1', (row) => `１００－００${10 + row}`],
  ['Q1|id', createFakeCardNumber],
  ['Q1', (row) => `000-00-${1000 + row}`],
  ['Q1|id', (row) => FAKE_SECRETS.github.slice(0, -2) + (10 + row)],
  ['Q1', (row) => ['', '2b', '10', `zebra${row}`].join('$')],
  ['Q1', () => FAKE_SECRETS.jwt],
])('%s is sensitive (%#)', (...columnCase) => {
  expect(listKinds(columnCase).filter(([, kind]) => kind !== 'sensitive')).toEqual([]);
});

test.each<ColumnCase>([
  ['age|tokens|token|cc|年齢', (row) => String(20 + 7 * row)],
  ['birth_year|born|Year of birth|生年|dob', (row) => String(1950 + row)],
  ['birth_year_band|born|生年月日', (row) => `19${5 + (row % 4)}0-19${5 + (row % 4)}9`],
  ['birth_weight', (row) => String(3000 + row)],
  ['response_date|date|回答日', createDate],
  ['region|Place of birth|都道府県|郵便番号', (row) => ['東京都', '福井県', '大阪府'][row % 3]],
  ['postcode|postcode_district', (row) => `ZZ${row % 10}`],
  ['zip3|zip', (row) => String(100 + row)],
  ['has_password|password|pin|secret|passport|api_key', (row) => ['true', 'false'][row % 2]],
  ['How easy was it to reset your password?|pass', (row) => ['Easy', 'Hard', 'Neutral'][row % 3]],
  ['card_type|card|token|auth', (row) => ['visa', 'amex', 'oauth2'][row % 3]],
  ['id|key|Issue key|回答番号', (row) => `PROJ-${1000 + row}`],
  ['id|key|session_id', (row) => `abcdef00-0000-4000-a000-0000000000${10 + row}`],
  ['id|post_id|card_id|timestamp', (row) => `4500000000000000${10 + row}`],
  ['file_id', (row) => FAKE_SECRETS.random + row],
])('%s stays (%#)', (...columnCase) => {
  expect(listKinds(columnCase).filter(([, kind]) => kind !== 'covariate' && kind !== 'id')).toEqual([]);
});

test('answers about passwords, and notes that contain keys, are free text', () => {
  const createNote = (row: number): string => `The deploy number ${row} failed because ${FAKE_SECRETS.github} expired`;
  expect(listKinds(['What went wrong with your password?|secret|note', createNote]).map(([, kind]) => kind)).toEqual([
    'text',
    'text',
    'text',
  ]);
});
