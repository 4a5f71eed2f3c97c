/** The state of document posteriors in a logistic-normal topic model. `laplace.ts` defines the symbols. */
import { addWeightedRows, computeRowDotProducts } from './indexed-rows';
import { CsrMatrix, Span } from './span';

@unmanaged
export class PosteriorArguments {
  topicCount!: i32;
  /** The length of every row below: `topicCount` rounded up to a multiple of four. */
  stride!: i32;
  /** Its columns index the rows of `topicTerms`, which has one row per content group and term. */
  documents!: CsrMatrix;
  topicTerms!: Span<f32>;
  /** Σ⁻¹, with both triangles stored. */
  precision!: Span<f32>;
  /** The sum of the entries of `precision`. */
  precisionSum!: f32;
  /** 0, 1, 2 and so on, to select every row of `precision`. */
  rowIndices!: Span<i32>;
  /** Per document: μ, η and θ. The optimization starts from the stored η, and updates η and θ. */
  priorMeans!: Span<f32>;
  modes!: Span<f32>;
  mixtures!: Span<f32>;
  /**
   * Conjugate gradients stop when the squared residual falls to this fraction of its initial value. Newton's method
   * stops after a step whose decrement is below this value.
   */
  tolerance!: f32;
  /** The first document of each task. */
  taskOffsets!: Span<i32>;
  /** Per thread, the address of its `PosteriorWorkspace`. */
  workspaces!: Span<usize>;
}

@unmanaged
export class PosteriorWorkspace {
  /** The line search's candidate η. This and the rows below are 0 from the last topic on, which has no η. */
  trialMode!: Span<f32>;
  /** η − μ, and Σ⁻¹ (η − μ). */
  residual!: Span<f32>;
  priorGradient!: Span<f32>;
  /** The Newton step, and the conjugate-gradient state: the residual, the search direction, and H · direction. */
  step!: Span<f32>;
  cgResidual!: Span<f32>;
  direction!: Span<f32>;
  product!: Span<f32>;
  /** The reciprocal of an approximation of H's diagonal; and a mask that is 1 for each component of η. */
  preconditioner!: Span<f32>;
  etaMask!: Span<f32>;
  /** Per distinct term, a weight for its row of φ. */
  termWeights!: Span<f32>;
  /** e, the expected token count of each topic. */
  expectedCounts!: Span<f32>;
  /** Per distinct term, Σ_k θ_k φ_kv. */
  likelihoods!: Span<f32>;
  /** `chunkSize` rows of √c_v p_v at a time, so that they stay in cache for any document length. */
  rows!: Span<f32>;
  chunkSize!: i32;
  gram!: Span<f32>;
  /** H, then its Cholesky factor. */
  hessian!: Span<f64>;
  inverseFactor!: Span<f32>;
}

export function getWorkspace(args: PosteriorArguments, thread: i32): PosteriorWorkspace {
  return changetype<PosteriorWorkspace>(args.workspaces[thread]);
}

/** Writes, per distinct term of `document`, its row of φ times `vector`. Padding lanes repeat the last term's value. */
export function multiplyTermRows(args: PosteriorArguments, document: i32, vector: Span<f32>, output: Span<f32>): void {
  const start = args.documents.offsets[document];
  const entryCount = args.documents.offsets[document + 1] - start;
  computeRowDotProducts(
    args.topicTerms,
    args.stride,
    args.documents.columns.subarray(start),
    entryCount,
    vector,
    output,
  );
}

/** Writes θ ∘ Σ_v w_v φ_v, where w is `workspace.termWeights`. */
export function sumWeightedTermRows(
  args: PosteriorArguments,
  workspace: PosteriorWorkspace,
  document: i32,
  output: Span<f32>,
): void {
  const stride = args.stride;
  const start = args.documents.offsets[document];
  const entryCount = args.documents.offsets[document + 1] - start;
  for (let k = 0; k < stride; k += 4) output.setVector(k, f32x4.splat(0));
  addWeightedRows(
    args.topicTerms,
    stride,
    args.documents.columns.subarray(start),
    entryCount,
    workspace.termWeights,
    output,
  );
  const mixture = args.mixtures.subarray(document * stride);
  for (let k = 0; k < stride; k += 4) output.setVector(k, f32x4.mul(output.getVector(k), mixture.getVector(k)));
}
