import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { formatSharedTopics } from '../commands/topics';
import type { DocumentSynchronizer } from '../providers/document-synchronizer';
import { debounce } from '../workspace';
import { createDocumentItem, createTopicIcon } from './tree-items';

const MAX_RELATED_DOCUMENTS = 15;
const CURSOR_DEBOUNCE_MS = 250;

/** Lists the documents most similar to the active file, or to the table row at the cursor, with their shared topics. */
export function registerRelatedDocumentsView(synchronizer: DocumentSynchronizer): vscode.Disposable {
  const changeEmitter = new vscode.EventEmitter<undefined>();
  let items: vscode.TreeItem[] = [];
  const view = vscode.window.createTreeView<vscode.TreeItem>('topicLens.related', {
    treeDataProvider: {
      onDidChangeTreeData: changeEmitter.event,
      getTreeItem: (item) => item,
      getChildren: () => items,
    },
  });

  const scheduleUpdate = debounce(CURSOR_DEBOUNCE_MS, async () => {
    if (!view.visible) return;
    const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.at(0);
    const nextItems =
      editor &&
      (await synchronizer.queryDocument(editor.document, async ({ model, key }) =>
        (await model.request('findRelatedDocuments', key, editor.selection.active.line + 1, MAX_RELATED_DOCUMENTS)).map(
          (related) => ({
            ...createDocumentItem(related, formatSharedTopics(model, related)),
            iconPath: createTopicIcon(related.topics[0], 'file'),
          }),
        ),
      ));
    const isTable = /\.(?:csv|tsv|jsonl|ndjson|json)$/i.test(editor?.document.uri.path ?? '');
    const emptyMessage = isTable
      ? t('Put the cursor in a row to see others like it.')
      : t('Open a document to see others like it.');
    view.message = nextItems?.length ? undefined : emptyMessage;
    if (JSON.stringify(nextItems ?? []) === JSON.stringify(items)) return;
    items = nextItems ?? [];
    changeEmitter.fire(undefined);
  });
  const events = [
    synchronizer.onDidChange,
    view.onDidChangeVisibility,
    vscode.window.onDidChangeActiveTextEditor,
    vscode.window.onDidChangeTextEditorSelection,
  ];
  return vscode.Disposable.from(changeEmitter, view, scheduleUpdate, ...events.map((event) => event(scheduleUpdate)));
}
