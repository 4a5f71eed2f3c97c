import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useCallback, useLayoutEffect, useState } from 'preact/hooks';
import { NO_TOPIC, type TopicId } from '../src/common/topics';
import type { PanelState, Route } from '../src/protocol/panel';
import { getTopicSummary } from '../src/rendering/format';
import type { Overview } from '../src/study/overview';
import { ProblemBanner } from './components/problem-banner';
import { ValidationTasks } from './components/validation-tasks';
import { Button, Link, Spinner, Tabs } from './controls';
import { loadDrafts } from './drafts';
import { callHost, loadRoute, onHostChange, saveRoute } from './host';
import { PanelContext } from './panel-context';
import { createTabGroups } from './tab-groups';
import { ConcordanceDrawer } from './views/concordance';
import { TopicCountView } from './views/topic-count';

/** The panel's content while no model is loaded. */
function EmptyState(state: PanelState): JSX.Element {
  const { error, isBusy, isWorkspaceModel, comparison } = state;
  if (comparison) return <TopicCountView comparison={comparison} state={state} />;
  if (isBusy) return <Spinner label={t('Working…')} />;
  return (
    <>
      <p class="finding" role={error ? 'alert' : undefined}>
        {error ?? t('There are no topics yet.')}
      </p>
      {isWorkspaceModel && (
        <div class="controls">
          <Button primary onClick={() => callHost('runAction', 'fit')}>
            {t('Fit Topics')}
          </Button>
          <Button onClick={() => callHost('runAction', 'openSample')}>{t('Open Sample')}</Button>
        </div>
      )}
    </>
  );
}

/** Clears the route fields that refer to one model. It is applied when the model is replaced. */
const MODEL_ROUTE_RESET: Partial<Route> = {
  filter: undefined,
  sortBy: undefined,
  groups: undefined,
  word: undefined,
  search: undefined,
  contrast: undefined,
  theme: undefined,
  counts: undefined,
  wordsBy: undefined,
};

/** Returns `route` with each topic id replaced by the id of the group that now contains that topic. */
function resolveRouteTopics(route: Route, overview: Overview): Route {
  const resolveTopic = (topic?: TopicId): number | undefined =>
    topic === undefined || topic === NO_TOPIC ? topic : getTopicSummary(overview, topic).id;
  return {
    ...route,
    topic: resolveTopic(route.topic),
    sortBy: resolveTopic(route.sortBy),
    filter: { ...route.filter, topic: resolveTopic(route.filter?.topic) },
  };
}

export function App(): JSX.Element {
  const [state, setState] = useState<PanelState>();
  const [route, setRoute] = useState(loadRoute);
  const navigate = useCallback((change: Partial<Route>) => setRoute((previous) => ({ ...previous, ...change })), []);
  useLayoutEffect(() => saveRoute(route), [route]);
  useLayoutEffect(() => {
    const draftsLoaded = loadDrafts();
    const refreshState = async (): Promise<void> => {
      await draftsLoaded;
      const nextState = await callHost('getState');
      const modelId = nextState.overview?.modelId;
      setRoute((previous) => ({
        ...previous,
        ...(modelId && modelId !== previous.modelId && { ...MODEL_ROUTE_RESET, modelId }),
        ...nextState.route,
      }));
      // An unchanged overview keeps its object identity, so that memoized charts are not redrawn.
      setState((previous) =>
        previous && previous.overview?.modelId === modelId && previous.revision === nextState.revision
          ? { ...nextState, overview: previous.overview }
          : nextState,
      );
    };
    onHostChange(() => void refreshState());
    void refreshState();
  }, []);

  if (state?.taskFile)
    return (
      <main>
        <ValidationTasks taskFile={state.taskFile} defaultCoder={route.coder} />
      </main>
    );
  if (!state?.overview) return <main>{state ? <EmptyState {...state} /> : <Spinner label={t('Loading…')} />}</main>;
  const groups = createTabGroups(state);
  const group = groups.find(({ views }) => views.some(([viewName]) => viewName === route.view)) ?? groups[0];
  const [activeViewName, title, view] = group.views.find(([viewName]) => viewName === route.view) ?? group.views[0];
  const { problems, settingProblems, rowFilterVariables } = state.overview;
  // An invalid settings file also counts as changed, but cannot be used for a refit.
  const isConfigValid = settingProblems.every(({ kind }) => kind !== 'file');
  return (
    <PanelContext.Provider
      value={{ state, overview: state.overview, route: resolveRouteTopics(route, state.overview), navigate }}
    >
      <nav>
        <Tabs
          label={t('Views')}
          value={group}
          tabs={groups.map((tabGroup) => [tabGroup, tabGroup.title])}
          onChange={(tabGroup) => tabGroup !== group && navigate({ view: tabGroup.views[0][0], word: undefined })}
        />
        {group.views.length > 1 && (
          <Tabs
            label={group.title}
            value={activeViewName}
            tabs={group.views.map(([viewName, text]) => [viewName, text])}
            onChange={(value) => navigate({ view: value, word: undefined })}
          />
        )}
      </nav>
      <main key={`${state.overview.modelId} ${activeViewName}`} tabIndex={0} aria-label={title}>
        {state.staleMessage && isConfigValid && (
          <div class="banner" role="status">
            <span>{state.staleMessage}</span>
            <Button primary disabled={state.isBusy} onClick={() => callHost('runAction', 'refit')}>
              {t('Refit')}
            </Button>
          </div>
        )}
        {problems.map((problem) => (
          <ProblemBanner key={problem} message={problem} />
        ))}
        {rowFilterVariables.length > 0 && (
          <p class="list note">
            {t('Only some rows are kept, by:')}
            {rowFilterVariables.map((variable) => (
              <Link key={variable} onClick={() => navigate({ view: 'variables', variable })}>
                {variable}
              </Link>
            ))}
          </p>
        )}
        {view}
      </main>
      {route.word && <ConcordanceDrawer word={route.word} />}
    </PanelContext.Provider>
  );
}
