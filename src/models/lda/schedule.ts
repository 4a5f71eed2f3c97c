/**
 * The block schedule of Yan, Xu and Qi (2009). Documents and terms are each split into P partitions of equal token
 * count. The P blocks of a diagonal share no row, so they run in parallel. P depends on the corpus and never on the
 * thread count.
 */
import { accumulateOffsets, sum } from '../../common/collections';
import {
  computeDocumentLengths,
  computeTermFrequencies,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';

/** Below either token count the sampler is exact: one block, one token at a time. */
const EXACT_SAMPLER_TOKENS = 10_000;
const EXACT_SAMPLER_TOKENS_PER_TOPIC = 200;
/** A smaller block would take less time to sample than to dispatch. */
const MIN_BLOCK_TOKENS = 2000;
const DEFAULT_BATCH_SIZE = 8;
/** A larger batch is faster, but needs a corpus of this many tokens for its tokens to be as nearly independent. */
const LARGE_BATCH_SIZE = 16;
const LARGE_BATCH_MIN_TOKENS = 500_000;
/**
 * Above this many document × topic cells, document rows are fetched from main memory once per partition, which pays
 * off only if each fetch serves `MIN_TOKENS_PER_FETCH` tokens.
 */
const MAX_CACHED_CELLS = 8_000_000;
const MIN_TOKENS_PER_FETCH = 4;
/** From this topic count on, iterating over a term's non-zero counts is faster than iterating over its dense row. */
const SPARSE_SAMPLER_MIN_TOPICS = 160;

export function usesSparseSampler(topicCount: number): boolean {
  return topicCount >= SPARSE_SAMPLER_MIN_TOPICS;
}

export interface Partition {
  partitionByItem: Uint8Array;
  /** Each item's row. The rows of a partition are contiguous, to avoid false sharing. */
  rowByItem: Uint32Array;
  /** Each partition's first row. */
  offsets: Uint32Array;
}

export interface BlockSchedule {
  tokenCount: number;
  partitionCount: number;
  /** The number of tokens sampled together. */
  batchSize: number;
  isSparse: boolean;
  documents: Partition;
  terms: Partition;
  /** The index of each block's first token, with blocks ordered by diagonal. */
  blockOffsets: Uint32Array;
  getBlockIndex: (document: number, term: number) => number;
}

/** Greedy load balancing: assigns items, in decreasing order of weight, to the partition with the lowest load. */
function partitionItems(weights: Float64Array, partitionCount: number): Partition {
  const order = Uint32Array.from(weights.keys()).sort((a, b) => weights[b] - weights[a] || a - b);
  const loads = new Float64Array(partitionCount);
  const partitionByItem = new Uint8Array(weights.length);
  const offsets = new Uint32Array(partitionCount + 1);
  for (const item of order) {
    let lightest = 0;
    for (let index = 1; index < partitionCount; index++) if (loads[index] < loads[lightest]) lightest = index;
    loads[lightest] += weights[item];
    partitionByItem[item] = lightest;
    offsets[lightest + 1]++;
  }
  const nextRow = accumulateOffsets(offsets).slice();
  return { partitionByItem, offsets, rowByItem: Uint32Array.from(partitionByItem, (index) => nextRow[index]++) };
}

function choosePartitionCount(documentCount: number, tokenCount: number, topicCount: number): number {
  const isMemoryBound =
    documentCount * topicCount > MAX_CACHED_CELLS && tokenCount < 16 * MIN_TOKENS_PER_FETCH * documentCount;
  const candidates = isMemoryBound ? [8] : [16, 8];
  return candidates.find((count) => tokenCount >= count * count * MIN_BLOCK_TOKENS) ?? 4;
}

export function createBlockSchedule(matrix: DocumentTermMatrix, topicCount: number): BlockSchedule {
  const lengths = computeDocumentLengths(matrix);
  const tokenCount = sum(lengths);
  const isExact = tokenCount < Math.max(EXACT_SAMPLER_TOKENS, EXACT_SAMPLER_TOKENS_PER_TOPIC * topicCount);
  const partitionCount = isExact ? 1 : choosePartitionCount(lengths.length, tokenCount, topicCount);
  const documents = partitionItems(lengths, partitionCount);
  const terms = partitionItems(computeTermFrequencies(matrix), partitionCount);

  const isSparse = !isExact && usesSparseSampler(topicCount);
  // A block's index in its diagonal determines which thread is likely to run it. Indexing by the side with more bytes,
  // documents or terms, keeps that side's rows in the same core's cache.
  const isIndexedByDocument = isSparse || lengths.length > matrix.termCount;
  const getBlockIndex = (document: number, term: number): number => {
    const documentPartition = documents.partitionByItem[document];
    const termPartition = terms.partitionByItem[term];
    return (
      ((documentPartition - termPartition) & (partitionCount - 1)) * partitionCount +
      (isIndexedByDocument ? documentPartition : termPartition)
    );
  };

  const blockOffsets = new Uint32Array(partitionCount * partitionCount + 1);
  for (let d = 0; d < lengths.length; d++) {
    for (let i = matrix.offsets[d]; i < matrix.offsets[d + 1]; i++) {
      blockOffsets[getBlockIndex(d, matrix.terms[i]) + 1] += matrix.counts[i];
    }
  }
  const maxBatchSize = tokenCount < LARGE_BATCH_MIN_TOKENS ? DEFAULT_BATCH_SIZE : LARGE_BATCH_SIZE;
  const batchSize = isExact || isSparse ? 1 : maxBatchSize;
  return {
    tokenCount,
    partitionCount,
    batchSize,
    isSparse,
    documents,
    terms,
    blockOffsets: accumulateOffsets(blockOffsets),
    getBlockIndex,
  };
}
