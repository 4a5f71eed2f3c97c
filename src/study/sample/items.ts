import { createLazyGetter } from '../../common/collections';
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import { getExclusionReason, isPassage, type Corpus } from '../../corpus/corpus';
import type { TopicMatrices } from '../../metrics/topic-matrices';
import type { FitResult } from '../../storage/study-data';

const NO_MIXTURE = -1;

/** An item is the unit that is listed to the user: a table row, or a whole file even if it was split into passages. */
export class ItemIndex {
  /** Per item, the registry index of its first document that has a mixture. */
  readonly firstDocuments: Uint32Array;
  /** Per item, the exclusive end of its documents in the registry. */
  readonly endDocuments: Uint32Array;
  /** items × columns. The mixture of a split file is the token-weighted mean over its passages. */
  readonly mixtures: Float32Array;
  /** Per file, its first item. */
  readonly getItemsByFile = createLazyGetter(() => {
    const items = new Map<number, number>();
    for (let item = this.firstDocuments.length - 1; item >= 0; item--)
      items.set(this.corpus.registry.file[this.firstDocuments[item]], item);
    return items;
  });
  /** Per document of the registry, its row in the modelled mixtures followed by the inferred ones, or `NO_MIXTURE`. */
  private readonly rows: Int32Array;

  constructor(
    private readonly corpus: Corpus,
    modelledDocuments: Uint32Array,
    private readonly topics: TopicMatrices,
    private readonly inferred: FitResult['inferred'],
  ) {
    const { file } = corpus.registry;
    this.rows = new Int32Array(file.length).fill(NO_MIXTURE);
    modelledDocuments.forEach((document, row) => (this.rows[document] = row));
    inferred.documents.forEach((document, row) => (this.rows[document] = modelledDocuments.length + row));

    const firstDocuments = new DynamicTypedArray(Uint32Array);
    const endDocuments = new DynamicTypedArray(Uint32Array);
    for (let document = 0; document < file.length; document++) {
      if (this.rows[document] === NO_MIXTURE || getExclusionReason(corpus.registry, document) === 'filtered') continue;
      firstDocuments.push(document);
      while (file[document + 1] === file[document] && isPassage(corpus, document)) document++;
      endDocuments.push(document + 1);
    }
    this.firstDocuments = firstDocuments.getView();
    this.endDocuments = endDocuments.getView();
    if (this.firstDocuments.length === modelledDocuments.length && inferred.documents.length === 0) {
      this.mixtures = topics.mixtures;
    } else {
      this.mixtures = new Float32Array(this.firstDocuments.length * topics.topicCount);
      this.firstDocuments.forEach((_, item) =>
        this.mixtures.set(this.averageDocuments(this.getDocuments(item)), item * topics.topicCount),
      );
    }
  }

  getMixture(item: number): Float32Array {
    return this.mixtures.subarray(item * this.topics.topicCount, (item + 1) * this.topics.topicCount);
  }

  /** An item's documents that have a mixture. */
  getDocuments(item: number): number[] {
    const documents: number[] = [];
    for (let document = this.firstDocuments[item]; document < this.endDocuments[item]; document++)
      if (this.rows[document] !== NO_MIXTURE) documents.push(document);
    return documents;
  }

  getDocumentMixture(document: number): Float32Array | undefined {
    const row = this.rows[document];
    if (row === NO_MIXTURE) return undefined;
    const { topicCount, documentLengths } = this.topics;
    const isModelled = row < documentLengths.length;
    const { mixtures } = isModelled ? this.topics : this.inferred;
    const offset = (isModelled ? row : row - documentLengths.length) * topicCount;
    return mixtures.subarray(offset, offset + topicCount);
  }

  countTokens(document: number): number {
    const { offsets, counts } = this.corpus.counts;
    let tokenCount = 0;
    for (let i = offsets[document]; i < offsets[document + 1]; i++) tokenCount += counts[i];
    return tokenCount;
  }

  private averageDocuments(documents: number[]): Float32Array {
    return averageMixtures(
      documents.map((document) => ({
        mixture: this.getDocumentMixture(document) as Float32Array,
        tokenCount: this.countTokens(document),
      })),
    );
  }
}

/** The token-weighted mean of the mixtures of `segments`. */
export function averageMixtures(segments: { mixture: Float32Array; tokenCount: number }[]): Float32Array {
  if (segments.length === 1) return segments[0].mixture;
  const totalTokenCount = segments.reduce((sum, segment) => sum + segment.tokenCount, 0);
  const mean = new Float64Array(segments[0].mixture.length);
  for (const { mixture, tokenCount } of segments)
    for (let k = 0; k < mean.length; k++) mean[k] += (mixture[k] * tokenCount) / totalTokenCount;
  return Float32Array.from(mean);
}
