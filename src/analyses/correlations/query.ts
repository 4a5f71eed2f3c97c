import { computeSeriationOrder } from '../../metrics/correlations';
import type { LoadedStudy } from '../../study/loaded-study';
import type { Correlations } from './schema';

export function getSeriatedCorrelations({ groupedTopics }: LoadedStudy): Correlations {
  const extractSubmatrix = (columns: number[]): number[][] =>
    columns.map((i) => columns.map((j) => groupedTopics.inSample.getCorrelations()[i][j]));
  const visibleColumns = groupedTopics.getVisibleColumns();
  const orderedColumns = computeSeriationOrder(extractSubmatrix(visibleColumns)).map((index) => visibleColumns[index]);
  return {
    order: orderedColumns.map((column) => groupedTopics.getTopicId(column)),
    values: extractSubmatrix(orderedColumns),
  };
}
