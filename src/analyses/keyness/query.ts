/** Keyness: the terms that distinguish groups of documents, by log odds with an informative prior. */
import { findTopIndices } from '../../common/collections';
import { computeLogOddsScores } from '../../metrics/word-statistics';
import type { LoadedStudy } from '../../study/loaded-study';
import { groupDocuments, tallyTerms, type DocumentGroup, type WordsQuery } from '../../study/sample/word-groups';
import { resolveFilter } from '../flags';
import type { DistinctiveRequest, DistinctiveWord, Keyness } from './schema';

const DEFAULT_WORD_COUNT = 12;

/**
 * Compares each group with the other documents that match `query.filter`. Given a filter and no `query.by`, compares
 * the matching documents with all the others.
 */
export async function computeKeyness(
  study: LoadedStudy,
  query: WordsQuery,
  wordCount = DEFAULT_WORD_COUNT,
): Promise<Keyness> {
  const { counts, terms } = study.fit.corpus;
  const answeredDocuments = study.definitions.getAnsweredDocuments();
  const { scope: filteredDocuments, groups, by } = await groupDocuments(study, query);
  const isFilterContrast = by === undefined && filteredDocuments.length < answeredDocuments.length;
  const referenceFrequencies = tallyTerms(counts, isFilterContrast ? answeredDocuments : filteredDocuments);
  const comparedGroups: DocumentGroup[] = isFilterContrast
    ? [{ documentCount: filteredDocuments.length, members: filteredDocuments }]
    : groups;
  return {
    by,
    groups: comparedGroups.map(({ members, ...group }) => {
      const groupFrequencies = tallyTerms(counts, members);
      const scores = computeLogOddsScores(groupFrequencies, referenceFrequencies);
      const topTerms = findTopIndices(terms.length, wordCount, (term) =>
        groupFrequencies[term] > 0 && scores[term] > 0 ? scores[term] : -Infinity,
      );
      return {
        ...group,
        words: topTerms.map((term) => ({ term: terms[term], count: groupFrequencies[term], score: scores[term] })),
      };
    }),
  };
}

export async function listDistinctiveWords(
  study: LoadedStudy,
  { by, count, ...filter }: DistinctiveRequest = {},
): Promise<DistinctiveWord[]> {
  const { groups } = await computeKeyness(study, { by, filter: resolveFilter(study, filter) }, count);
  return groups.flatMap(({ level, topic, words }) =>
    words.map((word) => ({ level: level ?? (topic === undefined ? null : String(topic + 1)), ...word })),
  );
}
