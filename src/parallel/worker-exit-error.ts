import { t } from '@vscode/l10n';

/** @param cause the worker's uncaught error, or its exit code */
export function createWorkerExitError(cause: unknown): Error {
  return new Error(t('A worker thread exited before finishing its work. Run the command again.'), { cause });
}
