/** Sentences that describe a contrast's findings and its estimation method. */
import { t } from '@vscode/l10n';
import { describeIntervalScope } from '../../../common/captions';
import { argmax } from '../../../common/collections';
import { formatInteger, joinSentences } from '../../../common/formatting';
import type { TopicListIndex } from '../../../common/topics';
import type { Contrast, EstimationMethod, TrendContrast } from '../../../effects/types';
import {
  describeNesting,
  FDR_THRESHOLD,
  formatAxisValue,
  formatPercent,
  formatPercentagePoints,
  getFormulaLabel,
  getLevelLabel,
  getTopicSummary,
  getVariableLabel,
} from '../../../rendering/format';
import type { TestedEstimate } from '../../../stats/intervals';
import type { Overview } from '../../../study/overview';

/** Returns the index in `topics` of the largest significant difference or, if there is none, of the smallest p. */
export function findStrongestDifference({ differences }: Contrast): TopicListIndex {
  const getPriority = ({ q, estimate, p }: Contrast['differences'][number]): number =>
    q < FDR_THRESHOLD ? 1 + Math.abs(estimate) : 1 - p;
  return argmax(differences.map(getPriority));
}

function describeNonSignificance({ p, q }: TestedEstimate): string | false {
  return (
    q >= FDR_THRESHOLD &&
    (p < FDR_THRESHOLD
      ? t('This does not survive the correction for testing every topic.')
      : t('This could be chance.'))
  );
}

/** Describes a peak whose interval is above those of both endpoints, since their difference does not reveal it. */
function describePeak({ overall, grid, endpoints, isDate }: TrendContrast, topicIndex: TopicListIndex): string | false {
  const points = overall.flatMap((proportions, i) =>
    grid[i] >= endpoints[0] && grid[i] <= endpoints[1] ? [{ x: grid[i], ...proportions[topicIndex] }] : [],
  );
  const peak = points.at(argmax(points.map(({ estimate }) => estimate)));
  return (
    peak !== undefined &&
    peak.lower > Math.max(points[0].upper, points[points.length - 1].upper) &&
    t('In between, it peaks at about {0} near {1}.', formatPercent(peak.estimate, 0), formatAxisValue(peak.x, isDate))
  );
}

/** Describes how the trend differs between two groups. Returns undefined if the contrast has no interaction. */
export function describeInteraction(
  overview: Overview,
  { by = '', interaction }: TrendContrast,
  topicIndex: TopicListIndex,
): string | undefined {
  if (!interaction) return undefined;
  const difference = interaction.differences[topicIndex];
  const formattedValues = [difference.estimate, difference.lower, difference.upper].map((value) =>
    formatPercentagePoints(value, true),
  );
  return joinSentences(
    t(
      'The change where {0} is {1}, minus that where it is {2}, is {3} points; 95% interval {4} to {5}.',
      getVariableLabel(overview, by),
      ...interaction.pair.map((level) => getLevelLabel(level, overview, by)),
      ...formattedValues,
    ),
    describeNonSignificance(difference),
  );
}

export function describeFinding(overview: Overview, contrast: Contrast, topicIndex: TopicListIndex): string {
  const { estimate, lower, upper, isOutOfRange } = contrast.differences[topicIndex];
  const { name } = getTopicSummary(overview, contrast.topics[topicIndex]);
  const covariate = getVariableLabel(overview, contrast.covariate);
  const [magnitude, lowerBound, upperBound] = (
    estimate >= 0 ? [estimate, lower, upper] : [-estimate, -upper, -lower]
  ).map((value) => formatPercentagePoints(value));
  if (isOutOfRange && contrast.kind === 'trend')
    return t(
      'The curve does not fit “{0}”: it would change by more than the whole of a document. Compare stretches of {1} in the Topic view.',
      name,
      covariate,
    );
  let finding: string;
  if (contrast.kind === 'levels') {
    const [higherLevel, lowerLevel] = (estimate >= 0 ? contrast.pair : contrast.pair.toReversed()).map((level) =>
      getLevelLabel(level, overview, contrast.covariate),
    );
    finding = t(
      '“{0}” is {1} points more common where {2} is {3} than where it is {4}; 95% interval {5} to {6}.',
      name,
      magnitude,
      covariate,
      higherLevel,
      lowerLevel,
      lowerBound,
      upperBound,
    );
  } else {
    const [from, to] = contrast.endpoints.map((value) => formatAxisValue(value, contrast.isDate));
    const messageArguments = [name, magnitude, covariate, from, to, lowerBound, upperBound];
    finding =
      estimate >= 0
        ? t('“{0}” rises by {1} points as {2} goes from {3} to {4}; 95% interval {5} to {6}.', ...messageArguments)
        : t('“{0}” falls by {1} points as {2} goes from {3} to {4}; 95% interval {5} to {6}.', ...messageArguments);
  }
  return joinSentences(
    finding,
    describeNonSignificance(contrast.differences[topicIndex]),
    contrast.kind === 'trend' && describePeak(contrast, topicIndex),
    contrast.kind === 'trend' &&
      contrast.isOutOfRange[topicIndex] &&
      t('The curve does not fit everywhere: in places it leaves 0 to 100%, and is drawn at that edge.'),
  );
}

