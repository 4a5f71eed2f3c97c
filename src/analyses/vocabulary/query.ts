import { range } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { Page } from '../../common/topics';
import { computeTopicsGivenTerm } from '../../metrics/topic-matrices';
import type { LoadedStudy } from '../../study/loaded-study';
import type { TermRow } from './schema';

export function getVocabularyPage(study: LoadedStudy, filter: string, offset: number, limit: number): Page<TermRow> {
  const { groupedTopics, fit } = study;
  const { termFrequencies } = groupedTopics.topics;
  const substring = normalizeName(filter);
  const terms = range(termFrequencies.length)
    .filter((term) => fit.corpus.terms[term].toLowerCase().includes(substring))
    .sort((a, b) => termFrequencies[b] - termFrequencies[a]);
  const rows = terms.slice(offset, offset + limit).map((term) => ({
    word: fit.corpus.terms[term],
    frequency: termFrequencies[term],
    documentFrequency: study.fit.getDocumentFrequencies()[term],
    topic: groupedTopics
      .getTopProportions(computeTopicsGivenTerm(groupedTopics.topics, term, groupedTopics.getTokenCounts()), 1)
      .at(0)?.topic,
  }));
  return { totalCount: terms.length, offset, rows };
}
