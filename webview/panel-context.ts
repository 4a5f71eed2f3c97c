import { createContext } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { NO_TOPIC, type Category, type TopicId } from '../src/common/topics';
import type { Condition } from '../src/config/options-schema';
import type { PanelQueries, PanelState, Route } from '../src/protocol/panel';
import type { Overview } from '../src/study/overview';
import { callHost } from './host';

export interface PanelContextValue {
  state: PanelState;
  overview: Overview;
  route: Route;
  /** Merges `change` into the route. */
  navigate(change: Partial<Route>): void;
}

export const PanelContext = createContext(undefined as unknown as PanelContextValue);

export function usePanel(): PanelContextValue {
  return useContext(PanelContext);
}

/** Returns the functions that navigate from a chart mark or table cell to the data behind it. */
export function useNavigation(): {
  showTopic(topic: TopicId): void;
  showWord(word: string): void;
  /** Lists the documents that satisfy `where`, sorted by the proportion of `topic`. */
  showDocuments(topic: TopicId, where?: Condition): void;
  /** Lists exactly the documents that are counted under `category` and satisfy `where`. */
  showAnswers(category: Partial<Category>, where?: Condition | Condition[]): void;
} {
  const { navigate } = usePanel();
  return {
    showTopic: (topic) => navigate({ view: 'topic', topic }),
    showWord: (word) => navigate({ word }),
    showDocuments: (topic, where) =>
      navigate({ view: 'documents', topic, sortBy: topic, filter: { where: where && [where] } }),
    showAnswers: ({ topic, part, code }, where) =>
      navigate({
        view: 'documents',
        sortBy: topic === NO_TOPIC ? undefined : topic,
        filter: { topic, part, code, where: where && [where].flat() },
      }),
  };
}

export interface QueryResult<T> {
  /** The latest result. While `isLoading`, it belongs to the previous arguments or model revision. */
  value?: T;
  error?: string;
  isLoading: boolean;
  retry(): void;
}

/** Runs the query `name`, and reruns it whenever `args` or the model change. */
export function useQuery<Name extends keyof PanelQueries>(
  name: Name,
  ...args: Parameters<PanelQueries[Name]>
): QueryResult<Awaited<ReturnType<PanelQueries[Name]>>> {
  const { state, overview } = usePanel();
  const [attempt, setAttempt] = useState(0);
  const queryKey = JSON.stringify([overview.modelId, state.revision, name, args, attempt]);
  const [response, setResponse] = useState<{ queryKey?: string; value?: never; error?: string }>({});
  // A layout effect sends the request before the paint, so that the worker runs while the page renders.
  useLayoutEffect(() => {
    let isCurrent = true;
    callHost('queryModel', name, args).then(
      (value) => isCurrent && setResponse({ queryKey, value: value as never }),
      (error: Error) => isCurrent && setResponse({ queryKey, error: error.message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [queryKey]);
  const isLoading = response.queryKey !== queryKey;
  return {
    value: response.value,
    error: isLoading ? undefined : response.error,
    isLoading,
    retry: () => setAttempt(attempt + 1),
  };
}
