/** Counts the terms of the rows that a row filter leaves out of a fit, so that removing the filter restores them. */
import { DocumentTermMatrixBuilder, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { Vocabulary } from './vocabulary';

/** @param termMap per term of `added`, its index among the `termCount` terms of the result, or −1 */
function addCounts(
  base: DocumentTermMatrix,
  added: DocumentTermMatrix,
  termMap: number[],
  termCount: number,
): DocumentTermMatrix {
  const documentCount = base.offsets.length - 1;
  const builder = new DocumentTermMatrixBuilder(documentCount, termCount, base.terms.length + added.terms.length);
  for (let d = 0; d < documentCount; d++) {
    for (let i = base.offsets[d]; i < base.offsets[d + 1]; i++) builder.add(base.terms[i], base.counts[i]);
    for (let i = added.offsets[d]; i < added.offsets[d + 1]; i++)
      if (termMap[added.terms[i]] >= 0) builder.add(termMap[added.terms[i]], added.counts[i]);
    builder.endDocument();
  }
  return builder.build();
}

/** Returns a function from a term's key and label to its index in `vocabulary`, or −1. */
function createTermLookup({ keys, terms }: Vocabulary): (key: string, label: string) => number {
  const [termByKey, termByLabel] = [keys, terms].map((names) => new Map(names.map((name, term) => [name, term])));
  return (key, label) => termByKey.get(key) ?? termByLabel.get(label) ?? -1;
}

/** Adds the counts of `filtered` without changing the model's terms. A term that is new is appended to `pruned`. */
export function addFilteredCounts(
  vocabulary: Vocabulary & { pruned: Vocabulary },
  filtered: Vocabulary,
): { counts: DocumentTermMatrix; pruned: Vocabulary } {
  const [findTerm, findPrunedTerm] = [vocabulary, vocabulary.pruned].map(createTermLookup);
  const termMap = filtered.keys.map((key, term) => findTerm(key, filtered.terms[term]));
  const [terms, keys] = [[...vocabulary.pruned.terms], [...vocabulary.pruned.keys]];
  const prunedTermMap = filtered.keys.map((key, term) => {
    if (termMap[term] >= 0) return -1;
    const prunedTerm = findPrunedTerm(key, filtered.terms[term]);
    if (prunedTerm >= 0) return prunedTerm;
    keys.push(key);
    return terms.push(filtered.terms[term]) - 1;
  });
  return {
    counts: addCounts(vocabulary.counts, filtered.counts, termMap, vocabulary.terms.length),
    pruned: { terms, keys, counts: addCounts(vocabulary.pruned.counts, filtered.counts, prunedTermMap, terms.length) },
  };
}
