/** Lists the corrections that a refit could not place, so that the user can place or discard each. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { formatDocumentDescription } from '../../src/common/captions';
import { NO_TOPIC } from '../../src/common/topics';
import type { UnplacedCorrection } from '../../src/study/annotations/unplaced-corrections';
import { Button } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';
import { QueryBoundary } from './common';
import { TopicName } from './topic-name';

function AssignedTopic({ topic, unmatchedName = '' }: UnplacedCorrection): JSX.Element {
  const summary = usePanel().overview.topics.find(({ members }) => members.includes(topic ?? NO_TOPIC));
  if (summary) return <TopicName topic={summary} />;
  return <span>{topic === NO_TOPIC ? t('No topic') : t('“{0}”, which this fit does not have', unmatchedName)}</span>;
}

function UnplacedCorrectionItem({ correction }: { correction: UnplacedCorrection }): JSX.Element {
  const { key, description, topic, document, candidates } = correction;
  const discard = (): Promise<unknown> => callHost('updateAnnotations', { kind: 'discard', key });
  const place = async (target: number): Promise<void> => {
    if (topic !== undefined) await callHost('updateAnnotations', { kind: 'place', key, document: target });
    // A new correction of the same document replaces this one.
    else if ((await callHost('moveDocument', { document: target })) && target !== document) await discard();
  };
  return (
    <div role="group" aria-label={description.id || formatDocumentDescription(description)}>
      <blockquote>
        <p>{formatDocumentDescription(description)}</p>
        <p class="list">
          <AssignedTopic {...correction} />
          {document !== undefined && <Button onClick={() => place(document)}>{t('Another topic…')}</Button>}
          <Button onClick={discard}>{t('Discard')}</Button>
        </p>
        {candidates.map((candidate) => (
          <p key={candidate.document} class="list">
            <Button onClick={() => place(candidate.document)}>{t('Place Here')}</Button>
            <span class="note">{formatDocumentDescription(candidate)}</span>
          </p>
        ))}
      </blockquote>
    </div>
  );
}

export function UnplacedCorrections(): JSX.Element {
  return (
    <details open>
      <summary>{t('Unplaced corrections')}</summary>
      <p class="note">
        {t(
          'Place each correction on one of the similar documents below it, or discard it. Until then it has no effect.',
        )}
      </p>
      <QueryBoundary result={useQuery('listUnplacedCorrections')}>
        {(corrections) => (
          <>
            {corrections.map((correction) => (
              <UnplacedCorrectionItem key={correction.key} correction={correction} />
            ))}
          </>
        )}
      </QueryBoundary>
    </details>
  );
}
