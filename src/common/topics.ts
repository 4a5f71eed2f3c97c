/** The level name of a missing value. It is stored and exported as this string, and translated for display. */
export const MISSING_LEVEL = '(missing)';

/** A branded index. The three kinds are not assignable to each other, but a plain number is assignable to each. */
type TopicIndex<Kind> = number & { readonly indexKind?: Kind };
/** A topic's zero-based index in the fitted model. A group has the id of its first member. */
export type TopicId = TopicIndex<'id'>;
/** A topic's index after grouping, counting hidden topics. */
export type TopicColumn = TopicIndex<'column'>;
/** A topic's index in the topic list of one query result. */
export type TopicListIndex = TopicIndex<'listIndex'>;

/** λ, the weight of probability against lift. Sievert and Shirley (2014) found topics most interpretable near 0.6. */
export const DEFAULT_RELEVANCE_WEIGHT = 0.6;
/** The number of words in a topic's bar chart. */
export const DEFAULT_CHART_WORD_COUNT = 20;

/** A topic, or a group of topics that is treated as one. */
export interface TopicSummary {
  /** Also determines the topic's colour. */
  id: TopicId;
  /** The one-based number for display: "3", or "3+7" for a group. */
  number: string;
  name: string;
  hasCustomName: boolean;
  /** The language model that generated the name, if any. */
  writtenBy?: string;
  proportion: number;
  words: string[];
  members: TopicId[];
  /** For a group, each member's top words, and which of the group's subtopics it would list if it were ungrouped. */
  memberDetails?: { words: string[]; subtopicIndices: number[] }[];
  hidden: boolean;
  /** Set if the topic has no match, or only a weak match, in the previous fit. */
  status?: 'new' | 'doubtful';
  /** Present if subtopics have been fitted. */
  subtopics?: { name: string; words: string[]; documents: number }[];
}

export const MAX_SUBTOPIC_COUNT = 12;

export interface TopicProportion {
  topic: TopicId;
  /** The index of the subtopic that the document is assigned to. */
  subtopic?: number;
  proportion: number;
}

export interface DocumentLink {
  /** The index in the document registry. */
  document: number;
  path: string;
  line: number;
  title: string;
  /** Whether its file contains several documents. */
  isSegment: boolean;
}

/** The automatic preprocessing decisions that users need to know to interpret the topics. */
export interface ReadingChoices {
  /** The columns that the text was read from. */
  text: string[];
  /** The columns that were not stored, because they contain free text or personal details. */
  keptOut: string[];
  /** The terms that were pruned for exceeding `maxDocumentShare`. */
  commonTerms: string[];
}

export interface Passage extends DocumentLink {
  text: string;
  /** The [start, end) offsets in `text` to highlight. */
  highlights: [number, number][];
  proportion?: number;
}

export interface Page<Row> {
  totalCount: number;
  /** The index of the page's first row in the full result. */
  offset: number;
  rows: Row[];
}

/** A topic, subtopic or code that documents are counted under. `part` is a subtopic's index. */
export type Category =
  { topic: TopicId; part?: number; code?: undefined } | { code: string; topic?: undefined; part?: undefined };

/** The topic id of a document that is assigned to no topic. */
export const NO_TOPIC = -1;

export interface PassageRequest {
  document: number;
  /** The passage's line at fit time. `quote` is an excerpt that locates it if the file has changed. */
  line: number;
  quote?: string;
  /** Whether the request refers to the entire file, and not to its first passage. */
  isWholeFile?: boolean;
  /** The editor's text of the file, if it has unsaved changes. */
  unsavedText?: string;
}

/** What a topic's share measures: its mean proportion of a document's words, or the fraction of answers assigned to it. */
export const TOPIC_RESPONSES = ['proportion', 'assignment'] as const;
export type TopicResponse = (typeof TOPIC_RESPONSES)[number];
