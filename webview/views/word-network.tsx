import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { createNetworkChart } from '../../src/analyses/word-network/figure';
import { QueryBoundary } from '../components/common';
import { DocumentFilters } from '../components/document-filters';
import { SavableFigure } from '../components/figure-actions';
import { createWordsSection } from '../components/word-groups';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function WordNetworkView(): JSX.Element {
  const { route } = usePanel();
  const { showWord } = useNavigation();
  const result = useQuery('buildWordNetwork', route.filter ?? {});
  const chart = useMemo(() => result.value && createNetworkChart(result.value, showWord), [result.value]);
  return (
    <>
      <DocumentFilters />
      <QueryBoundary result={result}>
        {() =>
          chart && <SavableFigure chart={chart} section={createWordsSection('network', { filter: route.filter })} />
        }
      </QueryBoundary>
    </>
  );
}
