/** Carries topic ids, names and corrections over from earlier fits to a new one. */
import { argmax, range } from '../../common/collections';
import { NO_TOPIC } from '../../common/topics';
import { RELATED_TOPIC_SIMILARITY, SAME_TOPIC_SIMILARITY } from '../../config/defaults';
import {
  computeProfileSimilarities,
  computeTopicProfiles,
  matchTopics,
  type TopicProfile,
} from '../../metrics/similarity';
import type { Annotations, Correction, TopicAnnotation } from '../../storage/annotation-types';
import type { StudyData } from '../../storage/study-data';
import { migrateAnnotations } from '../identity/document-identities';
import { listCustomNames } from './names';

/** What a refit needs of an earlier fit, to match its topics and inherit their annotations. */
export interface Lineage {
  profiles: TopicProfile[];
  annotations: Annotations;
}

export function createLineage({ model, corpus, annotations }: StudyData): Lineage {
  return {
    profiles: computeTopicProfiles({ topicCount: model.topicCount, topicTerms: model.topicTerms }, corpus.keys),
    annotations: migrateAnnotations(annotations, corpus),
  };
}

/** Whether the annotations contain anything that the user entered. */
export function hasUserEdits({
  topics,
  groups,
  unmatchedNames,
  surveyDesign,
  comparison,
  corrections = [],
  subtopics = [],
}: Annotations): boolean {
  return (
    comparison !== undefined ||
    corrections.length + subtopics.length > 0 ||
    surveyDesign !== undefined ||
    groups.length + unmatchedNames.length > 0 ||
    topics.some(({ customName, hidden }) => customName ?? hidden)
  );
}

/** Restores an unmatched name to an unnamed topic that matches the topic which had that name in one of `olderFits`. */
function restoreNames(annotations: Annotations, profiles: TopicProfile[], olderFits: Lineage[]): Annotations {
  const topics = [...annotations.topics];
  const unmatchedNames = new Set(annotations.unmatchedNames);
  for (const olderFit of olderFits) {
    matchTopics(profiles, olderFit.profiles).forEach((match, topic) => {
      const { customName, writtenBy } =
        (match && match.similarity >= SAME_TOPIC_SIMILARITY && olderFit.annotations.topics[match.topic]) || {};
      if (customName && !topics[topic].customName && unmatchedNames.delete(customName))
        topics[topic] = { ...topics[topic], customName, writtenBy, status: undefined };
    });
  }
  return { ...annotations, topics, unmatchedNames: [...unmatchedNames] };
}

/**
 * Maps each correction to the only new topic of the same name, or else to the most similar one. A correction with neither
 * records the name in `unmatchedName`, so that a later fit can match it.
 */
function remapCorrections(
  previous: Lineage,
  profiles: TopicProfile[],
  topics: TopicAnnotation[],
): Correction[] | undefined {
  const similarities = previous.annotations.corrections ? computeProfileSimilarities(previous.profiles, profiles) : [];
  const getName = ({ customName, automaticName }: TopicAnnotation): string => customName ?? automaticName;
  return previous.annotations.corrections?.map(({ topic, unmatchedName, ...correction }) => {
    if (topic === NO_TOPIC) return { ...correction, topic };
    const name = topic === undefined ? unmatchedName : getName(previous.annotations.topics[topic]);
    const scores = similarities[topic ?? -1] ?? [];
    const sameNameTopics = range(topics.length).filter((candidate) => getName(topics[candidate]) === name);
    if (sameNameTopics.length === 1) return { ...correction, topic: sameNameTopics[0] };
    const nearestTopic = argmax(scores);
    return scores[nearestTopic] >= RELATED_TOPIC_SIMILARITY
      ? { ...correction, topic: nearestTopic }
      : { ...correction, unmatchedName: name };
  });
}

/**
 * Assigns ids to the topics of a new fit. A topic that matches one of the previous fit inherits its id, if that id is
 * below the new topic count. The other ids go to the seeded topics first, and then in order of decreasing prevalence.
 *
 * @param fit the new topics. `seedNames` names the first of them, which were seeded.
 * @param lineage the previous fit, then the older fits that have names which are unmatched in it
 * @returns per id the index of its topic in `fit`; the annotations by id; and a map from a previous id to its new id,
 *   or to −1
 */
export function alignTopicsWithLineage(
  fit: { profiles: TopicProfile[]; names: string[]; prevalences: Float64Array; seedNames: string[] },
  lineage: Lineage[],
): [order: number[], annotations: Annotations, findSuccessor: (previousId: number) => number] {
  const { profiles, names, prevalences, seedNames } = fit;
  const topicCount = profiles.length;
  const previous = lineage.at(0);
  const olderFits = lineage.slice(1);
  const matches = previous
    ? matchTopics(profiles, previous.profiles).map((match) =>
        match && match.similarity >= RELATED_TOPIC_SIMILARITY ? match : undefined,
      )
    : [];
  const getPriority = (topic: number): number =>
    topic < seedNames.length ? 2 + topicCount - topic : prevalences[topic];
  const successors = range(topicCount).map((id) => matches.findIndex((match) => match?.topic === id));
  const remainingTopics = range(topicCount)
    .filter((topic) => !successors.includes(topic))
    .sort((a, b) => getPriority(b) - getPriority(a) || a - b);
  const order = successors.map((successor) => (successor >= 0 ? successor : (remainingTopics.shift() as number)));

  const topics = order.map((topic): TopicAnnotation => {
    const match = matches[topic];
    const previousTopic = match && previous?.annotations.topics[match.topic];
    const isSame = match !== undefined && match.similarity >= SAME_TOPIC_SIMILARITY;
    // Only the user clears the doubtful status, however well later fits match each other.
    let status: TopicAnnotation['status'];
    if (match && (!isSame || previousTopic?.status === 'doubtful')) status = 'doubtful';
    else if (previous && !match) status = 'new';
    return {
      automaticName: seedNames.at(topic) ?? names[topic],
      isSeeded: topic < seedNames.length || undefined,
      customName: previousTopic?.customName,
      writtenBy: previousTopic?.writtenBy,
      hidden: (isSame && previousTopic?.hidden) || undefined,
      status,
    };
  });
  const findSuccessor = (previousId: number): number =>
    order.findIndex((topic) => matches[topic]?.topic === previousId);
  const groups = (previous?.annotations.groups ?? [])
    .map(({ members, ...naming }) => ({
      ...naming,
      members: members
        .map(findSuccessor)
        .filter((id) => id >= 0)
        .sort((a, b) => a - b),
    }))
    .filter(({ members }) => members.length > 1);

  const retainedNames = new Set(listCustomNames({ topics, groups }));
  const unmatchedNames = previous
    ? [...new Set([...previous.annotations.unmatchedNames, ...listCustomNames(previous.annotations)])].filter(
        (name) => !retainedNames.has(name),
      )
    : [];
  const orderedProfiles = order.map((topic) => profiles[topic]);
  const annotations = restoreNames(
    { topics, groups, unmatchedNames, surveyDesign: previous?.annotations.surveyDesign },
    orderedProfiles,
    olderFits,
  );
  return [
    order,
    { ...annotations, corrections: previous && remapCorrections(previous, orderedProfiles, annotations.topics) },
    findSuccessor,
  ];
}

/** Whether any validation task has an answer. Answers cannot be carried over to another fit. */
export function hasValidationAnswers({ validation }: Annotations): boolean {
  return !!validation?.coders.some(({ answers }) => answers.some((answer) => answer !== null));
}
