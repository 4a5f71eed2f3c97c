import { t } from '@vscode/l10n';
import {
  createFinding,
  createNote,
  requireVariable,
  type AnalysisReport,
  type SectionBuilder,
} from '../report-section';
import { createOutcomeCharts, describeOutcome, describeOutcomeMethod } from './figure';
import { regressOutcome } from './query';

function createOutcomeBuilder(chartIndex: number): SectionBuilder {
  return (section, { study, overview, recordEstimation }) => {
    const { formula, cluster, weights } = section;
    const table = regressOutcome(study, { of: requireVariable(section), formula, cluster, weights });
    recordEstimation({ clusters: table.clusters, weights: table.weights, isRegression: true });
    return [
      createFinding(describeOutcome(overview, table)),
      { chart: createOutcomeCharts(overview, table)[chartIndex] },
      createNote(describeOutcomeMethod(overview, table)),
    ];
  };
}

export const sections: AnalysisReport['sections'] = {
  outcome: createOutcomeBuilder(0),
  outcomeWeights: createOutcomeBuilder(1),
};

export function describeMethod(): string {
  return t(
    'Outcomes are regressed on having answered, and among those who answered, on whether each topic was raised.',
  );
}
