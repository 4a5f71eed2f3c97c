/** The extension host's implementation of `HostApi`. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { getErrorMessage } from '../../common/refusal';
import { resolveDocumentPath } from '../../io/roots';
import type { HostApi, PanelAction, PanelState, Route } from '../../protocol/panel';
import { parseTaskFile } from '../../storage/task-file';
import {
  addNonResponse,
  addPhrase,
  addStopWord,
  addSynonym,
  applySettingOperation,
  excludeDocument,
} from '../commands/config-edits';
import { promptMoveDocument } from '../commands/documents';
import {
  pickChartFormat,
  promptExportAnswers,
  promptExportFigures,
  promptExportReport,
  promptExportTables,
  promptSaveTable,
  promptSaveUri,
} from '../commands/export';
import { promptFitSubtopics, renameSubtopic } from '../commands/subtopics';
import { openDocument, promptGroupTopics, runStabilityCheck } from '../commands/topics';
import {
  discardValidation,
  promptImportTaskFiles,
  promptSaveTaskFile,
  saveAnswerInTaskFile,
} from '../commands/validation';
import type { ModelClient } from '../model-client';
import { runAndReportErrors } from '../notifications';
import { getWorkspaceRoots } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';
import type { DraftStore } from './draft-store';

/** Runs `action` and reports its errors. Returns false if it threw or returned false. */
async function runAndReportSuccess(action: () => Promise<boolean | void>): Promise<boolean> {
  let isSuccessful = false;
  await runAndReportErrors(async () => {
    isSuccessful = (await action()) ?? true;
  });
  return isSuccessful;
}

const WORD_RULE_COMMANDS = { merge: addSynonym, phrase: addPhrase, nonResponse: addNonResponse, ignore: addStopWord };

function getTaskFileState(document: vscode.TextDocument): PanelState {
  const state = { revision: 0, isBusy: false, isWorkspaceModel: false };
  try {
    return { ...state, taskFile: parseTaskFile(document.getText()) };
  } catch (error) {
    return { ...state, error: getErrorMessage(error) };
  }
}

/** What one panel displays. With neither `fileModel` nor `taskDocument`, it displays the workspace's current model. */
export interface PanelBinding {
  /** The model of a `.topics` file. */
  fileModel?: ModelClient;
  /** A coder's task file, which is displayed without a model. */
  taskDocument?: vscode.TextDocument;
  /** A route change that the next `getState` call returns and clears. */
  pendingRoute?: Partial<Route>;
  /** The documents at the cursor of the last active text editor, as indices into the model `modelId`. */
  activeDocuments?: { modelId?: string; documents: number[] };
}

export function createHostApi(
  session: WorkspaceSession,
  panel: vscode.WebviewPanel,
  binding: PanelBinding,
  drafts: DraftStore,
): HostApi {
  const getModel = (): ModelClient => {
    const model = binding.fileModel ?? session.model;
    if (model) return model;
    throw new Error(t('This workspace has no model. Fit topics first.'));
  };
  const bindCommand =
    (id: string, ...args: unknown[]) =>
    (): unknown =>
      vscode.commands.executeCommand(`topicLens.${id}`, ...args);
  const actions: Record<PanelAction, () => unknown> = {
    fit: bindCommand('fit'),
    refit: bindCommand('refit'),
    openSample: bindCommand('openSample'),
    openConfig: bindCommand('openConfig'),
    compare: bindCommand('compare'),
    checkStability: () => runStabilityCheck(session, getModel()),
    chooseText: bindCommand('chooseText'),
    exportTables: () => promptExportTables(session, getModel()),
    exportReport: () => promptExportReport(session, getModel()),
    exportFigures: () => promptExportFigures(session, getModel()),
    saveTaskFile: () => promptSaveTaskFile(getModel()),
    importTaskFiles: () => promptImportTaskFiles(getModel()),
    discardValidation: () => discardValidation(getModel()),
  };

  return {
    queryModel: (name, args) => getModel().request('runPanelQuery', name, args),
    async getState() {
      if (binding.taskDocument) return getTaskFileState(binding.taskDocument);
      await session.initialized;
      const model = binding.fileModel ?? session.model;
      await model?.loaded;
      const { pendingRoute } = binding;
      binding.pendingRoute = undefined;
      const isWorkspaceModel = !binding.fileModel;
      return {
        overview: model?.overview,
        error: model?.error,
        revision: model?.revision ?? 0,
        isBusy: session.jobRunner.isBusy,
        isWorkspaceModel,
        route: pendingRoute,
        activeDocuments:
          binding.activeDocuments?.modelId === model?.overview?.modelId
            ? binding.activeDocuments?.documents
            : undefined,
        staleMessage: isWorkspaceModel ? session.staleMessage : undefined,
        comparison: (isWorkspaceModel && session.comparison?.results) || model?.overview?.comparison,
      };
    },
    updateAnnotations: (change) => runAndReportErrors(() => getModel().updateAnnotations(change)),
    groupTopics: (topic) => runAndReportErrors(() => promptGroupTopics(getModel(), topic)),
    // The document opens beside the panel, so that both stay visible.
    openDocument: (passage) =>
      runAndReportErrors(() =>
        openDocument(
          getModel(),
          passage,
          panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One,
        ),
      ),
    addWordRule: (kind, word, term) => runAndReportSuccess(() => WORD_RULE_COMMANDS[kind](getModel(), word, term)),
    moveDocument: (request) => runAndReportSuccess(() => promptMoveDocument(getModel(), request)),
    applySettingOperation: (operation) => applySettingOperation(getModel(), operation),
    listDrafts: () => drafts.listDrafts(),
    setDraft: (key, draft) => drafts.setDraft(key, draft),
    commitDraft: (key) => drafts.commitDraft(key),
    fitSubtopics: (topic) => runAndReportErrors(() => promptFitSubtopics(session, getModel(), topic)),
    renameSubtopic: (topic, subtopic) => runAndReportErrors(() => renameSubtopic(getModel(), topic, subtopic)),
    excludeDocument: (document) => runAndReportErrors(() => excludeDocument(getModel(), document)),
    exportAnswers: (filter) => runAndReportErrors(() => promptExportAnswers(session, getModel(), filter)),
    fitTable: (path) =>
      runAndReportErrors(() => {
        const absolutePath = resolveDocumentPath(getWorkspaceRoots(), path);
        if (!absolutePath)
          throw new Error(
            t(
              'Cannot fit {0}: it does not exist, or is outside the workspace. Refit to update the list of files.',
              path,
            ),
          );
        return bindCommand('fit', vscode.Uri.file(absolutePath))();
      }),
    adoptTopicCount: (topicCount) => runAndReportErrors(bindCommand('adopt', topicCount)),
    saveAnswer: (update) =>
      runAndReportSuccess(() =>
        binding.taskDocument
          ? saveAnswerInTaskFile(binding.taskDocument, update)
          : getModel().updateAnnotations({ kind: 'answer', ...update }),
      ),
    saveTable: (table) => runAndReportErrors(() => promptSaveTable(session, table)),
    pickChartFormat,
    runAction: (action) => runAndReportErrors(actions[action]),
    saveChart: (name, format, data) =>
      runAndReportErrors(async () => {
        const uri = await promptSaveUri(name, `chart.${format}`);
        if (uri) await vscode.workspace.fs.writeFile(uri, Buffer.from(data, format === 'png' ? 'base64' : 'utf8'));
      }),
  };
}
