/** The most frequent whole answers of a table, each of which can be marked as a non-response. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RepeatedAnswer } from '../../src/analyses/corpus/schema';
import { formatInteger } from '../../src/common/formatting';
import { Link } from '../controls';
import { callHost } from '../host';
import { usePanel } from '../panel-context';

function AnswerStatus({ text, isNonResponse }: RepeatedAnswer): JSX.Element | null {
  const { state } = usePanel();
  const [isMarked, setIsMarked] = useState(false);
  if (isNonResponse) return <span class="note">{t('Non-response')}</span>;
  if (isMarked) return <span class="note">✓ {t('From the next fit')}</span>;
  if (!state.isWorkspaceModel) return null;
  return (
    <Link
      label={t('Mark “{0}” as a non-response', text)}
      onClick={() => callHost('addWordRule', 'nonResponse', text).then(setIsMarked)}
    >
      {t('Mark as Non-response')}
    </Link>
  );
}

export function RepeatedAnswers({ answers }: { answers: RepeatedAnswer[] }): JSX.Element | null {
  if (answers.length === 0) return null;
  return (
    <>
      <h2>{t('Most repeated answers')}</h2>
      <p class="note">{t('A non-response is not fitted, and is not counted among those who answered.')}</p>
      <table class="narrow">
        <thead>
          <tr>
            <th>{t('Answer')}</th>
            <th class="number">{t('Rows')}</th>
            <th>{t('Status')}</th>
          </tr>
        </thead>
        <tbody>
          {answers.map((answer) => (
            <tr key={answer.text}>
              <td>{answer.text}</td>
              <td class="number">{formatInteger(answer.rowCount)}</td>
              <td>
                <AnswerStatus {...answer} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
