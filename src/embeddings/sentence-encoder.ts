import type { KernelRuntime } from '../parallel/kernel-runtime';

/** An encoder can have one prompt for the documents of a corpus, and another for what is searched among them. */
export type TextRole = 'document' | 'query';

/**
 * Returns one unit vector of the encoder's `dimension` per text. A vector must not depend on the other texts in the
 * call, because it is cached by its text and role alone.
 *
 * @param role the default is `document`
 * @param reportProgress receives the fraction of `texts` encoded so far, and throws if the job is cancelled
 */
export type EncodeTexts = (
  texts: string[],
  role?: TextRole,
  reportProgress?: (fraction: number) => void,
) => Promise<Float32Array[]>;

/** A model that maps texts to unit vectors. `findEncoder` selects the implementation. */
export interface SentenceEncoder {
  /**
   * Identifies the weights and configuration, and must change whenever the vectors of documents do. Model files store it, and it is
   * the name of the encoder's directory in the vector cache.
   */
  readonly id: string;
  /** Changes whenever any file of the encoder does, unlike `id`, which samples the weights. Not portable. */
  readonly revision: string;
  /** The same encoder without its prompts, if it has a prompt for documents. Version 0.2 fitted models with that. */
  readonly unprompted?: SentenceEncoder;
  /** The length of each vector. */
  readonly dimension: number;
  /** Returns the token ids of the prefix of `text` that the model reads, without special tokens. */
  tokenizeText(text: string): number[];
  /**
   * Returns context-free embeddings, `tokenIds.length` × `dimension`. In a large corpus they are the features from
   * which `embedTexts` predicts vectors without running the model.
   */
  getTokenEmbeddings(tokenIds: number[]): Float32Array;
  /** Loads the weights. The returned function is valid until the caller's scope of `runtime.arena` ends. */
  loadModel(runtime: KernelRuntime): EncodeTexts;
}
