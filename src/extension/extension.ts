/** Entry point. Activation only registers providers and commands: no worker starts unless the workspace has a model. */
import { join } from 'node:path';
import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { registerCommands } from './commands/register';
import { PanelManager } from './panel/panel-manager';
import { registerCodeLensProvider } from './providers/code-lens-provider';
import { DocumentSynchronizer } from './providers/document-synchronizer';
import { registerFileDecorationProvider } from './providers/file-decoration-provider';
import { registerStatusBarItem } from './providers/status-bar-item';
import { registerVirtualDocumentProvider } from './providers/virtual-document-provider';
import { WordHighlighter } from './providers/word-highlighter';
import { registerRelatedDocumentsView } from './tree-views/related-documents-view';
import { TopicTree } from './tree-views/topic-tree';
import { WorkspaceSession } from './workspace-session';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const translations = vscode.l10n.bundle;
  if (translations) config({ contents: translations });

  const session = new WorkspaceSession(
    { distDirectory: join(context.extensionPath, 'dist'), translations },
    context.globalStorageUri.fsPath,
  );
  const synchronizer = new DocumentSynchronizer(session);
  const panelManager = new PanelManager(session, synchronizer, context.extensionUri, context.workspaceState);
  const topicTree = new TopicTree(session, synchronizer);
  const wordHighlighter = new WordHighlighter(synchronizer);
  context.subscriptions.push(
    ...[session, synchronizer, panelManager, topicTree, wordHighlighter],
    ...[
      registerCodeLensProvider(synchronizer),
      registerVirtualDocumentProvider(),
      registerRelatedDocumentsView(synchronizer),
      registerFileDecorationProvider(session),
      registerStatusBarItem(session),
    ],
    ...registerCommands({ context, session, panelManager, topicTree, wordHighlighter, synchronizer }),
  );
  await session.initialized;
}
