import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createComparisonCharts } from '../../src/analyses/topic-count/figure';
import type { PanelState } from '../../src/protocol/panel';
import type { Comparison } from '../../src/storage/annotation-types';
import { SavableFigure } from '../components/figure-actions';
import { Button, Spinner } from '../controls';
import { callHost } from '../host';

/** Does not use `PanelContext`, because topic counts can be compared before the first fit. */
export function TopicCountView({ comparison, state }: { comparison: Comparison; state: PanelState }): JSX.Element {
  const { isBusy, isWorkspaceModel, overview } = state;
  const isSavedInModel = overview?.comparison?.basis === comparison.basis;
  const { results, asked: requestedCounts, suggested, reason } = comparison;
  const renderStatus = (): JSX.Element => {
    if (suggested !== undefined)
      return <p class="finding" role="status">{`${t('Suggested: {0} topics.', suggested)} ${reason}`}</p>;
    if (isBusy) return <Spinner label={t('Fitted {0} of {1}…', results.length, requestedCounts.length)} />;
    return <p>{t('The comparison was stopped after {0} of {1} fits.', results.length, requestedCounts.length)}</p>;
  };
  return (
    <>
      {renderStatus()}
      <div class="controls">
        {results.map(({ topics: topicCount }) => (
          <Button
            key={topicCount}
            primary={topicCount === suggested}
            disabled={isBusy || !isWorkspaceModel}
            onClick={() => callHost('adoptTopicCount', topicCount)}
          >
            {t('Use {0} Topics', topicCount)}
          </Button>
        ))}
      </div>
      <div class="columns">
        {createComparisonCharts(comparison).map((chart) => (
          <SavableFigure
            key={chart.title}
            chart={chart}
            section={isSavedInModel ? { show: 'comparison', measure: chart.measure } : undefined}
          />
        ))}
      </div>
    </>
  );
}
