import { memoize } from '../common/collections';
import { getDocumentCount, type DocumentTermMatrix } from '../stats/document-term-matrix';

/**
 * Selects the rows of a terms × `columnCount` matrix for the terms that occur in `counts`.
 *
 * @param groups per document, its group, which selects the matrix. If absent, every document is in group −1.
 * @returns `counts` with each term replaced by its index in the selected rows, and those rows
 */
export function selectUsedRows(
  counts: DocumentTermMatrix,
  columnCount: number,
  getGroupMatrix: (group: number) => Float32Array,
  groups?: ArrayLike<number>,
): [DocumentTermMatrix, Float32Array[]] {
  const rowNumbersByGroup = new Map<number, Int32Array>();
  const rows: Float32Array[] = [];
  const terms = new Uint32Array(counts.terms.length);
  for (let d = 0; d < getDocumentCount(counts); d++) {
    const group = groups?.[d] ?? -1;
    const rowNumbers = memoize(rowNumbersByGroup, group, () => new Int32Array(counts.termCount));
    const matrix = getGroupMatrix(group);
    for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++) {
      const term = counts.terms[i];
      // Row numbers start at 1, so that 0 marks a term that is not yet selected.
      rowNumbers[term] ||= rows.push(matrix.subarray(term * columnCount, (term + 1) * columnCount));
      terms[i] = rowNumbers[term] - 1;
    }
  }
  return [{ ...counts, terms, termCount: rows.length }, rows];
}
