import * as vscode from 'vscode';
import type { ModelClient } from '../model-client';
import { debounce } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';
import { VIRTUAL_DOCUMENT_SCHEME } from './virtual-document-provider';

const TYPING_DEBOUNCE_MS = 200;
const SCROLL_DEBOUNCE_MS = 80;
/** Lines queried on each side of the visible range, so that a short scroll shows no gap. */
const OVERSCAN_LINE_COUNT = 40;
/** In characters. A longer unsaved text would block the query worker for seconds after each pause in typing. */
const MAX_DIRTY_TEXT_LENGTH = 5_000_000;

export interface SynchronizedDocument {
  model: ModelClient;
  /** Identifies the document's text in requests to `model`. */
  key: string;
}

/** Sends the text of open documents to the query worker. Each version is sent once, when a query first needs it. */
export class DocumentSynchronizer implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when the model has changed, or the user has paused in typing or scrolling. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly sentVersions = new WeakMap<vscode.TextDocument, { model: ModelClient; versionKey: string }>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly session: WorkspaceSession) {
    const fireChange = (): unknown => session.loadedModel && this.changeEmitter.fire();
    const onType = debounce(TYPING_DEBOUNCE_MS, fireChange);
    const onScroll = debounce(SCROLL_DEBOUNCE_MS, fireChange);
    this.subscriptions = [
      ...[this.changeEmitter, onType, onScroll],
      session.onDidChange(() => this.changeEmitter.fire()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => isSupportedDocument(document) && onType()),
      vscode.window.onDidChangeTextEditorVisibleRanges(onScroll),
      vscode.window.onDidChangeVisibleTextEditors(onScroll),
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.sentVersions
          .get(document)
          ?.model.request('closeText', document.uri.toString())
          .catch(() => {});
        this.sentVersions.delete(document);
      }),
    ];
  }

  /**
   * Sends `document` to the worker if it has changed, then runs `query`. Returns undefined if there is no model, if
   * `document` is unsupported or too long, or if `query` rejects, as it does when the model is replaced meanwhile.
   */
  async queryDocument<T>(
    document: vscode.TextDocument,
    query: (text: SynchronizedDocument) => Promise<T>,
  ): Promise<T | undefined> {
    const model = this.session.loadedModel;
    if (!model || !isSupportedDocument(document)) return undefined;
    const { uri, version, isDirty, languageId } = document;
    const key = uri.toString();
    const versionKey = `${version} ${isDirty} ${model.revision}`;
    const sentVersion = this.sentVersions.get(document);
    if (sentVersion?.model !== model || sentVersion.versionKey !== versionKey) {
      const text = document.getText();
      if (isDirty && text.length > MAX_DIRTY_TEXT_LENGTH) return undefined;
      this.sentVersions.set(document, { model, versionKey });
      const name = languageId === 'markdown' ? 'untitled.md' : 'untitled.txt';
      model
        .request('setText', key, { absolutePath: uri.scheme === 'file' ? uri.fsPath : undefined, name, text, isDirty })
        .catch(() => {});
    }
    return query({ model, key }).catch(() => undefined);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}

/** Selects the documents that get CodeLenses and word highlighting. */
export const DOCUMENT_SELECTOR = ['file', 'untitled', VIRTUAL_DOCUMENT_SCHEME].map((scheme) => ({ scheme }));

/** A dotfile, such as `.gitignore`, is never part of a corpus. */
function isSupportedDocument({ uri, languageId }: vscode.TextDocument): boolean {
  if (uri.scheme === 'file') return !/\/\.[^/]*$/.test(uri.path);
  return (
    uri.scheme === VIRTUAL_DOCUMENT_SCHEME ||
    (uri.scheme === 'untitled' && ['plaintext', 'markdown'].includes(languageId))
  );
}

/** Returns the first and last visible line, 1-based, extended by `OVERSCAN_LINE_COUNT`. */
export function getVisibleLineRange({ visibleRanges }: vscode.TextEditor): [number, number] {
  return [
    Math.max(1, (visibleRanges.at(0)?.start.line ?? 0) + 1 - OVERSCAN_LINE_COUNT),
    (visibleRanges.at(-1)?.end.line ?? 0) + 1 + OVERSCAN_LINE_COUNT,
  ];
}
