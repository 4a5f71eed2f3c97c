import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { PassageRequest, TopicId, TopicSummary } from '../../common/topics';
import type { ModelClient } from '../model-client';
import { runAndReportErrors, showMessageWithAction } from '../notifications';
import type { PanelManager } from '../panel/panel-manager';
import type { DocumentSynchronizer } from '../providers/document-synchronizer';
import type { WordHighlighter } from '../providers/word-highlighter';
import { pickItem, promptText } from '../quick-input';
import type { TopicTree } from '../tree-views/topic-tree';
import type { WorkspaceSession } from '../workspace-session';
import { addStopWord, addSynonym, ensureConfigFile, excludeDocument } from './config-edits';
import { getDocumentsAtCursor, promptMoveDocument, showFileActions, switchQuestion } from './documents';
import { removeDownloadedEncoders } from './encoder-download';
import { promptExportReport, promptExportTables, promptSaveModel } from './export';
import { FitController, resolveFitTarget } from './fit-controller';
import { FitWizard } from './fit-wizard';
import { COMMAND_IDS, type CommandId } from './ids';
import { openManual } from './manual';
import { openSample } from './sample';
import { promptFitSubtopics, renameSubtopic } from './subtopics';
import { promptWriteIndex, tagFiles } from './tagging';
import { suggestTopicNames } from './topic-naming';
import {
  openDocument,
  pickTopic,
  promptGroupTopics,
  renameTopic,
  runStabilityCheck,
  showDocumentSearch,
  switchModel,
} from './topics';

/** Maximum length of the editor selection that prefills the prompt for a word. */
const MAX_PREFILLED_LENGTH = 100;

export interface CommandDependencies {
  context: vscode.ExtensionContext;
  session: WorkspaceSession;
  panelManager: PanelManager;
  topicTree: TopicTree;
  wordHighlighter: WordHighlighter;
  synchronizer: DocumentSynchronizer;
}

/** The argument that a tree node, CodeLens or hover passes to a command. The Command Palette passes none. */
interface CommandArgument {
  topic?: TopicId;
  word?: string;
  question?: string;
  subtopic?: number;
  document?: number;
}

type CommandHandler = (...args: never[]) => unknown;

async function sortTopics(): Promise<void> {
  const orders = [
    { value: 'number', label: t('By number') },
    { value: 'share', label: t('By share') },
    { value: 'name', label: t('By name') },
  ];
  const picked = await pickItem(orders, { title: t('Sort topics') });
  if (picked)
    await vscode.workspace
      .getConfiguration('topicLens')
      .update('topics.sort', picked.value, vscode.ConfigurationTarget.Global);
}

async function promptWord(): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const selectedText = editor?.document.getText(editor.selection).slice(0, MAX_PREFILLED_LENGTH);
  const input = await promptText({ title: t('Which word?'), value: selectedText });
  return input?.trim();
}

