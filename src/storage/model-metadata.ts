import type { Options } from '../config/options-schema';

/** Identifies the corpus that a model was fitted on. */
export interface CorpusSignature {
  textColumns: string[];
  /** Fingerprints of a sample of the files' paths, and of their contents. */
  pathFingerprints: string[];
  contentFingerprints: string[];
}

export interface ModelMetadata {
  id: string;
  /** The start time of the fit, in milliseconds since 1970. */
  readAt: number;
  target: string;
  kind: string;
  topicCount: number;
  documentCount: number;
  /** Absent from metadata that version 0.1 wrote. */
  corpusSignature?: CorpusSignature;
  /** The chosen options and the first topics' names distinguish fits that have the same topic count. */
  options?: Options;
  topicNames?: string[];
}
