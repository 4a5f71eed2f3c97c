/** Entry point of the long-lived worker that holds one loaded study and serves queries about it. */
import { t } from '@vscode/l10n';
import { bindQueries, CONCURRENT_QUERY_NAMES } from '../analyses/registry';
import { createNamingPrompt, parseSuggestedNames } from '../analyses/topic-naming/query';
import type { SuggestedName } from '../analyses/topic-naming/schema';
import type { JobControl } from '../common/progress';
import { createSerialQueue } from '../common/serial-queue';
import { excludeFile } from '../config/config-edit';
import { createJobControl } from '../parallel/job-control';
import type { PanelQueries } from '../protocol/panel';
import type { RequestedSettings } from '../study/fitting/settings';
import type { LoadedStudy } from '../study/loaded-study';
import { createAnnotationEdits, type AnnotationEdits } from './annotation-edits';
import { createEditorQueries, type EditorQueries } from './editor-queries';
import { loadStudyFromHandle, reloadDefinitions, type ModelHandle } from './model-handle';
import { serveApi, workerSetup } from './serve';
import { applySettingOperation, type SettingOperation } from './setting-operations';
import { addWordRule } from './word-rules';

export interface ModelQueries extends PanelQueries, EditorQueries, AnnotationEdits {
  /** Runs a query on the panel's behalf. It refuses any `name` that is not in `PanelQueries`. */
  runPanelQuery(name: string, args: unknown[]): Promise<unknown>;
  getRequestedSettings(): RequestedSettings;
  createNamingPrompt(includePassages: boolean): string;
  parseNamingReply(reply: string): SuggestedName[];
  addWordRule: typeof addWordRule;
  applySettingOperation(configPath: string, operation: SettingOperation): Promise<void>;
  excludeFile: typeof excludeFile;
  /** Reloads the workspace's variables, rows and codes. Returns whether they changed. */
  reloadDefinitions(): Promise<boolean>;
  /** Aborts the queries that are waiting for a calibration. */
  abortQueries(): void;
}

type AnyQuery = (...args: unknown[]) => unknown;

/** These can take long, so they bypass the queue in which the other queries wait. */
const CONCURRENT_QUERIES = new Set([
  ...CONCURRENT_QUERY_NAMES,
  ...([
    'getReportOutline',
    'detectChanges',
    'planTags',
    'abortQueries',
    'runPanelQuery',
  ] satisfies (keyof ModelQueries)[]),
]);

async function createModelQueries(study: LoadedStudy, handle: ModelHandle): Promise<ModelQueries> {
  const { threads, readTimestamp } = handle;
  let abortController = new AbortController();
  const createControl = (): JobControl => createJobControl({ threads, progress, signal: abortController.signal });
  const panelQueries: PanelQueries = {
    ...bindQueries(study, createControl),
    async getReportOutline() {
      const { composeReport } = await import('../report/compose');
      const { blocks, ...outline } = await composeReport(study, {}, createControl());
      return outline;
    },
  };
  const queries: ModelQueries = scheduleQueries({
    ...panelQueries,
    ...createEditorQueries(study, readTimestamp),
    ...(await createAnnotationEdits(study, handle)),
    async runPanelQuery(name, args) {
      if (!Object.hasOwn(panelQueries, name)) throw new Error(`The panel has no query named "${name}".`);
      return (queries[name as keyof PanelQueries] as AnyQuery)(...args);
    },
    createNamingPrompt: (includePassages) => createNamingPrompt(study, includePassages),
    parseNamingReply: (reply) => parseSuggestedNames(study, reply),
    abortQueries() {
      abortController.abort(new Error(t('Cancelled. Nothing was changed.')));
      abortController = new AbortController();
    },
    getRequestedSettings: () => ({
      config: study.fit.config,
      overrides: study.fit.overrides,
      isTableSource: study.fit.isTabular(),
    }),
    addWordRule,
    applySettingOperation: (configPath, operation) => applySettingOperation(study, configPath, operation),
    excludeFile,
    reloadDefinitions: () => reloadDefinitions(study, handle),
  });
  return queries;
}

/**
 * Runs the queries one at a time, so that each sees the effect of those before it. Concurrent queries start at once.
 * The extension is notified when the last of them ends, so that it closes their progress notification.
 */
function scheduleQueries(queries: ModelQueries): ModelQueries {
  const enqueue = createSerialQueue();
  let concurrentCount = 0;
  const runInOrder =
    (query: AnyQuery): AnyQuery =>
    (...args) =>
      enqueue(() => query(...args));
  const runConcurrently =
    (query: AnyQuery): AnyQuery =>
    (...args) => {
      concurrentCount++;
      return Promise.try(query, ...args).finally(async () => {
        concurrentCount--;
        if (concurrentCount === 0) await notify('reportIdle');
      });
    };
  const entries = Object.entries(queries).map(([name, query]: [string, AnyQuery]) => [
    name,
    CONCURRENT_QUERIES.has(name) ? runConcurrently(query) : runInOrder(query),
  ]);
  return Object.fromEntries(entries) as ModelQueries;
}

const handle = workerSetup.handle as ModelHandle;
const queries = loadStudyFromHandle(handle, { skipsInvalidDefinitions: true }).then((study) =>
  createModelQueries(study, handle),
);
// If loading fails, every query rejects with the error, so the rejection needs no other handler.
queries.catch(() => {});
const { notify, progress } = serveApi(queries);
