import { t } from '@vscode/l10n';
import { requireValue, type AnalysisReport } from '../report-section';
import { createValidationTable } from './figure';
import { computeValidationResults } from './query';

export const sections: AnalysisReport['sections'] = {
  validation(_, { study, overview }) {
    const results = computeValidationResults(study);
    const answered = requireValue(results?.coders.length ? results : null, t('answered validation tasks'));
    return [{ table: createValidationTable(overview, answered) }];
  },
};
