export interface WordNetwork {
  documentCount: number;
  words: { term: string; documentFrequency: number; community: number }[];
  links: { source: number; target: number; cooccurrenceCount: number; jaccard: number }[];
}
