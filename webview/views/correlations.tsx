import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createCorrelationsChart, DEFAULT_CORRELATION_THRESHOLD } from '../../src/analyses/correlations/figure';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { Slider } from '../controls';
import { usePanel, useQuery } from '../panel-context';

export function CorrelationsView(): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const { threshold = DEFAULT_CORRELATION_THRESHOLD } = route;
  // Lists the documents of `firstTopic`, sorted by their proportion of `secondTopic`.
  const showPairDocuments = (firstTopic: number, secondTopic: number): void =>
    navigate({ view: 'documents', filter: { topic: firstTopic }, sortBy: secondTopic });
  return (
    <>
      <div class="controls">
        <Slider
          label={t('Threshold')}
          value={threshold}
          max={0.6}
          onInput={(value) => navigate({ threshold: value })}
        />
      </div>
      <QueryBoundary result={useQuery('getSeriatedCorrelations')}>
        {(correlations) => (
          <SavableFigure
            chart={createCorrelationsChart(overview, correlations, threshold, showPairDocuments)}
            section={{ show: 'correlations', threshold }}
          />
        )}
      </QueryBoundary>
    </>
  );
}
