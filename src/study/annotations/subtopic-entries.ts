import type { TopicId } from '../../common/topics';
import type { Annotations, Subtopics } from '../../storage/annotation-types';

/**
 * Returns the entries whose subtopics are listed, in order, under the topic or group with `members`. An entry that was
 * fitted for exactly those members applies alone. Otherwise a group lists the entries of its members, and a topic
 * lists the entry of the group that it was in, so that grouping and ungrouping hide no subtopic.
 */
export function findSubtopicEntries({ subtopics = [] }: Annotations, members: TopicId[]): Subtopics[] {
  const entries = subtopics.filter((entry) => entry.members.some((member) => members.includes(member)));
  const exactEntry = entries.find((entry) => entry.members.join() === members.join());
  return exactEntry ? [exactEntry] : entries.sort((a, b) => a.members[0] - b.members[0]);
}
