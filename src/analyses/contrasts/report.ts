import { t } from '@vscode/l10n';
import { MIN_REPORTED_LEVEL_SIZE } from '../../config/defaults';
import type { Section } from '../../config/options-schema';
import type { Contrast, ContrastRequest, LevelsContrast } from '../../effects/types';
import type { Block } from '../../rendering/blocks';
import { replaceTopicsWithCodes } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import {
  createFinding,
  createNote,
  requireValue,
  requireVariable,
  type AnalysisReport,
  type SectionContext,
} from '../report-section';
import { createDifferencesChart, createLevelsChart, createTrendChart } from './figures/charts';
import {
  describeContrastMethod,
  describeFinding,
  describeInteraction,
  findStrongestDifference,
} from './figures/descriptions';
import { createAllTopicsChart } from './figures/heat-map';
import { createRegressionTable } from './figures/regression-table';
import { estimateContrast, estimateRegression } from './query';

interface PreparedContrast {
  /** If the section compares codes, `overview.topics` holds the codes. */
  overview: Overview;
  result: Contrast;
  /** The index in `result.topics` of the section's topic or code, or else of the strongest difference. */
  topicIndex: number;
  methodNote: Block;
}

function createContrastRequest(section: Section): ContrastRequest {
  const { pair, lines, controls, cluster, weights, codes, code, topic, response } = section;
  return {
    covariate: requireVariable(section),
    pair,
    by: lines,
    controls,
    cluster,
    weights,
    codes: codes || code !== undefined,
    include: topic,
    response,
  };
}

function suppressSmallLevels(result: LevelsContrast): LevelsContrast {
  const levels = result.levels.filter(({ documentCount }) => documentCount >= MIN_REPORTED_LEVEL_SIZE);
  const includesPair = result.pair.every((name) => levels.some((level) => level.name === name));
  requireValue(includesPair, t('two levels of {0} documents or more', MIN_REPORTED_LEVEL_SIZE));
  return { ...result, levels, suppressedLevelCount: result.levels.length - levels.length };
}

async function prepareContrast(section: Section, context: SectionContext): Promise<PreparedContrast> {
  const { code, topic } = section;
  let result = await estimateContrast(context.study, context.control, createContrastRequest(section));
  context.recordEstimation({ ...result.method, isRegression: true });
  if (result.kind === 'levels' && context.shouldSuppressSmallLevels(result.covariate))
    result = suppressSmallLevels(result);
  const overview = result.method.isCodeOutcome ? replaceTopicsWithCodes(context.overview) : context.overview;
  const selectedId = code === undefined ? topic : overview.codes.findIndex(({ name }) => name === code);
  const topicIndex = selectedId === undefined ? findStrongestDifference(result) : result.topics.indexOf(selectedId);
  requireValue(topicIndex in result.topics, code === undefined ? t('a visible topic') : t('the code “{0}”', code));
  return { overview, result, topicIndex, methodNote: createNote(describeContrastMethod(overview, result)) };
}

export const sections: AnalysisReport['sections'] = {
  async differences(section, context) {
    const { overview, result, topicIndex, methodNote } = await prepareContrast(section, context);
    return [
      createFinding(describeFinding(overview, result, topicIndex)),
      { chart: createDifferencesChart(overview, result) },
      methodNote,
    ];
  },
  async shares(section, context) {
    const { overview, result, topicIndex, methodNote } = await prepareContrast(section, context);
    const finding = createFinding(describeFinding(overview, result, topicIndex));
    if (result.kind === 'levels')
      return [finding, { chart: createLevelsChart(overview, result, topicIndex) }, methodNote];
    const interaction = describeInteraction(overview, result, topicIndex);
    return [
      finding,
      interaction && { text: interaction },
      { chart: createTrendChart(overview, result, topicIndex) },
      methodNote,
    ];
  },
  async allTopics(section, context) {
    const { overview, result, methodNote } = await prepareContrast(section, context);
    return [
      { chart: requireValue(createAllTopicsChart(overview, result), t('a variable with more levels')) },
      methodNote,
    ];
  },
  async regression(section, { study, overview, control, recordEstimation }) {
    const { by, formula, cluster, weights, response } = section;
    const request = by === undefined ? { formula, cluster, weights, response } : createContrastRequest(section);
    const regression = await estimateRegression(study, control, request);
    recordEstimation({ ...regression.method, isRegression: true });
    const tableOverview = regression.method.isCodeOutcome ? replaceTopicsWithCodes(overview) : overview;
    return [{ table: createRegressionTable(tableOverview, regression) }];
  },
};

export function describeMethod(): string {
  return t(
    'Effects are linear regressions on covariates: of topic assignments for shares of answers, and of unbiased topic shares for shares of words.',
  );
}
