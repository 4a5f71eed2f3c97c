/** Runs fits: resolves the target and settings, runs the job, and reports the result. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { describePrivateColumns, describeTextColumns } from '../../common/captions';
import { joinSentences } from '../../common/formatting';
import type { Options } from '../../config/options-schema';
import { toDocumentPath } from '../../io/roots';
import type { FitSummary } from '../../study/fitting/fit';
import type { FitRequest } from '../../workers/client';
import { escapeMarkup } from '../format';
import { CancellationError } from '../job-runner';
import { getRemedy, showMessageWithAction } from '../notifications';
import type { PanelManager } from '../panel/panel-manager';
import { loadPendingComparison, savePendingComparison } from '../pending-comparison';
import { getWorkspaceRoots } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';
import { saveDirtyConfig } from './config-edits';
import { createDownloadConsent, describeEncoderDownload, promptEncoderDownload } from './encoder-download';
import { pickTextColumns } from './fit-prompts';

/**
 * Returns the document path of the directory or table at `uri`, or `''` (the whole workspace) if `uri` is not a URI.
 */
export function resolveFitTarget(uri: unknown): string {
  const roots = getWorkspaceRoots();
  if (roots.length === 0) throw new Error(t('Open a folder of documents first, or run “Topic Lens: Open Sample”.'));
  if (!(uri instanceof vscode.Uri)) return '';
  const target = toDocumentPath(roots, uri.fsPath);
  if (target === undefined)
    throw new Error(
      t('Cannot fit {0}: it is outside the workspace. Add its folder to the workspace first.', uri.fsPath),
    );
  return target;
}

/** A `FitRequest` without its `source`, which `runCorpusJob` derives from the target. */
export type FitParameters = Omit<FitRequest, 'source'>;

/** `globalState` key, set once embeddings have been suggested. */
const EMBEDDINGS_SUGGESTED_KEY = 'meaningOffered';
/** A smaller corpus is quick to read manually, so the download is not worth suggesting. */
const MIN_DOCUMENTS_TO_SUGGEST_EMBEDDINGS = 100;
const STATUS_MESSAGE_DURATION_MS = 8000;

/** Returns the `workspaceState` key of the text columns that were last chosen for `target`. */
function getTextColumnsKey(target: string): string {
  return `text ${target}`;
}

export class FitController {
  constructor(
    private readonly session: WorkspaceSession,
    private readonly panelManager: PanelManager,
    private readonly workspaceState: vscode.Memento,
    private readonly globalState: vscode.Memento,
  ) {
    session.comparison = loadPendingComparison(workspaceState);
  }

  /** Returns `overrides`, with the current model's settings if that model was fitted on `target`. */
  async getRefitParameters(target: string, overrides: Options = {}): Promise<FitParameters> {
    const { target: currentTarget, model } = this.session;
    return {
      overrides,
      previousSettings:
        currentTarget === target ? await model?.request('getRequestedSettings').catch(() => undefined) : undefined,
    };
  }

  /**
   * Runs a `job` that reads the corpus at `target`, and retries it after two kinds of refusal. If an encoder must be
   * downloaded, prompts for consent. If a table's text column is ambiguous, reuses the last choice or prompts for one.
   */
  async runCorpusJob<T>(
    target: string,
    parameters: FitParameters,
    job: (request: FitRequest) => Promise<T>,
  ): Promise<T> {
    const source = { roots: getWorkspaceRoots(), target, isTableSource: parameters.previousSettings?.isTableSource };
    await this.session.store.createDirectory(source.roots[0].path);
    await saveDirtyConfig();
    try {
      return await job({ ...parameters, source });
    } catch (error) {
      const remedy = getRemedy(error);
      if (remedy?.kind === 'download' && !parameters.consent)
        return this.runCorpusJob(target, { ...parameters, consent: await promptEncoderDownload(remedy.name) }, job);
      if (remedy?.kind !== 'chooseText' || parameters.overrides.text) throw error;
      const previousColumns = this.workspaceState.get<string[]>(getTextColumnsKey(target));
      const textColumns = previousColumns?.every((column) => remedy.columns.includes(column))
        ? previousColumns
        : await this.promptTextColumns(target);
      return this.runCorpusJob(
        target,
        { ...parameters, overrides: { ...parameters.overrides, text: textColumns } },
        job,
      );
    }
  }

  async fitTarget(target: string, parameters: FitParameters = { overrides: {} }): Promise<void> {
    const { session } = this;
    await session.initialized;
    await this.confirmValidationLoss(target, parameters);
    const summary = await this.runCorpusJob(target, parameters, (request) =>
      session.jobRunner.runJob(t('Topic Lens'), (call) => call('fitModel', request, session.jobEnvironment)),
    );
    await session.syncWithStore();
    await session.model?.loaded;
    await this.saveComparison();
    await vscode.commands.executeCommand('topicLens.topics.focus', { preserveFocus: true });
    this.panelManager.showPanel({ view: 'overview' });
    this.showFitSummary(summary);
    await this.suggestEmbeddingsOnce(target, summary);
  }

  /**
   * Adds a finished topic-count comparison to the current model's annotations, if it has the same `basis`. Until a
   * model accepts the comparison, it is stored in `workspaceState`.
   */
  async saveComparison(): Promise<void> {
    const { session } = this;
    const { results: comparison } = session.comparison ?? {};
    if (comparison?.suggested === undefined) return;
    await session.loadedModel?.updateAnnotations({ kind: 'comparison', comparison });
    if (session.loadedModel?.overview?.comparison?.basis === comparison.basis) session.comparison = undefined;
    await savePendingComparison(this.workspaceState, session.comparison);
    session.notifyChange();
  }

