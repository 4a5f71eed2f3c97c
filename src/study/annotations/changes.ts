/** The changes to annotations, and a reducer for those that do not depend on the fit. */
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import type { TopicId } from '../../common/topics';
import { applyAnswerUpdate, type AnswerUpdate, type TaskFile } from '../../common/validation-tasks';
import type { SurveyDesign } from '../../effects/types';
import type { Annotations, Comparison, Subtopics } from '../../storage/annotation-types';
import { mergeCoders, requireValidation } from './coders';
import { listSubtopicNames } from './names';
import { findSubtopicEntries } from './subtopic-entries';

const MAX_TOPIC_NAME_LENGTH = 200;

function listChangedTopics(change: AnnotationChange): number[] {
  if ('topics' in change) return change.topics;
  return 'topic' in change && change.topic !== undefined ? [change.topic] : [];
}

/** Returns a copy of `previous` with `change` applied. */
export function reduceAnnotations(
  previous: Annotations,
  change: Exclude<AnnotationChange, { kind: 'move' | 'place' | 'discard' | 'validation' | 'comparison' }>,
): Annotations {
  const unknownTopic = listChangedTopics(change).find((topic) => !(topic in previous.topics));
  if (unknownTopic !== undefined)
    throw new Refusal(
      t('This model has no topic {0}. Use a topic number from 1 to {1}.', unknownTopic + 1, previous.topics.length),
    );
  const annotations = structuredClone(previous);
  const findGroup = (topic: number): Annotations['groups'][number] | undefined =>
    annotations.groups.find(({ members }) => members.includes(topic));
  const getGroupMembers = (topic: number): number[] => findGroup(topic)?.members ?? [topic];
  const removeGroups = (members: number[]): void => {
    annotations.groups = annotations.groups.filter((group) => !members.includes(group.members[0]));
  };
  switch (change.kind) {
    case 'subtopics': {
      // An entry that is shared with topics outside the group remains theirs.
      const members = getGroupMembers(change.topic);
      const previousNames = annotations.subtopics?.flatMap(listSubtopicNames) ?? [];
      annotations.subtopics = [
        ...(annotations.subtopics ?? [])
          .map((entry) => ({ ...entry, members: entry.members.filter((member) => !members.includes(member)) }))
          .filter((entry) => entry.members.length > 0),
        ...(change.subtopics ? [{ ...change.subtopics, members }] : []),
      ];
      const retainedNames = annotations.subtopics.flatMap(listSubtopicNames);
      annotations.unmatchedNames.push(...previousNames.filter((name) => !retainedNames.includes(name)));
      break;
    }
    case 'rename': {
      const name = change.name.replace(/\s+/g, ' ').trim().slice(0, MAX_TOPIC_NAME_LENGTH);
      if (change.part !== undefined) {
        const subtopics = findSubtopicEntries(annotations, getGroupMembers(change.topic)).flatMap(
          (entry) => entry.subtopics,
        );
        if (!(change.part in subtopics))
          throw new Refusal(
            t(
              'Topic {0} has no subtopic {1}: it has {2} subtopics. Use an existing subtopic, or fit subtopics first.',
              change.topic + 1,
              change.part + 1,
              subtopics.length,
            ),
          );
        subtopics[change.part].customName = name || undefined;
        break;
      }
      const renamed = findGroup(change.topic) ?? annotations.topics[change.topic];
      renamed.customName = name || undefined;
      renamed.writtenBy = name ? change.writtenBy : undefined;
      annotations.topics[change.topic].status = undefined;
      annotations.unmatchedNames = annotations.unmatchedNames.filter((unmatchedName) => unmatchedName !== name);
      break;
    }
    case 'group': {
      const members = [...new Set(change.topics.flatMap(getGroupMembers))].sort((a, b) => a - b);
      const customName =
        [...new Set(members.flatMap((topic) => findGroup(topic)?.customName ?? []))].join(' + ') || undefined;
      removeGroups(members);
      if (members.length > 1) annotations.groups.push({ members, customName });
      for (const topic of members) annotations.topics[topic].hidden = undefined;
      break;
    }
    case 'ungroup': {
      // The group's name passes to its first unnamed member, or to `unmatchedNames` if there is none.
      const { customName, writtenBy, members = [] } = findGroup(change.topic) ?? {};
      const unnamedMember = members
        .map((topic) => annotations.topics[topic])
        .find((annotation) => annotation.customName === undefined);
      if (unnamedMember) {
        unnamedMember.customName = customName;
        unnamedMember.writtenBy = writtenBy;
      } else if (customName) {
        annotations.unmatchedNames.push(customName);
      }
      removeGroups(members);
      break;
    }
    case 'confirm':
      for (const topic of getGroupMembers(change.topic)) annotations.topics[topic].status = undefined;
      break;
    case 'hide':
      for (const topic of getGroupMembers(change.topic)) annotations.topics[topic].hidden = change.hidden || undefined;
      break;
    case 'stability':
      annotations.stability = { runCount: change.runCount, recoveryCounts: change.recoveryCounts };
      break;
    case 'sampling':
      annotations.surveyDesign = { cluster: change.cluster, weights: change.weights };
      break;
    case 'answer':
    case 'coders': {
      const validation = requireValidation(annotations.validation);
      validation.coders =
        change.kind === 'answer' ? applyAnswerUpdate(validation, change) : mergeCoders(validation, change.taskFile);
      break;
    }
    case 'forgetLostNames':
      annotations.unmatchedNames = [];
  }
  return annotations;
}

/** A change to the names, groups or visibility of topics. The fit itself never changes. */
export type Relabelling =
  | { kind: 'rename'; topic: number; part?: number; name: string; writtenBy?: string }
  | { kind: 'group'; topics: number[] }
  | { kind: 'ungroup' | 'confirm'; topic: number }
  | { kind: 'hide'; topic: number; hidden: boolean };

/** A change to a study's annotations. Topics are identified by their zero-based ids. */
export type AnnotationChange =
  | Relabelling
  | { kind: 'stability'; runCount: number; recoveryCounts: number[] }
  | { kind: 'forgetLostNames' }
  /** Ignored unless the comparison was computed on this model's corpus and settings. */
  | { kind: 'comparison'; comparison: Comparison }
  | { kind: 'validation'; isStarted: boolean }
  | ({ kind: 'answer' } & AnswerUpdate)
  | { kind: 'coders'; taskFile: TaskFile }
  /** Without `subtopics`, it removes the topic's subtopics. */
  | { kind: 'subtopics'; topic: TopicId; subtopics?: Subtopics }
  /** Without `topic`, it removes the correction. `isWholeFile` applies it to every passage of the document's file. */
  | { kind: 'move'; document: number; topic?: TopicId; isWholeFile?: boolean; isRandomlySampled?: boolean }
  /** `key` is that of an unplaced correction. */
  | { kind: 'place'; key: string; document: number }
  | { kind: 'discard'; key: string }
  | ({ kind: 'sampling' } & SurveyDesign);
