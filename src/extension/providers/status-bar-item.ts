import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { WorkspaceSession } from '../workspace-session';

/** Shows the topic count in the status bar while a model is loaded. */
export function registerStatusBarItem(session: WorkspaceSession): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('topicLens.status', vscode.StatusBarAlignment.Right);
  item.name = 'Topic Lens';
  item.command = 'topicLens.showPanel';
  const updateItem = (): void => {
    const topics = session.loadedModel?.overview?.topics.filter(({ hidden }) => !hidden);
    if (!topics) return item.hide();
    item.text = `$(${session.staleMessage ? 'history' : 'telescope'}) ${t('{0} topics', topics.length)}`;
    item.tooltip = session.staleMessage ?? t('Show Topics');
    item.show();
  };
  return vscode.Disposable.from(item, session.onDidChange(updateItem));
}
