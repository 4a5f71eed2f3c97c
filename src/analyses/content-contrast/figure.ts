import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { formatInteger } from '../../common/formatting';
import type { TopicSummary } from '../../common/topics';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawBars } from '../../rendering/charts/rows';
import { getTopicColour } from '../../rendering/format';
import type { ContentContrast } from './schema';

export function createContentContrastChart(
  topic: TopicSummary,
  groupLabels: string[],
  words: ContentContrast['words'],
  onSelect?: SelectHandler<[word: string]>,
): Chart {
  const rows = words.map(({ word, score, firstProbability, secondProbability, frequency }) => {
    const ratio = (score > 0 ? firstProbability / secondProbability : secondProbability / firstProbability).toFixed(1);
    return {
      label: `${word} (${formatInteger(frequency)})`,
      value: Math.log(firstProbability / secondProbability),
      colour: getTopicColour(topic.id),
      valueLabel: `${groupLabels[score > 0 ? 0 : 1].slice(0, 14)} ×${ratio}`,
      description: t('{0}: {1} times as likely in {2}', word, ratio, groupLabels[score > 0 ? 0 : 1]),
      onSelect: onSelect && (() => onSelect(word)),
    };
  });
  return {
    title: t('How the groups word {0}', formatTopicLabel(topic)),
    note:
      words.length > 0
        ? t(
            'How many times as likely each word is in this topic, with its uses there in brackets. This includes how the groups differ in all topics. Right: {0}. Left: {1}.',
            groupLabels[0],
            groupLabels[1],
          )
        : t('These groups word this topic in the same way.'),
    draw: (width) => drawBars(rows, width),
    data: [
      ['word', 'uses', ...groupLabels],
      words.map(({ word, frequency, firstProbability, secondProbability }) => [
        word,
        frequency,
        firstProbability,
        secondProbability,
      ]),
    ],
  };
}
