/** Passes over a Gibbs chain's dense rows of count + prior, for documents or for terms. */
import { Span } from './span';

@unmanaged
export class CountRowsArguments {
  stride!: i32;
  /** The first row of each task. */
  taskOffsets!: Span<i32>;
  /** rows × stride: count + prior. */
  cells!: Span<f32>;
  /** The priors that `cells` currently includes, and those that `replacePriors` substitutes. */
  priors!: Span<f32>;
  newPriors!: Span<f32>;
  /** rows × stride: the counts, summed over the recorded sweeps. */
  countSums!: Span<f32>;
  /** Per thread, binCount × stride: the number of rows with each count, by topic. */
  histograms!: Span<i32>;
  binCount!: i32;
  /** A length, then a (topic, count) pair for each count of `binCount` or more. */
  overflow!: Span<i32>;
}

function getCounts(row: Span<f32>, priors: Span<f32>, k: i32): v128 {
  return f32x4.nearest(f32x4.sub(row.getVector(k), priors.getVector(k)));
}

/** Substitutes `newPriors` for `priors`. Also removes the rounding error that a cell accumulates at large counts. */
export function replacePriors(args: CountRowsArguments, task: i32, _thread: i32): void {
  const stride = args.stride;
  const priors = args.priors;
  const newPriors = args.newPriors;
  for (let rowIndex = args.taskOffsets[task], end = args.taskOffsets[task + 1]; rowIndex < end; rowIndex++) {
    const row = args.cells.subarray(rowIndex * stride);
    for (let k = 0; k < stride; k += 4) row.setVector(k, f32x4.add(getCounts(row, priors, k), newPriors.getVector(k)));
  }
}

export function accumulateCounts(args: CountRowsArguments, task: i32, _thread: i32): void {
  const stride = args.stride;
  const priors = args.priors;
  for (let rowIndex = args.taskOffsets[task], end = args.taskOffsets[task + 1]; rowIndex < end; rowIndex++) {
    const row = args.cells.subarray(rowIndex * stride);
    const sums = args.countSums.subarray(rowIndex * stride);
    for (let k = 0; k < stride; k += 4) sums.setVector(k, f32x4.add(sums.getVector(k), getCounts(row, priors, k)));
  }
}

/** Builds histograms of the non-zero counts, which suffice for the likelihood and the hyperparameter updates. */
export function buildCountHistograms(args: CountRowsArguments, task: i32, thread: i32): void {
  const stride = args.stride;
  const binCount = args.binCount;
  const priors = args.priors;
  const histogram = args.histograms.subarray(thread * binCount * stride);
  const half = f32x4.splat(0.5);
  for (let rowIndex = args.taskOffsets[task], end = args.taskOffsets[task + 1]; rowIndex < end; rowIndex++) {
    const row = args.cells.subarray(rowIndex * stride);
    for (let blockStart = 0; blockStart < stride; blockStart += 32) {
      let nonZeroMask = 0;
      for (let k = blockStart, blockEnd = min(blockStart + 32, stride); k < blockEnd; k += 4) {
        nonZeroMask |=
          i32x4.bitmask(f32x4.gt(f32x4.sub(row.getVector(k), priors.getVector(k)), half)) << (k - blockStart);
      }
      for (; nonZeroMask != 0; nonZeroMask &= nonZeroMask - 1) {
        const k = blockStart + ctz(nonZeroMask);
        const count = <i32>nearest(row[k] - priors[k]);
        if (count < binCount) {
          histogram[count * stride + k]++;
        } else {
          const offset = 1 + atomic.add<i32>(changetype<usize>(args.overflow), 2);
          args.overflow[offset] = k;
          args.overflow[offset + 1] = count;
        }
      }
    }
  }
}
