/** A shared atomic flag that decides the race between a job's first write and its cancellation. */
export const CommitState = { pending: 0, writing: 1, cancelled: 2 } as const;

export function createCommitState(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** Sets a pending `commitState` to `targetState`. Returns false if the other thread has set a different state first. */
export function claimCommitState(
  commitState: Int32Array,
  targetState: typeof CommitState.writing | typeof CommitState.cancelled,
): boolean {
  Atomics.compareExchange(commitState, 0, CommitState.pending, targetState);
  return Atomics.load(commitState, 0) === targetState;
}
