/** The table of regression coefficients, with a row for each term and a column for each topic. */
import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../../common/captions';
import { formatInteger, joinSentences } from '../../../common/formatting';
import type { Coefficients } from '../../../effects/types';
import type { Table } from '../../../rendering/blocks';
import { formatDecimal, getLevelLabel, getTopicSummary, getVariableLabel } from '../../../rendering/format';
import type { ColumnFactor } from '../../../stats/design-matrix';
import type { TestedEstimate } from '../../../stats/intervals';
import type { Overview } from '../../../study/overview';
import { describeContrastMethod } from './descriptions';

/** A coefficient gets one star for each of these that its q value is below. */
const SIGNIFICANCE_LEVELS = [0.05, 0.01, 0.001];

function formatTermLabel(overview: Overview, factors: ColumnFactor[]): string {
  const labels = factors.map(({ name, level, splineColumn, scale }) => {
    const label = getVariableLabel(overview, name);
    if (level !== undefined) return `${label}: ${getLevelLabel(level, overview, name)}`;
    if (splineColumn !== undefined) return t('{0} (spline {1})', label, splineColumn);
    if (scale === 'log') return t('{0} (log)', label);
    return scale === 'year' ? t('{0} (per year)', label) : label;
  });
  return labels.join(' × ') || t('Intercept');
}

/** Formats `value` in percentage points, with 1 to 8 decimals: enough for two significant digits of `standardError`. */
function formatScaledPoints(value: number, standardError: number): string {
  const decimals = Math.min(Math.max(1, 1 - Math.floor(Math.log10(100 * standardError || 1))), 8);
  return formatDecimal(100 * value, decimals);
}

export function createRegressionTable(overview: Overview, { topics, terms, references, method }: Coefficients): Table {
  const visibleTopics = topics
    .map((id, topicIndex) => ({ topicIndex, ...getTopicSummary(overview, id) }))
    .filter(({ hidden }) => !hidden);
  const formatCell = ({ estimate, standardError, q }: TestedEstimate, isTested: boolean): string => {
    const stars = isTested ? '*'.repeat(SIGNIFICANCE_LEVELS.filter((level) => q < level).length) : '';
    return `${formatScaledPoints(estimate, standardError)}${stars} (${formatScaledPoints(standardError, standardError)})`;
  };
  return {
    title: t('Regression table'),
    header: ['', ...visibleTopics.map(formatTopicLabel)],
    rows: [
      ...terms.map(({ factors, tests }) => [
        formatTermLabel(overview, factors),
        ...visibleTopics.map(({ topicIndex }) => formatCell(tests[topicIndex], factors.length > 0)),
      ]),
      ['N', ...visibleTopics.map(() => formatInteger(method.documentCount))],
    ],
    note: joinSentences(
      t(
        'Percentage points, with CR2 standard errors in brackets. * q < 0.05, ** q < 0.01, *** q < 0.001, where q allows for testing every topic.',
      ),
      references.length > 0 &&
        t('Reference levels: {0}.', references.map((factor) => formatTermLabel(overview, [factor])).join('; ')),
      describeContrastMethod(overview, { method }),
    ),
    data: [
      ['topic', 'name', 'term', 'estimate', 'standardError', 'lower', 'upper', 'p', 'q'],
      visibleTopics.flatMap(({ id, name, topicIndex }) =>
        terms.map(({ term, tests }) => [
          id + 1,
          name,
          term,
          ...(['estimate', 'standardError', 'lower', 'upper', 'p', 'q'] as const).map((key) => tests[topicIndex][key]),
        ]),
      ),
    ],
  };
}
