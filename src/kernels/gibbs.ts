/**
 * One block of a collapsed Gibbs sweep for LDA (Griffiths and Steyvers 2004):
 *
 *     P(z = k) ∝ (n_dk + α_k) · (n_kw + β) / (n_k + Vβ)
 *
 * Tokens are processed in batches, one phase at a time and without data-dependent branches, so that the processor can
 * overlap them. The tokens of a batch come from different documents. A batch size of 1 is the exact sampler, which
 * updates n_k after every token.
 */
import { advanceStreams, createStreams, drawUniforms } from './random';
import { Span } from './span';

@unmanaged
export class SweepArguments {
  /** K rounded up to a multiple of four: the length of every row. */
  stride!: i32;
  batchSize!: i32;
  seed!: i32;
  /** The block that task 0 samples. */
  firstBlock!: i32;
  /** The index of each block's first token. */
  blockOffsets!: Span<i32>;
  /** Per token, the address of its document's row of n_dk + α_k. */
  documentRows!: Span<usize>;
  /** Per token, the address of its term's row of n_kw + β; for the sparse sampler, of its `CountList`. */
  termRows!: Span<usize>;
  assignments!: Span<u16>;
  /** A row filled with β. */
  beta!: Span<f32>;
  /** n_k + Vβ at the start of the current diagonal of the block schedule. */
  totals!: Span<f64>;
  /** 1 / (n_k + Vβ), and 0 in the padding, which is therefore never drawn. */
  inverseTotals!: Span<f32>;
  /** Per thread, the change in n_k since the start of the current diagonal. */
  totalDeltas!: Span<i32>;
  /** Per thread, a row of running sums for each token of a batch. */
  cumulativeWeights!: Span<f32>;
  /** Per thread, the topics sampled for the current batch. */
  sampledTopics!: Span<i32>;
  /** The number of elements per thread in `totalDeltas`, `cumulativeWeights` and `sampledTopics`. */
  threadStride!: i32;
}

function addToCount(row: usize, topic: i32, amount: f32): void {
  const cell = row + ((<usize>topic) << 2);
  store<f32>(cell, load<f32>(cell) + amount);
}

/** The unnormalized sampling weights of four consecutive topics. */
function computeWeights(documentRow: usize, termRow: usize, inverseTotals: v128): v128 {
  return f32x4.mul(f32x4.mul(v128.load(documentRow), inverseTotals), v128.load(termRow));
}

/**
 * Writes one token's running sums of weights to `sums`, by lane: lane j covers topics j, j + 4, j + 8 and so on. The
 * vectors of four tokens are interleaved, so those of one token are 64 bytes apart.
 */
function accumulateWeights(
  documentRow: usize,
  termRow: usize,
  inverseTotals: usize,
  sums: usize,
  rowBytes: usize,
): void {
  let runningSum = f32x4.splat(0);
  for (let offset: usize = 0; offset != rowBytes; offset += 16, sums += 64) {
    runningSum = f32x4.add(
      runningSum,
      inline.always(computeWeights(documentRow + offset, termRow + offset, v128.load(inverseTotals + offset))),
    );
    v128.store(sums, runningSum);
  }
}

/** `accumulateWeights` for four tokens, which share one loop and each load of `inverseTotals`. */
function accumulateWeightsForFourTokens(
  documentRows: Span<usize>,
  termRows: Span<usize>,
  inverseTotals: usize,
  sums: usize,
  rowBytes: usize,
): void {
  const d0 = documentRows[0],
    d1 = documentRows[1],
    d2 = documentRows[2],
    d3 = documentRows[3];
  const t0 = termRows[0],
    t1 = termRows[1],
    t2 = termRows[2],
    t3 = termRows[3];
  let a = f32x4.splat(0),
    b = a,
    c = a,
    d = a;
  for (let offset: usize = 0; offset != rowBytes; offset += 16, sums += 64) {
    const scale = v128.load(inverseTotals + offset);
    a = f32x4.add(a, inline.always(computeWeights(d0 + offset, t0 + offset, scale)));
    b = f32x4.add(b, inline.always(computeWeights(d1 + offset, t1 + offset, scale)));
    c = f32x4.add(c, inline.always(computeWeights(d2 + offset, t2 + offset, scale)));
    d = f32x4.add(d, inline.always(computeWeights(d3 + offset, t3 + offset, scale)));
    v128.store(sums, a);
    v128.store(sums, b, 16);
    v128.store(sums, c, 32);
    v128.store(sums, d, 48);
  }
}

/**
 * Samples topics for four tokens at once: first a lane in proportion to its total, then a topic within that lane by a
 * binary search of its running sums. Each vector holds one value per token. Results past the end of a batch are unused.
 *
 * @param sums the address of the four tokens' running sums, as `accumulateWeights` writes them
 * @returns the four topic indices
 */
