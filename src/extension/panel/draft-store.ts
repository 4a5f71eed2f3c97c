/** Keeps the text that is being typed in a panel, because a webview's own state is discarded with its tab. */
import type * as vscode from 'vscode';
import { getErrorMessage } from '../../common/refusal';
import type { Draft } from '../../protocol/panel';
import type { SettingOperation } from '../../workers/setting-operations';

export class DraftStore {
  private readonly drafts: Map<string, Draft>;
  private readonly pendingCommits = new Map<Draft, Promise<string | undefined>>();

  /** @param storageKey identifies what the panel displays */
  constructor(
    private readonly memento: Pick<vscode.Memento, 'get' | 'update'>,
    private readonly storageKey: string,
    private readonly applyOperation: (operation: SettingOperation) => Promise<void>,
  ) {
    this.drafts = new Map(memento.get<[string, Draft][]>(storageKey));
  }

  async listDrafts(): Promise<[string, Draft][]> {
    await Promise.all(this.pendingCommits.values());
    return [...this.drafts];
  }

  /** Discards the draft `key` if `draft` is undefined. */
  setDraft(key: string, draft?: Draft): void {
    if (draft) this.drafts.set(key, draft);
    else this.drafts.delete(key);
    void this.memento.update(this.storageKey, this.drafts.size > 0 ? [...this.drafts] : undefined);
  }

  /** Applies a draft's operation once, and discards the draft. On failure, it keeps the draft and returns the error. */
  async commitDraft(key: string): Promise<string | undefined> {
    const draft = this.drafts.get(key);
    if (!draft?.operation) return undefined;
    const commit =
      this.pendingCommits.get(draft) ??
      this.applyOperation(draft.operation)
        .then(() => undefined, getErrorMessage)
        .then((error) => {
          this.pendingCommits.delete(draft);
          // The user may have continued to type while the operation ran.
          if (this.drafts.get(key) === draft) this.setDraft(key, error === undefined ? undefined : { ...draft, error });
          return error;
        });
    this.pendingCommits.set(draft, commit);
    return commit;
  }

  /** Commits each draft that has an operation and has not been refused. */
  async commitAllDrafts(): Promise<void> {
    await Promise.all([...this.drafts].flatMap(([key, { error }]) => (error ? [] : this.commitDraft(key))));
  }
}
