import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { pickItem } from '../quick-input';

/** Prompts for a page of the bundled manual and previews it. The guides follow the editor's display language. */
export async function openManual({ extensionUri }: vscode.ExtensionContext): Promise<void> {
  const languageSuffix = vscode.env.language === 'ja' ? '.ja' : '';
  const pages = [
    { page: `guide${languageSuffix}`, label: t('Guide for a folder of documents') },
    { page: `survey${languageSuffix}`, label: t('Guide for a survey') },
    { page: 'reports', label: t('Reports, figures and validation') },
    { page: 'configuration', label: t('Settings, limits and privacy') },
    { page: 'methods', label: t('Methods and equations') },
    { page: 'coming-from', label: t('Coming from R stm or KH Coder') },
    { page: 'command-line', label: t('Formulas, exported tables and the command line') },
  ];
  const picked = await pickItem(pages, { title: t('Open the manual') });
  if (picked)
    await vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.joinPath(extensionUri, 'docs', `${picked.page}.md`),
    );
}
