import type { AnalysisReport } from '../report-section';
import { createCorrelationsChart, DEFAULT_CORRELATION_THRESHOLD } from './figure';
import { getSeriatedCorrelations } from './query';

export const sections: AnalysisReport['sections'] = {
  correlations: ({ threshold = DEFAULT_CORRELATION_THRESHOLD }, { study, overview }) => [
    { chart: createCorrelationsChart(overview, getSeriatedCorrelations(study), threshold) },
  ],
};
