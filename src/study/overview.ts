/** The summary of a study that the panel and the tree views show. */
import { describeUnplacedCorrections } from '../common/captions';
import { compareCodeUnits, sum } from '../common/collections';
import type { ReadingChoices, TopicResponse, TopicSummary } from '../common/topics';
import type { ModelKind } from '../config/option-values';
import type { CodeRule, Section } from '../config/options-schema';
import { isPassage } from '../corpus/corpus';
import { getContentGroupNames } from '../stats/content-groups';
import type { Comparison } from '../storage/annotation-types';
import { selectUnplacedCorrections } from './annotations/unplaced-corrections';
import { countExclusionsByReason, getReadingChoices } from './corpus-summary';
import type { LoadedStudy } from './loaded-study';
import type { SettingProblem } from './sample/definitions';
import { getDefaultResponse, getSurveyDesign } from './sample/estimation-context';

function listSettingProblems({ definitions, configProblem }: LoadedStudy): SettingProblem[] {
  const problems = definitions.listProblems();
  return configProblem ? [{ kind: 'file', name: '', message: configProblem }, ...problems] : problems;
}

/** Messages about invalid stored files, variables that cannot be defined, and corrections that cannot be applied. */
export function listStudyProblems(study: LoadedStudy): string[] {
  const unplacedCount = selectUnplacedCorrections(study, study.annotations.corrections).length;
  return [
    ...study.storageProblems,
    ...new Set(listSettingProblems(study).map(({ message }) => message)),
    ...(unplacedCount > 0 ? [describeUnplacedCorrections(unplacedCount)] : []),
  ];
}

export function createOverview(study: LoadedStudy): Overview {
  const { fit, id, groupedTopics, annotations } = study;
  const { corpus, model, options, content, modelledDocuments, target } = fit;
  const { text } = getReadingChoices(corpus);
  const { defined, getVariables, getRowFilters, getSkippedCodes } = study.definitions;
  const codes = Object.entries(defined.codes ?? {}).map(([name, rule]) => ({ name, ...rule }));
  const response = getDefaultResponse(study);
  const { file } = corpus.registry;
  // The documents of a file are consecutive.
  let fileCount = 0;
  for (let row = 0; row < modelledDocuments.length; row++)
    if (row === 0 || file[modelledDocuments[row]] !== file[modelledDocuments[row - 1]]) fileCount++;
  return {
    ...getReadingChoices(corpus),
    modelId: id,
    kind: model.kind,
    target,
    topics: groupedTopics.getSummaries(response),
    response,
    baseCount: (response === 'assignment' ? study.sample.answeredDocuments : study.sample.analyzedDocuments).length,
    unmatchedNames: annotations.unmatchedNames,
    documentCount: modelledDocuments.length,
    fileCount,
    hasPassages: modelledDocuments.some((document) => isPassage(corpus, document)),
    tokenCount: sum(groupedTopics.topics.documentLengths),
    termCount: corpus.terms.length,
    iterationCount: model.iterationCount,
    converged: model.converged,
    hasStructure: fit.hasStructure(),
    exclusions: countExclusionsByReason(corpus),
    prevalence: options.prevalence,
    contentGroups: content ? getContentGroupNames(content) : [],
    content: content?.covariates.map(({ name }) => name) ?? [],
    ...getSurveyDesign(study),
    questions:
      text.length > 0
        ? [...text, ...corpus.privateColumns.flatMap(({ name, kind }) => (kind === 'text' ? name : []))].sort(
            compareCodeUnits,
          )
        : [],
    isTabular: study.fit.isTabular(),
    codes: codes.filter(({ name }) => !getSkippedCodes().has(name)),
    skippedCodes: codes.filter(({ name }) => getSkippedCodes().has(name)),
    settingProblems: listSettingProblems(study),
    variableLabels: getVariables().covariates.flatMap(({ name, label }): Overview['variableLabels'] =>
      label && label !== name ? [[name, label]] : [],
    ),
    levelLabels: getVariables().covariates.flatMap(({ name, levelLabels: levelLabels = {} }) =>
      Object.entries(levelLabels).map(([level, label]): Overview['levelLabels'][number] => [name, level, label]),
    ),
    report: defined.report ?? [],
    comparison: annotations.comparison,
    rowFilterVariables: Object.keys(getRowFilters().rows),
    correctedCount: groupedTopics.corrected.correctedTopics.size,
    unplacedCount: selectUnplacedCorrections(study, annotations.corrections).length,
    propagatedCount: groupedTopics.corrected.propagatedTopics.size,
    problems: listStudyProblems(study),
  };
}

export interface Overview extends ReadingChoices {
  /** Changes whenever the model does. */
  modelId: string;
  kind: ModelKind;
  target: string;
  topics: TopicSummary[];
  /** The quantity in each topic's `proportion`, and the number of documents that it is a share of. */
  response: TopicResponse;
  baseCount: number;
  /** Custom names from earlier fits that match no topic of this one. */
  unmatchedNames: string[];
  documentCount: number;
  fileCount: number;
  hasPassages: boolean;
  tokenCount: number;
  termCount: number;
  iterationCount: number;
  converged: boolean;
  /** Whether words co-occur more than in permuted text. */
  hasStructure: boolean;
  exclusions: { reason: string; description: string; count: number }[];
  prevalence?: string;
  /** The names of the content groups. */
  contentGroups: string[];
  content: string[];
  cluster?: string;
  weights?: string;
  /** The names of the table's free-text columns, including those that were fitted. */
  questions: string[];
  /** Whether the documents are rows of tables, which are listed with their full texts. */
  isTabular: boolean;
  codes: (CodeRule & { name: string })[];
  /** The codes that cannot be counted. They are not in `codes`. */
  skippedCodes: Overview['codes'];
  /** The causes of those of `problems` that come from settings. */
  settingProblems: SettingProblem[];
  /** Only the variables whose label differs from their name. */
  variableLabels: [name: string, label: string][];
  levelLabels: [name: string, level: string, label: string][];
  /** The configured report sections, including those of other text columns. */
  report: Section[];
  comparison?: Comparison;
  /** The variables that the `rows` setting filters by. */
  rowFilterVariables: string[];
  /** The number of documents that the user has corrected. */
  correctedCount: number;
  /** The number of corrections whose document or topic this fit lacks. */
  unplacedCount: number;
  /** The number of other documents whose topic those corrections changed. */
  propagatedCount: number;
  /** The result of `listStudyProblems`. */
  problems: string[];
}
