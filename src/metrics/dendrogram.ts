import type { TopicId } from '../common/topics';

/**
 * Agglomerative clustering with average linkage (Sokal and Michener 1958).
 *
 * @param similarities a square matrix in the order of `topics`
 */
export function buildDendrogram(similarities: number[][], topics: number[]): DendrogramNode | undefined {
  const linkage = similarities.map((row) => [...row]);
  const nodes = new Map(topics.map((topic, i): [number, DendrogramNode] => [i, { topics: [topic], similarity: 1 }]));
  while (nodes.size > 1) {
    let first = 0;
    let second = 0;
    let maxSimilarity = -Infinity;
    for (const i of nodes.keys()) {
      for (const j of nodes.keys()) {
        if (!(i < j && linkage[i][j] > maxSimilarity)) continue;
        first = i;
        second = j;
        maxSimilarity = linkage[i][j];
      }
    }
    const children = [nodes.get(first), nodes.get(second)] as [DendrogramNode, DendrogramNode];
    const [firstSize, secondSize] = children.map((child) => child.topics.length);
    nodes.delete(second);
    for (const other of nodes.keys()) {
      const average =
        (firstSize * linkage[first][other] + secondSize * linkage[second][other]) / (firstSize + secondSize);
      linkage[first][other] = average;
      linkage[other][first] = average;
    }
    nodes.set(first, { topics: children.flatMap((child) => child.topics), similarity: maxSimilarity, children });
  }
  return [...nodes.values()].at(0);
}

/** `similarity` is the average linkage between the two children, and 1 for a leaf. */
export interface DendrogramNode {
  topics: TopicId[];
  similarity: number;
  children?: [DendrogramNode, DendrogramNode];
}
