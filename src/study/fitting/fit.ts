/** The fitting pipeline, from source files to the data of a model file. */
import { t } from '@vscode/l10n';
import {
  describeMissingStructure,
  describeUnmatchedNames,
  describeUnplacedCorrections,
  formatQuotedList,
} from '../../common/captions';
import type { ReadingChoices } from '../../common/topics';
import { MAX_SHORT_TEXT_TOKENS } from '../../config/defaults';
import type { ModelKind } from '../../config/option-values';
import {
  filterDocuments,
  getExclusionReason,
  listModelledDocuments,
  restoreFilteredRows,
  type Corpus,
} from '../../corpus/corpus';
import { defineVariables } from '../../corpus/recoding/variables';
import { Lexicon } from '../../corpus/vectorization/lexicon';
import type { ReadContext } from '../../corpus/vectorization/scan-files';
import { computeTopicProfiles } from '../../metrics/similarity';
import { computeTopicTotals, createTopicMatrices } from '../../metrics/topic-matrices';
import { detectTopicStructure } from '../../metrics/topic-structure';
import { WordRanker } from '../../metrics/word-ranker';
import { getUsableEmbeddings } from '../../models/clustering/cluster-documents';
import { getDocumentEmbedding } from '../../models/clustering/side-information';
import { getModelFamily, inferMixtures, reorderTopics } from '../../models/families';
import { fitModel, validateFit } from '../../models/fit-model';
import { getFinalObjective, type TopicModel } from '../../models/topic-model';
import { KernelRuntime, withKernelRuntime } from '../../parallel/kernel-runtime';
import { applyCovariateDesign } from '../../stats/covariate-design';
import { countTotalTokens, getDocumentCount, selectDocuments } from '../../stats/document-term-matrix';
import type { Annotations } from '../../storage/annotation-types';
import type { StudyData } from '../../storage/study-data';
import { findUnmatchableRules } from '../../tokenization/rule-matcher';
import { alignTopicsWithLineage, type Lineage } from '../annotations/lineage';
import { applyConfiguredNames, createNamingWordsGetter, generateTopicNames } from '../annotations/names';
import { countExcludedDocuments, getReadingChoices, summarizeReading } from '../corpus-summary';
import { DocumentIdentities } from '../identity/document-identities';
import { createClusterAssigner } from '../inference/embedding-index';
import { LoadedStudy } from '../loaded-study';
import { computeComparisonFingerprint } from './compare';
import { selectExcerpts } from './excerpts';
import { prepareFit, resolveSeedWords, type PreparedFit } from './prepare';
import { resolveFitSettings, toPortableOptions, type FitRequest } from './settings';
import { refitSubtopics } from './subtopics';

/** Infers the mixtures of `documentsToInfer`, which were excluded from the fit. */
async function inferExcludedDocuments(
  runtime: KernelRuntime,
  { corpus, data, options, documentsToInfer: documents, sideInformationSources: { embeddings } }: PreparedFit,
  model: TopicModel,
): Promise<StudyData['inferred']> {
  if (documents.length === 0) return { documents, mixtures: new Float32Array() };
  const { groups } = applyCovariateDesign(data, defineVariables(corpus.covariates, options).covariates, documents);
  const modelledCount = getDocumentCount(data.counts);
  const assignCluster = embeddings && createClusterAssigner(model, embeddings);
  const clusters =
    assignCluster &&
    Int32Array.from(documents, (_, row) =>
      assignCluster(getDocumentEmbedding(embeddings.vectors, modelledCount + documents.length, modelledCount + row)),
    );
  const counts = selectDocuments(corpus.counts, documents);
  return { documents, mixtures: await inferMixtures(runtime, model, { counts, groups }, clusters) };
}

/** Infers the mixtures of the documents that the row filter left out, for use when the filter is widened. */
async function inferFilteredDocuments(
  runtime: KernelRuntime,
  { corpus, data, options }: PreparedFit,
  model: TopicModel,
): Promise<StudyData['filtered']> {
  if (!corpus.registry.unfilteredReason) return undefined;
  const registry = restoreFilteredRows(corpus);
  const documents = filterDocuments(registry, (d) => getExclusionReason(registry, d) === 'filteredAtFit');
  if (documents.length === 0) return undefined;
  const { groups } = applyCovariateDesign(data, defineVariables(corpus.covariates, options).covariates, documents);
  const counts = selectDocuments(corpus.counts, documents);
  return { documents, mixtures: await inferMixtures(runtime, model, { counts, groups }) };
}

