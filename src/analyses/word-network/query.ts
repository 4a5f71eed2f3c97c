/** The co-occurrence network of terms within documents, and its Louvain communities. */
import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { findTopIndices, range } from '../../common/collections';
import { createRandom } from '../../stats/random';
import type { LoadedStudy } from '../../study/loaded-study';
import { applyDocumentFilter, type DocumentFilter } from '../../study/sample/filter';
import { tallyTerms } from '../../study/sample/word-groups';
import type { WordNetwork } from './schema';

const MAX_NODE_COUNT = 60;
/** Each node keeps only its strongest links. Otherwise the most frequent terms would form one dense cluster. */
const LINKS_PER_NODE = 2;
const MIN_COOCCURRENCE_COUNT = 2;
/** Minimum ratio of a pair's co-occurrence count to the count expected under independence. */
const MIN_LIFT = 1.2;

export async function buildWordNetwork(study: LoadedStudy, filter: DocumentFilter = {}): Promise<WordNetwork> {
  const { counts, terms } = study.fit.corpus;
  const documents = await applyDocumentFilter(study, filter);
  const termFrequencies = tallyTerms(counts, documents);
  const documentFrequencies = tallyTerms(counts, documents, true);
  // Terms are ranked by tf-idf, since the most frequent terms occur in every long document and have no association.
  const nodeTerms = findTopIndices(terms.length, MAX_NODE_COUNT, (term) =>
    documentFrequencies[term] >= MIN_COOCCURRENCE_COUNT
      ? termFrequencies[term] *
        Math.log(1 + study.fit.modelledDocuments.length / study.fit.getDocumentFrequencies()[term])
      : -Infinity,
  );
  const nodeByTerm = new Int32Array(terms.length).fill(-1);
  for (const [node, term] of nodeTerms.entries()) nodeByTerm[term] = node;
  // nodes × nodes. The diagonal holds the document frequencies.
  const cooccurrences = nodeTerms.map(() => new Uint32Array(nodeTerms.length));
  for (const document of documents) {
    const documentNodes: number[] = [];
    for (let i = counts.offsets[document]; i < counts.offsets[document + 1]; i++)
      if (nodeByTerm[counts.terms[i]] >= 0) documentNodes.push(nodeByTerm[counts.terms[i]]);
    for (const a of documentNodes) for (const b of documentNodes) cooccurrences[a][b]++;
  }
  const computeJaccard = (a: number, b: number): number =>
    cooccurrences[a][b] / (cooccurrences[a][a] + cooccurrences[b][b] - cooccurrences[a][b]);
  // A compound is counted together with some of its constituents, so their co-occurrence is an artefact.
  const isConstituent = (a: number, b: number): boolean =>
    terms[nodeTerms[b]].includes(terms[nodeTerms[a]]) && cooccurrences[a][b] === cooccurrences[b][b];
  const isLinked = (a: number, b: number): boolean =>
    !isConstituent(a, b) &&
    !isConstituent(b, a) &&
    cooccurrences[a][b] >= MIN_COOCCURRENCE_COUNT &&
    cooccurrences[a][b] * documents.length >= MIN_LIFT * cooccurrences[a][a] * cooccurrences[b][b];

  const graph = new UndirectedGraph();
  for (const a of range(nodeTerms.length))
    for (const b of findTopIndices(nodeTerms.length, LINKS_PER_NODE, (other) =>
      isLinked(a, other) ? computeJaccard(a, other) : -Infinity,
    ))
      graph.mergeEdge(a, b, { weight: computeJaccard(a, b) });
  const communities = louvain(graph, { rng: createRandom(study.fit.options.seed) });
  const linkedNodes = graph
    .nodes()
    .map(Number)
    .sort((a, b) => a - b);
  const communityIds = [...new Set(linkedNodes.map((node) => communities[node]))];
  return {
    documentCount: documents.length,
    words: linkedNodes.map((node) => ({
      term: terms[nodeTerms[node]],
      documentFrequency: cooccurrences[node][node],
      community: communityIds.indexOf(communities[node]),
    })),
    links: graph.mapEdges((_, { weight }, a, b) => ({
      source: linkedNodes.indexOf(+a),
      target: linkedNodes.indexOf(+b),
      cooccurrenceCount: cooccurrences[+a][+b],
      jaccard: weight,
    })),
  };
}
