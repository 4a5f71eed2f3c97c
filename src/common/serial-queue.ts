/** Runs `task` after every task that was enqueued before it has settled, and settles with the result of `task`. */
export type SerialQueue = <Result>(task: () => Result | PromiseLike<Result>) => Promise<Result>;

/** Returns a function that runs async tasks one at a time, in order. A rejected task does not stop the later ones. */
export function createSerialQueue(): SerialQueue {
  let tail: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = tail.then(task);
    tail = result.catch(() => {});
    return result;
  };
}