/** Returns the model with its topics ordered by id, their annotations, and a map from a previous id to its new id. */
function orderAndNameTopics(
  model: TopicModel,
  { corpus, data, options, topicNames: seedNames }: PreparedFit,
  lineage: Lineage[],
): [model: TopicModel, annotations: Annotations, findSuccessor: (previousId: number) => number] {
  const topics = createTopicMatrices(model, data.counts);
  const names = generateTopicNames(topics, corpus);
  const profiles = lineage.length > 0 ? computeTopicProfiles(topics, corpus.keys) : names.map(() => []);
  const [order, annotations, findSuccessor] = alignTopicsWithLineage(
    { profiles, names, prevalences: computeTopicTotals(topics), seedNames },
    lineage,
  );
  const getNamingWords = createNamingWordsGetter(new WordRanker(topics), corpus.terms);
  const namedAnnotations = options.names
    ? applyConfiguredNames(annotations, options.names, (id) => getNamingWords(order[id]))
    : annotations;
  const { comparison } = lineage.at(0)?.annotations ?? {};
  const isComparisonValid = comparison && comparison.basis === computeComparisonFingerprint(options, data.counts);
  return [
    reorderTopics(model, order),
    isComparisonValid ? { ...namedAnnotations, comparison } : namedAnnotations,
    findSuccessor,
  ];
}

function summarizeFit(
  { corpus, model, options, annotations, inferred, embeddings }: StudyData,
  { data: { counts, sideInformation = {} }, unusedExampleIds }: PreparedFit,
  seconds: FitSummary['seconds'],
): FitSummary {
  const [, unknownSeeds] = resolveSeedWords(corpus, options);
  const { corrections = [] } = annotations;
  const unplacedCount = corrections.filter(
    ({ document, topic }) => document === undefined || topic === undefined,
  ).length;
  const unmatchableRules = findUnmatchableRules(options);
  const hasStructure = detectTopicStructure(counts);
  return {
    hasStructure,
    ...getReadingChoices(corpus),
    model: model.kind,
    documents: getDocumentCount(counts),
    excluded: countExcludedDocuments(corpus),
    tokens: countTotalTokens(counts),
    vocabulary: corpus.terms.length,
    topics: model.topicCount,
    iterations: model.iterationCount,
    converged: model.converged,
    [getModelFamily(model.kind).objective]: getFinalObjective(model),
    seconds,
    shortTexts:
      countTotalTokens(counts) <= MAX_SHORT_TEXT_TOKENS * getDocumentCount(counts) && corpus.files[0].kind !== 'counts',
    notices: [
      ...(hasStructure ? [] : [describeMissingStructure()]),
      ...summarizeReading(corpus),
      ...(embeddings && inferred.documents.length > 0
        ? [t('{0} of those left out were given a topic by their meaning.', inferred.documents.length)]
        : []),
      ...(embeddings && !getUsableEmbeddings(counts, sideInformation)
        ? [t('These documents are long, so their words decide the topics. Their meaning serves Find and Related.')]
        : []),
    ],
    warnings: [
      unknownSeeds.length > 0 &&
        t('These seed words are not in the vocabulary, and were not used: {0}.', unknownSeeds.join(', ')),
      unmatchableRules.length > 0 &&
        t(
          'These word rules can match nothing, since each must be one word or phrase: {0}.',
          formatQuotedList(unmatchableRules),
        ),
      unusedExampleIds.length > 0 &&
        t('{0} examples are of no modelled document, such as “{1}”.', unusedExampleIds.length, unusedExampleIds[0]),
      ...defineVariables(corpus.covariates, options).notices,
      describeUnmatchedNames(annotations),
      unplacedCount > 0 && describeUnplacedCorrections(unplacedCount),
    ].filter((line) => line !== false),
  };
}

/**
 * @param getLineage returns the earlier fits whose topic ids and names are inherited. It is called after fitting, so
 *   that a rename made during the fit is included.
 * @param trySave saves the result, or returns false if `lineage` has become out of date. The annotations are then
 *   inherited again, without fitting again.
 */
