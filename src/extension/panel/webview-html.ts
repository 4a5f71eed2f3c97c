import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { toEmbeddedJson } from '../../common/formatting';

/**
 * Sets the panel's HTML. Its content security policy allows only the bundled script and style sheet, and no network
 * access.
 */
export function setWebviewHtml(
  webview: vscode.Webview,
  assetsUri: vscode.Uri,
  translations: Record<string, string> | undefined,
): void {
  const nonce = randomUUID();
  const getAssetUrl = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assetsUri, name)).toString();
  webview.options = { enableScripts: true, localResourceRoots: [assetsUri] };
  webview.html = `<!doctype html>
<html lang="${translations ? vscode.env.language : 'en'}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Topic Lens</title>
<link rel="stylesheet" nonce="${nonce}" href="${getAssetUrl('panel.css')}">
</head>
<body>
<div id="root"></div>
<script id="translations" type="application/json">${toEmbeddedJson(translations ?? {})}</script>
<script nonce="${nonce}" src="${getAssetUrl('panel.js')}"></script>
</body>
</html>`;
}
