import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import {
  createDifferencesChart,
  createLevelsChart,
  createTrendChart,
} from '../../src/analyses/contrasts/figures/charts';
import {
  describeContrastMethod,
  describeFinding,
  describeInteraction,
  findStrongestDifference,
} from '../../src/analyses/contrasts/figures/descriptions';
import { createAllTopicsChart } from '../../src/analyses/contrasts/figures/heat-map';
import { createRegressionTable } from '../../src/analyses/contrasts/figures/regression-table';
import { formatTopicLabel } from '../../src/common/captions';
import type { TopicId, TopicListIndex } from '../../src/common/topics';
import type { Section } from '../../src/config/options-schema';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import type { Contrast, ContrastRequest, SurveyDesign } from '../../src/effects/types';
import {
  createVariableOptions,
  FDR_THRESHOLD,
  getTopicSummary,
  replaceTopicsWithCodes,
} from '../../src/rendering/format';
import { CovariatesBoundary, QueryBoundary } from '../components/common';
import { ControlVariableList, ControlVariableSelect } from '../components/control-variables';
import { SavableFigure } from '../components/figure-actions';
import { SearchSelect } from '../components/search-select';
import { TableFigure } from '../components/table-figure';
import { Link, Select } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';

/** Maximum number of levels of a covariate that splits a trend into lines. */
const MAX_TREND_LINES = 8;
/** A heat map with at most this many levels fits in one column. */
const MAX_NARROW_HEAT_MAP_LEVELS = 12;

/** Returns the index of `topic` in `contrast.topics`, or else the index of the strongest difference. */
function getSelectedTopicIndex(contrast: Contrast, topic?: TopicId): TopicListIndex {
  const index = topic === undefined ? -1 : contrast.topics.indexOf(topic);
  return index >= 0 ? index : findStrongestDifference(contrast);
}

function RegressionTable({
  request,
  sectionOptions,
}: {
  request: ContrastRequest;
  sectionOptions: Omit<Section, 'show'>;
}): JSX.Element {
  const { overview } = usePanel();
  return (
    <QueryBoundary result={useQuery('estimateRegression', request)}>
      {(regression) => (
        <TableFigure
          table={createRegressionTable(
            regression.method.isCodeOutcome ? replaceTopicsWithCodes(overview) : overview,
            regression,
          )}
          section={{ show: 'regression', ...sectionOptions }}
        />
      )}
    </QueryBoundary>
  );
}

function ContrastResults({ contrast, request }: { contrast: Contrast; request: ContrastRequest }): JSX.Element {
  const { isCodeOutcome } = contrast.method;
  const { route, navigate, ...panel } = usePanel();
  const navigation = useNavigation();
  const overview = isCodeOutcome ? replaceTopicsWithCodes(panel.overview) : panel.overview;
  const showDocuments: typeof navigation.showDocuments = (topic, where) =>
    isCodeOutcome
      ? navigation.showAnswers({ code: overview.codes[topic].name }, where)
      : navigation.showDocuments(topic, where);
  if (contrast.topics.length === 0) return <p>{t('Every topic is hidden. Show one from the overview.')}</p>;
  const topicIndex = getSelectedTopicIndex(contrast, route.topic);
  const interaction = contrast.kind === 'trend' && describeInteraction(overview, contrast, topicIndex);
  const allTopicsChart = createAllTopicsChart(overview, contrast, showDocuments);
  const sectionOptions = {
    cluster: overview.cluster,
    weights: overview.weights,
    by: request.covariate,
    pair: request.pair,
    lines: request.by,
    controls: request.controls,
    codes: isCodeOutcome,
  };
  const selectedCategory = isCodeOutcome
    ? { code: overview.codes[contrast.topics[topicIndex]].name }
    : { topic: contrast.topics[topicIndex] };
  // A narrow heat map goes below the selected topic's chart, where it is visible without scrolling.
  const isNarrow = contrast.kind === 'trend' || contrast.levels.length <= MAX_NARROW_HEAT_MAP_LEVELS;
  return (
    <>
      <p class={contrast.differences[topicIndex].q < FDR_THRESHOLD ? 'finding' : 'finding muted'} role="status">
        {describeFinding(overview, contrast, topicIndex)}
      </p>
      {interaction && <p>{interaction}</p>}
      <p class="note">{describeContrastMethod(overview, contrast)}</p>
      <div class="columns">
        <section>
          <div class="controls">
            <Select
              label={isCodeOutcome ? t('Code') : t('Topic')}
              value={contrast.topics[topicIndex]}
              options={contrast.topics.map((id) => [id, formatTopicLabel(getTopicSummary(overview, id))])}
              onChange={(topic) => navigate({ topic })}
            />
          </div>
          <SavableFigure
            chart={
              contrast.kind === 'levels'
                ? createLevelsChart(overview, contrast, topicIndex, showDocuments)
                : createTrendChart(overview, contrast, topicIndex, showDocuments)
            }
            section={{ show: 'shares', ...sectionOptions, ...selectedCategory }}
          />
          {allTopicsChart && isNarrow && (
            <SavableFigure chart={allTopicsChart} section={{ show: 'allTopics', ...sectionOptions }} />
          )}
        </section>
        <SavableFigure
          chart={createDifferencesChart(overview, contrast, (topic) => navigate({ topic }))}
          section={{ show: 'differences', ...sectionOptions }}
        />
      </div>
      {allTopicsChart && !isNarrow && (
        <SavableFigure chart={allTopicsChart} section={{ show: 'allTopics', ...sectionOptions }} />
      )}
      {route.regression && <RegressionTable request={request} sectionOptions={sectionOptions} />}
      <Link onClick={() => navigate({ regression: !route.regression })}>
        {route.regression ? t('Hide the Regression Table') : t('Show the Regression Table')}
      </Link>
    </>
  );
}

