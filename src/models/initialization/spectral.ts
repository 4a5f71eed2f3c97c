/** The spectral initialization of Arora et al. (2013), without forming the terms × terms co-occurrence matrix Q. */
import { argmax, findTopIndices, range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import {
  computeDocumentFrequencies,
  computeDocumentLengths,
  getDocumentCount,
  selectDocuments,
  transposeCounts,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';

/** Co-occurrence estimates converge well below this size, so a larger corpus is subsampled at regular intervals. */
const MAX_SAMPLE_ENTRIES = 2_000_000;
const MAX_ANCHOR_CANDIDATES = 10_000;
/** A row whose squared residual is below this fraction of its squared norm is in the span of the chosen anchors. */
const LINEAR_DEPENDENCE_TOLERANCE = 1e-9;

export interface SpectralInitialization {
  anchors: number[];
  /** p(topic | term), terms × topics. */
  termTopics: Float32Array;
}

/** Q = Σ_d w_d (c_d c_dᵀ − diag c_d), as an operator. */
class CooccurrenceOperator {
  readonly weights: Float64Array;
  readonly rowSums: Float64Array;

  constructor(readonly matrix: DocumentTermMatrix) {
    this.weights = computeDocumentLengths(matrix).map((length) => (length < 2 ? 0 : 1 / (length * (length - 1))));
    this.rowSums = this.multiplyVector(new Float64Array(matrix.termCount).fill(1));
  }

  multiplyVector(vector: Float64Array): Float64Array {
    const { offsets, terms, counts } = this.matrix;
    const product = new Float64Array(vector.length);
    for (let d = 0; d < this.weights.length; d++) {
      const start = offsets[d];
      const end = offsets[d + 1];
      const weight = this.weights[d];
      let dot = 0;
      for (let i = start; i < end; i++) dot += counts[i] * vector[terms[i]];
      if (dot === 0) continue;
      for (let i = start; i < end; i++) product[terms[i]] += weight * counts[i] * (dot - vector[terms[i]]);
    }
    return product;
  }

  /** A term's row, scaled to sum to one. */
  getNormalizedRow(term: number): Float64Array {
    const unitVector = new Float64Array(this.matrix.termCount);
    unitVector[term] = 1 / this.rowSums[term];
    return this.multiplyVector(unitVector);
  }
}

function subsampleDocuments(matrix: DocumentTermMatrix): DocumentTermMatrix {
  const step = matrix.terms.length / MAX_SAMPLE_ENTRIES;
  if (step <= 1) return matrix;
  return selectDocuments(
    matrix,
    range(Math.ceil(getDocumentCount(matrix) / step)).map((i) => Math.floor(i * step)),
  );
}

function computeSquaredRowNorms(
  runtime: KernelRuntime,
  cooccurrence: CooccurrenceOperator,
  candidates: number[],
): Promise<Float64Array> {
  const { arena } = runtime;
  return arena.runInScope(async () => {
    const kernelArguments = runtime.createStruct('CooccurrenceArguments', {
      termCount: cooccurrence.matrix.termCount,
      documents: runtime.createCsrMatrix(cooccurrence.matrix),
      postings: runtime.createCsrMatrix(transposeCounts(cooccurrence.matrix)),
      weights: arena.allocateCopy(Float64Array, cooccurrence.weights),
      candidates: arena.allocateCopy(Int32Array, candidates),
      rows: arena.allocate(Float64Array, runtime.threadCount * cooccurrence.matrix.termCount),
      squaredNorms: arena.allocate(Float64Array, candidates.length),
    });
    await runtime.callKernel('computeSquaredRowNorm', kernelArguments, candidates.length);
    return kernelArguments.fields.squaredNorms.map((norm, i) => norm / cooccurrence.rowSums[candidates[i]] ** 2);
  });
}

/**
 * Greedy Gram-Schmidt: each anchor is the row farthest from the span of those before it.
 *
 * @returns the anchors, and per anchor every row's coordinate along its basis vector
 */
function chooseAnchors(
  cooccurrence: CooccurrenceOperator,
  candidates: number[],
  norms: Float64Array,
  topicCount: number,
): [number[], Float64Array[]] {
  const residuals = norms.slice();
  const anchors: number[] = [];
  const basis: Float64Array[] = [];
  const coordinates: Float64Array[] = [];
  while (anchors.length < topicCount) {
    const best = argmax(residuals);
    if (!(residuals[best] > LINEAR_DEPENDENCE_TOLERANCE * norms[best])) break;
    const anchor = candidates[best];
    const direction = cooccurrence.getNormalizedRow(anchor);
    basis.forEach((basisVector, j) => {
      const coordinate = coordinates[j][anchor];
      for (let v = 0; v < direction.length; v++) direction[v] -= coordinate * basisVector[v];
    });
    const length = Math.sqrt(residuals[best]);
    for (let v = 0; v < direction.length; v++) direction[v] /= length;
    const rowCoordinates = cooccurrence
      .multiplyVector(direction)
      .map((value, v) => (cooccurrence.rowSums[v] > 0 ? value / cooccurrence.rowSums[v] : 0));
    candidates.forEach((term, i) => (residuals[i] -= rowCoordinates[term] ** 2));
    residuals[best] = 0;
    anchors.push(anchor);
    basis.push(direction);
    coordinates.push(rowCoordinates);
  }
  return [anchors, coordinates];
}

/** Expresses every term's row as the nearest convex combination of the anchors' rows, and returns the weights. */
function recoverTermTopics(
  runtime: KernelRuntime,
  anchors: number[],
  coordinates: Float64Array[],
): Promise<Float32Array> {
  const { arena } = runtime;
  const topicCount = anchors.length;
  const termCount = coordinates[0].length;
  return arena.runInScope(async () => {
    const targets = arena.allocate(Float64Array, termCount * topicCount);
    const anchorRows = anchors.map((anchor) =>
      Float64Array.from(coordinates, (rowCoordinates) => rowCoordinates[anchor]),
    );
    const row = new Float64Array(topicCount);
    for (let v = 0; v < termCount; v++) {
      for (let j = 0; j < topicCount; j++) row[j] = coordinates[j][v];
      for (let k = 0; k < topicCount; k++) {
        const anchorRow = anchorRows[k];
        let dot = 0;
        for (let j = 0; j <= k; j++) dot += row[j] * anchorRow[j];
        targets[v * topicCount + k] = dot;
      }
    }
    const gram = arena.allocate(Float64Array, topicCount * topicCount);
    anchors.forEach((anchor, k) =>
      gram.set(targets.subarray(anchor * topicCount, (anchor + 1) * topicCount), k * topicCount),
    );
    const weights = arena.allocate(Float32Array, termCount * topicCount);
    await runtime.callKernel(
      'recoverTermTopics',
      runtime.createStruct('RecoveryArguments', { topicCount, gram, targets, weights }),
      termCount,
    );
    return weights.slice();
  });
}

/**
 * @param minAnchorFraction the fraction of documents that must contain an anchor term; rare terms are poor anchors
 * @returns undefined if the counts have fewer than `topicCount` independent directions
 */
export async function computeSpectralInitialization(
  runtime: KernelRuntime,
  counts: DocumentTermMatrix,
  topicCount: number,
  minAnchorFraction: number,
): Promise<SpectralInitialization | undefined> {
  const cooccurrence = new CooccurrenceOperator(subsampleDocuments(counts));
  const frequencies = computeDocumentFrequencies(cooccurrence.matrix);
  const minDocumentFrequency = minAnchorFraction * getDocumentCount(cooccurrence.matrix);
  const candidates = findTopIndices(counts.termCount, MAX_ANCHOR_CANDIDATES, (v) =>
    cooccurrence.rowSums[v] > 0 ? frequencies[v] : -Infinity,
  )
    .filter((term, rank) => frequencies[term] >= minDocumentFrequency || rank < 10 * topicCount)
    .sort((a, b) => a - b);
  const [anchors, coordinates] = chooseAnchors(
    cooccurrence,
    candidates,
    await computeSquaredRowNorms(runtime, cooccurrence, candidates),
    topicCount,
  );
  if (anchors.length < topicCount) return undefined;

  const termTopics = await recoverTermTopics(runtime, anchors, coordinates);
  cooccurrence.rowSums.forEach((total, v) => {
    if (total <= 0) termTopics.fill(1 / topicCount, v * topicCount, (v + 1) * topicCount);
  });
  return { anchors, termTopics };
}
