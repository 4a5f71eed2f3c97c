import { t } from '@vscode/l10n';
import { formatInteger } from '../../common/formatting';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawBars } from '../../rendering/charts/rows';
import { getVariableLabel, getWordGroupDisplay, THEME_COLOURS } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { Keyness } from './schema';

/** The two-sided 5% critical value, with no correction for multiple testing. */
const CRITICAL_Z_SCORE = 1.96;

export function describeKeyness(): string {
  return t(
    'Each group against the rest, by log odds with an informative prior, as z-scores. Uses are in brackets, and grey words could be chance.',
  );
}

export function createKeynessChart(
  overview: Overview,
  by: string | undefined,
  group: Keyness['groups'][number],
  onSelect?: SelectHandler<[word: string]>,
): Chart {
  const { label, colour } = getWordGroupDisplay(overview, group);
  const rows = group.words.map(({ term, count, score }) => ({
    label: `${term} (${formatInteger(count)})`,
    value: score,
    isMuted: score < CRITICAL_Z_SCORE,
    colour: score < CRITICAL_Z_SCORE ? THEME_COLOURS.muted : colour,
    valueLabel: score.toFixed(1),
    description: t('{0}: {1} uses, z = {2}', term, formatInteger(count), score.toFixed(2)),
    onSelect: onSelect && (() => onSelect(term)),
  }));
  const titlePrefix = by === undefined ? '' : `${getVariableLabel(overview, by)}: `;
  return {
    title: `${titlePrefix}${label} (${formatInteger(group.documentCount)})`,
    draw: (width) => drawBars(rows, width),
    data: [['term', 'count', 'score'], group.words.map(({ term, count, score }) => [term, count, score])],
  };
}
