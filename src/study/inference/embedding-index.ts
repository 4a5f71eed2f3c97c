/** A study's stored document embeddings, and its sentence encoder if that is available locally. */
import { t } from '@vscode/l10n';
import { createLazyGetter } from '../../common/collections';
import type { JobControl } from '../../common/progress';
import { ignoreRefusal, Refusal } from '../../common/refusal';
import type { Options } from '../../config/options-schema';
import { getTextPrefix } from '../../corpus/source-text-reader';
import { EMBEDDING_SCALE, getProjectionDimension, projectEmbedding } from '../../embeddings/embed-texts';
import { findEncoder } from '../../embeddings/find-encoder';
import type { SentenceEncoder, TextRole } from '../../embeddings/sentence-encoder';
import type { Root } from '../../io/roots';
import { getUsableEmbeddings } from '../../models/clustering/cluster-documents';
import { computeCentroids, findNearestCentroid, getDocumentEmbedding } from '../../models/clustering/side-information';
import type { TopicModel } from '../../models/topic-model';
import { KernelRuntime } from '../../parallel/kernel-runtime';
import type { DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { FitResult } from '../../storage/study-data';
import { createSideInformation, type CorpusEmbeddings } from '../fitting/embed-corpus';

/** Returns a function from a vector to its nearest cluster, or undefined if the model has no cluster prior. */
export function createClusterAssigner(
  { clusterPrior, topicCount }: TopicModel,
  embeddings: CorpusEmbeddings,
): ((vector: Float32Array) => number) | undefined {
  const vectors = clusterPrior && createSideInformation({ embeddings }, clusterPrior.clusters.length).vectors;
  if (!vectors) return undefined;
  const centroids = computeCentroids(vectors, clusterPrior.clusters, topicCount);
  return (vector) => findNearestCentroid(centroids, vector);
}

const DEFAULT_JOB_CONTROL: JobControl = { threads: 1, progress: () => {} };

export class EmbeddingIndex {
  /** The documents that have a vector, in the order of the vectors. */
  readonly documents: Uint32Array;
  private readonly getClusterAssigner = createLazyGetter(() => createClusterAssigner(this.fit.model, this.embeddings));
  private cachedEncoder?: SentenceEncoder;
  private encode?: ReturnType<SentenceEncoder['loadModel']>;

  constructor(
    private readonly fit: FitResult,
    private readonly embeddings: CorpusEmbeddings,
    modelledDocuments: Uint32Array,
    private readonly getCounts: () => DocumentTermMatrix,
    private readonly roots: Root[],
  ) {
    this.documents = Uint32Array.from([...modelledDocuments, ...fit.inferred.documents]);
  }

  /** False for a corpus of long documents, where both the fit and inference use words instead of embeddings. */
  get isUsedForInference(): boolean {
    return getUsableEmbeddings(this.getCounts(), this.embeddings) !== undefined;
  }

  /**
   * Returns the encoder that the model was fitted with, or undefined if it is unavailable.
   *
   * @param encoderOption true, or an encoder's name or directory. If truthy, a download is allowed and a failure throws.
   */
  async resolveEncoder(
    encoderOption?: Options['meaning'],
    control = DEFAULT_JOB_CONTROL,
  ): Promise<SentenceEncoder | undefined> {
    if (encoderOption === false) return undefined;
    const name = typeof encoderOption === 'string' && encoderOption ? encoderOption : this.fit.options.meaning || true;
    const locateEncoder = (): Promise<SentenceEncoder> =>
      findEncoder(
        name,
        this.roots,
        { canDownload: !!encoderOption, canReadAnyPath: typeof encoderOption === 'string' },
        control,
      );
    const encoder = encoderOption
      ? await locateEncoder()
      : (this.cachedEncoder ?? (await locateEncoder().catch(ignoreRefusal)));
    const fittedEncoder = [encoder, encoder?.unprompted].find((candidate) => candidate?.id === this.embeddings.encoder);
    if (fittedEncoder) {
      if (fittedEncoder.revision !== this.cachedEncoder?.revision)
        [this.cachedEncoder, this.encode] = [fittedEncoder, undefined];
      return this.cachedEncoder;
    }
    if (encoderOption)
      throw new Refusal(
        t(
          '`meaning` is {0}, which is not the encoder that this model was fitted with. Pass the directory of that encoder, or omit `meaning`.',
          String(name),
        ),
      );
    return undefined;
  }

  /** Embeds a few texts without the vector cache. The encoder stays loaded, on one thread, for later calls. */
  async embedTexts(encoder: SentenceEncoder, texts: string[], role?: TextRole): Promise<Float32Array[]> {
    this.encode ??= encoder.loadModel(new KernelRuntime(1));
    return this.projectVectors(await this.encode(texts.map(getTextPrefix), role));
  }

  projectVectors(vectors: Float32Array[]): Float32Array[] {
    return vectors.map((vector) => projectEmbedding(this.embeddings, vector));
  }

  assignClusters(vectors: Float32Array[]): Int32Array | undefined {
    const assignCluster = this.getClusterAssigner();
    return assignCluster && Int32Array.from(vectors, assignCluster);
  }

  getDocumentVector(document: number): Float32Array | undefined {
    const row = this.documents.indexOf(document);
    return row < 0 ? undefined : getDocumentEmbedding(this.embeddings.vectors, this.documents.length, row);
  }

  /** Per entry of `documents`, the cosine similarity of its embedding with `vector`, which must have unit norm. */
  computeSimilarities(vector: Float32Array): Float32Array {
    const { vectors } = this.embeddings;
    const dimension = getProjectionDimension(this.embeddings);
    return new Float32Array(this.documents.length).map((_, row) => {
      let dotProduct = 0;
      for (let i = 0; i < dimension; i++) dotProduct += vector[i] * vectors[row * dimension + i];
      return dotProduct / EMBEDDING_SCALE;
    });
  }
}
