import * as Plot from '@observablehq/plot';
import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { joinSentences } from '../../common/formatting';
import type { TopicId } from '../../common/topics';
import type { DendrogramNode } from '../../metrics/dendrogram';
import {
  createAccessibleRenderer,
  createPlot,
  measureMaxTextWidth,
  truncateToWidth,
  type Chart,
  type SelectHandler,
} from '../../rendering/charts/chart';
import { getTopicColour, getTopicSummary, THEME_COLOURS } from '../../rendering/format';
import type { Overview } from '../../study/overview';

const ROW_HEIGHT_PX = 22;

export function createDendrogramChart(
  overview: Overview,
  root: DendrogramNode,
  selectedTopics: TopicId[] = [],
  onSelect?: SelectHandler<[topics: TopicId[]]>,
): Chart {
  const getLabel = (topic: TopicId): string => formatTopicLabel(getTopicSummary(overview, topic));
  const nodes: (DendrogramNode & { x: number; y: number })[] = [];
  const links: { x1: number; y1: number; x2: number; y2: number; isSelected: boolean }[] = [];
  const collectSimilarities = (node: DendrogramNode): number[] =>
    node.children ? [node.similarity, ...node.children.flatMap(collectSimilarities)] : [];
  // The leaves are at x = 0, which corresponds to a similarity 15% above that of the closest pair.
  const leafSimilarity = 1.15 * Math.max(...collectSimilarities(root), 1e-3);
  const layOutNode = (node: DendrogramNode): { x: number; y: number } => {
    const childPositions = node.children?.map(layOutNode) ?? [];
    const position = node.children
      ? { x: leafSimilarity - node.similarity, y: (childPositions[0].y + childPositions[1].y) / 2 }
      : { x: 0, y: root.topics.indexOf(node.topics[0]) };
    for (const { x, y } of childPositions)
      links.push({
        x1: x,
        y1: y,
        x2: position.x,
        y2: position.y,
        isSelected: node.topics.every((topic) => selectedTopics.includes(topic)),
      });
    nodes.push({ ...node, ...position });
    return position;
  };
  layOutNode(root);
  const accessibleMarks = nodes.map(({ topics }) => ({
    description: topics.length > 1 ? t('Branch of {0}', topics.map(getLabel).join('; ')) : getLabel(topics[0]),
    onSelect: onSelect && (() => onSelect(topics)),
  }));
  const draw = (width: number): SVGSVGElement => {
    const labelWidth = Math.min(measureMaxTextWidth(root.topics.map(getLabel)), 0.5 * width);
    return createPlot({
      width: Math.min(width, 900),
      height: root.topics.length * ROW_HEIGHT_PX + 4,
      marginLeft: labelWidth + 20,
      marginRight: 10,
      marginTop: 2,
      marginBottom: 2,
      x: { axis: null },
      y: { axis: null, domain: [root.topics.length - 0.5, -0.5] },
      color: { type: 'identity' },
      marks: [
        Plot.link(links, {
          x1: 'x1',
          y1: 'y1',
          x2: 'x2',
          y2: 'y2',
          curve: 'step-after',
          stroke: THEME_COLOURS.muted,
          strokeWidth: ({ isSelected }) => (isSelected ? 3 : 1),
          ariaHidden: 'true',
        }),
        Plot.text(root.topics, {
          y: (_, i) => i,
          frameAnchor: 'left',
          dx: -labelWidth - 16,
          text: (topic: TopicId) => truncateToWidth(getLabel(topic), labelWidth),
          fill: THEME_COLOURS.text,
          ariaHidden: 'true',
        }),
        Plot.dot(nodes, {
          x: 'x',
          y: 'y',
          r: 5,
          fill: ({ topics }: DendrogramNode) => (topics.length > 1 ? THEME_COLOURS.muted : getTopicColour(topics[0])),
          sort: null,
          render: createAccessibleRenderer(accessibleMarks),
        }),
      ],
    });
  };
  return {
    title: t('How the topics nest'),
    note: joinSentences(
      t('Topics that share the most words join first.'),
      onSelect && t('Pick a fork to group its topics.'),
    ),
    draw,
    data: [
      ['topics', 'likeness'],
      nodes.map(({ topics, similarity }) => [topics.map((topic) => topic + 1).join(' '), similarity]),
    ],
  };
}