function createCommandHandlers({
  context,
  session,
  panelManager,
  topicTree,
  wordHighlighter,
  synchronizer,
}: CommandDependencies): Record<CommandId, CommandHandler> {
  const fitController = new FitController(session, panelManager, context.workspaceState, context.globalState);
  const fitWizard = new FitWizard(session, fitController, panelManager, context.workspaceState);

  // Each `with…` wrapper resolves an input of `action` from the command's argument, or else from the editor or a
  // prompt.
  const withModel =
    <Args extends unknown[]>(action: (model: ModelClient, ...args: Args) => unknown) =>
    async (...args: Args): Promise<unknown> => {
      await session.initialized;
      await session.model?.loaded;
      if (session.loadedModel) return action(session.loadedModel, ...args);
      return showMessageWithAction(
        'Information',
        session.model?.error ?? t('There are no topics yet.'),
        t('Fit Topics'),
        () => fitController.fitTarget(resolveFitTarget(undefined)),
      );
    };
  const withTopic = (
    title: string,
    action: (model: ModelClient, topic: TopicId, subtopic?: number) => unknown,
    predicate?: (topic: TopicSummary) => boolean,
  ): CommandHandler =>
    withModel(async (model, argument?: CommandArgument) => {
      const topic = argument?.topic ?? (await pickTopic(model, title, predicate));
      return topic === undefined ? undefined : action(model, topic, argument?.subtopic);
    });
  const withDocument = (action: (model: ModelClient, document: number) => unknown): CommandHandler =>
    withModel(async (model, argument?: CommandArgument) => {
      const document = argument?.document ?? (await getDocumentsAtCursor(synchronizer)).at(0);
      if (document === undefined)
        throw new Error(
          t('There is no fitted document at the cursor. Put the cursor in a row or file that was fitted.'),
        );
      return action(model, document);
    });
  const withWord = (action: (model: ModelClient, word: string) => unknown): CommandHandler =>
    withModel(async (model, argument?: CommandArgument) => {
      const word = argument?.word ?? (await promptWord());
      return word ? action(model, word) : undefined;
    });

  return {
    fit: (uri: unknown) => fitController.fitTarget(resolveFitTarget(uri)),
    refit: () => fitController.refitModel(),
    adopt: (topicCount: number) => fitController.adoptTopicCount(topicCount),
    suggestNames: withModel(suggestTopicNames),
    validate: withModel(() => panelManager.showPanel({ view: 'validation' })),
    fitByMeaning: (uri: unknown) => fitController.fitWithEmbeddings(uri),
    removeEncoders: () => removeDownloadedEncoders(session),
    fitStm: (uri: unknown) => fitWizard.fitStm(uri),
    fitWithOptions: (uri: unknown) => fitWizard.fitWithOptions(uri),
    chooseText: (uri: unknown) => fitWizard.chooseTextColumn(uri),
    compare: (uri: unknown) => fitWizard.compareTopicCounts(uri),
    checkStability: withModel((model) =>
      runStabilityCheck(session, model).then(() => panelManager.showPanel({ view: 'diagnostics' })),
    ),
    showPanel: (argument?: CommandArgument) =>
      panelManager.showPanel(argument?.topic === undefined ? {} : { view: 'topic', topic: argument.topic }),
    openSample: () => openSample(context),
    openManual: () => openManual(context),
    openConfig: async () => vscode.window.showTextDocument(await ensureConfigFile()),
    switchModel: () => switchModel(session),
    saveModel: withModel((model) => promptSaveModel(session, model)),
    exportTables: withModel((model) => promptExportTables(session, model)),
    exportReport: withModel((model) => promptExportReport(session, model)),
    goToTopic: withTopic(t('Go to topic'), (_, topic) => panelManager.showPanel({ view: 'topic', topic })),
    revealTopic: withModel(() => topicTree.revealActiveTopic()),
    findDocuments: withModel(showDocumentSearch),
    sortTopics,
    renameTopic: withTopic(t('Rename which topic?'), (model, topic, subtopic) =>
      subtopic === undefined ? renameTopic(session, model, topic) : renameSubtopic(model, topic, subtopic),
    ),
    groupTopics: withModel((model, argument?: CommandArgument) => promptGroupTopics(model, argument?.topic)),
    ungroupTopic: withTopic(
      t('Take which group apart?'),
      (model, topic) => model.updateAnnotations({ kind: 'ungroup', topic }),
      ({ members }) => members.length > 1,
    ),
    hideTopic: withTopic(t('Hide which topic?'), (model, topic) =>
      model.updateAnnotations({ kind: 'hide', topic, hidden: true }),
    ),
    showTopic: withTopic(
      t('Show which hidden topic?'),
      (model, topic) => model.updateAnnotations({ kind: 'hide', topic, hidden: false }),
      ({ hidden }) => hidden,
    ),
    colourWords: withModel(() => wordHighlighter.toggleAllTopics()),
    colourTopic: withTopic(t('Colour the words of which topic?'), (_, topic) => wordHighlighter.highlightTopic(topic)),
    ignoreWord: withWord(addStopWord),
    mergeWord: withWord(addSynonym),
    showInContext: withWord((_, word) => panelManager.showPanel({ word })),
    switchQuestion: withModel((model, argument?: CommandArgument) =>
      switchQuestion(
        session,
        (text) => fitController.fitQuestion(session.target ?? '', text),
        model,
        argument?.question,
      ),
    ),
    moveAnswer: withDocument((model, document) => promptMoveDocument(model, { document, isWholeFile: true })),
    leaveOut: withDocument(excludeDocument),
    actOnFile: showFileActions,
    openTopic: withTopic(t('Open which topic?'), (model, topic) => promptFitSubtopics(session, model, topic)),
    tagFiles: withModel((model) => tagFiles(model, context.workspaceState)),
    writeIndex: withModel((model) => promptWriteIndex(session, model)),
    reviewAnswers: withModel(() => panelManager.showPanel({ view: 'review' })),
    openDocument: withModel((model, passage: PassageRequest) => openDocument(model, passage)),
    showMore: (listId: string) => topicTree.showMoreRows(listId),
  };
}

export function registerCommands(dependencies: CommandDependencies): vscode.Disposable[] {
  const handlers = createCommandHandlers(dependencies);
  return COMMAND_IDS.map((id) =>
    vscode.commands.registerCommand(`topicLens.${id}`, (...args: never[]) =>
      runAndReportErrors(() => handlers[id](...args)),
    ),
  );
}
