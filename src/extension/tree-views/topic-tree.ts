import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { DEFAULT_RELEVANCE_WEIGHT, type TopicId, type TopicSummary } from '../../common/topics';
import type { Overview } from '../../study/overview';
import type { DocumentFilter } from '../../study/sample/filter';
import { formatRoundedPercent } from '../format';
import type { ModelClient } from '../model-client';
import type { DocumentSynchronizer } from '../providers/document-synchronizer';
import { getEditorSetting, onSettingsChange } from '../workspace';
import type { WorkspaceSession } from '../workspace-session';
import {
  createActionItem,
  createDocumentItem,
  createSubtopicItem,
  createTopicItem,
  createWordItem,
} from './tree-items';

/** A row of the tree. It is passed to the commands of its context menu, which read the optional fields. */
interface TreeNode {
  item: vscode.TreeItem;
  topic?: TopicId;
  subtopic?: number;
  word?: string;
  document?: number;
  loadChildren?: () => TreeNode[] | Promise<TreeNode[]>;
}

const PAGE_SIZE = 10;
/** Factor by which "Show more" multiplies the row limit of a list. */
const SHOW_MORE_FACTOR = 3;

/** One comparator for each value of the `topicLens.topics.sort` setting. */
const TOPIC_COMPARATORS = {
  number: (a: TopicSummary, b: TopicSummary): number => a.id - b.id,
  share: (a: TopicSummary, b: TopicSummary): number => b.proportion - a.proportion,
  name: (a: TopicSummary, b: TopicSummary): number => a.name.localeCompare(b.name, vscode.env.language),
};

