/** Records a study's edits as operations, so that a save can apply them to a file that has changed meanwhile. */
import { createHash } from 'node:crypto';
import { memoize } from '../common/collections';
import type { FitResult } from '../storage/study-data';
import type { LoadedStudy } from './loaded-study';

/** An operation on the annotations or definitions of any study of the same fit. */
export type StudyEdit = (study: LoadedStudy) => void;

/** The moment when a study was last read from a file, or saved to it. */
interface Checkpoint {
  fileId: string;
  /** Whether the file was written by another study, and so may differ in more than annotations and definitions. */
  isMerged?: boolean;
  /** The number of the study's edits that the file includes. */
  editCount: number;
}

export interface EditLog {
  edits: StudyEdit[];
  /** By the file's real path. */
  checkpoints: Map<string, Checkpoint>;
}

const fitFingerprints = new WeakMap<FitResult['model'], string>();

/** Two fits with equal fingerprints have the same topic ids and document indices, so an edit applies to both. */
export function computeFitFingerprint({ model, corpus }: FitResult): string {
  return memoize(fitFingerprints, model, () =>
    createHash('sha256')
      .update(model.topicTerms)
      .update(model.mixtures)
      .update(corpus.registry.file)
      .update(JSON.stringify(corpus.files.map(({ byteHash }) => byteHash)))
      .digest('hex'),
  );
}
