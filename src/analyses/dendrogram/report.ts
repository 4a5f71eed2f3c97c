import { t } from '@vscode/l10n';
import { requireValue, type AnalysisReport } from '../report-section';
import { createDendrogramChart } from './figure';
import { computeTopicDendrogram } from './query';

export const sections: AnalysisReport['sections'] = {
  tree: (_, { study, overview }) => [
    { chart: createDendrogramChart(overview, requireValue(computeTopicDendrogram(study), t('a visible topic'))) },
  ],
};
