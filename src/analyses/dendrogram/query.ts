import { buildDendrogram, type DendrogramNode } from '../../metrics/dendrogram';
import type { LoadedStudy } from '../../study/loaded-study';

export function computeTopicDendrogram({ groupedTopics }: LoadedStudy): DendrogramNode | null {
  const visibleColumns = groupedTopics.getVisibleColumns();
  return (
    buildDendrogram(
      visibleColumns.map((i) => visibleColumns.map((j) => groupedTopics.getSimilarities()[i][j])),
      visibleColumns.map((column) => groupedTopics.getTopicId(column)),
    ) ?? null
  );
}
