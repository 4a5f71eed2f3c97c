/** The text that is being typed. Each keystroke is sent to the extension host, so a draft outlives the panel. */
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Draft } from '../src/protocol/panel';
import { callHost } from './host';

let drafts = new Map<string, Draft>();
const listeners = new Set<(drafts: Map<string, Draft>) => void>();

function updateLocalDraft(key: string, draft?: Draft): void {
  drafts = new Map(drafts);
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  for (const listener of listeners) listener(drafts);
}

export async function loadDrafts(): Promise<void> {
  drafts = new Map(await callHost('listDrafts'));
}

export function getDraft(key: string): Draft | undefined {
  return drafts.get(key);
}

/** Discards the draft `key` if `draft` is undefined. */
export function setDraft(key: string, draft?: Draft): void {
  updateLocalDraft(key, draft);
  void callHost('setDraft', key, draft);
}

/** Applies the draft's operation. Returns whether it succeeded; otherwise the draft is kept, with its `error`. */
export async function commitDraft(key: string): Promise<boolean> {
  const draft = drafts.get(key);
  if (!draft) return false;
  const error = (await callHost('commitDraft', key)) ?? undefined;
  if (drafts.get(key) === draft) updateLocalDraft(key, error === undefined ? undefined : { ...draft, error });
  return error === undefined;
}

/** Returns all drafts, and rerenders the component when one changes. */
export function useDrafts(): ReadonlyMap<string, Draft> {
  const [, setSnapshot] = useState(drafts);
  useLayoutEffect(() => {
    listeners.add(setSnapshot);
    return () => void listeners.delete(setSnapshot);
  }, []);
  return drafts;
}

/** Like `useState`, for a JSON value that is kept as the draft `key`. Setting undefined discards it. */
export function useDraftState<T>(key: string): [value: T | undefined, setValue: (value: T | undefined) => void] {
  const draft = useDrafts().get(key);
  return [
    draft && (JSON.parse(draft.text) as T),
    (value) => setDraft(key, value === undefined ? undefined : { text: JSON.stringify(value) }),
  ];
}
