/** Converts between public topic numbers, from 1, and internal topic ids, from 0. */
import { t } from '@vscode/l10n';
import { formatTopicName } from '../common/captions';
import { Refusal } from '../common/refusal';
import { NO_TOPIC, type TopicId, type TopicSummary } from '../common/topics';
import { LoadedStudy } from '../study/loaded-study';

/** A topic identified by its number, or a code identified by its name. */
export interface Counted {
  topic?: number;
  /** The number of one of the topic's subtopics, from 1. */
  part?: number;
  code?: string;
}

/** Converts a topic or subtopic number. The caller checks the range. */
export function toZeroBasedIndex(number: number, parameterName = 'topic'): number {
  if (Number.isInteger(number)) return number - 1;
  throw new Refusal(t('`{0}` must be a whole number; got {1}.', parameterName, String(number)));
}

export function toTopicId(topic?: number | 'none'): TopicId | undefined {
  if (topic === undefined) return undefined;
  if (topic === 'none') return NO_TOPIC;
  if (topic >= 1) return toZeroBasedIndex(topic);
  throw new Refusal(t('This model has no topic {0}. `topic` must be a number from 1, or “none”.', topic));
}

export function toNumberedCategory({ topic, part, code }: Counted): Counted {
  return topic === undefined ? { code } : { topic: topic + 1, ...(part !== undefined && { part: part + 1 }) };
}

/** Returns a function that gives the display name of a row's topic, subtopic or code. */
export function createRowNamer(study: LoadedStudy): (row: Counted) => string {
  const summaries = study.groupedTopics.getSummaries();
  return ({ topic = 0, part, code }) => {
    const summary = summaries.find(({ id }) => id === topic - 1) as TopicSummary;
    return code ?? `${topic} ${formatTopicName(summary, part && part - 1)}`;
  };
}
