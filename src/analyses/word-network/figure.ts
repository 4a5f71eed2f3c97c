import { t } from '@vscode/l10n';
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { formatInteger } from '../../common/formatting';
import type { Chart, SelectHandler } from '../../rendering/charts/chart';
import { drawScatter, type ScatterPoint } from '../../rendering/charts/scatter';
import { getTopicColour } from '../../rendering/format';
import type { WordNetwork } from './schema';

export function createNetworkChart(
  { words, links, documentCount }: WordNetwork,
  onSelect?: SelectHandler<[word: string]>,
): Chart {
  const maxDocumentFrequency = Math.max(...words.map((word) => word.documentFrequency));
  const maxJaccard = Math.max(...links.map(({ jaccard }) => jaccard));
  const draw = (width: number): SVGSVGElement => {
    const height = Math.min(Math.max(0.65 * width, 520), 640);
    const nodes = words.map(({ term, documentFrequency, community }) => ({
      x: NaN,
      y: NaN,
      label: term,
      radius: 3 + 9 * Math.sqrt(documentFrequency / maxDocumentFrequency),
      colour: getTopicColour(community),
      description: t('{0}: in {1} documents, community {2}', term, formatInteger(documentFrequency), community + 1),
      onSelect: onSelect && (() => onSelect(term)),
    }));
    // The simulation replaces `source` and `target` with node objects, so it gets a copy of the links.
    const simulationLinks = links.map(({ source, target }) => ({ source, target }));
    forceSimulation(nodes)
      .force(
        'links',
        forceLink(simulationLinks).distance(({ source, target }) =>
          (source as unknown as ScatterPoint).colour === (target as unknown as ScatterPoint).colour ? 45 : 110,
        ),
      )
      .force('charge', forceManyBody().strength(-140))
      .force('collide', forceCollide(26))
      .force('x', forceX().strength(0.08 * (height / width) ** 1.3))
      .force('y', forceY().strength(0.08))
      .stop()
      .tick(300);
    return drawScatter(nodes, width, {
      height,
      links: links.map(({ source, target, jaccard }) => ({
        from: nodes[source],
        to: nodes[target],
        weight: 0.6 + (3 * jaccard) / maxJaccard,
      })),
    });
  };
  return {
    title: t('Words that occur together'),
    note:
      links.length === 0
        ? t('No words occur together more than chance would have them.')
        : t(
            'In {0} documents. Each word has its two strongest links, by Jaccard’s index, and colours are communities (Louvain). Only links can be read, not distances.',
            formatInteger(documentCount),
          ),
    draw,
    isColourCoded: true,
    data: [
      ['term', 'community', 'other', 'other_community', 'documents', 'jaccard'],
      links.map((link) => [
        ...[words[link.source], words[link.target]].flatMap(({ term, community }) => [term, community + 1]),
        link.cooccurrenceCount,
        link.jaccard,
      ]),
    ],
  };
}
