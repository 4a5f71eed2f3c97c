import { accumulateOffsets, sum } from '../common/collections';

/** A documents × terms count matrix in compressed sparse row format. Terms are in ascending order within a row. */
export interface DocumentTermMatrix {
  termCount: number;
  /** The offset of each document's entries in `terms` and `counts`. Its length is the document count plus 1. */
  offsets: Uint32Array;
  terms: Uint32Array;
  counts: Uint32Array;
}

/** The distinct terms of one document, with their counts. */
export type BagOfWords = (readonly [term: number, count: number])[];

export function getDocumentCount(matrix: DocumentTermMatrix): number {
  return matrix.offsets.length - 1;
}

export function countTotalTokens({ counts }: DocumentTermMatrix): number {
  let total = 0;
  for (let i = 0; i < counts.length; i++) total += counts[i];
  return total;
}

export function computeDocumentLengths({ offsets, counts }: DocumentTermMatrix): Float64Array {
  const lengths = new Float64Array(offsets.length - 1);
  for (let d = 0; d < lengths.length; d++) {
    let length = 0;
    for (let i = offsets[d]; i < offsets[d + 1]; i++) length += counts[i];
    lengths[d] = length;
  }
  return lengths;
}

export function computeTermFrequencies({ termCount, terms, counts }: DocumentTermMatrix): Float64Array {
  const frequencies = new Float64Array(termCount);
  for (let i = 0; i < terms.length; i++) frequencies[terms[i]] += counts[i];
  return frequencies;
}

export function computeDocumentFrequencies({ termCount, terms }: DocumentTermMatrix): Uint32Array {
  const frequencies = new Uint32Array(termCount);
  for (let i = 0; i < terms.length; i++) frequencies[terms[i]]++;
  return frequencies;
}

/** Returns the largest number of distinct terms in one document. */
export function getMaxRowLength({ offsets }: DocumentTermMatrix): number {
  let maxLength = 0;
  for (let d = 1; d < offsets.length; d++) maxLength = Math.max(maxLength, offsets[d] - offsets[d - 1]);
  return maxLength;
}

/**
 * Returns the inverted index: one row per term, in which `terms` holds the indices of the documents that contain it.
 */
export function transposeCounts(matrix: DocumentTermMatrix): DocumentTermMatrix {
  const offsets = new Uint32Array(matrix.termCount + 1);
  offsets.set(computeDocumentFrequencies(matrix), 1);
  const nextOffsets = accumulateOffsets(offsets).slice();
  const terms = new Uint32Array(matrix.terms.length);
  const counts = new Uint32Array(matrix.terms.length);
  for (let d = 0; d < getDocumentCount(matrix); d++) {
    for (let i = matrix.offsets[d]; i < matrix.offsets[d + 1]; i++) {
      const offset = nextOffsets[matrix.terms[i]]++;
      terms[offset] = d;
      counts[offset] = matrix.counts[i];
    }
  }
  return { termCount: getDocumentCount(matrix), offsets, terms, counts };
}

export function selectDocuments(matrix: DocumentTermMatrix, documents: ArrayLike<number>): DocumentTermMatrix {
  const offsets = new Uint32Array(documents.length + 1);
  for (let i = 0; i < documents.length; i++) {
    offsets[i + 1] = offsets[i] + matrix.offsets[documents[i] + 1] - matrix.offsets[documents[i]];
  }
  // If only empty documents are omitted, no entry moves, so the result shares the entry arrays of `matrix`.
  const canShareEntries =
    offsets[documents.length] === matrix.terms.length &&
    offsets.every((start, i) => i === documents.length || start === matrix.offsets[documents[i]]);
  const selectEntries = (values: Uint32Array): Uint32Array => {
    if (canShareEntries) return values;
    const selected = new Uint32Array(offsets[documents.length]);
    for (let i = 0; i < documents.length; i++) {
      selected.set(values.subarray(matrix.offsets[documents[i]], matrix.offsets[documents[i] + 1]), offsets[i]);
    }
    return selected;
  };
  return {
    termCount: matrix.termCount,
    offsets,
    terms: selectEntries(matrix.terms),
    counts: selectEntries(matrix.counts),
  };
}

