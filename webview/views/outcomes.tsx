import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createOutcomeCharts, describeOutcome, describeOutcomeMethod } from '../../src/analyses/outcomes/figure';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import { createVariableOptions } from '../../src/rendering/format';
import { QueryBoundary } from '../components/common';
import { ControlVariableList, ControlVariableSelect } from '../components/control-variables';
import { SavableFigure } from '../components/figure-actions';
import { SearchSelect } from '../components/search-select';
import { useNavigation, usePanel, useQuery } from '../panel-context';

function OutcomeResults({
  covariates,
  outcomes,
}: {
  covariates: CovariateSummary[];
  outcomes: CovariateSummary[];
}): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const { showAnswers } = useNavigation();
  const outcomeName = (outcomes.find(({ name }) => name === route.outcome?.of) ?? outcomes[0]).name;
  const otherCovariates = covariates.filter(({ name }) => name !== outcomeName);
  const controlCovariates = otherCovariates.filter(({ name }) => route.outcome?.controls.includes(name));
  const controls = controlCovariates.map(({ name }) => name);
  const request = { of: outcomeName, formula: controlCovariates.map(({ term }) => term).join(' + ') || undefined };
  const setControls = (nextControls: string[]): void =>
    navigate({ outcome: { of: outcomeName, controls: nextControls } });
  return (
    <>
      <div class="controls">
        <SearchSelect
          label={t('Outcome')}
          value={outcomeName}
          options={createVariableOptions(outcomes)}
          onChange={(name) => navigate({ outcome: { of: name, controls } })}
        />
        <ControlVariableSelect candidates={otherCovariates} controls={controls} onChange={setControls} />
      </div>
      <ControlVariableList controls={controls} onChange={setControls} />
      <QueryBoundary result={useQuery('regressOutcome', request)}>
        {(table) => (
          <>
            <p class="finding" role="status">
              {describeOutcome(overview, table)}
            </p>
            <p class="note">{describeOutcomeMethod(overview, table)}</p>
            <div class="columns">
              {createOutcomeCharts(overview, table, showAnswers).map((chart, i) => (
                <SavableFigure
                  key={chart.title}
                  chart={chart}
                  section={{
                    show: i === 0 ? 'outcome' : 'outcomeWeights',
                    ...request,
                    cluster: overview.cluster,
                    weights: overview.weights,
                  }}
                />
              ))}
            </div>
          </>
        )}
      </QueryBoundary>
    </>
  );
}

export function OutcomesView(): JSX.Element {
  return (
    <QueryBoundary result={useQuery('listCovariatesByPriority')}>
      {(covariates) => {
        const outcomes = covariates
          .filter(({ outcome }) => outcome)
          .sort((a, b) => Number(b.outcome === 'score') - Number(a.outcome === 'score'));
        return outcomes.length > 0 ? (
          <OutcomeResults covariates={covariates} outcomes={outcomes} />
        ) : (
          <p>{t('An outcome is a number or a scale, such as a rating. These documents have none.')}</p>
        );
      }}
    </QueryBoundary>
  );
}
