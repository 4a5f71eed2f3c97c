/** The inputs of effect estimation, taken from a study's current state. */
import { memoize } from '../../common/collections';
import { NO_TOPIC, type TopicColumn, type TopicResponse } from '../../common/topics';
import type { EstimationContext } from '../../effects/estimation-context';
import type { SurveyDesign } from '../../effects/types';
import { selectDocuments } from '../../stats/document-term-matrix';
import type { OutcomeMatrix } from '../../stats/regression';
import { makeTopicDominant } from '../annotations/correction-model';
import { countUnfittedDocuments } from '../corpus-summary';
import type { FittedModel } from '../fitted-model';
import { createSideInformation } from '../fitting/embed-corpus';
import type { GroupedTopics } from '../grouped-topics';
import { LoadedStudy } from '../loaded-study';

export function getSurveyDesign({ sample }: LoadedStudy): SurveyDesign {
  return sample.surveyDesign;
}

/** The quantity that the panel and the report show: a share of answers for a table, and otherwise a share of words. */
export function getDefaultResponse({ fit }: LoadedStudy): TopicResponse {
  return fit.isTabular() ? 'assignment' : 'proportion';
}

/** Applies the user's corrections to `proportions`, whose rows are `documents`. */
function correctProportions(
  { corrected: { correctedTopics, propagatedTopics }, columnByTopic }: GroupedTopics,
  documents: Uint32Array,
  proportions: OutcomeMatrix,
): OutcomeMatrix {
  const { outcomeCount } = proportions;
  if (correctedTopics.size === 0 || outcomeCount === 1) return proportions;
  const values = proportions.values.slice();
  documents.forEach((document, row) => {
    const topic = correctedTopics.get(document) ?? propagatedTopics.get(document);
    if (topic === undefined) return;
    const mixture = values.subarray(row * outcomeCount, (row + 1) * outcomeCount);
    if (topic === NO_TOPIC) {
      if (correctedTopics.has(document)) mixture.fill(0);
      return;
    }
    makeTopicDominant(mixture, columnByTopic[topic]);
  });
  return { ...proportions, values };
}

/** A context whose outcomes are 1 if an answer is assigned to a topic, and else 0: what Counts counts. */
function createAssignmentContext(study: LoadedStudy): EstimationContext {
  const context = createEstimationContext(study);
  const { answeredDocuments } = study.sample;
  const { primary, secondary } = study.groupedTopics.getAssignment();
  const outcomeCount = study.groupedTopics.members.length;
  const values = new Float32Array(answeredDocuments.length * outcomeCount);
  answeredDocuments.forEach((document, row) => {
    if (primary[document] !== NO_TOPIC) values[row * outcomeCount + primary[document]] = 1;
    if (secondary[document] !== NO_TOPIC) values[row * outcomeCount + secondary[document]] = 1;
  });
  return {
    ...context,
    response: 'assignment',
    includedDocuments: answeredDocuments,
    outcomes: { outcomeCount, values },
    countUnfittedDocuments: () => ({ ...context.countUnfittedDocuments(), outOfVocabularyCount: 0 }),
  };
}

export function createResponseContext(study: LoadedStudy, response: TopicResponse = 'proportion'): EstimationContext {
  return response === 'assignment' ? createAssignmentContext(study) : createEstimationContext(study);
}

/** Keyed by the fit's `columnByTopic`. The copy keys the cached proportions of the extended documents. */
const extendedGroupings = new WeakMap<TopicColumn[], TopicColumn[]>();
const extendedFits = new WeakMap<FittedModel, Pick<EstimationContext, 'model' | 'counts' | 'modelledDocuments'>>();

/** Merges the rows that the fit's row filter left out into the model's documents, in registry order. */
function extendFit({
  fit,
  definitions,
}: LoadedStudy): Pick<EstimationContext, 'model' | 'counts' | 'modelledDocuments'> {
  const { model, filtered, corpus } = fit;
  const documents = definitions.getUnfilteredDocuments();
  const mixtures = new Float32Array(documents.length * model.topicCount);
  let fittedCount = 0;
  documents.forEach((document, row) => {
    const [source, sourceRow] =
      fit.modelledDocuments[fittedCount] === document ? [model, fittedCount++] : [filtered, row - fittedCount];
    const offset = sourceRow * model.topicCount;
    mixtures.set(source?.mixtures.subarray(offset, offset + model.topicCount) ?? [], row * model.topicCount);
  });
  return {
    model: { ...model, mixtures },
    counts: selectDocuments(corpus.counts, documents),
    modelledDocuments: documents,
  };
}

export function createEstimationContext(study: LoadedStudy): EstimationContext {
  const { fit, groupedTopics } = study;
  const fitContext = createFitContext(study);
  if (!fit.filtered || fitContext.includedDocuments.every((document) => !fit.corpus.registry.reason[document]))
    return fitContext;
  const extendedFit = memoize(extendedFits, fit, () => extendFit(study));
  return {
    ...fitContext,
    ...extendedFit,
    mixtureDocuments: extendedFit.modelledDocuments,
    fitContext,
    groupedTopics: {
      columnByTopic: memoize(extendedGroupings, groupedTopics.columnByTopic, () => [...groupedTopics.columnByTopic]),
      getTopicId: (column) => groupedTopics.getTopicId(column),
      getVisibleColumns: () => groupedTopics.getVisibleColumns(),
    },
    correctProportions: (proportions) => correctProportions(groupedTopics, extendedFit.modelledDocuments, proportions),
  };
}

function createFitContext(study: LoadedStudy): EstimationContext {
  const { fit, groupedTopics, calibrations, definitions } = study;
  const { cacheDirectory } = study.environment;
  const corpus = definitions.getCorpus();
  return {
    model: fit.model,
    settings: fit.getModelSettings(),
    counts: fit.getTopics().counts,
    sideInformation: createSideInformation(fit, fit.modelledDocuments.length),
    covariateDesign: fit,
    covariates: corpus.covariates,
    getSplitFileIndex: study.sample.getSplitFileIndex,
    modelledDocuments: fit.modelledDocuments,
    includedDocuments: definitions.getModelledDocuments(),
    mixtureDocuments: fit.modelledDocuments,
    fitCovariates: fit.getFitCovariates(),
    getCovariateSummaries: definitions.getCovariateSummaries,
    privateColumns: corpus.privateColumns.map(({ name }) => name),
    countUnfittedDocuments: () => countUnfittedDocuments(corpus),
    surveyDesign: getSurveyDesign(study),
    groupedTopics,
    correctProportions: (proportions) => correctProportions(groupedTopics, fit.modelledDocuments, proportions),
    calibrations,
    getCachePathPrefix: () => cacheDirectory && `${cacheDirectory}/${study.id}`,
  };
}
