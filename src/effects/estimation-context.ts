/** The data of a fitted study that effect estimation depends on. */
import type { TopicColumn, TopicId } from '../common/topics';
import type { CovariateSummary } from '../corpus/covariates/summaries';
import type { SideInformation } from '../models/clustering/side-information';
import type { ModelSettings } from '../models/model-family';
import type { TopicModel } from '../models/topic-model';
import type { Covariate } from '../stats/covariate';
import type { CovariateDesign } from '../stats/covariate-design';
import type { DocumentTermMatrix } from '../stats/document-term-matrix';
import type { OutcomeMatrix } from '../stats/regression';
import type { EstimationMethod, SurveyDesign } from './types';

/** Per covariate, the factor by which its standard errors are multiplied. */
export type Calibration = [covariate: string, factor: number][];

export interface EstimationContext {
  model: TopicModel;
  settings: ModelSettings;
  /** One row per modelled document. */
  counts: DocumentTermMatrix;
  sideInformation: SideInformation;
  covariateDesign: Omit<CovariateDesign, 'design'>;
  /** Indexed by document in the registry. */
  covariates: Covariate[];
  /** Returns the index of the document's file if that file was split into several documents. */
  getSplitFileIndex(document: number): number | undefined;
  /** The registry indices of the documents that the model was fitted on, in ascending order. */
  modelledDocuments: Uint32Array;
  /** The subset of `modelledDocuments` that passes the `rows` filter. Effects are estimated on these. */
  includedDocuments: Uint32Array;
  /** Per row of `model.mixtures`, its document's registry index. */
  mixtureDocuments: Uint32Array;
  /** The covariates as they were defined at fit time. */
  fitCovariates: Covariate[];
  /**
   * Outcomes to regress instead of the topic proportions, with one row for each of `includedDocuments`. Unless
   * `response` is set they are codes, which do not depend on the fit and need no calibration.
   */
  outcomes?: OutcomeMatrix;
  /** Set if `model`, `counts` and `modelledDocuments` also have rows that were inferred. Refits use this instead. */
  fitContext?: EstimationContext;
  /** Set if `outcomes` are the indicators of the topics that each answer is assigned to. */
  response?: 'assignment';
  /** Applies the user's corrections to a matrix of modelled documents × grouped topics, without changing it. */
  correctProportions?(proportions: OutcomeMatrix): OutcomeMatrix;
  getCovariateSummaries(): CovariateSummary[];
  /** The columns that were not stored, because they contain free text or personal details. */
  privateColumns: string[];
  /** Counts all documents, and those that were not fitted because they are blank or have no in-vocabulary term. */
  countUnfittedDocuments(): Pick<EstimationMethod, 'totalCount' | 'blankCount' | 'outOfVocabularyCount'>;
  /** The default clustering and weights, which a request can override. */
  surveyDesign: SurveyDesign;
  groupedTopics: {
    columnByTopic: TopicColumn[];
    getTopicId(column: TopicColumn): TopicId;
    getVisibleColumns(): TopicColumn[];
  };
  /** Completed and pending calibrations, keyed by the name of the cluster covariate. */
  calibrations: Map<string, Promise<Calibration>>;
  /** Returns the path prefix of this model's cache files, or undefined if there is no disk cache. */
  getCachePathPrefix(): string | undefined;
}
