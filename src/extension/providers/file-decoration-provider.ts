import * as vscode from 'vscode';
import { formatTopicLabel } from '../../common/captions';
import { formatRoundedPercent } from '../format';
import { getEditorSetting, onSettingsChange } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';

/**
 * Shows each fitted file's dominant topic number as an Explorer badge. File names are not coloured, since Git colours
 * them.
 */
export function registerFileDecorationProvider(session: WorkspaceSession): vscode.Disposable {
  const changeEmitter = new vscode.EventEmitter<undefined>();
  const provider: vscode.FileDecorationProvider = {
    onDidChangeFileDecorations: changeEmitter.event,
    async provideFileDecoration(uri) {
      const model = session.loadedModel;
      if (!model || uri.scheme !== 'file' || !getEditorSetting('badges.enabled')) return undefined;
      const dominant = await model.request('getFileTopic', uri.fsPath).catch(() => undefined);
      const topic = dominant && model.findTopic(dominant.topic);
      // A badge is limited to two characters.
      return (
        topic &&
        new vscode.FileDecoration(
          topic.id < 99 ? String(topic.id + 1) : '…',
          `${formatTopicLabel(topic)} ${formatRoundedPercent(dominant.proportion)}`,
        )
      );
    },
  };
  const refreshDecorations = (): void => changeEmitter.fire(undefined);
  return vscode.Disposable.from(
    changeEmitter,
    session.onDidChange(refreshDecorations),
    onSettingsChange(refreshDecorations),
    vscode.window.registerFileDecorationProvider(provider),
  );
}
