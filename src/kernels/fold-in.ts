/**
 * Infers a new document's LDA mixture with φ fixed, by the zero-order collapsed variational update (Asuncion et al.
 * 2009). It is the Gibbs conditional with expected counts instead of sampled ones, so it is deterministic.
 */
import { sumLanes } from './simd-math';
import { CsrMatrix, Span } from './span';

@unmanaged
export class FoldInArguments {
  stride!: i32;
  /** Its columns index the rows of `topicTerms`. */
  documents!: CsrMatrix;
  topicTerms!: Span<f32>;
  /** The first document of each task. */
  taskOffsets!: Span<i32>;
  /** Per thread: three rows, then a row of responsibilities for each distinct term of a document. */
  scratch!: Span<f32>;
  threadStride!: i32;
  /** documents × stride. Input: the prior. Output: the prior plus the expected topic counts. */
  expectedCounts!: Span<f32>;
}

const MAX_PASSES = 100;
/** Iteration stops when a pass changes the expected counts by at most this fraction of the token count. */
const CONVERGENCE_TOLERANCE: f32 = 1e-4;
/** Lower bound that keeps responsibilities out of the subnormal range, where arithmetic is slow. */
const MIN_WEIGHT: f32 = 1e-25;

/** Recomputes one term's `responsibilities` from `counts` minus one token's contribution; updates `expectedCounts`. */
function updateResponsibilities(
  args: FoldInArguments,
  entry: i32,
  alpha: Span<f32>,
  counts: Span<f32>,
  expectedCounts: Span<f32>,
  responsibilities: Span<f32>,
  weights: Span<f32>,
): void {
  const stride = args.stride;
  const termRow = args.topicTerms.subarray(args.documents.columns[entry] * stride);
  const floor = f32x4.splat(MIN_WEIGHT);
  let total = f32x4.splat(0);
  for (let k = 0; k < stride; k += 4) {
    const leaveOneOutCounts = f32x4.pmax(
      f32x4.sub(counts.getVector(k), responsibilities.getVector(k)),
      alpha.getVector(k),
    );
    const weight = f32x4.pmax(f32x4.mul(leaveOneOutCounts, termRow.getVector(k)), floor);
    weights.setVector(k, weight);
    total = f32x4.add(total, weight);
  }
  const scale = f32x4.div(f32x4.splat(1), sumLanes(total));
  const tokenCount = f32x4.splat(<f32>args.documents.counts[entry]);
  for (let k = 0; k < stride; k += 4) {
    const updated = f32x4.mul(weights.getVector(k), scale);
    expectedCounts.setVector(
      k,
      f32x4.add(expectedCounts.getVector(k), f32x4.mul(tokenCount, f32x4.sub(updated, responsibilities.getVector(k)))),
    );
    responsibilities.setVector(k, updated);
  }
}

export function foldInDocuments(args: FoldInArguments, task: i32, thread: i32): void {
  const stride = args.stride;
  const previousCounts = args.scratch.subarray(thread * args.threadStride);
  const weights = previousCounts.subarray(stride);
  const alpha = weights.subarray(stride);
  const responsibilities = alpha.subarray(stride);
  for (let document = args.taskOffsets[task]; document < args.taskOffsets[task + 1]; document++) {
    const start = args.documents.offsets[document];
    const entryCount = args.documents.offsets[document + 1] - start;
    const expectedCounts = args.expectedCounts.subarray(document * stride);
    let tokenCount = 0;
    for (let i = 0; i < entryCount; i++) tokenCount += args.documents.counts[start + i];
    for (let k = 0; k < stride; k++) alpha[k] = expectedCounts[k];
    responsibilities.clear(entryCount * stride);

    for (
      let pass = 0, totalChange = f32.MAX_VALUE;
      pass < MAX_PASSES && totalChange > CONVERGENCE_TOLERANCE * <f32>tokenCount;
      pass++
    ) {
      for (let k = 0; k < stride; k++) previousCounts[k] = expectedCounts[k];
      // The first pass uses only the prior, so that the first terms do not bias the later ones.
      const counts = pass == 0 ? alpha : expectedCounts;
      for (let i = 0; i < entryCount; i++)
        updateResponsibilities(
          args,
          start + i,
          alpha,
          counts,
          expectedCounts,
          responsibilities.subarray(i * stride),
          weights,
        );
      totalChange = 0;
      for (let k = 0; k < stride; k++) totalChange += abs(expectedCounts[k] - previousCounts[k]);
    }
    // Accumulated rounding error can leave an unused topic slightly below its prior.
    for (let k = 0; k < stride; k++) expectedCounts[k] = max(expectedCounts[k], alpha[k]);
  }
}
