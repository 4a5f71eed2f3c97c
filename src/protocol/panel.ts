/**
 * The contract between the extension host and the panel. The host notifies of changes, and the panel pulls the data.
 */
import type { CountsRequest } from '../analyses/counts/schema';
import type { AnalysisQueries, AnalysisViewName } from '../analyses/registry';
import type { Category, PassageRequest, TopicId } from '../common/topics';
import type { AnswerUpdate, TaskFile } from '../common/validation-tasks';
import type { Ranking } from '../config/top-words';
import type { ContrastRequest } from '../effects/types';
import type { Table } from '../rendering/blocks';
import type { ReportOutline } from '../report/compose';
import type { Comparison } from '../storage/annotation-types';
import type { AnnotationChange } from '../study/annotations/changes';
import type { Overview } from '../study/overview';
import type { DocumentFilter } from '../study/sample/filter';
import type { SettingOperation } from '../workers/setting-operations';

export type ViewName = AnalysisViewName | 'report';

/** The queries that the panel may send to the model's worker. */
export interface PanelQueries extends AnalysisQueries {
  getReportOutline(): Promise<ReportOutline>;
}

/** A request to reassign a document. The host prompts for the topic. */
export type MoveRequest = Omit<Extract<AnnotationChange, { kind: 'move' }>, 'kind' | 'topic'>;

/**
 * The panel's navigation state. VS Code persists it while the panel is hidden and across reloads, so its keys are
 * fixed.
 */
export interface Route {
  /** The model that the other fields refer to. */
  modelId?: string;
  view: ViewName;
  topic?: TopicId;
  /** The word that the concordance drawer shows. */
  word?: string;
  /** The text in the overview's search field. */
  search?: string;
  ranking?: Ranking;
  /** λ of the `relevance` ranking. */
  relevance?: number;
  filter?: DocumentFilter;
  /** The topic whose proportion orders the document list. */
  sortBy?: number;
  contrast?: ContrastRequest;
  /** The indices of the two content groups that the content contrast compares. */
  groups?: [number, number];
  /** The threshold of the correlations chart. */
  threshold?: number;
  counts?: CountsRequest;
  /** The selected category of the counts view. */
  theme?: Category;
  /** The outcome variable and control variables of the outcomes view. */
  outcome?: { of: string; controls: string[] };
  /** The selected variable of the variables view. */
  variable?: string;
  /** The covariate that colours the document map. */
  colourBy?: string;
  /** The covariate that groups the documents in the keyness and correspondence views. */
  wordsBy?: string;
  /** The initial field values of the code editor. `saved` is the code's current name in `topic-lens.json`, if it has one. */
  code?: Record<'name' | 'any' | 'all' | 'none', string> & { saved?: string };
  /** The status filter of the document registry: `modelled`, an exclusion reason, or `''` for all. */
  status?: string;
  /** Whether the regression table is expanded. */
  regression?: boolean;
  /** The coder's name, as earlier versions stored it. It is now a draft. */
  coder?: string;
}

export interface PanelState {
  overview?: Overview;
  /** Incremented after each change that can alter the result of a query. */
  revision: number;
  error?: string;
  isBusy: boolean;
  /** Why the model is out of date, if it is. */
  staleMessage?: string;
  /** Whether the model is the workspace's, which can be refitted and whose settings can be edited. */
  isWorkspaceModel: boolean;
  comparison?: Comparison;
  /** The indices of the documents at the cursor of the last active text editor. */
  activeDocuments?: number[];
  /** Defined if the panel displays a coder's task file instead of a model. */
  taskFile?: TaskFile;
  /** A route change that the host requests. Only one `getState` call returns it. */
  route?: Partial<Route>;
}

/** Text that the user has typed and that has not been saved. The host stores it, so its keys are fixed. */
export interface Draft {
  text: string;
  /** The operation that saves the text. The host applies it if the panel is hidden or closed. */
  operation?: SettingOperation;
  /** Why `operation` was refused. */
  error?: string;
}

/** A host action that takes no arguments. */
export type PanelAction =
  | 'fit'
  | 'refit'
  | 'openSample'
  | 'openConfig'
  | 'compare'
  | 'checkStability'
  | 'chooseText'
  | 'exportTables'
  | 'exportReport'
  | 'exportFigures'
  | 'saveTaskFile'
  | 'importTaskFiles'
  | 'discardValidation';

export interface ChartExportFormat {
  format: 'svg' | 'png' | 'csv';
  greyscale?: boolean;
}

/**
 * The methods that the panel may call on the extension host. The host shows the errors of actions as notifications.
 * A method with a boolean result returns false if it failed or the user cancelled its prompt.
 */
export interface HostApi {
  /** Relays one of `PanelQueries` to the model's worker. Rejects if the query fails. */
  queryModel(name: keyof PanelQueries, args: unknown[]): Promise<unknown>;
  getState(): Promise<PanelState>;
  updateAnnotations(change: AnnotationChange): Promise<void>;
  /** Prompts for the topics to group with `topic`. */
  groupTopics(topic: TopicId): Promise<void>;
  openDocument(passage: PassageRequest): Promise<void>;
  /** Adds `word` as a stop word, as a synonym of `term`, or as a phrase. Returns false only if it failed. */
  addWordRule(kind: 'ignore' | 'merge' | 'phrase' | 'nonResponse', word: string, term?: string): Promise<boolean>;
  /** Prompts for the topic to assign the document to. */
  moveDocument(request: MoveRequest): Promise<boolean>;
  /** Rejects with the reason if `operation` is refused. */
  applySettingOperation(operation: SettingOperation): Promise<void>;
  listDrafts(): Promise<[key: string, draft: Draft][]>;
  /** Discards the draft `key` if `draft` is absent. */
  setDraft(key: string, draft?: Draft): void;
  /** Applies the operation of the draft `key`. Returns the reason if it is refused. */
  commitDraft(key: string): Promise<string | undefined>;
  fitSubtopics(topic: TopicId): Promise<void>;
  renameSubtopic(topic: TopicId, subtopic: number): Promise<void>;
  excludeDocument(document: number): Promise<void>;
  exportAnswers(filter: DocumentFilter & { sortBy?: TopicId }): Promise<void>;
  fitTable(path: string): Promise<void>;
  adoptTopicCount(topicCount: number): Promise<void>;
  runAction(action: PanelAction): Promise<void>;
  /** Saves a coder's answer to a validation task. */
  saveAnswer(update: AnswerUpdate): Promise<boolean>;
  /** Prompts for a format and a path. */
  saveTable(table: Table): Promise<void>;
  pickChartFormat(): Promise<ChartExportFormat | undefined>;
  /** @param data the file's text, or base64 if `format` is `png` */
  saveChart(name: string, format: ChartExportFormat['format'], data: string): Promise<void>;
}

export interface PanelEvents {
  notifyChange(): void;
}
