import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { formatSubtopicLabel } from '../../common/captions';
import type { Lens } from '../../study/inference/text-annotator';
import { escapeMarkup, formatRoundedPercent } from '../format';
import type { ModelClient } from '../model-client';
import { getEditorSetting, onSettingsChange } from '../workspace';
import { DOCUMENT_SELECTOR, getVisibleLineRange, type DocumentSynchronizer } from './document-synchronizer';

/** The 1-based line range to annotate in a document that no editor displays. */
const DEFAULT_LINE_RANGE = [1, 100];

function toCodeLenses(
  model: ModelClient,
  {
    line,
    scope,
    evidence,
    isInferredFromWords,
    isDominantTopicHidden,
    mixture,
    isCorrected,
    isUnassigned,
    document,
    keywords,
  }: Lens,
): vscode.CodeLens[] {
  const createCodeLens = (command: vscode.Command): vscode.CodeLens =>
    new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command);
  const codeLenses = mixture.flatMap(({ topic, subtopic, proportion }) => {
    const summary = model.findTopic(topic);
    if (!summary) return [];
    const label = formatSubtopicLabel(summary, subtopic);
    const percent = `${evidence === 'stored' ? '' : '≈'}${formatRoundedPercent(proportion)}`;
    return createCodeLens({
      title: escapeMarkup(isCorrected ? label : `${label} ${percent}`),
      tooltip: summary.words.join(', '),
      command: 'topicLens.showPanel',
      arguments: [{ topic }],
    });
  });
  if (isDominantTopicHidden)
    codeLenses.unshift(createCodeLens({ title: t('Its leading topic is hidden'), command: '' }));
  const moveCommand = { command: 'topicLens.moveAnswer', arguments: [{ document }] };
  if (isUnassigned) codeLenses.push(createCodeLens({ title: t('No topic'), ...moveCommand }));
  if (isCorrected) codeLenses.push(createCodeLens({ title: `$(edit) ${t('your choice')}`, ...moveCommand }));
  const evidenceNote = {
    stored: undefined,
    estimate: isInferredFromWords ? t('estimate, by words alone') : t('estimate'),
    thin: isInferredFromWords ? t('thin evidence, by words alone') : t('thin evidence'),
    none: t('No known words'),
  }[evidence];
  // Most sections are estimates, so they get only the ≈ sign.
  if (evidenceNote && (scope !== 'section' || evidence !== 'estimate'))
    codeLenses.push(createCodeLens({ title: evidenceNote, command: '' }));
  if (keywords && evidence === 'stored')
    codeLenses.push(
      createCodeLens({
        title: '$(ellipsis)',
        tooltip: t('Keywords: {0}', keywords.join(', ')),
        command: 'topicLens.actOnFile',
      }),
    );
  return codeLenses;
}

/** Shows a file's leading topics on its first line, and the topic of each visible section or table row. */
export function registerCodeLensProvider(synchronizer: DocumentSynchronizer): vscode.Disposable {
  const changeEmitter = new vscode.EventEmitter<void>();
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changeEmitter.event,
    provideCodeLenses(document) {
      if (!getEditorSetting('lenses.enabled') || (document.lineCount === 1 && document.lineAt(0).isEmptyOrWhitespace))
        return [];
      const visibleRanges = vscode.window.visibleTextEditors
        .filter((editor) => editor.document === document)
        .map(getVisibleLineRange);
      const lineRanges = visibleRanges.length > 0 ? visibleRanges : [DEFAULT_LINE_RANGE];
      return synchronizer.queryDocument(document, async ({ model, key }) => {
        const lensesByRange = await Promise.all(
          lineRanges.map(([firstLine, lastLine]) => model.request('getLenses', key, firstLine, lastLine)),
        );
        // The ranges of split editors can overlap.
        const lensesByLine = new Map(lensesByRange.flat().map((lens) => [lens.line, lens]));
        return [...lensesByLine.values()].flatMap((lens) => toCodeLenses(model, lens));
      });
    },
  };
  return vscode.Disposable.from(
    changeEmitter,
    synchronizer.onDidChange(() => changeEmitter.fire()),
    onSettingsChange(() => changeEmitter.fire()),
    vscode.languages.registerCodeLensProvider(DOCUMENT_SELECTOR, provider),
  );
}