  /** Fits `topicCount` topics with the target and settings of the last comparison. */
  async adoptTopicCount(topicCount: number): Promise<void> {
    await this.session.initialized;
    const { comparison } = this.session;
    const target = comparison?.target ?? this.getCurrentTarget();
    await this.fitTarget(target, {
      ...(comparison?.parameters ?? (await this.getRefitParameters(target))),
      overrides: { topics: topicCount },
    });
  }

  /** Fits `uri`, or the current model's target if `uri` is not a URI, with sentence embeddings. */
  async fitWithEmbeddings(uri?: unknown, consent?: FitParameters['consent']): Promise<void> {
    await this.session.initialized;
    const target = uri instanceof vscode.Uri ? resolveFitTarget(uri) : this.getCurrentTarget();
    await this.fitTarget(target, { ...(await this.getRefitParameters(target, { meaning: true })), consent });
  }

  /** Asks for confirmation if the fit would succeed a model that has a validation, which a fit cannot inherit. */
  private async confirmValidationLoss(target: string, { overrides: { text } }: FitParameters): Promise<void> {
    const { metadata, store, model, target: currentTarget } = this.session;
    const isOtherQuestion = text !== undefined && [text].flat().join() !== model?.overview?.text.join();
    if (!metadata || target !== currentTarget || isOtherQuestion) return;
    if (!(await store.readAnnotations(metadata.id))?.validation) return;
    const detail = t(
      'A validation belongs to one fit, so the panel and the report will no longer show it. The validated model is kept under “Topic Lens: Switch to an Earlier Model…”.',
    );
    const message = t('The current model has a validation. Fit a new model?');
    if (!(await vscode.window.showWarningMessage(message, { modal: true, detail }, t('Refit'))))
      throw new CancellationError();
  }

  /** Suggests embeddings for short texts, at most once per installation. The command remains in the Command Palette. */
  private async suggestEmbeddingsOnce(target: string, { shortTexts, documents }: FitSummary): Promise<void> {
    if (
      !shortTexts ||
      documents < MIN_DOCUMENTS_TO_SUGGEST_EMBEDDINGS ||
      this.globalState.get(EMBEDDINGS_SUGGESTED_KEY)
    )
      return;
    await this.globalState.update(EMBEDDINGS_SUGGESTED_KEY, true);
    const { config, overrides } = (await this.getRefitParameters(target)).previousSettings ?? {};
    if ((overrides?.meaning ?? config?.meaning) === undefined)
      showMessageWithAction('Information', describeEncoderDownload(), t('Download and Fit by Meaning'), () =>
        this.fitWithEmbeddings(undefined, createDownloadConsent()),
      );
  }

  /** Refits the current model's target with the settings that were requested for it. */
  async refitModel(): Promise<void> {
    await this.session.initialized;
    const target = this.getCurrentTarget();
    await this.fitTarget(target, await this.getRefitParameters(target));
  }

  /** Prompts for the text columns of the table at `target`, and fits them. */
  async chooseTextColumn(target: string): Promise<void> {
    await this.fitQuestion(target, await this.promptTextColumns(target));
  }

  /**
   * Fits `textColumns`. Each question has a separate model, so the `topics` override of another question is dropped.
   */
  async fitQuestion(target: string, textColumns: string[]): Promise<void> {
    const { previousSettings } = await this.getRefitParameters(target);
    const isCurrentQuestion = this.session.model?.overview?.text.join() === textColumns.join();
    const overrides = { ...previousSettings?.overrides, ...(!isCurrentQuestion && { topics: undefined }) };
    await this.fitTarget(target, {
      overrides: { text: textColumns },
      previousSettings: previousSettings && { ...previousSettings, overrides },
    });
  }

  /** Returns the current model's target, or the whole workspace if there is no model. */
  private getCurrentTarget(): string {
    return this.session.target ?? resolveFitTarget(undefined);
  }

  private async promptTextColumns(target: string): Promise<string[]> {
    const request = { source: { roots: getWorkspaceRoots(), target }, overrides: {} };
    const questions = await this.session.jobRunner.runJob(t('Topic Lens'), (call) =>
      call('listTextColumnCandidates', request),
    );
    if (questions.length === 0)
      throw new Error(
        t(
          'Cannot choose a text column: “{0}” contains no table. Run this command on a table file.',
          target || request.source.roots[0].path,
        ),
      );
    const textColumns = await pickTextColumns(questions);
    if (!textColumns) throw new CancellationError();
    await this.workspaceState.update(getTextColumnsKey(target), textColumns);
    return textColumns;
  }

  private showFitSummary(summary: FitSummary): void {
    const { topics, documents, excluded, seconds, warnings, keptOut } = summary;
    const { exclusions = [] } = this.session.model?.overview ?? {};
    const hasStrayTable = exclusions.some(({ reason }) => reason === 'strayTable');
    const message = joinSentences(
      t('Found {0} topics in {1} documents in {2} s.', topics, documents.toLocaleString(), seconds.total.toFixed(1)),
      describeTextColumns(summary),
      excluded > 0 &&
        (hasStrayTable
          ? t('{0} left out, among them a table that can be fitted on its own.', excluded)
          : t('{0} left out.', excluded)),
      describePrivateColumns(summary),
    );
    if (excluded > 0)
      showMessageWithAction('Information', message, t('See Why'), () =>
        this.panelManager.showPanel({ view: 'ledger', status: hasStrayTable ? 'strayTable' : exclusions[0].reason }),
      );
    else if (keptOut.length > 0) void vscode.window.showInformationMessage(escapeMarkup(message));
    else vscode.window.setStatusBarMessage(escapeMarkup(message), STATUS_MESSAGE_DURATION_MS);
    for (const warning of warnings) void vscode.window.showWarningMessage(escapeMarkup(warning));
  }
}
