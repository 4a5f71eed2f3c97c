/** Reads a corpus and validates the options, to produce the input of a model family. It does not fit the model. */
import { realpathSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { toGitignorePattern } from '../../common/escape';
import { Refusal } from '../../common/refusal';
import { DEFAULT_SEED } from '../../config/defaults';
import { supportsCovariates, type ModelKind } from '../../config/option-values';
import type { FitOptions, Options } from '../../config/options-schema';
import { excludeDocuments, getExclusionReason, listModelledDocuments, type Corpus } from '../../corpus/corpus';
import { readCorpus } from '../../corpus/read-corpus';
import { defineVariables } from '../../corpus/recoding/variables';
import { SourceTextReader } from '../../corpus/source-text-reader';
import { Lexicon } from '../../corpus/vectorization/lexicon';
import type { ReadContext } from '../../corpus/vectorization/scan-files';
import { findEncoder } from '../../embeddings/find-encoder';
import { toDocumentPath, type Source } from '../../io/roots';
import { chooseTopicCount } from '../../models/clustering/topic-count';
import { getInitializationMethod } from '../../models/fit-model';
import type { FitData, ModelSettings } from '../../models/model-family';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { createCovariateDesign, parsePrevalenceFormula, type CovariateDesign } from '../../stats/covariate-design';
import { findCovariate } from '../../stats/design-matrix';
import { getDocumentCount, selectDocuments, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import { filterCompleteRows, findFormulaCovariates } from '../../stats/validate-design';
import type { StudyData } from '../../storage/study-data';
import { countExclusionsByReason } from '../corpus-summary';
import { createSideInformation, embedCorpus, matchSeedDescriptions } from './embed-corpus';
import { locateExamples, readExamples } from './examples';
import { toPortableOptions, type FitRequest } from './settings';

export interface PreparedFit {
  /** The documents that lack a covariate of the formula are marked as excluded. */
  corpus: Corpus;
  data: FitData & CovariateDesign;
  options: FitOptions;
  settings: ModelSettings;
  sideInformationSources: Pick<StudyData, 'embeddings' | 'supervision'>;
  texts: SourceTextReader;
  /** The documents that are excluded from the fit, but whose mixtures are inferred afterwards. */
  documentsToInfer: Uint32Array;
  /** The names of the first topics, from `seedWords` and `examples`. */
  topicNames: string[];
  /** The ids in `examples` that match no modelled document. */
  unusedExampleIds: string[];
}

export function hasCovariates(options: Options): boolean {
  return parsePrevalenceFormula(options).length > 0 || [options.content ?? []].flat().length > 0;
}

/** Returns the model kind, or refuses options that contradict each other. It does not need the corpus. */
function resolveModelKind(options: Options): ModelKind {
  const kind = options.model ?? (hasCovariates(options) ? 'stm' : 'lda');
  if (hasCovariates(options) && !supportsCovariates(kind)) {
    throw new Refusal(
      t(
        'The model “{0}” takes no covariates. Fit “stm”, or fit without them and estimate their effects afterwards.',
        kind,
      ),
    );
  }
  if (
    (options.meaning || options.examples) &&
    (getInitializationMethod(options) !== 'clusters' || (options.alpha && options.beta))
  )
    throw new Refusal(
      t(
        '“meaning” and “examples” require initialization from clusters. Remove `init`, and do not set both `alpha` and `beta`.',
      ),
    );
  if (kind !== 'lda' && (options.alpha ?? options.beta) !== undefined)
    throw new Refusal(t('alpha and beta are priors of LDA, not of “{0}”. Remove them, or set `model` to “lda”.', kind));
  return kind;
}

function createEmptyCorpusRefusal(corpus: Corpus): Refusal {
  const exclusions = countExclusionsByReason(corpus);
  if (exclusions.length === 0)
    return new Refusal(
      t('There are no documents here. Topic Lens reads text, Markdown, HTML, Word and PDF files, and tables.'),
    );
  const { files, registry } = corpus;
  const codeFile = files.find((_, file) => getExclusionReason(registry, registry.file.indexOf(file)) === 'code');
  const reasonList = exclusions.map(({ description, count }) => `${description} (${count})`).join('; ');
  const message = t('No document could be modelled. Left out: {0}.', reasonList);
  if (!codeFile) return new Refusal(message);
  const extension = /\.\w+$/.exec(codeFile.path)?.[0] ?? '';
  const advice = t('To model source code, name it in topic-lens.json: {0}', `{"include": ["*${extension}"]}`);
  return new Refusal(`${message} ${advice}`);
}

/** Excludes the documents that lack a prevalence covariate, and builds the counts and design of the others. */
export function buildFitData(
  unfilteredCorpus: Corpus,
  requestedOptions: Options,
): Pick<PreparedFit, 'corpus' | 'data'> {
  const { registry } = unfilteredCorpus;
  const { covariates } = defineVariables(unfilteredCorpus.covariates, requestedOptions);
  const candidates = listModelledDocuments(registry);
  if (candidates.length === 0) throw createEmptyCorpusRefusal(unfilteredCorpus);
  for (const name of [requestedOptions.cluster, requestedOptions.weights])
    if (name !== undefined) findCovariate(name, covariates);
  const rows = filterCompleteRows(
    findFormulaCovariates(parsePrevalenceFormula(requestedOptions), covariates),
    candidates,
  );
  const completeRows = rows.length < candidates.length && new Set(rows);
  const corpus: Corpus = completeRows
    ? { ...unfilteredCorpus, registry: excludeDocuments(registry, 'missingCovariate', (d) => !completeRows.has(d)) }
    : unfilteredCorpus;
  return {
    corpus,
    data: {
      counts: selectDocuments(corpus.counts, rows),
      ...createCovariateDesign(covariates, rows, requestedOptions),
    },
  };
}

export function estimateDefaultTopicCount(counts: DocumentTermMatrix): Promise<number> {
  // One thread, because this finishes in less time than a worker thread takes to start.
  return withKernelRuntime(1, (runtime) => chooseTopicCount(runtime, counts));
}

export async function prepareFit(
  request: FitRequest,
  requestedOptions: Options,
  context: ReadContext,
): Promise<PreparedFit> {
  // Contradictory settings and missing paths are refused before any document is read.
  const model = resolveModelKind(requestedOptions);
  const { source, overrides, consent } = request;
  const examplesPath =
    requestedOptions.examples &&
    locateExamples(requestedOptions.examples, source.roots, overrides.examples !== undefined);
  const encoder =
    requestedOptions.meaning &&
    (await findEncoder(
      requestedOptions.meaning,
      source.roots,
      { ...consent, canReadAnyPath: typeof overrides.meaning === 'string' },
      context,
    ));
  const {
    corpus: unfilteredCorpus,
    resolvedOptions,
    rowTexts,
  } = await readCorpus(source, excludeExamplesFile(requestedOptions, source, examplesPath), context);
  const { corpus, data } = buildFitData(unfilteredCorpus, requestedOptions);
  const texts = new SourceTextReader({ ...source, rowTexts }, corpus);
  const [seedTerms] = resolveSeedWords(corpus, { ...resolvedOptions, ...requestedOptions });
  const seedNames = Object.keys(requestedOptions.seedWords ?? {});
  const { examples, topicNames, unusedExampleIds } = examplesPath
    ? await readExamples(examplesPath, corpus, seedNames)
    : { examples: undefined, topicNames: seedNames, unusedExampleIds: [] };
  const topics =
    requestedOptions.topics ??
    (examples ? topicNames.length : Math.max(await estimateDefaultTopicCount(data.counts), topicNames.length));
  if (examples && topics < topicNames.length)
    throw new Refusal(
      t(
        'The examples name {0} topics, but `topics` is {1}. Set `topics` to at least {0}, or remove it.',
        topicNames.length,
        topics,
      ),
    );
  const options = toPortableOptions({
    anchorShare: 0,
    ...resolvedOptions,
    seed: DEFAULT_SEED,
    ...requestedOptions,
    topics,
    model,
    init: getInitializationMethod(requestedOptions),
  });

  const sideInformationSources: PreparedFit['sideInformationSources'] = { supervision: examples && { examples } };
  let documentsToInfer: Uint32Array = Uint32Array.from(corpus.registry.reason.keys()).filter(
    (d) => getExclusionReason(corpus.registry, d) === 'missingCovariate',
  );
  if (encoder) {
    if (corpus.files[0].kind === 'counts')
      throw new Refusal(
        t(
          '“meaning” needs the texts, and this input has only term counts. Remove “meaning”, or fit the original texts.',
        ),
      );
    await withKernelRuntime(context.threads, async (runtime) => {
      [sideInformationSources.embeddings, documentsToInfer] = await embedCorpus(
        runtime,
        encoder,
        corpus,
        texts,
        context.progress,
      );
      if (seedNames.length > 0)
        sideInformationSources.supervision = {
          examples,
          seedMatches: await matchSeedDescriptions(
            runtime,
            encoder,
            sideInformationSources.embeddings,
            corpus,
            options,
          ),
        };
    });
  }
  const sideInformation = createSideInformation(sideInformationSources, getDocumentCount(data.counts));
  return {
    corpus,
    data: { ...data, sideInformation },
    options,
    settings: { ...options, seedTerms },
    sideInformationSources,
    texts,
    documentsToInfer,
    topicNames,
    unusedExampleIds,
  };
}

/** Adds `examplesPath` to `exclude` if it is inside the source, so that it is not read as a document. */
function excludeExamplesFile(options: Options, { roots }: Source, examplesPath?: string): Options {
  const path =
    examplesPath &&
    toDocumentPath(
      roots.slice(0, 1).map((root) => ({ ...root, name: '' })),
      realpathSync(examplesPath),
    );
  return path ? { ...options, exclude: [...(options.exclude ?? []), toGitignorePattern(path)] } : options;
}

/** Returns the term indices of each seeded topic, and the seed words that are not in the vocabulary. */
export function resolveSeedWords(corpus: Corpus, options: Options): [number[][], string[]] {
  const lexicon = new Lexicon(corpus, options);
  const unknownWords: string[] = [];
  const seeds = Object.entries(options.seedWords ?? {}).map(([name, words]) => {
    const termsByWord = words.map((word) => lexicon.lookUpTerms(word));
    // With an encoder, a seed is a description, whose words need not occur in the corpus.
    if (options.meaning) return [...new Set(termsByWord.filter((terms) => terms.length === 1).flat())];
    unknownWords.push(...words.filter((_, i) => termsByWord[i].length === 0));
    if (termsByWord.flat().length > 0) return [...new Set(termsByWord.flat())];
    throw new Refusal(
      t(
        'None of the seed words of “{0}” is in the vocabulary: {1}. Choose words that the documents use, or list them in keepWords.',
        name,
        words.join(', '),
      ),
    );
  });
  return [seeds, unknownWords];
}
