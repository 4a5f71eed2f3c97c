/**
 * A BERT encoder (Devlin et al. 2019), from token embeddings to one vector per text. Matrix products use 16-bit
 * integers with one scale per token, so a text's vector does not depend on the other texts in its task.
 */
import { dot, exp, sumLanes, toInteger } from './simd-math';
import { Span } from './span';

@unmanaged
export class TransformerArguments {
  hiddenSize!: i32;
  headCount!: i32;
  /** The size of the feed-forward layer. */
  intermediateSize!: i32;
  layerCount!: i32;
  layerNormEpsilon!: f32;
  /** 1 to sum a text's token states, and 0 to take the first token's. The caller normalizes the result. */
  usesMeanPooling!: i32;
  /** The number of leading tokens of each text that pooling skips. The last token is never skipped. */
  poolingOffset!: i32;
  /** The maximum magnitude of an element of `weights`. */
  maxQuantizedWeight!: i32;
  /** Each layer's four matrices in order, as panels of eight outputs by two inputs. */
  weights!: Span<i16>;
  /** In order of use: the gains and biases of a layer normalization, or the scales and biases of a matrix. */
  parameters!: Span<f32>;
  /** tokens × hiddenSize. */
  inputEmbeddings!: Span<f32>;
  /** The first token of each text, and the first text of each task. */
  textOffsets!: Span<i32>;
  taskOffsets!: Span<i32>;
  /** texts × hiddenSize. */
  output!: Span<f32>;
  /** Per thread, buffers for `maxRowCount` tokens. */
  scratch!: Span<f32>;
  threadStride!: i32;
  maxRowCount!: i32;
}

/** The tanh approximation of GELU (Hendrycks and Gimpel 2016), in place. */
function applyGelu(values: Span<f32>, length: i32): void {
  for (let i = 0; i < length; i += 4) {
    const x = values.getVector(i);
    const exponentFactor = f32x4.add(f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.0713548)), f32x4.splat(-1.5957691));
    values.setVector(i, f32x4.div(x, f32x4.add(f32x4.splat(1), exp(f32x4.mul(x, exponentFactor)))));
  }
}

/** states = LayerNorm(states + residuals). `gains` is followed in memory by the biases. */
function applyLayerNorm(
  args: TransformerArguments,
  states: Span<f32>,
  residuals: Span<f32>,
  rowCount: i32,
  gains: Span<f32>,
): void {
  const hiddenSize = args.hiddenSize;
  const inverseSize = f32x4.splat(1 / <f32>hiddenSize);
  for (let row = 0; row < rowCount; row++) {
    const state = states.subarray(row * hiddenSize);
    let total = f32x4.splat(0);
    for (let i = 0; i < hiddenSize; i += 4) {
      state.setVector(i, f32x4.add(state.getVector(i), residuals.getVector(row * hiddenSize + i)));
      total = f32x4.add(total, state.getVector(i));
    }
    const mean = f32x4.mul(sumLanes(total), inverseSize);
    for (let i = 0; i < hiddenSize; i += 4) state.setVector(i, f32x4.sub(state.getVector(i), mean));
    const standardDeviation = f32x4.sqrt(
      f32x4.add(f32x4.mul(dot(state, state, hiddenSize), inverseSize), f32x4.splat(args.layerNormEpsilon)),
    );
    const scale = f32x4.div(f32x4.splat(1), standardDeviation);
    for (let i = 0; i < hiddenSize; i += 4)
      state.setVector(
        i,
        f32x4.add(f32x4.mul(f32x4.mul(state.getVector(i), scale), gains.getVector(i)), gains.getVector(hiddenSize + i)),
      );
  }
}

/** Quantizes each row of `input` to the widest range for which no dot product overflows, and writes its scale. */
function quantizeRows(
  args: TransformerArguments,
  input: Span<f32>,
  rowCount: i32,
  inputSize: i32,
  quantized: Span<i16>,
  scales: Span<f32>,
): void {
  const maxQuantizedValue = <f32>min(i32.MAX_VALUE / inputSize / args.maxQuantizedWeight, i16.MAX_VALUE) - 1;
  for (let row = 0; row < rowCount; row++) {
    const inputRow = input.subarray(row * inputSize);
    let maxMagnitude = f32x4.splat(1e-12);
    for (let i = 0; i < inputSize; i += 4) maxMagnitude = f32x4.pmax(maxMagnitude, f32x4.abs(inputRow.getVector(i)));
    maxMagnitude = f32x4.pmax(maxMagnitude, f32x4.shuffle(maxMagnitude, maxMagnitude, 1, 0, 3, 2));
    maxMagnitude = f32x4.pmax(maxMagnitude, f32x4.shuffle(maxMagnitude, maxMagnitude, 2, 3, 0, 1));
    scales[row] = f32x4.extract_lane(maxMagnitude, 0) / maxQuantizedValue;
    const scale = f32x4.div(f32x4.splat(maxQuantizedValue), maxMagnitude);
    for (let i = 0; i < inputSize; i += 8) {
      const low = toInteger(f32x4.mul(inputRow.getVector(i), scale));
      quantized.setVector(
        row * inputSize + i,
        i16x8.narrow_i32x4_s(low, toInteger(f32x4.mul(inputRow.getVector(i + 4), scale))),
      );
    }
  }
}

