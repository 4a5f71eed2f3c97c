import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Concordance } from '../../src/analyses/concordance/schema';
import { formatInteger } from '../../src/common/formatting';
import { handleMoveShortcut, openSourceDocument, QueryBoundary } from '../components/common';
import { saveCsv } from '../components/figure-actions';
import { Button, Link, Select } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';

type ConcordanceLine = Concordance['lines'][number];

/** The sort key of a line, for each order. The left context is reversed: by word, or by character in Japanese. */
const SORT_KEY_GETTERS = {
  document: (): string => '',
  left: ({ before }: ConcordanceLine): string => (before.match(/[ぁ-鿿]|[^\sぁ-鿿]+/g) ?? []).reverse().join(' '),
  right: ({ after }: ConcordanceLine): string => after.trimStart(),
};

/** Shows `word` in context (KWIC), with its collocates and word-rule actions. The drawer opens below any view. */
export function ConcordanceDrawer({ word }: { word: string }): JSX.Element {
  const { navigate, state } = usePanel();
  const drawerRef = useRef<HTMLElement>(null);
  useLayoutEffect(() => drawerRef.current?.focus(), [word]);
  const [order, setOrder] = useState<keyof typeof SORT_KEY_GETTERS>('document');
  const result = useQuery('buildConcordance', word);
  const sortLines = (lines: ConcordanceLine[]): ConcordanceLine[] => {
    const keys = new Map(lines.map((line) => [line, SORT_KEY_GETTERS[order](line).toLowerCase()]));
    return lines.toSorted((a, b) => (keys.get(a) ?? '').localeCompare(keys.get(b) ?? ''));
  };
  const exportLines = (): Promise<void> =>
    saveCsv(t('“{0}” in context', word), [
      ['path', 'line', 'before', 'match', 'after'],
      sortLines(result.value?.lines ?? []).map(({ path, line, before, match, after }) => [
        path,
        line,
        before,
        match,
        after,
      ]),
    ]);
  const closeDrawer = (): void => {
    navigate({ word: undefined });
    document.querySelector<HTMLElement>('main')?.focus();
  };
  return (
    <aside
      class="drawer"
      ref={drawerRef}
      tabIndex={-1}
      aria-label={t('“{0}” in context', word)}
      onKeyDown={({ key }) => key === 'Escape' && closeDrawer()}
    >
      <div class="controls">
        <h2>{t('“{0}” in context', word)}</h2>
        <span class="spacer" />
        <Select<keyof typeof SORT_KEY_GETTERS>
          label={t('Sort by')}
          value={order}
          options={[
            ['document', t('Input order')],
            ['left', t('The words before')],
            ['right', t('The words after')],
          ]}
          onChange={setOrder}
        />
        <Button onClick={exportLines}>{t('Export These…')}</Button>
        {state.isWorkspaceModel && (
          <Button onClick={() => callHost('addWordRule', 'ignore', word)}>{t('Ignore')}</Button>
        )}
        {state.isWorkspaceModel && (
          <Button onClick={() => callHost('addWordRule', 'merge', word)}>{t('Merge with…')}</Button>
        )}
        <Button onClick={closeDrawer}>{t('Close')}</Button>
      </div>
      <QueryBoundary result={result}>
        {({ quotedDocumentCount, unreadableCount, matchingDocumentCount, lines, collocates }) => (
          <>
            <p class="note">
              {t(
                '{0} uses shown, from {1} of the {2} documents that have these words.',
                formatInteger(lines.length),
                formatInteger(quotedDocumentCount),
                formatInteger(matchingDocumentCount),
              )}{' '}
              {unreadableCount > 0 &&
                t(
                  '{0} could not be quoted: their files have changed or are not in this workspace.',
                  formatInteger(unreadableCount),
                )}
            </p>
            <p class="list">
              {collocates.length > 0 && <span class="note">{t('Often near it (left | right):')}</span>}
              {collocates.map(({ term, leftCount, rightCount }) => (
                <Link key={term} onClick={() => navigate({ word: term })}>{`${term} ${leftCount}|${rightCount}`}</Link>
              ))}
            </p>
            {sortLines(lines).map((line, i) => (
              <button
                key={i}
                type="button"
                class="use"
                onKeyDown={(event) => handleMoveShortcut(event, line)}
                title={`${line.path}:${line.line}`}
                onClick={() => openSourceDocument(line, line.match + line.after)}
              >
                <span class="before">
                  <span>{line.before}</span>
                </span>
                <b>{line.match}</b>
                <span class="after">{line.after}</span>
              </button>
            ))}
          </>
        )}
      </QueryBoundary>
    </aside>
  );
}
