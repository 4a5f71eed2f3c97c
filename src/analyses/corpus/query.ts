/** A model's document registry, and the notices and suggestions from preprocessing. */
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import type { Page } from '../../common/topics';
import { getExclusionReason, getSourceFile, isAnswered } from '../../corpus/corpus';
import { describeExclusionReason } from '../../corpus/exclusion-reasons';
import { getShortAnswer } from '../../corpus/vectorization/non-responses';
import { suggestSpellingVariants } from '../../corpus/vectorization/spelling-variants';
import { describeNotice } from '../../study/corpus-summary';
import type { LoadedStudy } from '../../study/loaded-study';
import { normalizeAnswer } from '../../tokenization/non-answers';
import type { CorpusNotes, RegistryRow, RepeatedAnswer } from './schema';

const MAX_NOTICE_COUNT = 200;
const MIN_REPEATED_ROW_COUNT = 3;
const MAX_REPEATED_ANSWER_COUNT = 20;

/** @param status the name of an exclusion reason, `''` for all documents, or any other value for the modelled ones */
export function getRegistryPage(study: LoadedStudy, status: string, offset: number, limit: number): Page<RegistryRow> {
  const { corpus } = study.fit;
  const { reason, reasonNames } = corpus.registry;
  const reasonCode = 1 + reasonNames.findIndex((name) => name === status);
  const matchingDocuments = new Uint32Array(reason.length)
    .map((_, document) => document)
    .filter((document) => status === '' || reason[document] === reasonCode);
  const rows = Array.from(matchingDocuments.subarray(offset, offset + limit), (document): RegistryRow => {
    const exclusionReason = getExclusionReason(corpus.registry, document);
    return {
      ...study.sources.getDocumentLink(document),
      status: exclusionReason ? describeExclusionReason(exclusionReason) : t('modelled'),
      encoding: getSourceFile(corpus, document).encoding,
      isFittable: exclusionReason === 'strayTable',
    };
  });
  return { totalCount: matchingDocuments.length, offset, rows };
}

/** Returns the most frequent whole answers of a table, in decreasing order. */
function listRepeatedAnswers({ fit: { corpus }, sources }: LoadedStudy): RepeatedAnswer[] {
  const answers = new Map<string, RepeatedAnswer>();
  for (let document = 0; document < corpus.registry.file.length; document++) {
    const text = getShortAnswer(corpus, document);
    const isNonResponse = getExclusionReason(corpus.registry, document) === 'nonResponse';
    if (text && (isNonResponse || isAnswered(corpus, document)) && sources.hasDocument(document))
      memoize(answers, normalizeAnswer(text), () => ({ text, rowCount: 0, isNonResponse })).rowCount++;
  }
  return [...answers.values()]
    .filter(({ rowCount }) => rowCount >= MIN_REPEATED_ROW_COUNT)
    .sort((a, b) => b.rowCount - a.rowCount)
    .slice(0, MAX_REPEATED_ANSWER_COUNT);
}

export function getCorpusNotes(study: LoadedStudy): CorpusNotes {
  const { groupedTopics } = study;
  const { corpus } = study.fit;
  const { notices, repeatedLines, suggestedPhrases } = corpus;
  return {
    notices: notices.slice(0, MAX_NOTICE_COUNT).map(describeNotice),
    noticeCount: notices.length,
    repeatedLines,
    repeatedAnswers: listRepeatedAnswers(study),
    phrases: suggestedPhrases,
    spellings: suggestSpellingVariants(corpus.terms, groupedTopics.topics.termFrequencies),
  };
}
