/** The panel's views, arranged in tab groups that are few enough to fit on one line. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { PanelState, ViewName } from '../src/protocol/panel';
import { CodesView } from './views/codes';
import { ContentContrastView } from './views/content-contrast';
import { ContrastsView } from './views/contrasts';
import { DocumentRegistryView, NoticesView, SuggestionsView } from './views/corpus';
import { CorrelationsView } from './views/correlations';
import { CorrespondenceView } from './views/correspondence';
import { CountsView } from './views/counts';
import { DendrogramView } from './views/dendrogram';
import { DiagnosticsView } from './views/diagnostics';
import { DocumentsView } from './views/documents';
import { KeynessView } from './views/keyness';
import { OutcomesView } from './views/outcomes';
import { ReportView } from './views/report';
import { ReviewView } from './views/review';
import { TopicCountView } from './views/topic-count';
import { TopicDetailView } from './views/topic-detail';
import { TopicsView } from './views/topics';
import { ValidationView } from './views/validation';
import { VariablesView } from './views/variables';
import { VocabularyView } from './views/vocabulary';
import { WordNetworkView } from './views/word-network';

type Tab = [name: ViewName, title: string, element: JSX.Element];

export interface TabGroup {
  title: string;
  views: Tab[];
}

function createTabGroup(title: string, ...views: (Tab | false | undefined)[]): TabGroup {
  return { title, views: views.flatMap((view) => (view ? [view] : [])) };
}

export function createTabGroups(state: PanelState): TabGroup[] {
  const { overview, comparison } = state;
  const comparisonTabs: Tab[] = [
    ['counts', t('Counts'), <CountsView />],
    ['contrasts', t('Contrasts'), <ContrastsView />],
  ];
  return [
    createTabGroup(t('Overview'), ['overview', t('Summary'), <TopicsView />], ['report', t('Report'), <ReportView />]),
    createTabGroup(
      t('Topics'),
      ['topic', t('Topic'), <TopicDetailView />],
      Boolean(overview?.content.length) && ['wording', t('Wording'), <ContentContrastView />],
      ['correlations', t('Correlations'), <CorrelationsView />],
      ['nesting', t('Tree'), <DendrogramView />],
    ),
    createTabGroup(
      t('Documents'),
      ['documents', t('List'), <DocumentsView />],
      ['review', t('Review Answers'), <ReviewView />],
    ),
    // Counts are the usual measure for survey answers, and proportions for longer documents, so the order differs.
    createTabGroup(t('Findings'), ...(overview?.isTabular ? comparisonTabs : comparisonTabs.toReversed()), [
      'outcomes',
      t('Outcomes'),
      <OutcomesView />,
    ]),
    createTabGroup(
      t('Words'),
      ['distinctive', t('Distinctive'), <KeynessView />],
      ['network', t('Network'), <WordNetworkView />],
      ['correspondence', t('Correspondence'), <CorrespondenceView />],
      ['vocabulary', t('Vocabulary'), <VocabularyView />],
      ['suggestions', t('Suggested terms'), <SuggestionsView />],
    ),
    createTabGroup(
      t('Data'),
      ['variables', t('Variables'), <VariablesView />],
      ['codes', t('Codes'), <CodesView />],
      ['ledger', t('Files and rows'), <DocumentRegistryView />],
      ['notices', t('Notices'), <NoticesView />],
    ),
    createTabGroup(
      t('Checks'),
      ['diagnostics', t('Diagnostics'), <DiagnosticsView />],
      ['validation', t('Validation'), <ValidationView />],
      comparison && ['compare', t('Topic Counts'), <TopicCountView comparison={comparison} state={state} />],
    ),
  ];
}
