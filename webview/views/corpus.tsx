/** The views of the corpus analysis: the document registry, suggested terms, and notices. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CorpusNotes, RegistryRow } from '../../src/analyses/corpus/schema';
import { formatDocumentLocation } from '../../src/common/captions';
import { formatInteger } from '../../src/common/formatting';
import { openSourceDocument, QueryBoundary } from '../components/common';
import { RepeatedAnswers } from '../components/repeated-answers';
import { VirtualTable, type TableColumn } from '../components/virtual-table';
import { Link, Select } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function DocumentRegistryView(): JSX.Element {
  const { overview, route, navigate, state } = usePanel();
  const statusOptions: [string, string][] = [
    ['', t('Everything found')],
    ['modelled', `${t('modelled')} (${formatInteger(overview.documentCount)})`],
    ...overview.exclusions.map(({ reason, description, count }): [string, string] => [
      reason,
      `${description} (${formatInteger(count)})`,
    ]),
  ];
  const status = statusOptions.find(([value]) => value === route.status)?.[0] ?? '';
  const canFit = (row: RegistryRow): boolean => row.isFittable && state.isWorkspaceModel;
  const columns: TableColumn<RegistryRow>[] = [
    {
      title: t('Document'),
      width: 'minmax(0, 1fr)',
      renderCell: (row) => <span title={formatDocumentLocation(row)}>{formatDocumentLocation(row)}</span>,
    },
    {
      title: t('Status'),
      width: 'minmax(0, 1fr)',
      renderCell: (row) =>
        canFit(row) ? <span class="link">{t('Fit this table')}</span> : <span title={row.status}>{row.status}</span>,
    },
    { title: t('Encoding'), width: '9.5em', renderCell: ({ encoding }) => encoding },
  ];
  return (
    <>
      <div class="controls">
        <Select
          label={t('Status')}
          value={status}
          options={statusOptions}
          onChange={(value) => navigate({ status: value })}
        />
      </div>
      <VirtualTable
        label={t('Files and rows')}
        columns={columns}
        listKey={status}
        usePage={(offset, limit) => useQuery('getRegistryPage', status, offset, limit)}
        onOpen={(row) => void (canFit(row) ? callHost('fitTable', row.path) : openSourceDocument(row))}
      />
    </>
  );
}

interface Suggestion {
  word: string;
  displayText: string;
  frequency: number;
  actionLabel: string;
  onAccept: () => Promise<boolean>;
}

function SuggestionTable({
  heading,
  note,
  rows,
}: {
  heading: string;
  note: string;
  rows: Suggestion[];
}): JSX.Element | null {
  const { state } = usePanel();
  const { showWord } = useNavigation();
  const [acceptedWords, setAcceptedWords] = useState<string[]>([]);
  const acceptSuggestion = ({ word, onAccept }: Suggestion): Promise<void> =>
    onAccept().then((isAccepted) => setAcceptedWords((previous) => (isAccepted ? [...previous, word] : previous)));
  if (rows.length === 0) return null;
  return (
    <>
      <p class="note">{note}</p>
      <table class="narrow">
        <thead>
          <tr>
            <th>{heading}</th>
            <th class="number">{t('Uses')}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.word}>
              <td>
                <Link onClick={() => showWord(row.word)}>{row.displayText}</Link>
              </td>
              <td class="number">{formatInteger(row.frequency)}</td>
              {state.isWorkspaceModel && (
                <td class="number">
                  {acceptedWords.includes(row.word) ? (
                    <span class="note">✓ {t('From the next fit')}</span>
                  ) : (
                    <Link label={row.actionLabel} onClick={() => acceptSuggestion(row)}>
                      {t('Make One Term')}
                    </Link>
                  )}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function TermSuggestions({ phrases, spellings }: CorpusNotes): JSX.Element {
  if (phrases.length + spellings.length === 0) return <p>{t('No run of words recurs often enough to suggest.')}</p>;
  return (
    <>
      <SuggestionTable
        heading={t('Spelling')}
        note={t('These are read alike, and may be one word.')}
        rows={spellings.map(({ word, term, count: frequency }) => ({
          word,
          displayText: `${word} → ${term}`,
          frequency,
          actionLabel: t('Count “{0}” as “{1}”', word, term),
          onAccept: () => callHost('addWordRule', 'merge', word, term),
        }))}
      />
      <SuggestionTable
        heading={t('Phrase')}
        note={t('These words often go together. As one term, each makes its topic easier to read.')}
        rows={phrases.map(({ phrase, count: frequency }) => ({
          word: phrase,
          displayText: phrase,
          frequency,
          actionLabel: t('Make “{0}” one term', phrase),
          onAccept: () => callHost('addWordRule', 'phrase', phrase),
        }))}
      />
    </>
  );
}

function NoticeList({ notices, noticeCount, repeatedLines, repeatedAnswers }: CorpusNotes): JSX.Element {
  return (
    <>
      <RepeatedAnswers answers={repeatedAnswers} />
      <h2>{t('Repeated lines that were removed')}</h2>
      {repeatedLines.length === 0 && <p class="note">{t('None')}</p>}
      <ul>
        {repeatedLines.map(({ text, documents: documentCount }, i) => (
          <li key={i}>
            {text} <span class="note">{t('{0} documents', formatInteger(documentCount))}</span>
          </li>
        ))}
      </ul>
      <h2>{t('Duplicates and other notices')}</h2>
      {noticeCount === 0 && <p class="note">{t('None')}</p>}
      <ul>
        {notices.map((notice, i) => (
          <li key={i}>{notice}</li>
        ))}
      </ul>
      {noticeCount > notices.length && (
        <p class="note">{t('There are {0} more like it.', formatInteger(noticeCount - notices.length))}</p>
      )}
    </>
  );
}

export function SuggestionsView(): JSX.Element {
  return <QueryBoundary result={useQuery('getCorpusNotes')}>{(notes) => <TermSuggestions {...notes} />}</QueryBoundary>;
}

export function NoticesView(): JSX.Element {
  return <QueryBoundary result={useQuery('getCorpusNotes')}>{(notes) => <NoticeList {...notes} />}</QueryBoundary>;
}
