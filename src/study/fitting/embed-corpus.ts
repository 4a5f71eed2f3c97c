/** Computes the sentence embeddings of a corpus, and matches documents to seed descriptions. */
import { findTopIndices, range } from '../../common/collections';
import type { Progress } from '../../common/progress';
import type { Options } from '../../config/options-schema';
import { getExclusionReason, listModelledDocuments, type Corpus } from '../../corpus/corpus';
import type { SourceTextReader } from '../../corpus/source-text-reader';
import { embedTexts, getProjectionDimension, projectEmbedding } from '../../embeddings/embed-texts';
import type { SentenceEncoder } from '../../embeddings/sentence-encoder';
import { encodeWithCache } from '../../embeddings/vector-cache';
import {
  computeCosineSimilarity,
  getDocumentEmbedding,
  type SideInformation,
} from '../../models/clustering/side-information';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import type { StudyData } from '../../storage/study-data';

/** A text with no terms is substantive with 12 letters or 9 Japanese characters: more than "none" or 特になし. */
const SUBSTANTIVE_TEXT = /(?:\p{L}\P{L}*){12}|(?:[ぁ-鿿][^ぁ-鿿]*){9}/u;
/** The number of documents that are matched to each seed description, as a fraction of the mean topic size. */
const SEED_MATCH_FRACTION = 0.2;

export type CorpusEmbeddings = NonNullable<StudyData['embeddings']>;

export function isSubstantiveText(text: string): boolean {
  return SUBSTANTIVE_TEXT.test(text);
}

/** @returns the embeddings, and the excluded documents whose mixtures are to be inferred. Their vectors come last. */
export async function embedCorpus(
  runtime: KernelRuntime,
  encoder: SentenceEncoder,
  corpus: Corpus,
  textReader: SourceTextReader,
  progress: Progress,
): Promise<[CorpusEmbeddings, Uint32Array]> {
  const modelledTexts: string[] = [];
  const excludedEntries: [document: number, text: string][] = [];
  for (let document = 0; document < corpus.registry.file.length; document++) {
    const reason = getExclusionReason(corpus.registry, document);
    if (reason && !['missingCovariate', 'pruned', 'noTerms'].includes(reason)) continue;
    const text = await textReader.readTextPrefix(document);
    if (!reason) modelledTexts.push(text);
    else if (reason !== 'noTerms' || isSubstantiveText(text)) excludedEntries.push([document, text]);
  }
  const embedded = await embedTexts(
    runtime,
    encoder,
    modelledTexts.concat(excludedEntries.map(([, text]) => text)),
    progress,
  );
  return [{ encoder: encoder.id, ...embedded }, Uint32Array.from(excludedEntries, ([document]) => document)];
}

/** Per modelled document, the seeded topic whose description it is among the most similar to, or −1. */
export async function matchSeedDescriptions(
  runtime: KernelRuntime,
  encoder: SentenceEncoder,
  embeddings: CorpusEmbeddings,
  corpus: Corpus,
  { seedWords = {}, topics }: Options & { topics: number },
): Promise<Int32Array> {
  const descriptions = await encodeWithCache(
    runtime,
    encoder,
    Object.values(seedWords).map((seeds) => seeds.join(', ')),
    () => {},
    'query',
  );
  const documentCount = listModelledDocuments(corpus.registry).length;
  const rowCount = embeddings.vectors.length / getProjectionDimension(embeddings);
  const descriptionVectors = descriptions.map((vector) => projectEmbedding(embeddings, vector));
  const similarities = range(documentCount)
    .map((d) => getDocumentEmbedding(embeddings.vectors, rowCount, d))
    .map((vector) => descriptionVectors.map((description) => computeCosineSimilarity(description, vector)));
  const seedMatches = new Int32Array(documentCount).fill(-1);
  descriptionVectors.forEach((_, topic) => {
    // The similarity to this description, less its gap to the document's most similar description.
    const computeScore = (d: number): number =>
      seedMatches[d] >= 0 ? -Infinity : similarities[d][topic] - Math.max(...similarities[d]) + similarities[d][topic];
    for (const d of findTopIndices(
      documentCount,
      Math.ceil((SEED_MATCH_FRACTION * documentCount) / topics),
      computeScore,
    ))
      seedMatches[d] = topic;
  });
  return seedMatches;
}

/** The side information of a fit or refit of the first `documentCount` rows, which are the modelled documents. */
export function createSideInformation(
  { embeddings, supervision }: Pick<StudyData, 'embeddings' | 'supervision'>,
  documentCount: number,
): SideInformation {
  return {
    ...supervision,
    vectors: embeddings?.vectors.subarray(0, documentCount * getProjectionDimension(embeddings)),
  };
}