function describeRegression(overview: Overview, method: EstimationMethod): string {
  const formula = getFormulaLabel(overview, method.formula);
  const [documentCount, totalCount] = [method.documentCount, method.totalCount].map(formatInteger);
  if (method.isCodeOutcome)
    return t(
      'Estimated by regressing whether an answer has each code on {0}, among {1} of {2} documents.',
      formula,
      documentCount,
      totalCount,
    );
  if (method.response === 'assignment')
    return t(
      'Estimated by regressing whether an answer is assigned to each topic on {0}, among {1} of {2} documents.',
      formula,
      documentCount,
      totalCount,
    );
  return method.documentCount < method.totalCount
    ? t(
        'Estimated by regressing each topic’s unbiased share on {0}, among {1} of {2} documents.',
        formula,
        documentCount,
        totalCount,
      )
    : t('Estimated by regressing each topic’s unbiased share on {0}, among all {1} documents.', formula, documentCount);
}

export function describeContrastMethod(
  overview: Overview,
  contrast: Contrast | { method: EstimationMethod; kind?: undefined; controls?: undefined },
): string {
  const { blankCount, outOfVocabularyCount, missingCount, hiddenTopicCount, clusters, weights, calibration } =
    contrast.method;
  const getLabel = (name: string): string => getVariableLabel(overview, name);
  const controls = contrast.controls?.map(getLabel).join(', ');
  const trend = contrast.kind === 'trend' ? contrast : undefined;
  const suppressedLevelCount = (contrast.kind === 'levels' && contrast.suppressedLevelCount) || 0;
  return joinSentences(
    describeRegression(overview, contrast.method),
    blankCount > 0 && t('{0} were blank or non-responses.', formatInteger(blankCount)),
    outOfVocabularyCount > 0 && t('{0} had no known word.', formatInteger(outOfVocabularyCount)),
    missingCount > 0 && t('{0} lacked a value or a weight.', formatInteger(missingCount)),
    controls &&
      (trend
        ? t('The curve holds {0} fixed.', controls)
        : t('The difference holds {0} fixed. Each level’s share is its own documents’ mean.', controls)),
    trend &&
      trend.endpoints[0] > trend.grid[0] &&
      t('A curve is least sure at its ends, so the change leaves out the first and last tenth of the documents.'),
    trend?.by && t('The lines come from adding the interaction with {0}.', getLabel(trend.by)),
    hiddenTopicCount > 0 && t('{0} hidden topics count in the correction for testing every topic.', hiddenTopicCount),
    suppressedLevelCount > 0 && t('{0} levels with fewer than five documents are not shown.', suppressedLevelCount),
    clusters
      ? t('Errors are clustered by {0} ({1} clusters).', getLabel(clusters.name), formatInteger(clusters.count))
      : t('Errors are robust to unequal variance.'),
    describeNesting(overview, clusters?.name, clusters?.nestedCovariate),
    weights && t('Documents are weighted by {0}.', getLabel(weights)),
    calibration !== undefined &&
      (calibration >= 1.005
        ? t(
            'The fit saw this covariate, so errors are widened {0} times, as refits with it shuffled showed they must be.',
            calibration.toFixed(2),
          )
        : t('Refits with this covariate shuffled showed no need to widen the errors.')),
    contrast.method.response === 'assignment'
      ? t('Shares are percentages of answers, and differences are percentage points.')
      : t('Shares are percentages of a document’s words, and differences are percentage points.'),
    describeIntervalScope(),
  );
}
