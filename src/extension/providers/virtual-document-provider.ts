/** Serves read-only plain text, such as the text of a source file whose format the editor cannot display. */
import * as vscode from 'vscode';
import type { PassageLocation } from '../../study/sources/find-passage';

export const VIRTUAL_DOCUMENT_SCHEME = 'topic-lens';

/** The text of each virtual document, until it is closed. */
const textsByUri = new Map<string, string>();
let nextDocumentId = 0;

export function registerVirtualDocumentProvider(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(VIRTUAL_DOCUMENT_SCHEME, {
      provideTextDocumentContent: (uri) => textsByUri.get(uri.toString()) ?? '',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => textsByUri.delete(uri.toString())),
  );
}

/** Registers `text` and returns its URI. Reuses the URI of an open document with the same `name` and `text`. */
export function createVirtualDocument({ name, text }: Required<PassageLocation>['plainText']): vscode.Uri {
  const path = `/${name}.txt`;
  for (const [key, existingText] of textsByUri) {
    const existingUri = vscode.Uri.parse(key);
    if (existingText === text && existingUri.path === path) return existingUri;
  }
  const uri = vscode.Uri.from({ scheme: VIRTUAL_DOCUMENT_SCHEME, path, query: String(nextDocumentId++) });
  textsByUri.set(uri.toString(), text);
  return uri;
}
