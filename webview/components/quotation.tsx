import type { ComponentChildren, JSX } from 'preact';
import type { Passage, TopicId } from '../../src/common/topics';
import { formatPercent, getTopicColour, splitAtHighlights } from '../../src/rendering/format';

/** Quotes `passage` with the words of `topic` highlighted. `children` identify its source. */
export function Quotation({
  passage,
  topic,
  children,
}: {
  passage: Passage;
  topic: TopicId;
  children: ComponentChildren;
}): JSX.Element {
  const { proportion } = passage;
  return (
    <blockquote style={{ '--topic': getTopicColour(topic) }}>
      <p>{splitAtHighlights(passage).map((segment, i) => (i % 2 ? <mark key={i}>{segment}</mark> : segment))}</p>
      <div class="note">
        {children}
        {proportion !== undefined && ` · ${formatPercent(proportion, 0)}`}
      </div>
    </blockquote>
  );
}
