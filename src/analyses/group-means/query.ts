/** A topic's share of answers, or of words, in each bin of a covariate. */
import { t } from '@vscode/l10n';
import { memoize, sum } from '../../common/collections';
import type { TopicId } from '../../common/topics';
import { getUnbiasedProportions } from '../../effects/topic-proportions';
import { extractMatrixColumn } from '../../metrics/topic-matrices';
import { findCovariate } from '../../stats/design-matrix';
import type { LoadedStudy } from '../../study/loaded-study';
import { createBins } from '../../study/sample/bins';
import { createCategoryPredicate } from '../../study/sample/categories';
import { createEstimationContext, getDefaultResponse } from '../../study/sample/estimation-context';
import type { GroupMeans } from './schema';

/** Up to this number of groups keep the covariate's order. More are sorted by proportion. */
const MAX_ORDERED_GROUP_COUNT = 13;
/** Beyond this number, the remaining levels are pooled into one group. */
const MAX_GROUP_COUNT = 30;

/** @param proportions one topic's response in each of `documents` */
function computeGroupMeans(
  { sample }: LoadedStudy,
  name: string,
  documents: Uint32Array,
  proportions: Float64Array,
): GroupMeans {
  const { list, forEachBin } = createBins(findCovariate(name, sample.corpus.covariates), sample.allDocuments);
  const rowsByBin = new Map<number, number[]>();
  documents.forEach((document, row) => {
    if (sample.includes(document) && sample.getWeight(document) > 0)
      forEachBin(document, (bin) => memoize(rowsByBin, bin, () => []).push(row));
  });
  const computeMean = (rows: number[]): { proportion: number; documentCount: number } => {
    const rowWeights = rows.map((row) => sample.getWeight(documents[row]));
    return {
      proportion: Math.min(
        Math.max(sum(rows.map((row, i) => rowWeights[i] * proportions[row])) / sum(rowWeights), 0),
        1,
      ),
      documentCount: rows.length,
    };
  };
  const levels = [...rowsByBin]
    .sort((a, b) => a[0] - b[0])
    .map(([bin, rows]) => ({ rows, group: { label: list[bin].name, where: list[bin].where, ...computeMean(rows) } }));
  if (levels.length <= MAX_ORDERED_GROUP_COUNT) return { covariate: name, groups: levels.map(({ group }) => group) };

  // The levels with the largest total mass of the topic remain separate.
  levels.sort((a, b) => b.group.proportion * b.group.documentCount - a.group.proportion * a.group.documentCount);
  const pooledLevels = levels.length > MAX_GROUP_COUNT ? levels.splice(MAX_GROUP_COUNT - 1) : [];
  const groups: GroupMeans['groups'] = levels.map(({ group }) => group).sort((a, b) => b.proportion - a.proportion);
  if (pooledLevels.length > 0) {
    const pooledRows = [...new Set(pooledLevels.flatMap(({ rows }) => rows))];
    groups.push({ label: t('{0} other levels', pooledLevels.length), ...computeMean(pooledRows) });
  }
  return { covariate: name, groups };
}

export async function computeTopicGroupMeans(
  study: LoadedStudy,
  topic: TopicId,
  covariate: string,
): Promise<GroupMeans> {
  const { groupedTopics, sample } = study;
  if (getDefaultResponse(study) === 'assignment') {
    const isInTopic = createCategoryPredicate(study, { topic });
    const indicators = Float64Array.from(sample.answeredDocuments, (document) => Number(isInTopic(document)));
    return computeGroupMeans(study, covariate, sample.answeredDocuments, indicators);
  }
  const context = createEstimationContext(study);
  const { values } = await getUnbiasedProportions(context);
  const proportions = extractMatrixColumn(values, groupedTopics.topics.topicCount, groupedTopics.getColumn(topic));
  return computeGroupMeans(study, covariate, context.modelledDocuments, proportions);
}
