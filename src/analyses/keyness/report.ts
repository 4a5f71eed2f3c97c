import { t } from '@vscode/l10n';
import type { CiteWorks } from '../bibliography';
import { createNote, describeFilter, getSectionFilter, requireValue, type AnalysisReport } from '../report-section';
import { createKeynessChart, describeKeyness } from './figure';
import { computeKeyness } from './query';

export const sections: AnalysisReport['sections'] = {
  async distinctive(section, { study, overview }) {
    const { by, groups } = await computeKeyness(study, { by: section.by, filter: getSectionFilter(section) });
    const selectedGroups = groups.filter(({ level }) => (section.level ?? level) === level);
    requireValue(selectedGroups.length > 0, t('documents that match its filter and level'));
    return [
      describeFilter(section, overview),
      ...selectedGroups.map((group) => ({ chart: createKeynessChart(overview, by, group) })),
      createNote(describeKeyness()),
    ];
  },
};

export function describeMethod(cite: CiteWorks): string {
  return cite(
    t('Distinctive words are by log odds with an informative prior (Monroe, Colaresi and Quinn 2008).'),
    'logOdds',
  );
}