function ContrastEditor({ covariates }: { covariates: CovariateSummary[] }): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const usableCovariates = covariates.filter(({ problem }) => !problem);
  const request =
    route.contrast && covariates.some(({ name }) => name === route.contrast?.covariate)
      ? route.contrast
      : { covariate: (usableCovariates.at(0) ?? covariates[0]).name };
  const effectiveRequest = { ...request, codes: request.codes && overview.codes.length > 0 };
  const result = useQuery('estimateContrast', {
    ...effectiveRequest,
    include: request.codes ? undefined : overview.topics.find(({ id, hidden }) => hidden && id === route.topic)?.id,
  });
  const contrast = result.value?.covariate === request.covariate ? result.value : undefined;
  // Stores the displayed topic in the route, so that it stays selected even if another difference becomes the
  // strongest.
  const updateRequest = (changes: Partial<ContrastRequest>): void =>
    navigate({
      topic: contrast?.topics[getSelectedTopicIndex(contrast, route.topic)] ?? route.topic,
      contrast: { ...request, ...changes },
    });
  const updateSurveyDesign = (changes: SurveyDesign): Promise<void> => {
    updateRequest({});
    return callHost('updateAnnotations', {
      kind: 'sampling',
      cluster: overview.cluster,
      weights: overview.weights,
      ...changes,
    });
  };
  const controls = request.controls ?? contrast?.controls ?? [];
  const otherCovariates = covariates.filter(({ name }) => name !== request.covariate);
  const lineCovariates = otherCovariates.filter(
    ({ type, distinct, problem }) =>
      !problem && (type === 'category' ? distinct <= MAX_TREND_LINES : type === 'number' && distinct === 2),
  );

  // The survey design applies to every contrast, so these lists include the current covariate.
  const clusterCovariates = covariates.filter(
    ({ type, distinct }) => type !== 'tags' && distinct >= 3 && distinct < overview.documentCount,
  );
  const weightCovariates = covariates.filter(({ type, problem }) => type === 'number' && !problem);
  return (
    <>
      <div class="controls">
        {overview.codes.length > 0 && (
          <Select
            label={t('Of')}
            value={!!request.codes}
            options={[
              [false, t('Topics')],
              [true, t('Codes')],
            ]}
            onChange={(codes) => navigate({ topic: undefined, contrast: { ...request, codes } })}
          />
        )}
        <SearchSelect
          label={t('Covariate')}
          value={request.covariate}
          options={createVariableOptions(covariates)}
          onChange={(covariate) => navigate({ topic: undefined, contrast: { covariate, codes: request.codes } })}
        />
        {contrast?.kind === 'levels' && (
          <>
            <SearchSelect
              label={t('Compare')}
              value={contrast.pair[0]}
              options={createVariableOptions(contrast.levels)}
              onChange={(first) => updateRequest({ pair: [first, contrast.pair[first === contrast.pair[1] ? 0 : 1]] })}
            />
            <SearchSelect
              label={t('With')}
              value={contrast.pair[1]}
              options={createVariableOptions(contrast.levels)}
              onChange={(second) =>
                updateRequest({ pair: [contrast.pair[second === contrast.pair[0] ? 1 : 0], second] })
              }
            />
          </>
        )}
        {(contrast?.kind === 'trend' || request.by) && lineCovariates.length > 0 && (
          <SearchSelect
            label={t('A line for each')}
            value={request.by}
            options={[[undefined, t('None')], ...createVariableOptions(lineCovariates)]}
            onChange={(by) => updateRequest({ by })}
          />
        )}
        <ControlVariableSelect
          candidates={otherCovariates.filter(({ name }) => name !== request.by)}
          controls={controls}
          onChange={(nextControls) => updateRequest({ controls: nextControls })}
        />
        {clusterCovariates.length > 0 && (
          <SearchSelect
            label={t('Cluster errors by')}
            value={overview.cluster}
            options={[
              [undefined, t('Automatic')],
              ['', overview.hasPassages ? t('file') : t('None')],
              ...createVariableOptions(clusterCovariates),
            ]}
            onChange={(cluster) => updateSurveyDesign({ cluster })}
          />
        )}
        {weightCovariates.length > 0 && (
          <SearchSelect
            label={t('Survey weights')}
            value={overview.weights ?? ''}
            options={[['', t('None')], ...createVariableOptions(weightCovariates)]}
            onChange={(weights) => updateSurveyDesign({ weights })}
          />
        )}
      </div>
      <ControlVariableList controls={controls} onChange={(nextControls) => updateRequest({ controls: nextControls })} />
      <QueryBoundary
        result={{ ...result, value: contrast }}
        loadingLabel={t('Estimating… The first time, this may refit the model a few times to calibrate the intervals.')}
      >
        {(value) => <ContrastResults contrast={value} request={effectiveRequest} />}
      </QueryBoundary>
    </>
  );
}

export function ContrastsView(): JSX.Element {
  return <CovariatesBoundary>{(covariates) => <ContrastEditor covariates={covariates} />}</CovariatesBoundary>;
}
