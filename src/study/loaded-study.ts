/** A study in memory: a fitted model, the user's annotations and definitions, and the tracker of its source files. */
import { pickDefinitions, type Defined } from '../config/options-schema';
import type { EstimationContext } from '../effects/estimation-context';
import type { SurveyDesign } from '../effects/types';
import type { Root } from '../io/roots';
import type { Annotations } from '../storage/annotation-types';
import { encodeStudy } from '../storage/model-file';
import type { StudyData } from '../storage/study-data';
import { applyCorrections } from './annotations/corrected-mixtures';
import type { EditLog } from './edit-log';
import { createFittedModel, type FittedModel } from './fitted-model';
import { GroupedTopics } from './grouped-topics';
import { EmbeddingIndex } from './inference/embedding-index';
import { AnalysisSample } from './sample/analysis-sample';
import { Definitions } from './sample/definitions';
import { SourceTracker } from './sources/source-tracker';

export interface StudyEnvironment {
  /** The directories that hold the documents. With none, only what the model stores can be shown. */
  roots: Root[];
  /** The directory for calibrations and map layouts. Without it they last only as long as the process. */
  cacheDirectory?: string;
  /** Whether invalid row filters and codes are skipped and listed as problems, so that the panel can repair them. */
  skipsInvalidDefinitions?: boolean;
}

export class LoadedStudy {
  readonly fit: FittedModel;
  readonly sources: SourceTracker;
  readonly embeddingIndex?: EmbeddingIndex;
  /** Messages about stored files of this study that failed their schema. */
  readonly storageProblems = new Set<string>();
  /** Why the workspace's settings cannot be read, if they cannot. The previous definitions then apply. */
  configProblem?: string;
  readonly calibrations: EstimationContext['calibrations'];
  readonly editLog: EditLog = { edits: [], checkpoints: new Map() };
  /** The definitions that replace those of the fit, if any have changed since. */
  private defined?: Defined;
  private currentAnnotations: Annotations;
  private currentGroupedTopics: GroupedTopics;
  private currentDefinitions: Definitions;
  private currentSample?: AnalysisSample;

  /**
   * @param fileId the id of the file that the study was read from, if any
   * @param original a study of the same fit, whose source tracker and calibrations this one shares
   */
  constructor(
    { annotations, definitions, ...data }: StudyData,
    readonly environment: StudyEnvironment,
    private fileId?: string,
    original?: LoadedStudy,
  ) {
    const fit = original?.fit ?? createFittedModel(data);
    this.fit = fit;
    this.calibrations = original?.calibrations ?? new Map();
    this.sources = original?.sources ?? new SourceTracker(fit.corpus, environment);
    this.embeddingIndex =
      fit.embeddings &&
      new EmbeddingIndex(fit, fit.embeddings, fit.modelledDocuments, () => fit.getTopics().counts, environment.roots);
    this.defined = definitions;
    this.currentAnnotations = annotations;
    this.currentGroupedTopics = this.groupTopics();
    this.currentDefinitions = this.applyDefinitions();
  }

  get id(): string {
    return (this.fileId ??= encodeStudy(this.toStudyData()).id);
  }

  get annotations(): Annotations {
    return this.currentAnnotations;
  }

  /** The topics after grouping and corrections. Its identity changes when either of those does. */
  get groupedTopics(): GroupedTopics {
    return this.currentGroupedTopics;
  }

  /** The current variables, row filters and codes. Its identity changes when they do. */
  get definitions(): Definitions {
    return this.currentDefinitions;
  }

  /** What every figure is computed from. Its identity changes with the definitions, the weights and the clusters. */
  get sample(): AnalysisSample {
    const { definitions } = this;
    const [cluster, weights] = [this.resolveDesignVariable('cluster'), this.resolveDesignVariable('weights')];
    const previous = this.currentSample;
    if (
      previous?.definitions === definitions &&
      previous.surveyDesign.cluster === cluster &&
      previous.surveyDesign.weights === weights
    )
      return previous;
    return (this.currentSample = new AnalysisSample(definitions, { cluster, weights }));
  }

  toStudyData(): StudyData {
    return { ...this.fit, annotations: this.annotations, definitions: this.defined };
  }

  /** Returns a copy of this study in which the variables that `design` names apply, or the study itself if they do. */
  withSurveyDesign(design: SurveyDesign): LoadedStudy {
    const current = this.sample.surveyDesign;
    const { cluster = current.cluster, weights = current.weights } = design;
    if (cluster === current.cluster && weights === current.weights) return this;
    const annotations = { ...this.annotations, surveyDesign: undefined };
    const definitions = { ...this.definitions.defined, cluster, weights };
    return new LoadedStudy({ ...this.fit, annotations, definitions }, this.environment, this.id, this);
  }

  setAnnotations(annotations: Annotations): void {
    const hasChanged = (select: (annotations: Annotations) => unknown): boolean =>
      JSON.stringify(select(annotations)) !== JSON.stringify(select(this.annotations));
    const isRegrouped = hasChanged(({ groups }) => groups.map(({ members }) => members));
    const isCorrected = hasChanged(({ corrections }) => corrections);
    this.currentAnnotations = annotations;
    if (isRegrouped || isCorrected)
      this.currentGroupedTopics = this.groupTopics(isRegrouped ? undefined : this.groupedTopics);
  }

  /** @returns whether `defined` differs from the current definitions */
  setDefinitions(defined: Defined): boolean {
    const { cluster = this.fit.options.cluster, weights = this.fit.options.weights } = defined;
    if (JSON.stringify(pickDefinitions({ ...defined, cluster, weights })) === JSON.stringify(this.definitions.defined))
      return false;
    // The id is fixed first, because cached calibrations are stored under it.
    this.fileId = this.id;
    this.defined = pickDefinitions(defined);
    this.currentDefinitions = this.applyDefinitions();
    return true;
  }

  /** The variable last chosen in the panel if the corpus has it, and otherwise that of the settings. */
  private resolveDesignVariable(key: 'cluster' | 'weights'): string | undefined {
    const { definitions } = this;
    const name = this.annotations.surveyDesign?.[key];
    if (name === '' || (name !== undefined && !definitions.findDesignProblem(key, name))) return name;
    return definitions.getDesignVariable(key);
  }

  private groupTopics(previous?: GroupedTopics): GroupedTopics {
    const { fit } = this;
    const corrected = applyCorrections(
      fit,
      fit.modelledDocuments,
      fit.identities.resolveCorrections(this.annotations.corrections),
    );
    return new GroupedTopics(
      fit,
      () => this.annotations,
      () => this.sample,
      corrected,
      previous,
    );
  }

  private applyDefinitions(): Definitions {
    const { options, corpus, modelledDocuments, wordFinder } = this.fit;
    // Definitions that do not mention `cluster` or `weights` keep those of the fit.
    const { cluster = options.cluster, weights = options.weights } = this.defined ?? {};
    const defined = pickDefinitions({ ...(this.defined ?? options), cluster, weights });
    return new Definitions(defined, corpus, modelledDocuments, wordFinder, this.environment.skipsInvalidDefinitions);
  }
}