/** The tree view of topics. Each topic expands to its subtopics, words and top documents. */
export class TopicTree implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly view = vscode.window.createTreeView('topicLens.topics', {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  /** The row limit of each list that was extended past `PAGE_SIZE`, by list id. */
  private readonly rowLimits = new Map<string, number>();
  /** The inputs of the last refresh. */
  private renderedState: unknown[] = [];
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly session: WorkspaceSession,
    private readonly synchronizer: DocumentSynchronizer,
  ) {
    this.subscriptions = [
      this.changeEmitter,
      this.view,
      session.onDidChange(() => this.refreshIfChanged()),
      onSettingsChange(() => this.refreshIfChanged()),
    ];
  }

  getTreeItem({ item }: TreeNode): vscode.TreeItem {
    return item;
  }

  /** Required by `TreeView.reveal`. Only topics are revealed, and they are root nodes. */
  getParent(): undefined {
    return undefined;
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    if (parent) return Promise.resolve(parent.loadChildren?.() ?? []).catch(() => []);
    await this.session.initialized;
    await this.session.model?.loaded;
    const { model, staleMessage } = this.session;
    const refitNode = { item: createActionItem(t('Refit'), 'refresh', 'topicLens.refit') };
    if (!model?.overview)
      return model?.error
        ? [refitNode, { item: createActionItem(t('Switch to an earlier model'), 'history', 'topicLens.switchModel') }]
        : [];
    const compareTopics = TOPIC_COMPARATORS[getEditorSetting('topics.sort')] ?? TOPIC_COMPARATORS.number;
    const topics = model.overview.topics.toSorted((a, b) => Number(a.hidden) - Number(b.hidden) || compareTopics(a, b));
    return [
      ...(staleMessage ? [refitNode] : []),
      ...this.createQuestionNodes(model.overview),
      ...topics.map((topic) => this.createTopicNode(model, topic)),
    ];
  }

  /** Skips redundant refreshes, because a refresh disposes the rows' commands and so drops a pending click. */
  private refreshIfChanged(): void {
    const { model, staleMessage, overridesMessage } = this.session;
    const state = [model, model?.revision, staleMessage, overridesMessage, getEditorSetting('topics.sort')];
    if (state.some((value, i) => value !== this.renderedState[i])) this.refreshTree();
    this.renderedState = state;
  }

  showMoreRows(listId: string): void {
    this.rowLimits.set(listId, SHOW_MORE_FACTOR * (this.rowLimits.get(listId) ?? PAGE_SIZE));
    this.refreshTree();
  }

  /** Reveals the dominant topic of the file or table row at the cursor. */
  async revealActiveTopic(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const line = (editor?.selection.active.line ?? 0) + 1;
    const node =
      editor &&
      (await this.synchronizer.queryDocument(editor.document, async ({ model, key }) => {
        const lenses = await model.request('getLenses', key, line, line);
        const dominant = lenses.at(0)?.mixture.at(0);
        const topic = dominant && model.findTopic(dominant.topic);
        return topic && this.createTopicNode(model, topic);
      }));
    if (!node) throw new Error(t('The active file has no topic. Open one of the workspace’s documents.'));
    await this.view.reveal(node, { expand: true, focus: true });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private refreshTree(): void {
    const { model, staleMessage, overridesMessage } = this.session;
    this.view.message = model?.error ?? ([staleMessage, overridesMessage].filter(Boolean).join('\n') || undefined);
    this.view.description =
      model?.overview && [model.overview.kind.toUpperCase(), model.overview.target].filter(Boolean).join(' · ');
    this.changeEmitter.fire(undefined);
  }

  /** Creates a node with paged children. `loadRows` is called with one more than the limit, to detect further rows. */
  private createPagedListNode(
    id: string,
    label: string,
    icon: string,
    loadRows: (limit: number) => Promise<TreeNode[]>,
  ): TreeNode {
    const loadChildren = async (): Promise<TreeNode[]> => {
      const limit = this.rowLimits.get(id) ?? PAGE_SIZE;
      const rows = await loadRows(limit + 1);
      return rows.length > limit
        ? [...rows.slice(0, limit), { item: createActionItem(t('Show more'), 'ellipsis', 'topicLens.showMore', id) }]
        : rows;
    };
    return {
      item: {
        id,
        label,
        iconPath: new vscode.ThemeIcon(icon),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      },
      loadChildren,
    };
  }

  /**
   * Returns a node for the current question, with the table's other questions as children, or none if there are no
   * others.
   */
  private createQuestionNodes({ questions, text }: Overview): TreeNode[] {
    const otherQuestions = questions.filter((question) => text.join() !== question);
    if (otherQuestions.length === 0) return [];
    const item = {
      id: `question ${text.join()}`,
      label: text.join(' + '),
      description: t('{0} other questions', otherQuestions.length),
      iconPath: new vscode.ThemeIcon('comment-discussion'),
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    };
    return [
      {
        item,
        loadChildren: () =>
          otherQuestions.map((question) => ({
            item: createActionItem(question, 'comment', 'topicLens.switchQuestion', { question }),
          })),
      },
    ];
  }

  private createTopicNode(model: ModelClient, summary: TopicSummary): TreeNode {
    const topic = summary.id;
    const wordsNode = this.createPagedListNode(`words ${topic}`, t('Words'), 'whole-word', async (limit) =>
      (await model.request('rankTopicWords', topic, 'relevance', DEFAULT_RELEVANCE_WEIGHT, limit)).map(
        ({ word, topicFrequency }) => ({
          item: createWordItem(word, topicFrequency),
          word,
        }),
      ),
    );
    const createDocumentLoader =
      (filter: DocumentFilter) =>
      async (limit: number): Promise<TreeNode[]> => {
        const { rows } = await model.request('getDocumentPage', { ...filter, sortBy: topic, offset: 0, limit });
        return rows.map((row) => ({
          document: row.document,
          item: createDocumentItem(
            row,
            formatRoundedPercent(row.mixture.find((entry) => entry.topic === topic)?.proportion ?? 0),
          ),
        }));
      };
    const documentsNode = this.createPagedListNode(
      `documents ${topic}`,
      t('Top documents'),
      'files',
      createDocumentLoader({}),
    );
    const subtopicNodes = (summary.subtopics ?? []).map((subtopicSummary, subtopic): TreeNode => {
      const { item, loadChildren } = this.createPagedListNode(
        `subtopic ${topic} ${subtopic}`,
        subtopicSummary.name,
        '',
        createDocumentLoader({ topic, part: subtopic }),
      );
      return { item: { ...item, ...createSubtopicItem(topic, subtopicSummary) }, topic, subtopic, loadChildren };
    });
    return {
      item: { ...createTopicItem(summary), id: `topic ${topic}${summary.hidden ? ' hidden' : ''}` },
      topic,
      loadChildren: () => [...subtopicNodes, wordsNode, documentsNode],
    };
  }
}
