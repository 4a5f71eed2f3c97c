import { availableParallelism } from 'node:os';
import * as vscode from 'vscode';
import type { Root } from '../io/roots';

/**
 * Returns the workspace folders on the extension host's disk. With several, each `name` prefixes its documents' paths.
 */
export function getWorkspaceRoots(): Root[] {
  const workspaceFolders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return workspaceFolders.map(({ name, uri }, index) => {
    if (workspaceFolders.length === 1) return { name: '', path: uri.fsPath };
    const duplicateCount = workspaceFolders.slice(0, index).filter((other) => other.name === name).length;
    const suffix = duplicateCount > 0 ? ` (${duplicateCount + 1})` : '';
    return { name: name.replace(/[\\/]/g, '-') + suffix, path: uri.fsPath };
  });
}

interface EditorSettings {
  'lenses.enabled': boolean;
  'badges.enabled': boolean;
  'topics.sort': 'number' | 'share' | 'name';
  threads: number;
}

export function getEditorSetting<Key extends keyof EditorSettings>(key: Key): EditorSettings[Key] {
  return vscode.workspace.getConfiguration('topicLens').get(key) as EditorSettings[Key];
}

/** Returns `topicLens.threads`, limited to the available cores. A value below 1 selects all cores. */
export function getConfiguredThreadCount(): number {
  const threadCount = Math.floor(getEditorSetting('threads'));
  return threadCount >= 1 ? Math.min(threadCount, availableParallelism()) : availableParallelism();
}

export function onSettingsChange(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('topicLens') && listener());
}

/** Returns a function that runs `callback` `delayMs` after its last call. `dispose` cancels a pending run. */
export function debounce(delayMs: number, callback: () => unknown): (() => void) & vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const dispose = (): void => clearTimeout(timer);
  const schedule = (): void => {
    dispose();
    timer = setTimeout(callback, delayMs);
  };
  return Object.assign(schedule, { dispose });
}
