import { t } from '@vscode/l10n';
import type { Chart } from '../../rendering/charts/chart';
import { drawLines } from '../../rendering/charts/lines';
import { getTopicColour } from '../../rendering/format';
import type { Comparison, ComparisonRow } from '../../storage/annotation-types';

export function createComparisonCharts({
  results,
  asked: topicCounts,
  suggested,
}: Comparison): (Chart & { measure: string })[] {
  const measures: [key: keyof ComparisonRow, title: string, yLabel: string][] = [
    [
      'heldOut',
      t('Predicting hidden words (held-out likelihood)'),
      t('Higher is better; the band is one standard error'),
    ],
    ['coherence', t('Words that occur together (coherence)'), t('Higher is better')],
    ['exclusivity', t('Words of a topic’s own (exclusivity)'), t('Higher is better')],
    ['dispersion', t('What is left unexplained (residual dispersion)'), t('Nearer 1 is better')],
  ];
  return measures.flatMap(([key, title, yLabel]) => {
    const rows = results.flatMap((row) =>
      typeof row[key] === 'number'
        ? [{ topics: row.topics, value: row[key], error: key === 'heldOut' ? row.heldOutError : undefined }]
        : [],
    );
    const points = rows.map(({ topics, value, error }) => ({
      x: topics,
      y: value,
      ...(error !== undefined && { lower: value - error, upper: value + error }),
      marker: { description: `${t('{0} topics', topics)}: ${value.toFixed(3)}`, isHighlighted: topics === suggested },
    }));
    const draw = (width: number): SVGSVGElement =>
      drawLines([{ colour: getTopicColour(0), points }], width, {
        xLabel: t('Topics'),
        yLabel,
        height: 170,
        xTicks: topicCounts.length <= 8 ? topicCounts : undefined,
      });
    return rows.length > 0
      ? [{ title, measure: key, draw, data: [['topics', key], rows.map(({ topics, value }) => [topics, value])] }]
      : [];
  });
}
