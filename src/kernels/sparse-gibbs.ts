/**
 * The sparse variant of the sweep in `gibbs.ts`, for many topics (Yao, Mimno and McCallum 2009). With a document's
 * factors c_k = (n_dk + α_k) / (n_k + Vβ), a topic's weight is c_k n_kw + c_k β. The first summand is zero outside the
 * term's `CountList`. The second is rarely sampled, so only its sum over topics is maintained.
 */
import { COUNT_OFFSET_BYTES, CountList } from './count-lists';
import { SweepArguments } from './gibbs';
import { advanceStreams, createStreams, drawUniforms } from './random';
import { sumLanes } from './simd-math';
import { Span } from './span';

/** Writes a document's c to `factors`, and returns its sum. */
function initializeFactors(factors: Span<f32>, documentRow: Span<f32>, inverseTotals: Span<f32>, stride: i32): f32 {
  let total = f32x4.splat(0);
  let k = 0;
  // Unrolled by four, to shorten the dependency chain of the additions.
  for (; k + 16 <= stride; k += 16) {
    const firstHalf = f32x4.add(
      setFactors(factors, documentRow, inverseTotals, k),
      setFactors(factors, documentRow, inverseTotals, k + 4),
    );
    const secondHalf = f32x4.add(
      setFactors(factors, documentRow, inverseTotals, k + 8),
      setFactors(factors, documentRow, inverseTotals, k + 12),
    );
    total = f32x4.add(total, f32x4.add(firstHalf, secondHalf));
  }
  for (; k < stride; k += 4) total = f32x4.add(total, setFactors(factors, documentRow, inverseTotals, k));
  return f32x4.extract_lane(sumLanes(total), 0);
}

function setFactors(factors: Span<f32>, documentRow: Span<f32>, inverseTotals: Span<f32>, k: i32): v128 {
  const factor = f32x4.mul(documentRow.getVector(k), inverseTotals.getVector(k));
  factors.setVector(k, factor);
  return factor;
}

/** Removes a token of `topic` from `list`, writes the running sums of c_k n_kw by lane, and returns the lane totals. */
function accumulateListWeights(list: CountList, topic: i32, factors: usize, sums: usize): v128 {
  const removedTopic = i32x4.splat(topic << 2);
  const one = f32x4.splat(1);
  let runningSum = f32x4.splat(0);
  for (
    let group = list.getEntryAddress(0), end = list.getEntryAddress((list.length + 3) & ~3);
    group != end;
    group += 32, sums += 16
  ) {
    const previousCounts = v128.load(group, COUNT_OFFSET_BYTES);
    const counts = f32x4.sub(
      previousCounts,
      v128.and(i32x4.eq(v128.load(group), removedTopic), f32x4.pmin(previousCounts, one)),
    );
    v128.store(group, counts, COUNT_OFFSET_BYTES);
    let gatheredFactors = v128.load32_zero(factors + load<usize>(group));
    gatheredFactors = v128.load32_lane(factors + load<usize>(group, 4), gatheredFactors, 1);
    gatheredFactors = v128.load32_lane(factors + load<usize>(group, 8), gatheredFactors, 2);
    gatheredFactors = v128.load32_lane(factors + load<usize>(group, 12), gatheredFactors, 3);
    runningSum = f32x4.add(runningSum, f32x4.mul(gatheredFactors, counts));
    v128.store(sums, runningSum);
  }
  return runningSum;
}

/** Writes the running sums of c by lane, and returns the lane totals. */
function accumulateFactors(factors: Span<f32>, sums: Span<f32>, stride: i32): v128 {
  let runningSum = f32x4.splat(0);
  for (let k = 0; k < stride; k += 4) {
    runningSum = f32x4.add(runningSum, factors.getVector(k));
    sums.setVector(k, runningSum);
  }
  return runningSum;
}

/**
 * Samples an index from running sums: a lane in proportion to its total, then a position within that lane. The
 * position is computed for all lanes, so that it does not depend on the choice of lane.
 *
 * @param sumCount the length of `sums`, a multiple of four; the vector after them is overwritten
 * @param remainingWeight the weight of sampling none of the indices, in which case the result is −1
 */
