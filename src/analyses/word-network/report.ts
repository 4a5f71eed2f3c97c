import { t } from '@vscode/l10n';
import type { CiteWorks } from '../bibliography';
import { describeFilter, getSectionFilter, type AnalysisReport } from '../report-section';
import { createNetworkChart } from './figure';

export const sections: AnalysisReport['sections'] = {
  async network(section, { study, overview }) {
    const { buildWordNetwork } = await import('./query');
    return [
      describeFilter(section, overview),
      { chart: createNetworkChart(await buildWordNetwork(study, getSectionFilter(section))) },
    ];
  },
};

export function describeMethod(cite: CiteWorks): string {
  return cite(t('Communities of words are by the Louvain method (Blondel et al. 2008).'), 'louvain');
}
