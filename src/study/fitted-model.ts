/** The immutable part of a study: the result of a fit, and what is derived from it alone. */
import { createLazyGetter } from '../common/collections';
import { listModelledDocuments } from '../corpus/corpus';
import { defineVariables } from '../corpus/recoding/variables';
import { Lexicon } from '../corpus/vectorization/lexicon';
import { WordFinder } from '../corpus/vectorization/word-finder';
import { createTopicMatrices, type TopicMatrices } from '../metrics/topic-matrices';
import { detectTopicStructure } from '../metrics/topic-structure';
import type { ModelSettings } from '../models/model-family';
import type { Covariate } from '../stats/covariate';
import {
  computeDocumentFrequencies,
  getTermFrequency,
  selectDocuments,
  type BagOfWords,
} from '../stats/document-term-matrix';
import type { FitResult } from '../storage/study-data';
import { resolveSeedWords } from './fitting/prepare';
import { DocumentIdentities } from './identity/document-identities';

/** The functions compute their value on first use. */
export interface FittedModel extends Readonly<FitResult> {
  /** Per row of the model, its document's index in the corpus. */
  readonly modelledDocuments: Uint32Array;
  readonly lexicon: Lexicon;
  readonly wordFinder: WordFinder;
  readonly identities: DocumentIdentities;
  /** The topics before any grouping or correction. */
  readonly getTopics: () => TopicMatrices;
  /** Whether words co-occur more than in permuted text. */
  readonly hasStructure: () => boolean;
  /** Whether the documents are rows of tables. */
  readonly isTabular: () => boolean;
  /** The covariates as they were recoded for the fit, regardless of the current definitions. */
  readonly getFitCovariates: () => Covariate[];
  /** Per term, the number of modelled documents that contain it. */
  readonly getDocumentFrequencies: () => Uint32Array;
  readonly getModelSettings: () => ModelSettings;
}

export function createFittedModel(data: FitResult): FittedModel {
  const { corpus, model, options } = data;
  const modelledDocuments = listModelledDocuments(corpus.registry);
  const lexicon = new Lexicon(corpus, options);
  const getTopics = createLazyGetter(() =>
    createTopicMatrices(model, selectDocuments(corpus.counts, modelledDocuments)),
  );
  return {
    ...data,
    modelledDocuments,
    lexicon,
    wordFinder: new WordFinder(corpus, lexicon),
    identities: new DocumentIdentities(corpus),
    getTopics,
    hasStructure: createLazyGetter(() => detectTopicStructure(getTopics().counts)),
    isTabular: createLazyGetter(() => corpus.files.some(({ kind }) => kind === 'table')),
    getFitCovariates: createLazyGetter(() => defineVariables(corpus.covariates, options).covariates),
    getDocumentFrequencies: createLazyGetter(() => computeDocumentFrequencies(getTopics().counts)),
    getModelSettings: createLazyGetter(() => ({ ...options, seedTerms: resolveSeedWords(corpus, options)[0] })),
  };
}

/** Whether `document` was fitted with exactly the term counts in `bag`. */
export function hasSameCounts({ corpus: { counts } }: FittedModel, document: number, bag: BagOfWords): boolean {
  return (
    bag.length === counts.offsets[document + 1] - counts.offsets[document] &&
    bag.every(([term, count]) => getTermFrequency(counts, document, term) === count)
  );
}