/** Returns the count of `term` in `document`, by binary search. */
export function getTermFrequency(
  { offsets, terms, counts }: DocumentTermMatrix,
  document: number,
  term: number,
): number {
  for (let low = offsets[document], high = offsets[document + 1]; low < high;) {
    const middle = (low + high) >>> 1;
    if (terms[middle] === term) return counts[middle];
    if (terms[middle] < term) low = middle + 1;
    else high = middle;
  }
  return 0;
}

export function getBagOfWords({ offsets, terms, counts }: DocumentTermMatrix, document: number): BagOfWords {
  const bag: BagOfWords = [];
  for (let i = offsets[document]; i < offsets[document + 1]; i++) bag.push([terms[i], counts[i]]);
  return bag;
}

export function buildMatrixFromBags(bags: BagOfWords[], termCount: number): DocumentTermMatrix {
  const builder = new DocumentTermMatrixBuilder(bags.length, termCount, sum(bags.map((bag) => bag.length)));
  for (const bag of bags) {
    for (const [term, count] of bag) builder.add(term, count);
    builder.endDocument();
  }
  return builder.build();
}

/**
 * Converts `matrix` to another vocabulary of size `termCount`. The counts of terms that map to one index are summed.
 *
 * @param newIndexByTerm per term, its new index, or −1 to drop it
 */
export function remapTerms(
  matrix: DocumentTermMatrix,
  newIndexByTerm: Int32Array,
  termCount: number,
): DocumentTermMatrix {
  const { offsets, terms, counts } = matrix;
  const builder = new DocumentTermMatrixBuilder(getDocumentCount(matrix), termCount, terms.length);
  for (let d = 0; d < getDocumentCount(matrix); d++) {
    for (let i = offsets[d]; i < offsets[d + 1]; i++)
      if (newIndexByTerm[terms[i]] >= 0) builder.add(newIndexByTerm[terms[i]], counts[i]);
    builder.endDocument();
  }
  return builder.build();
}

/** Builds a matrix one document at a time. A document's terms may be added repeatedly and in any order. */
export class DocumentTermMatrixBuilder {
  private readonly offsets: Uint32Array;
  private readonly terms: Uint32Array;
  private readonly counts: Uint32Array;
  /** Per term, its count in the current document. */
  private readonly pendingCounts: Uint32Array;
  private entryCount = 0;
  private documentCount = 0;

  /** @param capacity an upper bound on the number of entries. Memory pages that are never written are not committed. */
  constructor(documentCount: number, termCount: number, capacity: number) {
    this.offsets = new Uint32Array(documentCount + 1);
    this.terms = new Uint32Array(capacity);
    this.counts = new Uint32Array(capacity);
    this.pendingCounts = new Uint32Array(termCount);
  }

  /** @param count must be positive */
  add(term: number, count: number): void {
    if (this.pendingCounts[term] === 0) this.terms[this.entryCount++] = term;
    this.pendingCounts[term] += count;
  }

  endDocument(): void {
    const { terms, counts, pendingCounts, entryCount } = this;
    const start = this.offsets[this.documentCount];
    let sortedEnd = start + 1;
    while (sortedEnd < entryCount && terms[sortedEnd - 1] < terms[sortedEnd]) sortedEnd++;
    if (sortedEnd < entryCount) terms.subarray(start, entryCount).sort();
    for (let i = start; i < entryCount; i++) {
      counts[i] = pendingCounts[terms[i]];
      pendingCounts[terms[i]] = 0;
    }
    this.offsets[++this.documentCount] = entryCount;
  }

  build(): DocumentTermMatrix {
    const { offsets, terms, counts, pendingCounts, entryCount } = this;
    return {
      termCount: pendingCounts.length,
      offsets,
      terms: terms.subarray(0, entryCount),
      counts: counts.subarray(0, entryCount),
    };
  }
}
