import type { DocumentFilter } from '../../study/sample/filter';
import type { Analysis } from '../analysis';
import type { AnalysisReport } from '../report-section';
import { computeMapColours, getDocumentMap } from './query';
import type { MapColours } from './schema';

export const analysis = {
  concurrentQueries: {
    getDocumentMap: (study, { threads }) => getDocumentMap(study, threads),
    async computeMapColours(study, { threads }, by?: string, filter?: DocumentFilter): Promise<MapColours> {
      await getDocumentMap(study, threads);
      // A message from the panel is JSON, in which an undefined argument becomes null.
      return computeMapColours(study, by ?? undefined, filter);
    },
  },
  loadReport: (): Promise<AnalysisReport> => import('./report'),
} as const satisfies Analysis;
