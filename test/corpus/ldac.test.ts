import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/common/refusal';
import { parseLdac } from '../../src/corpus/vectorization/ldac';
import { getBagOfWords, getDocumentCount, buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { FUZZ_PARAMETERS } from '../helpers/fuzz';
import { inspectFiles } from '../helpers/workspace';

const parseCounts = (text) => parseLdac('c.ldac', Buffer.from(text), 20)[0];

test('counts round-trip in any term order and with any line ending', () => {
  const arbitraryBags = fc.array(
    fc.uniqueArray(fc.tuple(fc.nat(19), fc.integer({ min: 1, max: 9999 })), { selector: ([term]) => term }),
  );
  fc.assert(
    fc.property(arbitraryBags, fc.constantFrom('\n', '\r\n', '\r', ' \n\n'), (documents, lineEnding) => {
      expect(
        parseCounts(
          documents.map((bag) => [bag.length, ...bag.map((entry) => entry.join(':'))].join(' ') + lineEnding).join(''),
        ),
      ).toEqual(buildMatrixFromBags(documents, 20));
    }),
    FUZZ_PARAMETERS,
  );
});

test('arbitrary text is parsed into a valid matrix, or refused', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0112 ::\n\r\t-.x\0'), maxLength: 30 }), (text) => {
      try {
        const counts = parseCounts(text);
        for (let d = 0; d < getDocumentCount(counts); d++)
          expect(
            getBagOfWords(counts, d).every(
              ([term, count], i, bag) => term < 20 && count > 0 && (i === 0 || term > bag[i - 1][0]),
            ),
          ).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    FUZZ_PARAMETERS,
  );
});

test('an error names its line or file', async () => {
  expect(() => parseCounts('1 0:1\n2 0:1')).toThrow('line 2');
  expect(() => parseCounts('1 20:1')).toThrow('no term 20');
  await expect(inspectFiles({ 'c.ldac': '1 0:1' })).rejects.toThrow('requires the vocabulary file c.vocab');
  await expect(inspectFiles({ 'c.ldac': '1 0:1', 'c.vocab': 'a', 'c.meta.csv': 'g\na\nb' })).rejects.toThrow(
    'exactly one row for each document',
  );
});
