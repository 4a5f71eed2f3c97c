/** Fake credentials, assembled at run time so that no committed file contains one that a scanner would report. */

const createFiller = (length: number): string => 'FakeZebra0'.repeat(Math.ceil(length / 10)).slice(0, length);
const encodeJson = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

export const FAKE_SECRETS = {
  github: ['ghp', createFiller(36)].join('_'),
  aws: ['AK', 'IA', 'FAKEZEBRA0000000'].join(''),
  slack: ['xoxb', '0000000000', '0000000000', createFiller(24)].join('-'),
  stripe: ['sk', 'live', createFiller(24)].join('_'),
  openai: ['sk-', createFiller(20), 'T3Blb', 'kFJ', createFiller(20)].join(''),
  npm: ['npm', createFiller(36)].join('_'),
  gitlab: ['glpat', createFiller(20)].join('-'),
  google: ['AI', 'za', createFiller(35)].join(''),
  jwt: [encodeJson({ alg: 'none' }), encodeJson({ sub: 'fake' }), createFiller(20)].join('.'),
  database: ['postgres:/', `admin:${createFiller(12)}@db.invalid`, 'app'].join('/'),
  random: Buffer.from('A fake key, of no known format, for tests').toString('base64url'),
};

export const FAKE_PASSWORD = ['fake', 'zebra', '42'].join('');

/** Appends the Luhn check digit to a number in a range that card networks reserve for tests. */
export function createFakeCardNumber(index: number): string {
  const body = `400000${String(index).padStart(9, '0')}`;
  let checksum = 0;
  for (let position = 0; position < body.length; position++)
    for (const digit of String(Number(body[position]) * (position % 2 === 0 ? 2 : 1))) checksum += Number(digit);
  return body + String((10 - (checksum % 10)) % 10);
}
