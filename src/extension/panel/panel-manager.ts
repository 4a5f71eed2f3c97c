import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { memoize } from '../../common/collections';
import { createRpcChannel } from '../../common/rpc';
import type { PanelEvents, Route } from '../../protocol/panel';
import { applySettingOperation } from '../commands/config-edits';
import { getDocumentsAtCursor } from '../commands/documents';
import type { DocumentSynchronizer } from '../providers/document-synchronizer';
import { debounce } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';
import { DraftStore } from './draft-store';
import { createHostApi, type PanelBinding } from './host-api';
import { ModelEditorProvider } from './model-editor-provider';
import { setWebviewHtml } from './webview-html';

const CURSOR_DEBOUNCE_MS = 250;
const PANEL_VIEW_TYPE = 'topicLens.panel';
const MODEL_EDITOR_VIEW_TYPE = 'topicLens.model';
const TASK_EDITOR_VIEW_TYPE = 'topicLens.tasks';

interface AttachedPanel {
  panel: vscode.WebviewPanel;
  binding: PanelBinding;
  notifyChange(): void;
}

/** Manages the workspace's main panel, and one panel for each open `.topics` or task file. */
export class PanelManager implements vscode.Disposable {
  private mainPanel?: AttachedPanel;
  private readonly draftStores = new Map<string, DraftStore>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly session: WorkspaceSession,
    private readonly synchronizer: DocumentSynchronizer,
    private readonly extensionUri: vscode.Uri,
    private readonly workspaceState: vscode.Memento,
  ) {
    const scheduleUpdate = debounce(CURSOR_DEBOUNCE_MS, () => this.updateActiveDocuments());
    this.subscriptions = vscode.Disposable.from(
      scheduleUpdate,
      ...[vscode.window.onDidChangeActiveTextEditor, vscode.window.onDidChangeTextEditorSelection].map((event) =>
        event(scheduleUpdate),
      ),
      vscode.window.registerWebviewPanelSerializer(PANEL_VIEW_TYPE, {
        deserializeWebviewPanel: async (panel) => {
          if (this.mainPanel) panel.dispose();
          else this.attachMainPanel(panel);
        },
      }),
      vscode.window.registerCustomEditorProvider(TASK_EDITOR_VIEW_TYPE, {
        resolveCustomTextEditor: (taskDocument, panel) => void this.attachPanel(panel, { taskDocument }),
      } satisfies vscode.CustomTextEditorProvider),
      vscode.window.registerCustomEditorProvider(
        MODEL_EDITOR_VIEW_TYPE,
        new ModelEditorProvider(session, (panel, fileModel) =>
          fileModel.onDidChange(this.attachPanel(panel, { fileModel }).notifyChange),
        ),
      ),
    );
  }

  /** Reveals the main panel at `route`. A new panel opens beside the active text editor, if there is one. */
  showPanel(route: Partial<Route>): void {
    if (this.mainPanel) this.mainPanel.panel.reveal();
    else
      this.attachMainPanel(
        vscode.window.createWebviewPanel(
          PANEL_VIEW_TYPE,
          t('Topics'),
          vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active,
        ),
      );
    if (!this.mainPanel) return;
    this.mainPanel.binding.pendingRoute = route;
    void this.updateActiveDocuments();
    this.mainPanel.notifyChange();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Sends the documents at the cursor to the main panel. They are retained while no text editor is active. */
  private async updateActiveDocuments(): Promise<void> {
    const { mainPanel } = this;
    const modelId = this.session.model?.overview?.modelId;
    if (!mainPanel || !vscode.window.activeTextEditor) return;
    const activeDocuments = { modelId, documents: await getDocumentsAtCursor(this.synchronizer) };
    if (JSON.stringify(activeDocuments) === JSON.stringify(mainPanel.binding.activeDocuments)) return;
    mainPanel.binding.activeDocuments = activeDocuments;
    mainPanel.notifyChange();
  }

  private attachMainPanel(panel: vscode.WebviewPanel): void {
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    this.mainPanel = this.attachPanel(panel, {});
    panel.onDidDispose(() => (this.mainPanel = undefined));
  }

  private getDraftStore({ fileModel, taskDocument }: PanelBinding): DraftStore {
    const key = `drafts:${fileModel?.handle.path ?? taskDocument?.uri.toString() ?? ''}`;
    return memoize(
      this.draftStores,
      key,
      () =>
        new DraftStore(this.workspaceState, key, async (operation) => {
          if (!this.session.model) throw new Error(t('This workspace has no model. Fit topics first.'));
          await applySettingOperation(this.session.model, operation);
        }),
    );
  }

  private attachPanel(panel: vscode.WebviewPanel, binding: PanelBinding): AttachedPanel {
    const { webview } = panel;
    const drafts = this.getDraftStore(binding);
    // A hidden or closed webview is destroyed without a blur event.
    panel.onDidChangeViewState(() => panel.visible || drafts.commitAllDrafts());
    panel.onDidDispose(() => drafts.commitAllDrafts());
    const { notify } = createRpcChannel<PanelEvents>(createHostApi(this.session, panel, binding, drafts), {
      post: (data) => void webview.postMessage(data).then(undefined, () => {}),
      on: (listener) => void webview.onDidReceiveMessage(listener),
    });
    const notifyChange = (): void => void notify('notifyChange');
    const subscription = this.session.onDidChange(notifyChange);
    panel.onDidDispose(() => subscription.dispose());
    setWebviewHtml(
      webview,
      vscode.Uri.joinPath(this.extensionUri, 'dist', 'web'),
      this.session.workerEnvironment.translations,
    );
    return { panel, binding, notifyChange };
  }
}
