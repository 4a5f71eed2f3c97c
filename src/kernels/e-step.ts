/** The two passes of the variational E-step: over documents for posteriors, then over terms for expected counts. */
import { computeHalfLogInverseDeterminant, invertLowerTriangular } from './cholesky';
import { computeHessianFactor } from './hessian';
import { addWeightedRows, computeRowDotProducts } from './indexed-rows';
import { findMode } from './laplace';
import { getWorkspace, PosteriorArguments } from './posteriors';
import { addGramMatrix } from './simd-math';
import { CsrMatrix, Span } from './span';

@unmanaged
export class DocumentPassArguments {
  posteriors!: PosteriorArguments;
  /** The covariance ν is computed for one in every `samplingInterval` documents with an index below `samplingEnd`. */
  samplingInterval!: i32;
  samplingEnd!: i32;
  /** Output, per task: −Σ_d f(η_d); and over the sampled documents, Σ_d ½ log|ν_d| and Σ_d ν_d (lower triangle). */
  bounds!: Span<f64>;
  halfLogDeterminants!: Span<f64>;
  covarianceSums!: Span<f32>;
}

/** Selects one document per run of `samplingInterval`, by a hashed offset, to avoid aliasing with the input order. */
function isSampled(document: i32, samplingInterval: i32): bool {
  return (
    <u32>(document % samplingInterval) ==
    ((<u32>(document / samplingInterval) * 0x9e3779b1) >> 8) % <u32>samplingInterval
  );
}

export function inferDocuments(args: DocumentPassArguments, task: i32, thread: i32): void {
  const posteriors = args.posteriors;
  const workspace = getWorkspace(posteriors, thread);
  const size = posteriors.topicCount - 1;
  const stride = posteriors.stride;
  const covarianceSum = args.covarianceSums.subarray(task * stride * stride);
  covarianceSum.clear(stride * stride);
  let bound: f64 = 0;
  let halfLogDeterminant: f64 = 0;
  for (let document = posteriors.taskOffsets[task]; document < posteriors.taskOffsets[task + 1]; document++) {
    bound -= findMode(posteriors, workspace, document);
    if (document >= args.samplingEnd || !isSampled(document, args.samplingInterval)) continue;
    computeHessianFactor(posteriors, workspace, document);
    halfLogDeterminant += computeHalfLogInverseDeterminant(workspace.hessian, size, stride);
    invertLowerTriangular(workspace.inverseFactor, workspace.hessian, size, stride);
    addGramMatrix(covarianceSum, workspace.inverseFactor, size, stride, true);
  }
  args.bounds[task] = bound;
  args.halfLogDeterminants[task] = halfLogDeterminant;
}

/** Overwrites each task's block of `covarianceSums` with Σ_d (η_d − μ_d)(η_d − μ_d)ᵀ. */
export function sumResidualProducts(args: DocumentPassArguments, task: i32, thread: i32): void {
  const posteriors = args.posteriors;
  const workspace = getWorkspace(posteriors, thread);
  const stride = posteriors.stride;
  args.covarianceSums.subarray(task * stride * stride).clear(stride * stride);
  for (
    let first = posteriors.taskOffsets[task], end = posteriors.taskOffsets[task + 1];
    first < end;
    first += workspace.chunkSize
  ) {
    const documentCount = min(workspace.chunkSize, end - first);
    const modes = posteriors.modes.subarray(first * stride);
    const priorMeans = posteriors.priorMeans.subarray(first * stride);
    for (let offset = 0; offset < documentCount * stride; offset += 4)
      workspace.rows.setVector(offset, f32x4.sub(modes.getVector(offset), priorMeans.getVector(offset)));
    addGramMatrix(args.covarianceSums.subarray(task * stride * stride), workspace.rows, documentCount, stride);
  }
}

@unmanaged
export class TermPassArguments {
  stride!: i32;
  mixtures!: Span<f32>;
  topicTerms!: Span<f32>;
  /** Per row of φ, the documents that contain its term. */
  postings!: CsrMatrix;
  taskOffsets!: Span<i32>;
  /** Output, with the shape of φ: the expected count of each term in each topic. */
  expectedCounts!: Span<f32>;
  /** Per thread, a weight for each of `chunkSize` postings. A chunk's mixtures stay in cache between its two passes. */
  weights!: Span<f32>;
  chunkSize!: i32;
}

/** Iterates by term, so that each output row has a single writer and no thread needs a copy of the matrix. */
export function computeExpectedTermCounts(args: TermPassArguments, task: i32, thread: i32): void {
  const stride = args.stride;
  const mixtures = args.mixtures;
  const documents = args.postings.columns;
  const counts = args.postings.counts;
  const weights = args.weights.subarray(thread * args.chunkSize);
  for (let row = args.taskOffsets[task]; row < args.taskOffsets[task + 1]; row++) {
    const termRow = args.topicTerms.subarray(row * stride);
    const sums = args.expectedCounts.subarray(row * stride);
    sums.clear(stride);
    for (
      let posting = args.postings.offsets[row], end = args.postings.offsets[row + 1];
      posting < end;
      posting += args.chunkSize
    ) {
      const postingCount = min(args.chunkSize, end - posting);
      computeRowDotProducts(mixtures, stride, documents.subarray(posting), postingCount, termRow, weights);
      for (let i = 0; i < postingCount; i += 4)
        weights.setVector(i, f32x4.div(f32x4.convert_i32x4_s(counts.getVector(posting + i)), weights.getVector(i)));
      addWeightedRows(mixtures, stride, documents.subarray(posting), postingCount, weights, sums);
    }
    for (let k = 0; k < stride; k += 4) sums.setVector(k, f32x4.mul(sums.getVector(k), termRow.getVector(k)));
  }
}
