/**
 * Converts a report section between its in-memory form, with topics and subtopics indexed from 0, and its form in the
 * `report` setting, which numbers them from 1 and stores their top words to match them after a refit.
 */
import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';
import type { Section } from '../config/options-schema';
import { findBestWordListMatch } from '../config/top-words';
import type { Overview } from '../study/overview';
import { getTopicSummary } from './format';

const STORED_WORD_COUNT = 8;

export function serializeSection(section: Section, overview: Overview): Section {
  const { topic, part } = section;
  const { text } = overview;
  const summary = topic === undefined || topic < 0 ? undefined : getTopicSummary(overview, topic);
  // A group is identified by a member, whose words remain those of a topic after ungrouping.
  const member =
    summary?.memberDetails?.find(({ subtopicIndices }) => subtopicIndices.includes(part ?? -1)) ??
    summary?.memberDetails?.[0];
  return {
    ...section,
    topic: topic === undefined ? undefined : topic + 1,
    topicWords: (member ?? summary)?.words.slice(0, STORED_WORD_COUNT),
    part: part === undefined ? undefined : part + 1,
    partWords: summary?.subtopics?.[part ?? -1]?.words.slice(0, STORED_WORD_COUNT),
    question: text.length > 0 ? text : undefined,
  };
}

/** Returns the index of the candidate that best matches `words`, or `fallbackIndex` if no words are stored. */
function matchStoredTopic(
  candidates: { words: string[] }[],
  fallbackIndex: number,
  label: string,
  words?: string[],
): number {
  const index = words
    ? findBestWordListMatch(
        words,
        candidates.map((candidate) => candidate.words),
      )
    : fallbackIndex;
  if (index in candidates) return index;
  throw new Refusal(
    words
      ? t(
          'This section’s topic, with the words {0}, has no match in the current model. Remove the section, or add it again.',
          words.join(', '),
        )
      : t(
          'This section refers to topic {0}, which the current model does not have. Change `topic` or `part`, or remove the section.',
          label,
        ),
  );
}

export function deserializeSection(section: Section, { topics }: Overview): Section {
  const { topic, topicWords, part, partWords } = section;
  if (!topic) return { ...section, topic: topic === 0 ? -1 : undefined };
  // A group is matched by its own words, or by those of any member.
  const candidates = topics.flatMap((summary) =>
    [summary, ...(summary.memberDetails ?? [])].map(({ words }) => ({ words, summary })),
  );
  const storedIndex = candidates.findIndex(({ summary }) => summary.members.includes(topic - 1));
  const { id, subtopics = [] } =
    candidates[matchStoredTopic(candidates, storedIndex, String(topic), topicWords)].summary;
  return { ...section, topic: id, part: part && matchStoredTopic(subtopics, part - 1, `${topic}.${part}`, partWords) };
}
