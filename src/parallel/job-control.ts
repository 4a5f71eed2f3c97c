import { availableParallelism } from 'node:os';
import type { JobControl, Run } from '../common/progress';

/** Applies defaults to a `Run`. Cancellation takes effect at the job's next call to `progress`. */
export function createJobControl({ progress, signal, threads = availableParallelism() }: Run = {}): JobControl {
  signal?.throwIfAborted();
  return {
    signal,
    threads: Math.max(Math.floor(threads), 1) || 1,
    progress(phase, fraction) {
      progress?.(phase, fraction);
      signal?.throwIfAborted();
    },
  };
}
