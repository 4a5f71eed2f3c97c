import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createChecksTable, createConvergenceChart, createQualityChart } from '../../src/analyses/diagnostics/figure';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { TableFigure } from '../components/table-figure';
import { Button } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function DiagnosticsView(): JSX.Element {
  const { overview, state } = usePanel();
  const { showTopic } = useNavigation();
  return (
    <>
      <div class="controls">
        <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'checkStability')}>
          {t('Check Stability')}
        </Button>
        {state.isWorkspaceModel && (
          <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'compare')}>
            {t('Compare Topic Counts…')}
          </Button>
        )}
      </div>
      <QueryBoundary result={useQuery('computeDiagnostics')}>
        {(diagnostics) => (
          <div class="columns">
            <section>
              <TableFigure table={createChecksTable(overview, diagnostics)} section={{ show: 'checks' }} />
              <p class="note">
                {diagnostics.topics.some(({ flags }) => flags.length > 0)
                  ? t('Read the flagged topics. You can hide one, or group it with another.')
                  : t('No topic looks like junk, a duplicate, or one document’s.')}{' '}
                {diagnostics.stabilityRunCount
                  ? t('Trust most the topics that came back in every refit with another seed.')
                  : t('Check Stability refits with other seeds, to see which topics come back.')}
              </p>
            </section>
            <section>
              <SavableFigure
                chart={createQualityChart(overview, diagnostics, showTopic)}
                section={{ show: 'quality' }}
              />
              <SavableFigure chart={createConvergenceChart(overview, diagnostics)} section={{ show: 'convergence' }} />
            </section>
          </div>
        )}
      </QueryBoundary>
    </>
  );
}
