import { t } from '@vscode/l10n';
import type { CiteWorks } from '../bibliography';
import type { AnalysisReport } from '../report-section';
import { createMapChart } from './figure';
import { computeMapColours, getDocumentMap } from './query';

export const sections: AnalysisReport['sections'] = {
  async map({ by, search }, { study, overview, control }) {
    const map = await getDocumentMap(study, control.threads);
    return [{ chart: createMapChart(overview, map, await computeMapColours(study, by, { text: search })) }];
  },
};

export function describeMethod(cite: CiteWorks): string {
  return cite(t('The map is laid out after UMAP (McInnes, Healy and Melville 2018).'), 'umap');
}
