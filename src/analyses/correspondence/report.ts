import { t } from '@vscode/l10n';
import type { CiteWorks } from '../bibliography';
import { describeFilter, getSectionFilter, type AnalysisReport } from '../report-section';
import { createCorrespondenceChart } from './figure';
import { computeWordCorrespondence } from './query';

export const sections: AnalysisReport['sections'] = {
  async correspondence(section, { study, overview }) {
    const result = await computeWordCorrespondence(study, { by: section.by, filter: getSectionFilter(section) });
    return [describeFilter(section, overview), { chart: createCorrespondenceChart(overview, result) }];
  },
};

export function describeMethod(cite: CiteWorks): string {
  return cite(t('Correspondence analysis follows Greenacre (2007).'), 'correspondence');
}