function storeDequantized(
  output: Span<f32>,
  low: v128,
  high: v128,
  scale: f32,
  parameters: Span<f32>,
  outputSize: i32,
): void {
  const rowScale = f32x4.splat(scale);
  const first = f32x4.mul(f32x4.convert_i32x4_s(low), f32x4.mul(rowScale, parameters.getVector(0)));
  const second = f32x4.mul(f32x4.convert_i32x4_s(high), f32x4.mul(rowScale, parameters.getVector(4)));
  output.setVector(0, f32x4.add(first, parameters.getVector(outputSize)));
  output.setVector(4, f32x4.add(second, parameters.getVector(outputSize + 4)));
}

/** output = input · Wᵀ + b, in blocks of four rows by eight outputs that stay in registers. May run in place. */
function applyLinearLayer(
  args: TransformerArguments,
  input: Span<f32>,
  rowCount: i32,
  inputSize: i32,
  outputSize: i32,
  weights: Span<i16>,
  parameters: Span<f32>,
  output: Span<f32>,
  scales: Span<f32>,
): void {
  const quantized = changetype<Span<i16>>(scales.subarray(args.maxRowCount));
  quantizeRows(args, input, rowCount, inputSize, quantized, scales);
  const rowBytes = (<usize>inputSize) << 1;
  for (let column = 0; column < outputSize; column += 8) {
    for (let row = 0; row < rowCount; row += 4) {
      let a = i32x4.splat(0), b = a, c = a, d = a, e = a, f = a, g = a, h = a; // prettier-ignore
      let right = changetype<usize>(weights.subarray(column * inputSize));
      let left = changetype<usize>(quantized.subarray(row * inputSize));
      for (const end = left + rowBytes; left != end; left += 4, right += 32) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let x = v128.load32_splat(left);
        a = i32x4.add(a, i32x4.dot_i16x8_s(x, low));
        b = i32x4.add(b, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(left + rowBytes);
        c = i32x4.add(c, i32x4.dot_i16x8_s(x, low));
        d = i32x4.add(d, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(left + 2 * rowBytes);
        e = i32x4.add(e, i32x4.dot_i16x8_s(x, low));
        f = i32x4.add(f, i32x4.dot_i16x8_s(x, high));
        x = v128.load32_splat(left + 3 * rowBytes);
        g = i32x4.add(g, i32x4.dot_i16x8_s(x, low));
        h = i32x4.add(h, i32x4.dot_i16x8_s(x, high));
      }
      const block = output.subarray(row * outputSize + column);
      const blockParameters = parameters.subarray(column);
      storeDequantized(block, a, b, scales[row], blockParameters, outputSize);
      storeDequantized(block.subarray(outputSize), c, d, scales[row + 1], blockParameters, outputSize);
      storeDequantized(block.subarray(2 * outputSize), e, f, scales[row + 2], blockParameters, outputSize);
      storeDequantized(block.subarray(3 * outputSize), g, h, scales[row + 3], blockParameters, outputSize);
    }
  }
}

/** Self-attention within one text. A row of `queriesKeysValues` is one token's query, key and value. */
function applySelfAttention(
  args: TransformerArguments,
  queriesKeysValues: Span<f32>,
  tokenCount: i32,
  output: Span<f32>,
  scores: Span<f32>,
): void {
  const hiddenSize = args.hiddenSize;
  const headSize = hiddenSize / args.headCount;
  const scale = <f32>1 / Mathf.sqrt(<f32>headSize);
  for (let headOffset = 0; headOffset < hiddenSize; headOffset += headSize) {
    for (let token = 0; token < tokenCount; token++) {
      const query = queriesKeysValues.subarray(3 * token * hiddenSize + headOffset);
      let maxScore = -f32.MAX_VALUE;
      for (let keyToken = 0; keyToken < tokenCount; keyToken++) {
        scores[keyToken] =
          scale *
          f32x4.extract_lane(
            dot(query, queriesKeysValues.subarray((3 * keyToken + 1) * hiddenSize + headOffset), headSize),
            0,
          );
        maxScore = max(maxScore, scores[keyToken]);
      }
      for (let offset = 0; offset < tokenCount; offset += 4)
        scores.setVector(offset, exp(f32x4.sub(scores.getVector(offset), f32x4.splat(maxScore))));
      let total: f32 = 0;
      for (let keyToken = 0; keyToken < tokenCount; keyToken++) total += scores[keyToken];
      for (let i = headOffset; i < headOffset + headSize; i += 4) {
        let weightedSum = f32x4.splat(0);
        for (let keyToken = 0; keyToken < tokenCount; keyToken++)
          weightedSum = f32x4.add(
            weightedSum,
            f32x4.mul(f32x4.splat(scores[keyToken]), queriesKeysValues.getVector((3 * keyToken + 2) * hiddenSize + i)),
          );
        output.setVector(token * hiddenSize + i, f32x4.div(weightedSum, f32x4.splat(total)));
      }
    }
  }
}

export function encodeTexts(args: TransformerArguments, task: i32, thread: i32): void {
  const hiddenSize = args.hiddenSize;
  const intermediateSize = args.intermediateSize;
  const textOffsets = args.textOffsets;
  const firstText = args.taskOffsets[task];
  const endText = args.taskOffsets[task + 1];
  const firstToken = textOffsets[firstText];
  const rowCount = textOffsets[endText] - firstToken;
  const states = args.scratch.subarray(thread * args.threadStride);
  const hiddenBuffer = states.subarray(args.maxRowCount * hiddenSize);
  const wideBuffer = hiddenBuffer.subarray(args.maxRowCount * hiddenSize);
  const scratch = wideBuffer.subarray(args.maxRowCount * max(3 * hiddenSize, intermediateSize));

  states.clear(rowCount * hiddenSize);
  applyLayerNorm(args, states, args.inputEmbeddings.subarray(firstToken * hiddenSize), rowCount, args.parameters);
  let weights = args.weights;
  let parameters = args.parameters.subarray(2 * hiddenSize);
  for (let layer = 0; layer < args.layerCount; layer++) {
    applyLinearLayer(args, states, rowCount, hiddenSize, 3 * hiddenSize, weights, parameters, wideBuffer, scratch);
    for (let text = firstText; text < endText; text++) {
      const row = textOffsets[text] - firstToken;
      applySelfAttention(
        args,
        wideBuffer.subarray(3 * row * hiddenSize),
        textOffsets[text + 1] - textOffsets[text],
        hiddenBuffer.subarray(row * hiddenSize),
        scratch,
      );
    }
    applyLinearLayer(
      args,
      hiddenBuffer,
      rowCount,
      hiddenSize,
      hiddenSize,
      weights.subarray(3 * hiddenSize * hiddenSize),
      parameters.subarray(6 * hiddenSize),
      hiddenBuffer,
      scratch,
    );
    applyLayerNorm(args, states, hiddenBuffer, rowCount, parameters.subarray(8 * hiddenSize));
    weights = weights.subarray(4 * hiddenSize * hiddenSize);
    parameters = parameters.subarray(10 * hiddenSize);

    applyLinearLayer(args, states, rowCount, hiddenSize, intermediateSize, weights, parameters, wideBuffer, scratch);
    applyGelu(wideBuffer, rowCount * intermediateSize);
    applyLinearLayer(
      args,
      wideBuffer,
      rowCount,
      intermediateSize,
      hiddenSize,
      weights.subarray(hiddenSize * intermediateSize),
      parameters.subarray(2 * intermediateSize),
      hiddenBuffer,
      scratch,
    );
    applyLayerNorm(args, states, hiddenBuffer, rowCount, parameters.subarray(2 * intermediateSize + 2 * hiddenSize));
    weights = weights.subarray(2 * hiddenSize * intermediateSize);
    parameters = parameters.subarray(2 * intermediateSize + 4 * hiddenSize);
  }

  for (let text = firstText; text < endText; text++) {
    const output = args.output.subarray(text * hiddenSize);
    const start = min(textOffsets[text] + args.poolingOffset, textOffsets[text + 1] - 1);
    for (let token = start, end = args.usesMeanPooling ? textOffsets[text + 1] : token + 1; token < end; token++)
      for (let i = 0; i < hiddenSize; i += 4)
        output.setVector(i, f32x4.add(output.getVector(i), states.getVector((token - firstToken) * hiddenSize + i)));
  }
}
