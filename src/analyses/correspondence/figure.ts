import { t } from '@vscode/l10n';
import { formatInteger } from '../../common/formatting';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawScatter, type ScatterPoint } from '../../rendering/charts/scatter';
import {
  formatPercent,
  getTopicColour,
  getVariableLabel,
  getWordGroupDisplay,
  THEME_COLOURS,
} from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { WordGroup } from '../../study/sample/word-groups';
import type { WordCorrespondence } from './schema';

export function createCorrespondenceChart(
  overview: Overview,
  { by, words, groups, inertia }: WordCorrespondence,
  onSelectWord?: SelectHandler<[word: string]>,
  onSelectGroup?: SelectHandler<[group: WordGroup]>,
): Chart {
  const points: ScatterPoint[] = [
    ...groups.map((group) => {
      const { label, colour } = getWordGroupDisplay(overview, group);
      return {
        ...group,
        label,
        radius: 6,
        isEmphasized: true,
        colour: by === undefined ? colour : getTopicColour(3),
        description: `${label} (${formatInteger(group.documentCount)})`,
        onSelect: onSelectGroup && (() => onSelectGroup(group)),
      };
    }),
    ...words.map((word) => ({
      ...word,
      label: word.term,
      radius: 3,
      colour: by === undefined ? THEME_COLOURS.muted : getTopicColour(0),
      description: `${word.term} (${formatInteger(word.documentFrequency)})`,
      onSelect: onSelectWord && (() => onSelectWord(word.term)),
    })),
  ];
  const formatAxisLabel = (axis: number): string => t('Axis {0} ({1})', axis + 1, formatPercent(inertia[axis], 0));
  const axisLabels: [string, string] = [formatAxisLabel(0), formatAxisLabel(1)];
  return {
    title: t('Correspondence of words and {0}', by === undefined ? t('Topics') : getVariableLabel(overview, by)),
    note: t(
      'A word is typical of the groups (squares) that lie the same way from the centre. Both are in principal coordinates; groups of under five documents are left out.',
    ),
    draw: (width) => drawScatter(points, width, { axisLabels, height: Math.min(Math.max(0.7 * width, 480), 640) }),
    data: [
      ['kind', 'name', 'x', 'y'],
      points.map(({ isEmphasized, label, x, y }) => [isEmphasized ? 'group' : 'word', label, x, y]),
    ],
  };
}
