import type { Defined, FitOptions, Options } from '../config/options-schema';
import type { Corpus } from '../corpus/corpus';
import type { SideInformation } from '../models/clustering/side-information';
import type { TopicModel } from '../models/topic-model';
import type { ContentGroups } from '../stats/content-groups';
import type { DesignPlan } from '../stats/design-matrix';
import type { Annotations } from './annotation-types';

/** A few sentences from a document that is representative of a topic. */
export interface Excerpt {
  topic: number;
  document: number;
  line: number;
  text: string;
}

/** The result of a fit. The model's rows are the corpus's modelled documents, in order. */
export interface FitResult {
  /** The document path of the directory or file that was fitted. */
  target: string;
  /** The contents of `topic-lens.json` at fit time. */
  config: Options;
  /** The options that the caller passed, which take precedence over `config`. */
  overrides: Options;
  /** `config` and `overrides` merged, with the defaults resolved. */
  options: FitOptions;
  corpus: Corpus;
  plan: DesignPlan;
  content?: ContentGroups;
  model: TopicModel;
  /**
   * The encoder's fingerprint, the PCA projection (`centre` and `directions`), and the projected vectors of the
   * modelled documents followed by those of the inferred documents.
   */
  embeddings?: { encoder: string; centre: Float32Array; directions: Float32Array; vectors: Int16Array };
  supervision?: Omit<SideInformation, 'vectors'>;
  /** The documents that were excluded for a missing covariate or for having no terms, and their inferred mixtures. */
  inferred: { documents: Uint32Array; mixtures: Float32Array };
  excerpts: Excerpt[];
  /** The documents that the fit's row filter left out, with mixtures inferred from their words. They have no embeddings. */
  filtered?: FitResult['inferred'];
}

/** The contents of a `.topics` file. */
export interface StudyData extends FitResult {
  annotations: Annotations;
  /** The variables, row filters and codes, if they were changed after the fit. */
  definitions?: Defined;
}
