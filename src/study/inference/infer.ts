/** Infers the mixtures of files and rows that a model was not fitted on. */
import { range } from '../../common/collections';
import type { JobControl } from '../../common/progress';
import { MIN_INFORMATIVE_TOKENS } from '../../config/defaults';
import type { Options } from '../../config/options-schema';
import { getExclusionReason, getTextColumns, isAnswered } from '../../corpus/corpus';
import { findFiles } from '../../corpus/discovery/find-files';
import { readCorpus } from '../../corpus/read-corpus';
import { defineVariables } from '../../corpus/recoding/variables';
import { SourceTextReader } from '../../corpus/source-text-reader';
import { encodeWithCache } from '../../embeddings/vector-cache';
import type { Source } from '../../io/roots';
import { inferMixtures } from '../../models/families';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { applyCovariateDesign } from '../../stats/covariate-design';
import { computeDocumentLengths, getDocumentCount } from '../../stats/document-term-matrix';
import { getRegistryEntry, type DocumentEntry } from '../corpus-summary';
import { isSubstantiveText } from '../fitting/embed-corpus';
import { LoadedStudy } from '../loaded-study';

/** @param embeddedText the document's text, if its embedding was used for inference */
export function classifyEvidence(tokenCount: number, embeddedText?: string): Inference['evidence'] {
  if (embeddedText !== undefined && (tokenCount > 0 || isSubstantiveText(embeddedText))) return 'estimate';
  if (tokenCount === 0) return 'none';
  return tokenCount < MIN_INFORMATIVE_TOKENS ? 'thin' : 'estimate';
}

/** Returns one mixture for each file or row of `source`. The option `text` names the text columns of a table. */
export async function inferDocuments(
  study: LoadedStudy,
  source: Source,
  { text, meaning }: Pick<Options, 'text' | 'meaning'>,
  control: JobControl,
): Promise<Inference[]> {
  const { fit, groupedTopics, embeddingIndex } = study;
  const { lexicon, model, options } = fit;
  // The fit's word rules apply, but its settings that refer to particular files, sheets and rows do not.
  const readOptions: Options = {
    ...options,
    exclude: undefined,
    metadata: undefined,
    text: undefined,
    sheet: undefined,
    rows: undefined,
    split: 'file',
    include: options.include?.filter((pattern) => pattern.startsWith('*.')),
  };
  const hasTables = findFiles(source, readOptions).some(({ isTable, reason }) => !reason && isTable);
  const fittedTextColumns = getTextColumns(fit.corpus);
  readOptions.text = text ?? (hasTables && fittedTextColumns.length > 0 ? fittedTextColumns : undefined);
  const { corpus, unpruned } = await readCorpus(source, readOptions, control, lexicon.getPreprocessing());
  const counts = lexicon.mapCounts(unpruned);

  const { design, groups } = applyCovariateDesign(
    fit,
    defineVariables(corpus.covariates, options).covariates,
    range(getDocumentCount(counts)),
  );
  const encoder = embeddingIndex?.isUsedForInference
    ? await embeddingIndex.resolveEncoder(meaning, control)
    : undefined;
  const textReader = new SourceTextReader(source, corpus);
  const texts = [] as string[];
  for (let d = 0; encoder && d < getDocumentCount(counts); d++) texts.push(await textReader.readTextPrefix(d));
  const mixtures = groupedTopics.mergeMixtures(
    await withKernelRuntime(control.threads, async (runtime) => {
      const clusters =
        encoder &&
        embeddingIndex?.assignClusters(
          embeddingIndex.projectVectors(await encodeWithCache(runtime, encoder, texts, control.progress)),
        );
      return inferMixtures(runtime, model, { counts, design, groups }, clusters);
    }),
  );
  const { topicCount } = groupedTopics.topics;
  return Array.from(computeDocumentLengths(counts), (tokens, d) => {
    const { id, path, line, reason } = getRegistryEntry(corpus, d);
    const evidence = isAnswered(corpus, d) ? classifyEvidence(tokens, texts.at(d)) : 'none';
    return {
      id,
      path,
      line,
      tokens,
      mixture: evidence === 'none' ? null : [...mixtures.subarray(d * topicCount, (d + 1) * topicCount)],
      evidence,
      placedBy: embeddingIndex && (encoder ? 'meaning' : 'words'),
      averagePrior: design.offsets[d] === design.offsets[d + 1] || groups?.[d] === -1,
      reason: reason && tokens === 0 && getExclusionReason(corpus.registry, d) !== 'pruned' ? reason : undefined,
    };
  });
}

export interface Inference extends Pick<DocumentEntry, 'id' | 'path' | 'line'> {
  /** The number of tokens that are in the model's vocabulary. */
  tokens: number;
  /** Null if `evidence` is `none`. */
  mixture: number[] | null;
  evidence: Exclude<Evidence, 'stored'>;
  /** Whether the average prior was used, because a covariate was missing or had a level that was not fitted. */
  averagePrior: boolean;
  /** Present for a model that was fitted with `meaning`. It is `words` if the encoder was not used. */
  placedBy?: 'meaning' | 'words';
  /** Why the document could not be read, if it could not. */
  reason?: string;
}

/** The basis of a mixture: stored by the fit, inferred, inferred from few tokens, or the prior alone. */
export type Evidence = 'stored' | 'estimate' | 'thin' | 'none';
