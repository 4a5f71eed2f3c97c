import { argmax, range } from '../../common/collections';
import {
  DOMINANT_WORD_PROBABILITY,
  DUPLICATE_TOPIC_SIMILARITY,
  JUNK_LIFT_THRESHOLD,
  JUNK_NPMI_THRESHOLD,
  SINGLE_FILE_TOKEN_FRACTION,
  TINY_TOPIC_RELATIVE_PROPORTION,
} from '../../config/defaults';
import { measureCoherence } from '../../metrics/coherence';
import type { LoadedStudy } from '../../study/loaded-study';
import type { Diagnostics, TopicFlag } from './schema';

/** A corpus with fewer items (files or rows) gets no `oneDocument` flags. */
const MIN_ITEM_COUNT = 10;
const COHERENCE_TERM_COUNT = 10;
/** A junk topic's NPMI is more than this below the median of the topics. */
const JUNK_NPMI_MARGIN = 0.08;

/** Returns, for each column, the item with the most expected tokens of that topic. */
function findLargestItems({ groupedTopics }: LoadedStudy): { item: number; tokenCount: number }[] {
  const items = groupedTopics.getItems();
  const { topicCount } = groupedTopics.topics;
  const largest = range(topicCount).map(() => ({ item: 0, tokenCount: 0 }));
  for (let item = 0; item < items.firstDocuments.length; item++) {
    let itemLength = 0;
    for (let document = items.firstDocuments[item]; document < items.endDocuments[item]; document++)
      itemLength += items.countTokens(document);
    for (let column = 0; column < topicCount; column++) {
      const tokenCount = itemLength * items.mixtures[item * topicCount + column];
      if (tokenCount > largest[column].tokenCount) largest[column] = { item, tokenCount };
    }
  }
  return largest;
}

/** @param columns the columns of `study.groupedTopics` to measure */
export function computeDiagnostics(study: LoadedStudy, columns = study.groupedTopics.getVisibleColumns()): Diagnostics {
  const { groupedTopics, fit } = study;
  const { stability } = study.annotations;
  const topTerms = columns.map((column) =>
    groupedTopics.ranker.getTopTerms(column, 'probability', COHERENCE_TERM_COUNT),
  );
  const coherences = measureCoherence(groupedTopics.topics.counts, topTerms);
  const largestItems = findLargestItems(study);
  // In short texts even a good topic's terms seldom co-occur, so NPMI is also compared with the median.
  const medianNpmi = coherences.map(({ npmi }) => npmi).sort((a, b) => a - b)[columns.length >> 1];
  const topics = columns.map((column, index) => {
    const flags: TopicFlag[] = [];
    const similarities = columns.map((other) =>
      other === column ? 0 : groupedTopics.getSimilarities()[column][other],
    );
    const { lift, ...coherence } = coherences[index];
    const topTermProbability =
      groupedTopics.topics.topicTerms[topTerms[index][0] * groupedTopics.topics.topicCount + column];
    const isInterpretable = lift >= JUNK_LIFT_THRESHOLD || topTermProbability >= DOMINANT_WORD_PROBABILITY;
    if (!isInterpretable && coherence.npmi < Math.min(JUNK_NPMI_THRESHOLD, medianNpmi - JUNK_NPMI_MARGIN))
      flags.push({ kind: 'junk' });
    if (groupedTopics.getPrevalences()[column] < TINY_TOPIC_RELATIVE_PROPORTION / groupedTopics.columnByTopic.length)
      flags.push({ kind: 'tiny' });
    if (Math.max(...similarities) >= DUPLICATE_TOPIC_SIMILARITY)
      flags.push({ kind: 'duplicate', otherTopic: groupedTopics.getTopicId(columns[argmax(similarities)]) });
    if (
      groupedTopics.getItems().firstDocuments.length >= MIN_ITEM_COUNT &&
      largestItems[column].tokenCount > SINGLE_FILE_TOKEN_FRACTION * groupedTopics.getTokenCounts()[column]
    ) {
      const { path, line, isSegment } = study.sources.getDocumentLink(
        groupedTopics.getItems().firstDocuments[largestItems[column].item],
      );
      flags.push({ kind: 'oneDocument', path: isSegment && line > 1 ? `${path}:${line}` : path });
    }
    const recurrenceCount =
      stability && Math.min(...groupedTopics.members[column].map((member) => stability.recoveryCounts[member]));
    if (stability && 2 * (recurrenceCount ?? 0) < stability.runCount) flags.push({ kind: 'unstable' });
    return {
      topic: groupedTopics.getTopicId(column),
      ...coherence,
      exclusivity: groupedTopics.ranker.computeExclusivity(column),
      flags,
      recurrenceCount,
    };
  });
  return { trace: fit.model.trace, topics, stabilityRunCount: stability?.runCount };
}
