/** Reads a source without fitting it, and describes the resulting corpus. */
import { describeReadingChoices } from '../../common/captions';
import type { ReadingChoices } from '../../common/topics';
import type { Options } from '../../config/options-schema';
import { getSourceFile, listModelledDocuments } from '../../corpus/corpus';
import { summarizeCovariates, type CovariateSummary } from '../../corpus/covariates/summaries';
import { readCorpus } from '../../corpus/read-corpus';
import { defineVariables } from '../../corpus/recoding/variables';
import type { ReadContext } from '../../corpus/vectorization/scan-files';
import { rankCovariates } from '../../effects/rank-covariates';
import { countTotalTokens, getBagOfWords, selectDocuments } from '../../stats/document-term-matrix';
import { describeNotice, getDocumentEntry, getReadingChoices, type DocumentEntry } from '../corpus-summary';
import { getCandidateTopicCounts } from './compare';
import { buildFitData, estimateDefaultTopicCount, hasCovariates } from './prepare';
import { resolveFitSettings, type FitRequest } from './settings';

export async function inspectSource(request: FitRequest, context: ReadContext): Promise<Inspection> {
  const { merged } = await resolveFitSettings(request);
  const readResult = await readCorpus(request.source, merged, context);
  // A formula excludes the documents that lack one of its covariates, and the inspection reports those too.
  const { corpus: filteredCorpus } = hasCovariates(merged) ? buildFitData(readResult.corpus, merged) : readResult;
  const { unpruned } = readResult;
  const { covariates, notices } = defineVariables(filteredCorpus.covariates, merged);
  const corpus = { ...filteredCorpus, covariates };
  function* generateDocuments(): Generator<InspectedDocument> {
    for (const d of corpus.registry.file.keys()) {
      const terms = getBagOfWords(unpruned.counts, d).map(([term, count]) => [unpruned.terms[term], count] as const);
      yield {
        ...getDocumentEntry(corpus, d),
        encoding: getSourceFile(corpus, d).encoding ?? null,
        terms: Object.fromEntries(terms),
      };
    }
  }
  return {
    covariates: summarizeCovariates(corpus, listModelledDocuments(corpus.registry)),
    ...getReadingChoices(corpus),
    notices: [...describeReadingChoices(getReadingChoices(corpus)), ...corpus.notices.map(describeNotice), ...notices],
    repeatedLines: corpus.repeatedLines,
    suggestedPhrases: corpus.suggestedPhrases,
    tokens: countTotalTokens(
      corpus.registry.unfilteredReason
        ? selectDocuments(corpus.counts, listModelledDocuments(corpus.registry))
        : corpus.counts,
    ),
    vocabulary: corpus.terms.length,
    documents: { [Symbol.iterator]: generateDocuments },
  };
}

/** The facts about a corpus that the editor needs to offer options before a fit. */
export interface CorpusPreview {
  documentCount: number;
  defaultTopicCount: number;
  candidateTopicCounts: number[];
  hasProse: boolean;
  /** The usable covariates come first. */
  covariates: CovariateSummary[];
  config: Options;
}

export async function previewCorpus(request: FitRequest, context: ReadContext): Promise<CorpusPreview> {
  const { merged, config } = await resolveFitSettings(request);
  const { corpus, data } = buildFitData((await readCorpus(request.source, merged, context)).corpus, {});
  const defaultTopicCount = await estimateDefaultTopicCount(data.counts);
  const modelledDocuments = listModelledDocuments(corpus.registry);
  const summaries = summarizeCovariates(
    { ...corpus, covariates: defineVariables(corpus.covariates, merged).covariates },
    modelledDocuments,
  );
  return {
    documentCount: modelledDocuments.length,
    defaultTopicCount: defaultTopicCount,
    candidateTopicCounts: getCandidateTopicCounts(defaultTopicCount),
    hasProse: corpus.files.some(({ kind }) => kind === 'prose'),
    covariates: [...new Set([...rankCovariates(summaries, modelledDocuments.length), ...summaries])],
    config,
  };
}

export interface InspectedDocument extends DocumentEntry {
  encoding: string | null;
  /** The count of each term, before vocabulary pruning. */
  terms: Record<string, number>;
}

export interface Inspection extends ReadingChoices {
  covariates: CovariateSummary[];
  notices: string[];
  repeatedLines: { text: string; documents: number }[];
  suggestedPhrases: { phrase: string; count: number }[];
  tokens: number;
  vocabulary: number;
  /** Generated lazily, because all of them may not fit in memory. */
  documents: Iterable<InspectedDocument>;
}
