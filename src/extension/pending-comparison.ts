/** Stores a topic-count comparison in `workspaceState` until a model accepts it. */
import type * as vscode from 'vscode';
import type { Options } from '../config/options-schema';
import type { Comparison } from '../storage/annotation-types';
import type { FitRequest } from '../workers/client';

const STATE_KEY = 'comparison';

/** A comparison that is running, or that has finished and is not yet in a model's annotations. */
export interface PendingComparison {
  results: Comparison;
  target: string;
  parameters: Pick<FitRequest, 'overrides' | 'previousSettings'>;
}

/** The stored form of `PendingComparison`. Released versions read and write these keys, so they must not be renamed. */
interface PendingComparisonRecord {
  results: Comparison;
  target: string;
  choice: { overrides: Options; earlier?: { config: Options; overrides: Options; ofTables?: boolean } };
}

function encodeComparison({ results, target, parameters }: PendingComparison): PendingComparisonRecord {
  const { overrides, previousSettings: previous } = parameters;
  const earlier = previous && {
    config: previous.config,
    overrides: previous.overrides,
    ofTables: previous.isTableSource,
  };
  return { results, target, choice: { overrides, earlier } };
}

function decodeComparison({ results, target, choice }: PendingComparisonRecord): PendingComparison {
  const { overrides, earlier } = choice;
  const previousSettings = earlier && {
    config: earlier.config,
    overrides: earlier.overrides,
    isTableSource: earlier.ofTables,
  };
  return { results, target, parameters: { overrides, previousSettings } };
}

export function loadPendingComparison(workspaceState: vscode.Memento): PendingComparison | undefined {
  const record = workspaceState.get<PendingComparisonRecord>(STATE_KEY);
  return record && decodeComparison(record);
}

/** Stores `comparison`, or deletes the stored one if `comparison` is undefined. */
export function savePendingComparison(
  workspaceState: vscode.Memento,
  comparison: PendingComparison | undefined,
): Thenable<void> {
  return workspaceState.update(STATE_KEY, comparison && encodeComparison(comparison));
}
