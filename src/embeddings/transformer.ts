/** A transformer's layers, quantized and laid out for the `encodeTexts` kernel. */
import { range, sum } from '../common/collections';
import type { KernelRuntime, KernelStruct } from '../parallel/kernel-runtime';
import type { EncoderConfig } from './encoder-config';
import type { SafetensorsFile } from './safetensors-file';

export const MAX_SEQUENCE_LENGTH = 128;
/** Amortizes each load of a weight over many tokens. */
const MIN_TOKENS_PER_TASK = 96;
const MAX_QUANTIZED_WEIGHT = 255;

/** Quantizes an outputs × inputs `matrix` into panels of 8 outputs by 2 inputs, and returns each output's scale. */
function quantizeMatrix(matrix: Float32Array, inputSize: number, quantized: Int16Array): Float32Array {
  return new Float32Array(matrix.length / inputSize).map((_, output) => {
    let maxMagnitude = 1e-20;
    for (let i = output * inputSize; i < (output + 1) * inputSize; i++)
      maxMagnitude = Math.max(maxMagnitude, Math.abs(matrix[i]));
    const start = (output & ~7) * inputSize + 2 * (output & 7);
    const scale = MAX_QUANTIZED_WEIGHT / maxMagnitude;
    for (let i = 0; i < inputSize; i++)
      quantized[start + 16 * (i >> 1) + (i & 1)] = Math.round(matrix[output * inputSize + i] * scale);
    return 1 / scale;
  });
}

export class Transformer {
  private readonly kernelArguments: KernelStruct<'TransformerArguments'>;

  /** Allocates in the caller's arena scope, and is valid until that scope ends. */
  constructor(
    private readonly runtime: KernelRuntime,
    tensors: SafetensorsFile,
    private readonly config: EncoderConfig,
  ) {
    const { arena } = runtime;
    const { hiddenSize, intermediateSize, layerCount } = config;
    const weights = arena.allocate(Int16Array, layerCount * hiddenSize * (4 * hiddenSize + 2 * intermediateSize));
    const parameters = arena.allocate(
      Float32Array,
      2 * hiddenSize + layerCount * (14 * hiddenSize + 2 * intermediateSize),
    );
    let weightOffset = 0;
    let parameterOffset = 0;
    const appendParameters = (values: Float32Array): void => {
      parameters.set(values, parameterOffset);
      parameterOffset += values.length;
    };
    const addLayerNorm = (name: string): void =>
      ['weight', 'bias'].forEach((parameterName) =>
        appendParameters(tensors.readTensor(`${name}.LayerNorm.${parameterName}`, hiddenSize)),
      );
    const addMatrices = (names: string[], inputSize: number, outputSize: number): void => {
      for (const name of names) {
        const matrix = tensors.readTensor(`${name}.weight`, inputSize * outputSize);
        appendParameters(quantizeMatrix(matrix, inputSize, weights.subarray(weightOffset)));
        weightOffset += inputSize * outputSize;
      }
      for (const name of names) appendParameters(tensors.readTensor(`${name}.bias`, outputSize));
    };
    addLayerNorm('embeddings');
    for (const layer of range(layerCount).map((index) => `encoder.layer.${index}`)) {
      addMatrices(
        ['query', 'key', 'value'].map((projection) => `${layer}.attention.self.${projection}`),
        hiddenSize,
        hiddenSize,
      );
      addMatrices([`${layer}.attention.output.dense`], hiddenSize, hiddenSize);
      addLayerNorm(`${layer}.attention.output`);
      addMatrices([`${layer}.intermediate.dense`], hiddenSize, intermediateSize);
      addMatrices([`${layer}.output.dense`], intermediateSize, hiddenSize);
      addLayerNorm(`${layer}.output`);
    }
    const maxRowCount = MIN_TOKENS_PER_TASK + MAX_SEQUENCE_LENGTH + 4;
    const threadStride = maxRowCount * (2 * hiddenSize + 2 * Math.max(3 * hiddenSize, intermediateSize) + 4);
    const placeholder = new Int32Array();
    this.kernelArguments = runtime.createStruct('TransformerArguments', {
      hiddenSize,
      intermediateSize,
      layerCount,
      headCount: config.headCount,
      layerNormEpsilon: config.layerNormEpsilon,
      usesMeanPooling: Number(config.usesMeanPooling),
      poolingOffset: 0,
      weights,
      parameters,
      maxQuantizedWeight: MAX_QUANTIZED_WEIGHT,
      maxRowCount,
      threadStride,
      inputEmbeddings: parameters,
      output: parameters,
      textOffsets: placeholder,
      taskOffsets: placeholder,
      scratch: arena.allocate(Float32Array, runtime.threadCount * threadStride),
    });
  }

  /**
   * @param inputEmbeddings tokens × hiddenSize, with the texts concatenated
   * @param lengths the token count of each text
   * @param poolingOffset the number of leading tokens of each text that pooling skips
   * @returns the pooled vectors, texts × hiddenSize, not normalized
   */
  runForwardPass(inputEmbeddings: Float32Array, lengths: number[], poolingOffset: number): Promise<Float32Array> {
    const { runtime, kernelArguments } = this;
    const { arena } = runtime;
    const textOffsets = range(lengths.length + 1).map((text) => sum(lengths.slice(0, text)));
    const taskOffsets = [0];
    for (let text = 1; text <= lengths.length; text++)
      if (
        text === lengths.length ||
        textOffsets[text] - textOffsets[taskOffsets[taskOffsets.length - 1]] >= MIN_TOKENS_PER_TASK
      )
        taskOffsets.push(text);
    return arena.runInScope(async () => {
      kernelArguments.setFields({
        poolingOffset,
        inputEmbeddings: arena.allocateCopy(Float32Array, inputEmbeddings),
        textOffsets: arena.allocateCopy(Int32Array, textOffsets),
        taskOffsets: arena.allocateCopy(Int32Array, taskOffsets),
        output: arena.allocate(Float32Array, lengths.length * this.config.hiddenSize),
      });
      await runtime.callKernel('encodeTexts', kernelArguments, taskOffsets.length - 1);
      return kernelArguments.fields.output.slice();
    });
  }
}
