import type { TopicId } from '../common/topics';
import type { Validation } from '../common/validation-tasks';
import type { ModelKind } from '../config/option-values';

/** The subtopics that were fitted within one topic or group. */
export interface Subtopics {
  members: TopicId[];
  /** One character per document in the registry: its subtopic index in base 36, or "." for none. */
  assignments: string;
  subtopics: {
    automaticName: string;
    customName?: string;
    words: string[];
    profile: [word: string, weight: number][];
  }[];
}

export interface ComparisonRow {
  topics: number;
  heldOut: number;
  heldOutError: number;
  coherence: number;
  exclusivity: number;
  dispersion?: number;
}

export interface Comparison {
  kind: ModelKind;
  /** A fingerprint of the counts and settings that were compared. It identifies the models that this applies to. */
  basis: string;
  /** The requested topic counts. */
  asked: number[];
  results: ComparisonRow[];
  /** `suggested` and `reason` are set when all fits have finished. */
  suggested?: number;
  reason?: string;
}

export interface TopicAnnotation {
  /** The name generated from the topic's words, or its name in `seedWords`. */
  automaticName: string;
  isSeeded?: boolean;
  customName?: string;
  /** The language model that generated `customName`, if any. */
  writtenBy?: string;
  hidden?: boolean;
  status?: 'new' | 'doubtful';
}

/** What the user needs to recognize a document that the current fit may lack. */
export interface DocumentDescription {
  /** The document id, such as `a.csv#12`. */
  id: string;
  /** The value of the table's id column, if the model stores that column. */
  rowId?: string;
  title: string;
  /** Its rarest terms. */
  words: string[];
}

/** A document is number `index`, from 0, of the `count` equal ones in its file. */
export interface Occurrence {
  index: number;
  count: number;
  /** Whether another file has an equal document too. */
  isShared: boolean;
}

/** The parts of a document that a model of any format stores. */
export interface StoredContent {
  /** Empty for prose. */
  rowTitle: string;
  wordsHash: number;
  covariateHashes: [name: string, hash: number][];
}

export interface SketchAnchor {
  sketch: number[];
  /** The similarity to the most similar other file of the corpus, or other passage of the file. */
  neighborSimilarity: number;
}

export interface FileAnchor extends SketchAnchor {
  path: string;
  /** The fingerprint of the file's text, or else of its bytes. */
  hash?: string;
  /** Whether another file has the same `hash`. */
  hasCopy: boolean;
  textColumns?: string[];
  columnsHash?: number;
  /** For prose, the number of its modelled documents. */
  passageCount?: number;
}

/** What a later fit needs to find a document again. */
export interface DocumentAnchor {
  file: FileAnchor;
  partNumber: number;
  line: number;
  length: number;
  /** `isShared` if another file has this id too. `isGlobal` if there are several tables, and no id repeats. */
  rowId?: { hash: number; isShared: boolean; isGlobal: boolean };
  /** Absent if the model has no hashes. */
  content?: Occurrence & { hash: number };
  stored?: Occurrence & StoredContent;
  passage?: SketchAnchor;
}

/** A user's assignment of a document to a topic. */
export interface Correction {
  /** Identifies the correction across fits. In format 2 it identified the document, together with `id` for a file. */
  fingerprint: string;
  id?: string;
  /** The index of the document in this model's corpus. Absent if the correction is unplaced, or has format 2. */
  document?: number;
  /** Absent only in format 2. */
  description?: DocumentDescription;
  anchor?: DocumentAnchor;
  /** −1 for no topic. Absent if the assigned topic, whose name was `unmatchedName`, has no match in this fit. */
  topic?: number;
  unmatchedName?: string;
  /** For a document that was randomly sampled for review, whether the model had already assigned `topic`. */
  wasCorrect?: boolean;
}

/** The part of a study that can change after the fit: topic names, groups, corrections and saved results. */
export interface Annotations {
  topics: TopicAnnotation[];
  groups: { members: number[]; customName?: string; writtenBy?: string }[];
  /** Custom names from the previous fit whose topics have no match in this one. */
  unmatchedNames: string[];
  /** Per topic, the number of the `runCount` refits that recovered it. */
  stability?: { runCount: number; recoveryCounts: number[] };
  /** The cluster and weight covariates that were selected in the panel. An empty string means none. */
  surveyDesign?: { cluster?: string; weights?: string };
  corrections?: Correction[];
  subtopics?: Subtopics[];
  comparison?: Comparison;
  validation?: Validation;
}
