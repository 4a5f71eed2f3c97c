import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { formatTopicLabel } from '../../common/captions';
import type { TopicId } from '../../common/topics';
import { getTopicColourName, PALETTE } from '../../rendering/palette';
import type { WordHover } from '../../study/inference/text-annotator';
import { formatRoundedPercent } from '../format';
import type { ModelClient } from '../model-client';
import { DOCUMENT_SELECTOR, getVisibleLineRange, type DocumentSynchronizer } from './document-synchronizer';

function createDecorationType(colourIndex: number): vscode.TextEditorDecorationType {
  const cssColour = `var(--vscode-topicLens-${getTopicColourName(colourIndex)})`;
  return vscode.window.createTextEditorDecorationType({
    backgroundColor: `color-mix(in srgb, ${cssColour} 22%, transparent)`,
    borderColor: cssColour,
    borderStyle: 'solid',
    borderWidth: '0 0 2px 0',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function createHoverMarkdown(model: ModelClient, { word, proportions }: WordHover): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  // Document text is added only with `appendText`, which escapes Markdown, and links may run only this command.
  markdown.isTrusted = { enabledCommands: ['topicLens.ignoreWord'] };
  markdown.appendText(t('Topics of “{0}” here:', word)).appendMarkdown('\n\n');
  for (const { topic, proportion } of proportions) {
    const summary = model.findTopic(topic);
    if (summary)
      markdown
        .appendMarkdown(`- **${formatRoundedPercent(proportion)}** `)
        .appendText(formatTopicLabel(summary))
        .appendMarkdown('\n');
  }
  // `encodeURIComponent` does not escape parentheses, which would end the Markdown link.
  const commandArguments = encodeURIComponent(JSON.stringify([{ word }])).replace(/[()]/g, (parenthesis) =>
    parenthesis === '(' ? '%28' : '%29',
  );
  return markdown.appendMarkdown(`\n[${t('Ignore this word')}](command:topicLens.ignoreWord?${commandArguments})`);
}

/**
 * Highlights each word by its most probable topic in its document, with a hover of its topics. It is disabled by
 * default.
 */
export class WordHighlighter implements vscode.Disposable {
  /** Defined while highlighting is enabled. */
  private resources?: { decorationTypes: vscode.TextEditorDecorationType[]; subscriptions: vscode.Disposable };
  /** The only topic to highlight, or undefined for all topics. */
  private selectedTopic?: number;

  constructor(private readonly synchronizer: DocumentSynchronizer) {}

  toggleAllTopics(): void {
    const isHighlightingAll = this.resources && this.selectedTopic === undefined;
    this.selectedTopic = undefined;
    if (isHighlightingAll) this.dispose();
    else this.enableHighlighting();
  }

  highlightTopic(topic: TopicId): void {
    this.selectedTopic = topic;
    this.enableHighlighting();
  }

  dispose(): void {
    this.resources?.subscriptions.dispose();
    this.resources = undefined;
  }

  private enableHighlighting(): void {
    if (!this.resources) {
      const decorationTypes = PALETTE.map((_, colourIndex) => createDecorationType(colourIndex));
      const hoverProvider = vscode.languages.registerHoverProvider(DOCUMENT_SELECTOR, {
        provideHover: (document, position) => this.provideHover(document, position),
      });
      this.resources = {
        decorationTypes,
        subscriptions: vscode.Disposable.from(
          ...decorationTypes,
          hoverProvider,
          this.synchronizer.onDidChange(() => this.updateDecorations()),
        ),
      };
    }
    this.updateDecorations();
  }

  private updateDecorations(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const { version } = document;
      void this.synchronizer.queryDocument(document, async ({ model, key }) => {
        const marks = await model.request('getWordMarks', key, ...getVisibleLineRange(editor));
        if (document.version !== version) return;
        const selectedGroup = this.selectedTopic === undefined ? undefined : model.findTopic(this.selectedTopic)?.id;
        const selectedMarks = marks.filter(({ topic }) => selectedGroup === undefined || topic === selectedGroup);
        this.resources?.decorationTypes.forEach((type, colourIndex) => {
          const colourMarks = selectedMarks.filter(({ topic }) => topic % PALETTE.length === colourIndex);
          editor.setDecorations(
            type,
            colourMarks.map(({ start, end }) => new vscode.Range(document.positionAt(start), document.positionAt(end))),
          );
        });
      });
    }
  }

  private provideHover(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Hover | undefined> {
    return this.synchronizer.queryDocument(document, async ({ model, key }) => {
      const hover = await model.request('getHover', key, position.line + 1, document.offsetAt(position));
      return (
        hover &&
        new vscode.Hover(
          createHoverMarkdown(model, hover),
          new vscode.Range(document.positionAt(hover.start), document.positionAt(hover.end)),
        )
      );
    });
  }
}
