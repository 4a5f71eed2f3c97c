import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { formatInteger } from '../../common/formatting';
import type { TopicSummary } from '../../common/topics';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawBars } from '../../rendering/charts/rows';
import { formatPercent, getLevelLabel, getTopicColour, getVariableLabel } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { GroupMeans } from './schema';

export function createGroupMeansChart(
  overview: Overview,
  topic: TopicSummary,
  { covariate, groups }: GroupMeans,
  onSelect?: SelectHandler<[group: GroupMeans['groups'][number]]>,
): Chart {
  const rows = groups.map((group) => ({
    label: getLevelLabel(group.label, overview, covariate),
    value: group.proportion,
    colour: getTopicColour(topic.id),
    valueLabel: formatPercent(group.proportion),
    description: t(
      '{0}: {1} on average, in {2} documents',
      getLevelLabel(group.label, overview, covariate),
      formatPercent(group.proportion),
      formatInteger(group.documentCount),
    ),
    onSelect: onSelect && (() => onSelect(group)),
  }));
  return {
    title: t('{0}, by {1}', formatTopicLabel(topic), getVariableLabel(overview, covariate)),
    note:
      overview.response === 'assignment' ? t('Share of answers, in percent.') : t('Mean share of words, in percent.'),
    draw: (width) => drawBars(rows, width),
    data: [
      [covariate, 'share', 'documents'],
      groups.map(({ label, proportion, documentCount }) => [label, proportion, documentCount]),
    ],
  };
}
