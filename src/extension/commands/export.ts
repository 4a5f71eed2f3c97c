/** Commands that save or export to a path that the user chooses. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, extname } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { describePrivateColumns } from '../../common/captions';
import { sanitizeFileName } from '../../common/escape';
import { joinSentences } from '../../common/formatting';
import type { ChartExportFormat, HostApi } from '../../protocol/panel';
import type { Table } from '../../rendering/blocks';
import { escapeMarkup } from '../format';
import { CancellationError } from '../job-runner';
import type { ModelClient } from '../model-client';
import { getRemedy, showMessageWithAction } from '../notifications';
import { pickItem } from '../quick-input';
import { getWorkspaceRoots } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';

function getDefaultSaveUri(name: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.file(getWorkspaceRoots().at(0)?.path ?? homedir()), name);
}

/**
 * Shows a save dialog that suggests `name.suffix`. The dialog confirms an overwrite itself, but on Linux it returns the
 * name as typed. A missing `suffix` is therefore appended here, and the dialog is shown again if that file exists.
 *
 * @param suffix the file extension, which may have two parts, such as `chart.svg`
 * @param options.otherExtensions further extensions that the dialog accepts
 */
export async function promptSaveUri(
  name: string,
  suffix: string,
  { title, otherExtensions = [] }: { title?: string; otherExtensions?: string[] } = {},
): Promise<vscode.Uri | undefined> {
  const extensions = [suffix.replace(/.*\./, ''), ...otherExtensions];
  const filters = { [extensions.join(', ').toUpperCase()]: extensions };
  const showDialog = async (defaultUri: vscode.Uri): Promise<vscode.Uri | undefined> => {
    const uri = await vscode.window.showSaveDialog({ title, defaultUri, filters });
    if (!uri || extensions.includes(extname(uri.path).slice(1).toLowerCase())) return uri;
    const suffixedUri = uri.with({ path: `${uri.path}.${suffix}` });
    return existsSync(suffixedUri.fsPath) ? showDialog(suffixedUri) : suffixedUri;
  };
  return showDialog(getDefaultSaveUri(`${sanitizeFileName(name)}.${suffix}`));
}

/**
 * VS Code percent-encodes a `Uri`, so Windows cannot find a file with a non-ASCII path. On Windows `uri` is therefore
 * passed as a string, which VS Code does not encode.
 */
function openInExternalApp(uri: vscode.Uri): Thenable<boolean> {
  return vscode.env.openExternal(process.platform === 'win32' ? (uri.toString(true) as unknown as vscode.Uri) : uri);
}

function getExportBaseName(model: ModelClient): string {
  return basename(model.overview?.target || getWorkspaceRoots().at(0)?.path || 'model').replace(/\.\w+$/, '');
}

export async function promptSaveModel(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const uri = await promptSaveUri(getExportBaseName(model), 'topics');
  if (!uri) return;
  if (model.handle.usesWorkspaceSettings)
    await session.jobRunner.runJob(t('Saving the model'), (call) => call('saveModel', model.handle, uri.fsPath));
  else await model.saveOpenedModel(uri.fsPath, true);
  void vscode.window.showInformationMessage(t('Saved the model. It holds a few passages of your documents.'));
}

export async function promptExportAnswers(
  session: WorkspaceSession,
  model: ModelClient,
  filter: Parameters<HostApi['exportAnswers']>[0],
): Promise<void> {
  const uri = await promptSaveUri(`${getExportBaseName(model)}-answers`, 'xlsx', {
    title: t('Save these answers, with their whole texts'),
    otherExtensions: ['csv'],
  });
  if (!uri) return;
  const answerCount = await session.jobRunner.runJob(t('Topic Lens'), (call) =>
    call('exportAnswers', model.handle, uri.fsPath, filter),
  );
  void vscode.window.showInformationMessage(
    escapeMarkup(t('Saved {0} whole texts to {1}.', answerCount.toLocaleString(), uri.fsPath)),
  );
}

/**
 * Calls `write(false)`. If that would overwrite files that are not unedited outputs, confirms and calls `write(true)`.
 */
function runWithOverwritePrompt<T>(write: (force: boolean) => Promise<T>): Promise<T> {
  return write(false).catch(async (error: unknown) => {
    const remedy = getRemedy(error);
    if (remedy?.kind !== 'overwrite') throw error;
    const message = t(
      'Topic Lens did not write {0}, or it has been edited since. Replace what is there?',
      remedy.paths.map((path) => basename(path)).join(', '),
    );
    if (await vscode.window.showWarningMessage(message, { modal: true }, t('Replace'))) return write(true);
    throw new CancellationError();
  });
}

