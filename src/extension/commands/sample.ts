import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { pickItem } from '../quick-input';

/** Copies a sample to global storage and opens the copy, so that edits to it persist across extension updates. */
export async function openSample({ extensionPath, globalStorageUri }: vscode.ExtensionContext): Promise<void> {
  const samples = [
    {
      name: 'state-of-the-union',
      label: t('State of the Union addresses'),
      detail: t('English. 29 addresses, with year, president and party.'),
    },
    {
      name: 'sports-news-ja',
      label: t('Sports news'),
      detail: t('Japanese. Short model-written articles, with source and date.'),
    },
  ];
  const picked = await pickItem(vscode.env.language === 'ja' ? samples.toReversed() : samples, {
    title: t('Open a sample'),
  });
  if (!picked) return;
  const directory = join(globalStorageUri.fsPath, 'samples', picked.name);
  await cp(join(extensionPath, 'dist', 'samples', picked.name), directory, { recursive: true, force: false });
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(directory), {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}
