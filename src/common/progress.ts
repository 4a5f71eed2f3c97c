export type Phase =
  'finding' | 'reading' | 'downloading' | 'encoding' | 'starting' | 'fitting' | 'calibrating' | 'saving';

/** Receives the completed fraction of a phase, from 0 to 1. */
export type Progress = (phase: Phase, fraction: number) => void;

/** Progress, cancellation and thread count of a long job. It writes files only in the `saving` phase, atomically. */
export interface JobControl {
  progress: Progress;
  signal?: AbortSignal;
  threads: number;
}

/** Maps the `fitting` progress of subtask `index`, of `count` equal subtasks, to its interval of `phase`. */
export function createSubtaskProgress(progress: Progress, phase: Phase, index: number, count: number): Progress {
  return (subtaskPhase, fraction) => progress(phase, (index + (subtaskPhase === 'fitting' ? fraction : 0)) / count);
}

/** Execution options of a long-running call. None of them affects the result. */
export interface Run {
  progress?: Progress;
  signal?: AbortSignal;
  /** Defaults to the number of cores. */
  threads?: number;
}

export interface Saving extends Run {
  /** Replace files that Topic Lens did not write. */
  force?: boolean;
}
