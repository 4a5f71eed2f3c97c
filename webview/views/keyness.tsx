import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createKeynessChart, describeKeyness } from '../../src/analyses/keyness/figure';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { createWordsSection, useWordsQuery, WordGroupControls } from '../components/word-groups';
import { useNavigation, usePanel, useQuery } from '../panel-context';

/** Only the largest groups get a chart. The command line's table has all groups. */
const MAX_DISPLAYED_GROUPS = 24;

export function KeynessView(): JSX.Element {
  const { overview } = usePanel();
  const { showWord } = useNavigation();
  const query = useWordsQuery();
  const result = useQuery('computeKeyness', query);
  const isComparedWithRest = result.value?.groups.some(({ level, topic }) => (level ?? topic) === undefined);
  return (
    <>
      <WordGroupControls defaultLabel={isComparedWithRest ? t('These and the rest') : t('Topics')} />
      <QueryBoundary result={result}>
        {({ by, groups }) => {
          const largestGroups = groups
            .toSorted((a, b) => b.documentCount - a.documentCount)
            .slice(0, MAX_DISPLAYED_GROUPS);
          return (
            <>
              <p class="note">
                {groups.length === 0 ? t('Nothing matches. Clear a filter to see more.') : describeKeyness()}{' '}
                {groups.length > MAX_DISPLAYED_GROUPS && t('The {0} largest groups are shown.', MAX_DISPLAYED_GROUPS)}
              </p>
              <div class="columns small">
                {groups
                  .filter((group) => largestGroups.includes(group))
                  .map((group, i) => (
                    <SavableFigure
                      key={i}
                      chart={createKeynessChart(overview, by, group, showWord)}
                      section={createWordsSection('distinctive', query, group)}
                    />
                  ))}
              </div>
            </>
          );
        }}
      </QueryBoundary>
    </>
  );
}
