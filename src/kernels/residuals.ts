/** The part of the residual dispersion (Taddy 2012) that iterates over every cell of the document-term matrix. */
import { sumLanes } from './simd-math';
import { Span } from './span';

@unmanaged
export class ResidualArguments {
  topicCount!: i32;
  /** The term count, rounded up to a multiple of sixteen. */
  termStride!: i32;
  /** φ as groups × topics × `termStride`. */
  termsByTopic!: Span<f32>;
  /** Per document: its content group, its length N, and its row of θ. */
  groups!: Span<i32>;
  lengths!: Span<f64>;
  mixtures!: Span<f32>;
  /**
   * Output, per document, with q the fitted probability of a term: Σ_v Nq/(1 − q), which is the sum of squared
   * residuals if every count were zero; and the number of terms with Nq > 0.01.
   */
  sumsOfSquares!: Span<f64>;
  cellCounts!: Span<i32>;
}

function toOdds(q: v128): v128 {
  return f32x4.div(q, f32x4.sub(f32x4.splat(1), q));
}

function countLanesAbove(q: v128, threshold: v128): i32 {
  return popcnt(i32x4.bitmask(f32x4.gt(q, threshold)));
}

export function measureResiduals(args: ResidualArguments, document: i32, _thread: i32): void {
  const topicCount = args.topicCount;
  const termStride = args.termStride;
  const mixture = args.mixtures.subarray(document * topicCount);
  const terms = args.termsByTopic.subarray(args.groups[document] * topicCount * termStride);
  const threshold = f32x4.splat(<f32>(0.01 / args.lengths[document]));
  let sum = f32x4.splat(0);
  let cellCount = 0;
  for (let v = 0; v < termStride; v += 16) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let k = 0; k < topicCount; k++) {
      const proportion = f32x4.splat(mixture[k]);
      const row = terms.subarray(k * termStride + v);
      a = f32x4.add(a, f32x4.mul(proportion, row.getVector(0)));
      b = f32x4.add(b, f32x4.mul(proportion, row.getVector(4)));
      c = f32x4.add(c, f32x4.mul(proportion, row.getVector(8)));
      d = f32x4.add(d, f32x4.mul(proportion, row.getVector(12)));
    }
    sum = f32x4.add(sum, f32x4.add(f32x4.add(toOdds(a), toOdds(b)), f32x4.add(toOdds(c), toOdds(d))));
    cellCount +=
      countLanesAbove(a, threshold) +
      countLanesAbove(b, threshold) +
      countLanesAbove(c, threshold) +
      countLanesAbove(d, threshold);
  }
  args.sumsOfSquares[document] = args.lengths[document] * f32x4.extract_lane(sumLanes(sum), 0);
  args.cellCounts[document] = cellCount;
}
