/**
 * Quick inputs with `ignoreFocusOut`. After one prompt closes, a webview can regain the focus late, which would
 * otherwise dismiss the next prompt.
 */
import * as vscode from 'vscode';

export function pickItem<T extends vscode.QuickPickItem>(
  items: readonly T[],
  options: vscode.QuickPickOptions,
): Thenable<T | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
}

export function pickItems<T extends vscode.QuickPickItem>(
  items: readonly T[],
  options: vscode.QuickPickOptions,
): Thenable<T[] | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true, canPickMany: true });
}

/** Creates a quick pick that the caller must fill, show and dispose. */
export function createQuickPick<T extends vscode.QuickPickItem>(title: string): vscode.QuickPick<T> {
  return Object.assign(vscode.window.createQuickPick<T>(), { title, ignoreFocusOut: true });
}

export function promptText(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true });
}
