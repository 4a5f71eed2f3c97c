import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { joinSentences } from '../../common/formatting';
import type { TopicId } from '../../common/topics';
import type { Table } from '../../rendering/blocks';
import { drawBubbles } from '../../rendering/charts/bubbles';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawLines } from '../../rendering/charts/lines';
import { formatDecimal, getTopicColour, getTopicSummary } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { Diagnostics, TopicFlag } from './schema';

export function createConvergenceChart({ kind, converged, iterationCount }: Overview, { trace }: Diagnostics): Chart {
  const yLabel = kind === 'lda' ? t('Log-likelihood per token') : t('Variational bound');
  const convergenceSentence = converged
    ? t('The fit converged after {0} iterations.', iterationCount)
    : t('The fit was stopped after {0} iterations, before it had converged.', iterationCount);
  return {
    title: t('Convergence'),
    note: joinSentences(
      convergenceSentence,
      kind === 'lda' && t('A step up early on is where the priors began to be learnt.'),
      kind !== 'lda' &&
        converged &&
        trace[trace.length - 1].value < trace[trace.length - 2].value &&
        t('The bound is approximate, so it can dip. As in R stm, the fit ends when it no longer rises.'),
    ),
    draw: (width) =>
      drawLines(
        [{ colour: getTopicColour(0), points: trace.map(({ iteration, value }) => ({ x: iteration, y: value })) }],
        width,
        {
          xLabel: t('Iteration'),
          yLabel,
          height: 220,
          xTicks: iterationCount < 8 ? trace.map(({ iteration }) => iteration) : undefined,
        },
      ),
    data: [['iteration', 'value'], trace.map(({ iteration, value }) => [iteration, value])],
  };
}

export function createQualityChart(
  overview: Overview,
  { topics }: Diagnostics,
  onSelect?: SelectHandler<[topic: TopicId]>,
): Chart {
  const bubbles = topics.map(({ topic: id, coherence, exclusivity }) => {
    const topic = getTopicSummary(overview, id);
    const description = t(
      '{0}: coherence {1}, exclusivity {2}',
      formatTopicLabel(topic),
      coherence.toFixed(1),
      exclusivity.toFixed(2),
    );
    return {
      x: coherence,
      y: exclusivity,
      label: topic.number,
      colour: getTopicColour(id),
      description,
      onSelect: onSelect && (() => onSelect(id)),
    };
  });
  return {
    title: t('Coherence against exclusivity'),
    note: t('The best topics are at the top right: their words occur together, and in few other topics.'),
    legend: topics.map(({ topic }) => formatTopicLabel(getTopicSummary(overview, topic))),
    draw: (width) => drawBubbles(bubbles, width, { xLabel: t('Coherence'), yLabel: t('Exclusivity') }),
    data: [
      ['topic', 'name', 'coherence', 'npmi', 'exclusivity'],
      topics.map(({ topic, coherence, npmi, exclusivity }) => [
        topic + 1,
        getTopicSummary(overview, topic).name,
        coherence,
        npmi,
        exclusivity,
      ]),
    ],
  };
}

function describeTopicFlag(overview: Overview, flag: TopicFlag): string {
  switch (flag.kind) {
    case 'junk':
      return t('Likely junk: its top words seldom occur together.');
    case 'tiny':
      return t('Almost unused.');
    case 'unstable':
      return t('Unstable: it came back in under half of the refits.');
    case 'duplicate':
      return t('Nearly the same as {0}.', formatTopicLabel(getTopicSummary(overview, flag.otherTopic)));
    case 'oneDocument':
      return t('Mostly one document: {0}', flag.path);
  }
}

/** Tabulates each topic's metrics and flags, with flagged and unstable topics first. */
export function createChecksTable(overview: Overview, { topics, stabilityRunCount }: Diagnostics): Table {
  const computeSeverity = ({ flags, recurrenceCount = 0 }: Diagnostics['topics'][number]): number =>
    flags.length + (stabilityRunCount ? 1 - recurrenceCount / stabilityRunCount : 0);
  const sortedTopics = topics.toSorted((a, b) => computeSeverity(b) - computeSeverity(a));
  return {
    title: t('Checks on each topic'),
    header: [t('Topic'), t('Coherence'), t('Exclusivity'), ...(stabilityRunCount ? [t('Came back')] : [])],
    topics: sortedTopics.map(({ topic }) => topic),
    remarks: sortedTopics.map(({ flags }) => flags.map((flag) => describeTopicFlag(overview, flag)).join(' ')),
    rows: sortedTopics.map(({ topic, coherence, exclusivity, recurrenceCount }) => [
      formatTopicLabel(getTopicSummary(overview, topic)),
      formatDecimal(coherence, 1),
      exclusivity.toFixed(2),
      ...(stabilityRunCount ? [t('{0} of {1}', recurrenceCount ?? 0, stabilityRunCount)] : []),
    ]),
  };
}
