/** Creates the `TreeItem`s of the sidebar's views. */
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { formatDocumentLocation, formatTopicLabel, toPassageRequest } from '../../common/captions';
import type { DocumentLink, TopicId, TopicSummary } from '../../common/topics';
import { getTopicColourName } from '../../rendering/palette';
import { formatRoundedPercent } from '../format';

const { Collapsed } = vscode.TreeItemCollapsibleState;

export function createTopicIcon(topic: TopicId, icon = 'circle-large-filled'): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor(`topicLens.${getTopicColourName(topic)}`));
}

export function createTopicItem(topic: TopicSummary): vscode.TreeItem {
  const { id, proportion, status, hidden, members, words } = topic;
  const badges = [
    formatRoundedPercent(proportion),
    topic.writtenBy && t('model-written'),
    status === 'new' && t('new'),
    status === 'doubtful' && t('doubtful match'),
    hidden && t('hidden'),
  ];
  const visibleContextValue = members.length > 1 ? 'group' : 'topic';
  return {
    label: formatTopicLabel(topic),
    description: badges.filter(Boolean).join(' · '),
    tooltip: [
      `${formatTopicLabel(topic)} (${formatRoundedPercent(proportion)})`,
      words.join(', '),
      status === 'new' && t('No topic of the previous fit was like this one.'),
      status === 'doubtful' &&
        t('It is only partly like the topic of the previous fit whose place it took. Check its name.'),
    ]
      .filter(Boolean)
      .join('\n'),
    iconPath: hidden ? new vscode.ThemeIcon('eye-closed') : createTopicIcon(id),
    collapsibleState: hidden ? undefined : Collapsed,
    contextValue: hidden ? 'hiddenTopic' : visibleContextValue,
  };
}

export function createSubtopicItem(
  topic: TopicId,
  { documents, words }: Required<TopicSummary>['subtopics'][number],
): vscode.TreeItem {
  return {
    description: documents.toLocaleString(),
    tooltip: words.join(', '),
    iconPath: createTopicIcon(topic, 'circle-small-filled'),
    collapsibleState: Collapsed,
    contextValue: 'subtopic',
  };
}

export function createWordItem(word: string, frequency: number): vscode.TreeItem {
  return {
    label: word,
    description: Math.round(frequency).toLocaleString(),
    tooltip: t('About {0} uses in this topic', Math.round(frequency).toLocaleString()),
    contextValue: 'word',
    command: { title: '', command: 'topicLens.showInContext', arguments: [{ word }] },
  };
}

export function createDocumentItem(link: DocumentLink, description: string): vscode.TreeItem & { document: number } {
  return {
    document: link.document,
    contextValue: 'document',
    label: link.title || posix.basename(formatDocumentLocation(link)),
    description,
    tooltip: [link.title, formatDocumentLocation(link), description].filter(Boolean).join('\n'),
    iconPath: new vscode.ThemeIcon(link.isSegment ? 'table' : 'file'),
    command: { title: '', command: 'topicLens.openDocument', arguments: [toPassageRequest(link)] },
  };
}

export function createActionItem(label: string, icon: string, command: string, ...args: unknown[]): vscode.TreeItem {
  return { label, iconPath: new vscode.ThemeIcon(icon), command: { title: '', command, arguments: args } };
}