function showProblems(problems: string[]): void {
  if (problems.length > 0) void vscode.window.showWarningMessage(escapeMarkup(joinSentences(...problems)));
}

export async function pickChartFormat(): Promise<ChartExportFormat | undefined> {
  const journalStyle = t('in greyscale, at a journal’s column width');
  const formats: (vscode.QuickPickItem & ChartExportFormat)[] = [
    { format: 'svg', label: 'SVG' },
    { format: 'png', label: 'PNG' },
    { format: 'svg', greyscale: true, label: `SVG, ${journalStyle}` },
    { format: 'png', greyscale: true, label: `PNG, ${journalStyle}` },
    { format: 'csv', label: 'CSV', description: t('its numbers') },
  ];
  return pickItem(formats, { title: t('Save it as what?') });
}

export async function promptSaveTable(session: WorkspaceSession, table: Table): Promise<void> {
  const formats = Object.entries({ Word: 'docx', LaTeX: 'tex', Markdown: 'md', CSV: 'table.csv' }).map(
    ([label, suffix]) => ({ label, suffix }),
  );
  const format = await pickItem(formats, { title: t('Save it as what?') });
  const uri = format && (await promptSaveUri(table.title, format.suffix));
  if (uri) await session.jobRunner.runJob(t('Topic Lens'), (call) => call('saveTable', table, uri.fsPath));
}

export async function promptExportFigures(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const styles = [
    { greyscale: false, label: t('In colour') },
    { greyscale: true, label: t('In greyscale, at a journal’s column width') },
  ];
  const style = await pickItem(styles, { title: t('Export the report’s figures') });
  if (!style) return;
  const uri = await vscode.window.showSaveDialog({
    defaultUri: getDefaultSaveUri(`${getExportBaseName(model)}-figures`),
    title: t('Name a folder for the figures'),
    saveLabel: t('Export'),
  });
  if (!uri) return;
  const { problems } = await runWithOverwritePrompt((force) =>
    session.jobRunner.runJob(t('Topic Lens'), (call) =>
      call('exportFigures', model.handle, uri.fsPath, { greyscale: style.greyscale }, force),
    ),
  );
  showProblems(problems);
  void vscode.window.showInformationMessage(escapeMarkup(t('Wrote the figures to {0}.', uri.fsPath)));
}

export async function promptExportTables(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const uri = await vscode.window.showSaveDialog({
    defaultUri: getDefaultSaveUri(`${getExportBaseName(model)}-tables`),
    title: t('Name a folder for the tables'),
    saveLabel: t('Export'),
  });
  if (!uri) return;
  const exported = await runWithOverwritePrompt((force) =>
    session.jobRunner.runJob(t('Exporting tables'), (call) => call('exportTables', model.handle, uri.fsPath, force)),
  );
  showMessageWithAction(
    'Information',
    joinSentences(t('Exported the tables to {0}.', uri.fsPath), describePrivateColumns(exported)),
    t('Open'),
    () => vscode.commands.executeCommand('vscode.open', vscode.Uri.joinPath(uri, 'topics.csv')),
  );
}

export async function promptExportReport(session: WorkspaceSession, model: ModelClient): Promise<void> {
  const passageChoice = await pickItem(
    [
      {
        passages: true,
        label: t('With passages'),
        detail: t('Quotes a few sentences for each topic, and names their files.'),
      },
      {
        passages: false,
        label: t('Without passages'),
        detail: t('For confidential text. Shows only topics’ words, figures, and covariates’ levels.'),
      },
    ],
    { title: t('Export a report') },
  );
  if (!passageChoice) return;
  const formats = [
    { suffix: 'html', label: t('Web page'), detail: t('One file that any browser shows, and prints as PDF.') },
    { suffix: 'docx', label: 'Word', detail: t('To edit further.') },
  ];
  const format = await pickItem(formats, { title: t('Save it as what?') });
  const uri = format && (await promptSaveUri(`${getExportBaseName(model)}-report`, format.suffix));
  if (!uri) return;
  const language = session.workerEnvironment.translations ? vscode.env.language : 'en';
  const { problems } = await session.jobRunner.runJob(t('Writing the report'), (call) =>
    call('exportReport', model.handle, uri.fsPath, { passages: passageChoice.passages, language }),
  );
  showProblems(problems);
  const message = t('Wrote the report to {0}.', uri.fsPath);
  // The local browser cannot open a file on a remote extension host.
  if (vscode.env.remoteName)
    showMessageWithAction('Information', message, t('Show in Explorer'), () =>
      vscode.commands.executeCommand('revealInExplorer', uri),
    );
  else showMessageWithAction('Information', message, t('Open'), () => openInExternalApp(uri));
}
