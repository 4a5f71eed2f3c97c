/** An action that a user interface can offer to resolve a `Refusal`. */
export type Remedy =
  | { kind: 'chooseText'; columns: string[] }
  | { kind: 'download'; name: string }
  | { kind: 'overwrite'; paths: string[] }
  | { kind: 'openConfig'; path: string; line: number };

/**
 * An error caused by invalid input. Its message names the cause and the next step. No stack trace is displayed.
 */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the result of `action`, or undefined if it throws a `Refusal`. Other errors propagate. */
export function tryOrUndefined<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    return ignoreRefusal(error);
  }
}

/** A `catch` handler that ignores a `Refusal` and rethrows any other error. */
export function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}
