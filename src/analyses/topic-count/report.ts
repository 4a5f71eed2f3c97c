import { t } from '@vscode/l10n';
import { requireValue, type AnalysisReport } from '../report-section';
import { createComparisonCharts } from './figure';

export const sections: AnalysisReport['sections'] = {
  comparison: ({ measure }, { overview }) =>
    createComparisonCharts(requireValue(overview.comparison, t('a comparison of topic counts')))
      .filter((chart) => (measure ?? chart.measure) === chart.measure)
      .map((chart) => ({ chart })),
};