export async function fitStudy(
  request: FitRequest,
  context: ReadContext,
  getLineage?: (corpus: Corpus) => Promise<Lineage[]>,
  trySave?: (data: StudyData, lineage: Lineage[]) => Promise<boolean>,
): Promise<[StudyData, FitSummary]> {
  const startTime = performance.now();
  const getElapsedMs = (): number => Math.round(performance.now() - startTime);
  const { config, overrides, merged } = await resolveFitSettings(request);
  const prepared = await prepareFit(request, merged, context);
  const readMs = getElapsedMs();

  const { corpus, data, settings } = prepared;
  validateFit(data, settings);
  const inheritLineage = async (runtime: KernelRuntime, unorderedModel: TopicModel): Promise<OrderedFit> => {
    const lineage = (await getLineage?.(corpus)) ?? [];
    const [model, annotations, findSuccessor] = orderAndNameTopics(unorderedModel, prepared, lineage);
    const inferred = await inferExcludedDocuments(runtime, prepared, model);
    const filtered = await inferFilteredDocuments(runtime, prepared, model);
    return { unorderedModel, model, annotations, inferred, filtered, lineage, findSuccessor };
  };
  let orderedFit = await withKernelRuntime(context.threads, async (runtime) =>
    inheritLineage(runtime, await fitModel(runtime, data, settings, context.progress)),
  );
  const fitMs = getElapsedMs() - readMs;

  context.progress('saving', 0);
  for (;;) {
    const studyData = await createStudyData(request, { config, overrides }, prepared, orderedFit, context);
    const seconds = { read: readMs / 1000, fit: fitMs / 1000, total: getElapsedMs() / 1000 };
    if (!trySave || (await trySave(studyData, orderedFit.lineage)))
      return [studyData, summarizeFit(studyData, prepared, seconds)];
    const { unorderedModel } = orderedFit;
    orderedFit = await withKernelRuntime(context.threads, (runtime) => inheritLineage(runtime, unorderedModel));
  }
}

/** A fitted model, with its topics ordered and annotated according to `lineage`. */
interface OrderedFit extends Pick<StudyData, 'model' | 'annotations' | 'inferred' | 'filtered'> {
  unorderedModel: TopicModel;
  lineage: Lineage[];
  findSuccessor: (previousId: number) => number;
}

/** Adds the excerpts, and refits the subtopics of the previous fit. */
async function createStudyData(
  request: FitRequest,
  { config, overrides }: Pick<StudyData, 'config' | 'overrides'>,
  prepared: PreparedFit,
  { model, annotations, inferred, filtered, lineage, findSuccessor }: OrderedFit,
  context: ReadContext,
): Promise<StudyData> {
  const { corpus, data, options } = prepared;
  const previousSubtopics = lineage.at(0)?.annotations.subtopics;
  const { plan, content, counts } = data;
  const excerpts = await selectExcerpts(createTopicMatrices(model, counts), {
    corpus,
    modelledDocuments: listModelledDocuments(corpus.registry),
    groups: content?.documentGroups,
    lexicon: new Lexicon(corpus, options),
    texts: prepared.texts,
  });
  const studyData: StudyData = {
    target: request.source.target,
    config,
    overrides: toPortableOptions(overrides),
    options,
    corpus,
    plan,
    content,
    model,
    ...prepared.sideInformationSources,
    inferred,
    filtered,
    excerpts,
    annotations: {
      ...annotations,
      corrections:
        annotations.corrections && new DocumentIdentities(corpus).carryOverCorrections(annotations.corrections),
    },
  };
  if (previousSubtopics?.length)
    studyData.annotations = await refitSubtopics(
      new LoadedStudy(studyData, request.source),
      previousSubtopics,
      findSuccessor,
      {
        ...context,
        progress() {},
      },
    );
  return studyData;
}

export interface FitSummary extends ReadingChoices {
  /** Whether words co-occur more than in permuted text. If not, the topics may be noise, and `notices` starts with that. */
  hasStructure: boolean;
  model: ModelKind;
  documents: number;
  excluded: number;
  tokens: number;
  vocabulary: number;
  topics: number;
  iterations: number;
  converged: boolean;
  logLikelihood?: number;
  bound?: number;
  seconds: { read: number; fit: number; total: number };
  /** Whether the texts are short enough to gain from `meaning`. */
  shortTexts: boolean;
  /** What was excluded or altered while the corpus was read. */
  notices: string[];
  /** The settings and annotations that could not be applied. */
  warnings: string[];
}