function drawIndex(
  sums: Span<f32>,
  sumCount: i32,
  totals: v128,
  remainingWeight: f32,
  laneUniform: f32,
  indexUniform: f32,
): i32 {
  const draws = f32x4.mul(totals, f32x4.splat(indexUniform));
  let belowCounts = i32x4.splat(0);
  for (let offset = 0; offset < sumCount; offset += 4)
    belowCounts = i32x4.sub(belowCounts, f32x4.le(sums.getVector(offset), draws));
  sums.setVector(sumCount, belowCounts);

  // The totals are added sequentially, so that an empty lane has an interval of exactly zero width.
  const first = f32x4.extract_lane(totals, 0);
  const sumOfTwo = first + f32x4.extract_lane(totals, 1);
  const sumOfThree = sumOfTwo + f32x4.extract_lane(totals, 2);
  const total = sumOfThree + f32x4.extract_lane(totals, 3);
  const target = laneUniform * (total + remainingWeight);
  if (target >= total) return -1;
  const lane = <i32>(first <= target) + <i32>(sumOfTwo <= target) + <i32>(sumOfThree <= target);
  return 4 * changetype<Span<i32>>(sums)[sumCount + lane] + lane;
}

export function sampleSparseBlock(args: SweepArguments, task: i32, thread: i32): void {
  const block = args.firstBlock + task;
  const stride = args.stride;
  const beta = args.beta[0];
  const totalDeltas = args.totalDeltas.subarray(thread * args.threadStride);
  const sums = args.cumulativeWeights.subarray(thread * args.threadStride);
  const factors = sums.subarray(stride + 4);
  const inverseTotals = args.inverseTotals;
  let counters = createStreams(args.seed, block);

  for (let token = args.blockOffsets[block], end = args.blockOffsets[block + 1]; token < end;) {
    const documentRow = changetype<Span<f32>>(args.documentRows[token]);
    let factorSum = initializeFactors(factors, documentRow, inverseTotals, stride);
    // The previous token's list and sampled topic. `previousList` is 0 unless `sums` and `totals` hold its weights.
    let previousList: usize = 0;
    let previousTopic = 0;
    let entryIndex = 0;
    let totals = f32x4.splat(0);
    do {
      const list = changetype<CountList>(args.termRows[token]);
      const uniforms = drawUniforms(counters);
      counters = advanceStreams(counters);
      let topic = <i32>args.assignments[token];
      factors[topic] = (documentRow[topic] -= 1) * inverseTotals[topic];
      factorSum -= inverseTotals[topic];
      totalDeltas[topic]--;

      // Removing a token of the same term and topic restores the previous state, so the weights can be reused.
      if (((args.termRows[token] ^ previousList) | (topic ^ previousTopic)) == 0) list.addCount(entryIndex, -1);
      else totals = accumulateListWeights(list, topic, changetype<usize>(factors), changetype<usize>(sums));

      const indexUniform = f32x4.extract_lane(uniforms, 1);
      entryIndex = drawIndex(
        sums,
        (list.length + 3) & ~3,
        totals,
        beta * factorSum,
        f32x4.extract_lane(uniforms, 0),
        indexUniform,
      );
      previousList = changetype<usize>(list);
      if (entryIndex < 0) {
        totals = accumulateFactors(factors, sums, stride);
        entryIndex = list.findOrAppendEntry(
          drawIndex(sums, stride, totals, 0, f32x4.extract_lane(uniforms, 2), indexUniform),
        );
        previousList = 0;
      }

      previousTopic = topic = list.getTopic(entryIndex);
      list.addCount(entryIndex, 1);

      args.assignments[token] = <u16>topic;
      factors[topic] = (documentRow[topic] += 1) * inverseTotals[topic];
      factorSum += inverseTotals[topic];
      totalDeltas[topic]++;
    } while (++token < end && args.documentRows[token] == changetype<usize>(documentRow));
  }
}
