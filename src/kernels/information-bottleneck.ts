/**
 * The sequential information bottleneck (Slonim, Friedman and Tishby 2002). A document is a row p that sums to one, and
 * a cluster is the sum S of its n documents. Adding a document loses the least information about terms in the cluster
 * that maximizes
 *
 *     Σ_v p_v log(S_v + p_v / e) − log(n + 1 / e)
 *
 * Each logarithm approximates its mean over [S, S + p]. It is exact at S = 0, and the error vanishes as S grows.
 */
import { log } from './simd-math';
import { CsrMatrix, Span } from './span';

@unmanaged
export class BottleneckArguments {
  clusterCount!: i32;
  stride!: i32;
  pattern!: CsrMatrix;
  weights!: Span<f32>;
  /** S, terms × stride; and n, per cluster. */
  profiles!: Span<f32>;
  clusterSizes!: Span<f32>;
  /** Per document, its cluster and its score in that cluster. `reassignDocuments` and `assignDocuments` update both. */
  assignments!: Span<i32>;
  scores!: Span<f32>;
  /** The documents to process, in order, and the offset of each task in that list. */
  documentOrder!: Span<i32>;
  taskOffsets!: Span<i32>;
  /** One row of scores per thread. */
  scratch!: Span<f32>;
  threadStride!: i32;
}

const INVERSE_E: f32 = 0.36787944;

/** Assigns `document` to the non-empty cluster with the highest score. Ties go to the lowest index. */
function assignBestCluster(args: BottleneckArguments, document: i32, scores: Span<f32>): void {
  const stride = args.stride;
  const zero = f32x4.splat(0);
  for (let k = 0; k < stride; k += 4)
    scores.setVector(k, f32x4.neg(log(f32x4.add(args.clusterSizes.getVector(k), f32x4.splat(INVERSE_E)))));
  for (let i = args.pattern.offsets[document], end = args.pattern.offsets[document + 1]; i < end; i++) {
    const profile = args.profiles.subarray(args.pattern.columns[i] * stride);
    const weight = f32x4.splat(args.weights[i]);
    const scaledWeight = f32x4.mul(weight, f32x4.splat(INVERSE_E));
    for (let k = 0; k < stride; k += 4) {
      const logs = log(f32x4.add(f32x4.pmax(profile.getVector(k), zero), scaledWeight));
      scores.setVector(k, f32x4.add(scores.getVector(k), f32x4.mul(weight, logs)));
    }
  }
  let best = -1;
  for (let k = 0; k < args.clusterCount; k++)
    if (args.clusterSizes[k] > 0 && (best < 0 || scores[k] > scores[best])) best = k;
  args.assignments[document] = best;
  args.scores[document] = scores[best];
}

function addDocument(args: BottleneckArguments, document: i32, sign: f32): void {
  const profiles = args.profiles.subarray(args.assignments[document]);
  for (let i = args.pattern.offsets[document], end = args.pattern.offsets[document + 1]; i < end; i++)
    profiles[args.pattern.columns[i] * args.stride] += sign * args.weights[i];
  args.clusterSizes[args.assignments[document]] += sign;
}

export function accumulateProfiles(args: BottleneckArguments, task: i32, _thread: i32): void {
  for (let index = args.taskOffsets[task]; index < args.taskOffsets[task + 1]; index++)
    addDocument(args, args.documentOrder[index], 1);
}

/** Moves each document to its best cluster, unless that would empty its current one. Must run as a single task. */
export function reassignDocuments(args: BottleneckArguments, task: i32, thread: i32): void {
  for (let index = args.taskOffsets[task]; index < args.taskOffsets[task + 1]; index++) {
    const document = args.documentOrder[index];
    if (args.clusterSizes[args.assignments[document]] < 2) continue;
    addDocument(args, document, -1);
    assignBestCluster(args, document, args.scratch.subarray(thread * args.threadStride));
    addDocument(args, document, 1);
  }
}

/** Assigns documents that belong to no cluster, without updating `profiles` or `clusterSizes`. */
export function assignDocuments(args: BottleneckArguments, task: i32, thread: i32): void {
  for (let index = args.taskOffsets[task]; index < args.taskOffsets[task + 1]; index++)
    assignBestCluster(args, args.documentOrder[index], args.scratch.subarray(thread * args.threadStride));
}
