import type { JSX } from 'preact';
import { formatSubtopicLabel } from '../../src/common/captions';
import type { TopicSummary } from '../../src/common/topics';
import { getTopicColour } from '../../src/rendering/format';

/** The standard label of a topic or subtopic: a colour swatch, its number and its name. */
export function TopicName({ topic, subtopic }: { topic: TopicSummary; subtopic?: number }): JSX.Element {
  const label = formatSubtopicLabel(topic, subtopic);
  return (
    <span class="topic-name" title={label}>
      <span class="swatch" style={{ background: getTopicColour(topic.id) }} />
      {label}
    </span>
  );
}
