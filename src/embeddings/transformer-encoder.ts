/** The `SentenceEncoder` for BERT and XLM-RoBERTa models in the sentence-transformers directory format. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { createLazyGetter, memoize, range, sum } from '../common/collections';
import { computeFingerprint } from '../io/fingerprint';
import { normalizeVector } from '../models/clustering/matrices';
import type { KernelRuntime } from '../parallel/kernel-runtime';
import {
  createDamagedEncoderError,
  ENCODER_FILES,
  readEncoderConfig,
  readPrompts,
  serializeEncoderConfig,
  type EncoderConfig,
  type Prompts,
} from './encoder-config';
import { getFileState } from './encoder-integrity';
import { SafetensorsFile } from './safetensors-file';
import type { EncodeTexts, SentenceEncoder } from './sentence-encoder';
import { MAX_SEQUENCE_LENGTH, Transformer } from './transformer';

const TOKEN_EMBEDDINGS_KEY = 'embeddings.word_embeddings.weight';
const POSITION_EMBEDDINGS_KEY = 'embeddings.position_embeddings.weight';
const SEGMENT_EMBEDDINGS_KEY = 'embeddings.token_type_embeddings.weight';
/** The start and end tokens around every sequence. */
const SPECIAL_TOKEN_COUNT = 2;
/** Progress is reported, and cancellation checked, after about this many tokens. */
const TOKENS_PER_BATCH = 3000;
const MAX_CACHED_WORDS = 300_000;

class TransformerEncoder implements SentenceEncoder {
  readonly id: string;
  readonly revision: string;
  readonly unprompted?: SentenceEncoder;
  readonly dimension: number;
  /** Lazy, because the vocabulary takes one to two seconds to load and cached vectors do not need it. */
  private readonly getTokenizer = createLazyGetter(() => {
    try {
      const [definition, config] = ['tokenizer.json', 'tokenizer_config.json'].map(
        (file) => JSON.parse(readFileSync(join(this.directory, file), 'utf8')) as object,
      );
      return new Tokenizer(definition, config);
    } catch {
      throw createDamagedEncoderError(this.name, 'tokenizer.json');
    }
  });
  /** The supported tokenizers never merge across whitespace, so each distinct word is tokenized once. */
  private readonly tokenIdsByWord = new Map<string, number[]>();

  constructor(
    private readonly directory: string,
    private readonly name: string,
    private readonly config: EncoderConfig,
    private readonly tensors: SafetensorsFile,
    private readonly prompts: Prompts,
  ) {
    // Without a prompt for documents, the input of `id` is that of the ids in released model files.
    const promptSettings = prompts.document ? [prompts.document, config.poolsPrompt] : [];
    this.id = computeFingerprint(JSON.stringify([serializeEncoderConfig(config), tensors.id, ...promptSettings]));
    this.revision = computeFingerprint(
      JSON.stringify([prompts, ENCODER_FILES.map((file) => getFileState(join(directory, file)))]),
    );
    if (prompts.document)
      this.unprompted = new TransformerEncoder(directory, name, config, tensors, { document: '', query: '' });
    this.dimension = config.hiddenSize;
  }

  tokenizeText(text: string): number[] {
    const positionCount = this.tensors.getRowCount(POSITION_EMBEDDINGS_KEY) - this.config.positionOffset;
    const maxTokenCount = Math.min(MAX_SEQUENCE_LENGTH, positionCount) - SPECIAL_TOKEN_COUNT;
    if (this.tokenIdsByWord.size > MAX_CACHED_WORDS) this.tokenIdsByWord.clear();
    const tokenIds: number[] = [];
    for (const word of text.match(/\S+/g) ?? []) {
      const tokenizeWord = (): number[] => this.getTokenizer().encode(word, { add_special_tokens: false }).ids;
      tokenIds.push(...memoize(this.tokenIdsByWord, word, tokenizeWord));
      if (tokenIds.length >= maxTokenCount) break;
    }
    return tokenIds.slice(0, maxTokenCount);
  }

  getTokenEmbeddings(tokenIds: number[]): Float32Array {
    return this.tensors.readRows(TOKEN_EMBEDDINGS_KEY, tokenIds, this.dimension);
  }

  loadModel(runtime: KernelRuntime): EncodeTexts {
    const { tensors, config, dimension } = this;
    const transformer = new Transformer(runtime, tensors, config);
    const [startTokenId, endTokenId] = this.getTokenizer().encode('').ids;
    const segmentEmbedding = tensors.readRows(SEGMENT_EMBEDDINGS_KEY, [0], dimension);
    const positionEmbeddings = tensors
      .readTensor(POSITION_EMBEDDINGS_KEY, tensors.getRowCount(POSITION_EMBEDDINGS_KEY) * dimension)
      .subarray(config.positionOffset * dimension);

    const tokenizeBatch = (texts: string[], firstText: number, prompt: string): number[][] => {
      const sequences: number[][] = [];
      let tokenCount = 0;
      for (let text = firstText; text < texts.length && tokenCount < TOKENS_PER_BATCH; text++) {
        const sequence = [startTokenId, ...this.tokenizeText(prompt + texts[text]), endTokenId];
        sequences.push(sequence);
        tokenCount += sequence.length;
      }
      return sequences;
    };

    const encodeBatch = async (sequences: number[][], poolingOffset: number): Promise<Float32Array[]> => {
      const inputEmbeddings = this.getTokenEmbeddings(sequences.flat());
      const lengths = sequences.map(({ length }) => length);
      lengths.forEach((length, text) => {
        const textEmbeddings = inputEmbeddings.subarray(sum(lengths.slice(0, text)) * dimension);
        for (let i = 0; i < length * dimension; i++)
          textEmbeddings[i] += positionEmbeddings[i] + segmentEmbedding[i % dimension];
      });
      const pooled = await transformer.runForwardPass(inputEmbeddings, lengths, poolingOffset);
      if (!pooled.every(Number.isFinite)) throw createDamagedEncoderError(this.name, 'model.safetensors');
      return range(lengths.length).map((text) =>
        normalizeVector(pooled.slice(text * dimension, (text + 1) * dimension)),
      );
    };

    return async (texts, role = 'document', reportProgress) => {
      const prompt = this.prompts[role];
      // The start token and the prompt's tokens, without the end token.
      const poolingOffset = prompt && !config.poolsPrompt ? this.getTokenizer().encode(prompt).ids.length - 1 : 0;
      const vectors: Float32Array[] = [];
      while (vectors.length < texts.length) {
        vectors.push(...(await encodeBatch(tokenizeBatch(texts, vectors.length, prompt), poolingOffset)));
        reportProgress?.(vectors.length / texts.length);
      }
      return vectors;
    };
  }
}

/** @param name the encoder's name in error messages */
export async function createTransformerEncoder(directory: string, name: string): Promise<SentenceEncoder> {
  const config = await readEncoderConfig(directory, name);
  const tensors = new SafetensorsFile(join(directory, 'model.safetensors'), name);
  return new TransformerEncoder(directory, name, config, tensors, await readPrompts(directory, name));
}
