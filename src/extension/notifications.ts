/** Shows notifications and errors. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { getErrorMessage, type Remedy } from '../common/refusal';
import { escapeMarkup } from './format';
import { CancellationError } from './job-runner';

/** Returns the `remedy` of a `Refusal`. An error from a worker loses its class, so `instanceof` cannot be used. */
export function getRemedy(error: unknown): Remedy | undefined {
  return (error as { remedy?: Remedy } | undefined)?.remedy;
}

async function showFileAtLine(path: string, line: number): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(path), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}

/** Shows `message` with one button that runs `action`. Returns without waiting for the user. */
export function showMessageWithAction(
  severity: 'Information' | 'Warning' | 'Error',
  message: string,
  buttonLabel: string,
  action: () => unknown,
): void {
  void vscode.window[`show${severity}Message`](escapeMarkup(message), buttonLabel).then((choice) =>
    choice ? runAndReportErrors(action) : undefined,
  );
}

/** Runs a user-initiated `action`, and shows any error as a notification. Never rejects. */
export async function runAndReportErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const remedy = getRemedy(error);
    if (error instanceof CancellationError) void vscode.window.showInformationMessage(error.message);
    else if (remedy?.kind === 'openConfig')
      showMessageWithAction('Error', getErrorMessage(error), t('Open Settings'), () =>
        showFileAtLine(remedy.path, remedy.line),
      );
    else void vscode.window.showErrorMessage(escapeMarkup(getErrorMessage(error)));
  }
}