function drawFourTopics(sums: usize, rowBytes: usize, laneUniforms: v128, topicUniforms: v128): v128 {
  const last = sums + 4 * rowBytes - 64;
  const w = v128.load(last);
  const x = v128.load(last, 16);
  const y = v128.load(last, 32);
  const z = v128.load(last, 48);
  const low = f32x4.shuffle(w, x, 0, 4, 1, 5);
  const high = f32x4.shuffle(w, x, 2, 6, 3, 7);
  const otherLow = f32x4.shuffle(y, z, 0, 4, 1, 5);
  const otherHigh = f32x4.shuffle(y, z, 2, 6, 3, 7);
  const a = f64x2.shuffle(low, otherLow, 0, 2);
  const b = f64x2.shuffle(low, otherLow, 1, 3);
  const c = f64x2.shuffle(high, otherHigh, 0, 2);
  const d = f64x2.shuffle(high, otherHigh, 1, 3);

  const sumOfTwo = f32x4.add(a, b);
  const sumOfThree = f32x4.add(sumOfTwo, c);
  const laneDraws = f32x4.mul(laneUniforms, f32x4.add(sumOfThree, d));
  const pastFirst = f32x4.le(a, laneDraws);
  const pastSecond = f32x4.le(sumOfTwo, laneDraws);
  const pastThird = f32x4.le(sumOfThree, laneDraws);
  const totals = v128.bitselect(v128.bitselect(d, c, pastThird), v128.bitselect(b, a, pastFirst), pastSecond);
  const draws = f32x4.mul(topicUniforms, totals);

  const tokenAddresses = i32x4.add(i32x4.splat(<i32>sums), i32x4(0, 16, 32, 48));
  const lanes = i32x4.neg(i32x4.add(i32x4.add(pastFirst, pastSecond), pastThird));
  const laneAddresses = i32x4.add(tokenAddresses, i32x4.shl(lanes, 2));
  let addresses = laneAddresses;
  for (let rangeBytes = 4 * <i32>rowBytes; rangeBytes > 64;) {
    const half = (rangeBytes >> 1) & ~63;
    const probes = i32x4.add(addresses, i32x4.splat(half - 64));
    let probedSums = v128.load32_zero(<usize>i32x4.extract_lane(probes, 0));
    probedSums = v128.load32_lane(<usize>i32x4.extract_lane(probes, 1), probedSums, 1);
    probedSums = v128.load32_lane(<usize>i32x4.extract_lane(probes, 2), probedSums, 2);
    probedSums = v128.load32_lane(<usize>i32x4.extract_lane(probes, 3), probedSums, 3);
    addresses = i32x4.add(addresses, v128.and(f32x4.le(probedSums, draws), i32x4.splat(half)));
    rangeBytes -= half;
  }
  return i32x4.add(i32x4.shr_u(i32x4.sub(addresses, laneAddresses), 4), lanes);
}

export function sampleBlock(args: SweepArguments, task: i32, thread: i32): void {
  const block = args.firstBlock + task;
  const end = args.blockOffsets[block + 1];
  const batchSize = args.batchSize;
  const rowBytes = (<usize>args.stride) << 2;
  const documentRows = args.documentRows;
  const termRows = args.termRows;
  const assignments = args.assignments;
  const inverseTotals = changetype<usize>(args.inverseTotals);
  const totalDeltas = args.totalDeltas.subarray(thread * args.threadStride);
  const scratch = changetype<usize>(args.cumulativeWeights.subarray(thread * args.threadStride));
  const sampledTopics = args.sampledTopics.subarray(thread * args.threadStride);
  let counters = createStreams(args.seed, block);

  for (let batchStart = args.blockOffsets[block]; batchStart < end; batchStart += batchSize) {
    const batchEnd = min(batchStart + batchSize, end);
    for (let token = batchStart; token < batchEnd; token++) {
      const topic = <i32>assignments[token];
      addToCount(documentRows[token], topic, -1);
      addToCount(termRows[token], topic, -1);
      totalDeltas[topic]--;
    }
    if (batchSize == 1) updateInverseTotal(args, totalDeltas, assignments[batchStart]);

    let nextToken = batchStart;
    let sums = scratch;
    for (; nextToken + 4 <= batchEnd; nextToken += 4, sums += 4 * rowBytes)
      accumulateWeightsForFourTokens(
        documentRows.subarray(nextToken),
        termRows.subarray(nextToken),
        inverseTotals,
        sums,
        rowBytes,
      );
    for (; nextToken < batchEnd; nextToken++, sums += 16)
      accumulateWeights(documentRows[nextToken], termRows[nextToken], inverseTotals, sums, rowBytes);
    for (let batchIndex = 0; batchStart + batchIndex < batchEnd; batchIndex += 4) {
      const nextCounters = advanceStreams(counters);
      sampledTopics.setVector(
        batchIndex,
        drawFourTopics(
          scratch + <usize>batchIndex * rowBytes,
          rowBytes,
          drawUniforms(counters),
          drawUniforms(nextCounters),
        ),
      );
      counters = advanceStreams(nextCounters);
    }

    for (let token = batchStart; token < batchEnd; token++) {
      const topic = sampledTopics[token - batchStart];
      assignments[token] = <u16>topic;
      addToCount(documentRows[token], topic, 1);
      addToCount(termRows[token], topic, 1);
      totalDeltas[topic]++;
    }
    if (batchSize == 1) updateInverseTotal(args, totalDeltas, assignments[batchStart]);
  }
}

function updateInverseTotal(args: SweepArguments, totalDeltas: Span<i32>, topic: i32): void {
  args.inverseTotals[topic] = 1 / <f32>(args.totals[topic] + totalDeltas[topic]);
}
