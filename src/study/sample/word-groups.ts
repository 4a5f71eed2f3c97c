/** Groups documents and counts their terms, for the analyses that compare word use. */
import { MISSING_LEVEL, type TopicId } from '../../common/topics';
import type { Condition } from '../../config/options-schema';
import type { DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { LoadedStudy } from '../loaded-study';
import { createCategoryPredicate } from './categories';
import { applyDocumentFilter, type DocumentFilter } from './filter';
import { groupByLevel } from './levels';

export interface DocumentGroup extends WordGroup {
  members: ArrayLike<number>;
}

/** Per term, its frequency in `documents`, or its document frequency if `countOncePerDocument` is true. */
export function tallyTerms(
  { offsets, terms, counts, termCount }: DocumentTermMatrix,
  documents: ArrayLike<number>,
  countOncePerDocument = false,
): Float64Array {
  const frequencies = new Float64Array(termCount);
  for (let index = 0; index < documents.length; index++)
    for (let i = offsets[documents[index]]; i < offsets[documents[index] + 1]; i++)
      frequencies[terms[i]] += countOncePerDocument ? 1 : counts[i];
  return frequencies;
}

/** Returns the documents that match `filter` as `scope`, and groups them by the levels of `by`, or else by topic. */
export async function groupDocuments(
  study: LoadedStudy,
  { by, filter = {} }: WordsQuery,
): Promise<{ scope: Uint32Array; groups: DocumentGroup[]; by?: string }> {
  const scope = await applyDocumentFilter(study, filter);
  const scopeSet = new Set(scope);
  const { levels, name } = groupByLevel(study, by);
  const groups =
    by === undefined
      ? study.groupedTopics
          .getVisibleColumns()
          .map((column) => study.groupedTopics.getTopicId(column))
          .map((topic) => ({ topic, members: scope.filter(createCategoryPredicate(study, { topic })) }))
      : levels
          .filter((level) => level.name !== MISSING_LEVEL)
          .map((level) => ({
            level: level.name,
            where: level.where,
            members: level.answeredDocuments.filter((document) => scopeSet.has(document)),
          }));
  return {
    scope,
    by: name,
    groups: groups
      .filter(({ members }) => members.length > 0)
      .map((group) => ({ ...group, documentCount: group.members.length })),
  };
}

export interface WordsQuery {
  /** The covariate to group by. Without it the groups are the topics, but keyness compares `filter` with the rest. */
  by?: string;
  filter?: DocumentFilter;
}

export interface WordGroup {
  /** The group is a level or a topic. If neither is set, it is all of the documents that match the filter. */
  level?: string;
  topic?: TopicId;
  where?: Condition;
  documentCount: number;
}
